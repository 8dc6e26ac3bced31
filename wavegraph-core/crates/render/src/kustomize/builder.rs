//! Runs a kustomization's steps in kustomize's order, through its bases and components.
//!
//! Its counterpart is kustomize's `api/internal/target/kusttarget.go`.

use rayon::prelude::*;
use smol_str::SmolStr;
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, SourceFile, Span, path, yaml};

use super::build::Build;
use super::cache::Base;
use super::directory::Directory;
use super::limits::Cost;
use super::resource::{Resource, read_objects};
use super::{
    charts, generators, kustomization, limits, plugins, references, remote, schema, transformers,
    variables,
};
use crate::Renderer;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Resource,
    Component,
}

/// The steps that it takes to read one value of a kustomization, and to find the file that it names.
const STEPS_TO_READ: usize = 64;

pub(super) struct Builder<'a> {
    pub(super) renderer: &'a Renderer,
    /// The directories being built, outermost first.
    open: Vec<String>,
    /// The nearest `namespace` among those, which is the default for a chart.
    pub(super) namespace: SmolStr,
    deepest: usize,
    /// Counts the results that depend on who includes a base. A base with one is not cached.
    pub(super) context_uses: usize,
    pub(super) charts: charts::Renders,
}

impl<'a> Builder<'a> {
    pub(super) fn new(renderer: &'a Renderer) -> Builder<'a> {
        Builder {
            renderer,
            open: Vec::new(),
            namespace: SmolStr::default(),
            deepest: 0,
            context_uses: 0,
            charts: charts::Renders::default(),
        }
    }

    pub(super) fn run(
        mut self,
        directory: &str,
        kustomization: &Node,
        mut build: Build,
    ) -> Rendered {
        let real = self
            .renderer
            .sources
            .resolve(directory)
            .map_or_else(|_| directory.to_owned(), |(real, _)| real);
        let mut kustomization = kustomization.clone();
        self.accumulate(&mut build, &real, &mut kustomization);
        let span = kustomization.span;
        build.each(|build| generators::append_hashes(build, span));
        if let Some(config) = build.each(Build::config) {
            build.each(|build| references::follow(build, &config, span));
            build.each(|build| variables::expand_all(build, &config, span));
        }
        build.attempt(kustomization::check_sort_options(&kustomization));
        build.finish()
    }

    /// Spells the keys of `kustomization` the usual way, and runs it.
    fn accumulate(&mut self, build: &mut Build, path: &str, kustomization: &mut Node) {
        if build
            .each(|build| pay_for_reading(build, kustomization))
            .is_none()
        {
            return;
        }
        build.attempt(schema::conform(kustomization, build.program.release));
        build.attempt(kustomization::check_type(kustomization));
        let directory = Directory {
            sources: &self.renderer.sources,
            path,
        };
        let outer_namespace = self.namespace.clone();
        if let Some(namespace) = kustomization.field("namespace").non_empty() {
            self.namespace = namespace.into();
        }
        self.open.push(path.to_owned());
        self.deepest = self.deepest.max(self.open.len());
        self.gather(build, directory, kustomization);
        self.transform(build, directory, kustomization);
        self.open.pop();
        self.namespace = outer_namespace;
    }

    fn gather(&mut self, build: &mut Build, directory: Directory, kustomization: &Node) {
        let list = |key| kustomization.field(key).items();
        let span = kustomization.span;
        // A schema has no effect here, but its file must exist.
        if let Some(name) = kustomization.field("openapi").get("path") {
            build.attempt(directory.file(name));
        }
        let inherited = build.resources.len();
        parse_ahead(directory, list("resources"));
        for entry in list("resources").iter().chain(list("bases")) {
            let (count, was_refused) = (build.resources.len(), build.is_refused());
            self.add_resource(build, directory, entry);
            if build.is_refused() && !was_refused {
                build.each(|build| build.prefer_duplicate_among(count, span));
            }
        }
        if build.resources.len() > inherited {
            build.each(|build| build.drop_duplicates(span));
        }
        for entry in list("configurations") {
            build.each(|build| build.add_configuration(directory.document(entry)?, entry.span));
        }
        for entry in list("crds") {
            build.each(|_| directory.file(entry));
        }

        let gathered = build.resources.len();
        let generates_first = build.program.release.generates_before_components();
        if generates_first {
            self.generate(build, directory, kustomization);
        }
        for entry in list("components") {
            build.each(|build| self.include(build, directory, entry, Role::Component));
        }
        if !generates_first {
            self.generate(build, directory, kustomization);
        }
        if build.resources.len() > gathered || !list("components").is_empty() {
            build.each(|build| build.drop_duplicates(span));
        }
    }

    fn generate(&mut self, build: &mut Build, directory: Directory, kustomization: &Node) {
        let plugins = self.plugins(build, directory, kustomization.field("generators"));
        let options = kustomization.field("generatorOptions");
        for (key, kind) in [
            ("configMapGenerator", "ConfigMap"),
            ("secretGenerator", "Secret"),
        ] {
            for entry in kustomization.field(key).items() {
                build.each(|build| generators::generate(build, directory, kind, entry, options));
            }
        }
        for (chart, home) in charts::declared(kustomization) {
            build.each(|build| charts::inflate(self, build, directory, &chart, &home));
        }
        for plugin in plugins {
            build.each(|build| plugins::generate(self, build, directory, &plugin));
        }
    }

    fn transform(&mut self, build: &mut Build, directory: Directory, kustomization: &Node) {
        let loaded = transformers::Loaded::new(build, directory, kustomization);
        let plugins = self.plugins(build, directory, kustomization.field("transformers"));
        build.each(|build| loaded.run(build));
        for plugin in plugins {
            build.each(|build| plugins::transform(build, directory, &plugin));
        }
        // Validators change nothing, but must be found.
        self.plugins(build, directory, kustomization.field("validators"));
        for variable in kustomization.field("vars").items() {
            build.each(|build| variables::declare(build, variable));
        }
    }

    /// The configurations that a list of plugins holds, or names as it would resources.
    fn plugins(&mut self, build: &mut Build, directory: Directory, list: &Node) -> Vec<Object> {
        let found = build.apart(|found| {
            for entry in list.items() {
                match read_objects(&yaml::parse_embedded(directory.sources, entry)) {
                    (inline, problems) if problems.is_empty() => inline
                        .into_iter()
                        .for_each(|it| found.add(Resource::new(it))),
                    _ => self.add_resource(found, directory, entry),
                }
            }
        });
        let found = build.take_problems(found, list.span);
        let mut plugins = Vec::new();
        for Resource { object, .. } in build.attempt(found).into_iter().flatten() {
            build.each(|build| pay_for_reading(build, &object.node));
            if build
                .attempt(plugins::check_allowed(build.program, &object))
                .is_some()
            {
                plugins.push(object);
            }
        }
        plugins
    }

    fn add_resource(&mut self, build: &mut Build, directory: Directory, entry: &Node) {
        build.each(|build| self.include(build, directory, entry, Role::Resource));
    }

    fn include(
        &mut self,
        build: &mut Build,
        from: Directory,
        entry: &Node,
        role: Role,
    ) -> Result<(), Problem> {
        let (real, is_directory) = match (
            from.resolve(entry.str(), entry.span),
            remote::parse(entry.str()),
        ) {
            (Ok((real, true)), _) if path::within(&real, from.path).is_some() => {
                let message = format!(
                    "kustomize takes {} for a cycle, since it holds this kustomization",
                    from.sources.shown(&real)
                );
                return Err(Problem::refused(message, entry.span));
            }
            (Ok(local), _) => local,
            (Err(problem), None) => return Err(problem),
            (Err(_), Some(address)) => match remote::find(self.renderer, build, &address, entry)? {
                Some(cached) => cached,
                None => return Ok(()),
            },
        };
        match (is_directory, role) {
            (true, _) => self.include_directory(build, from, &real, entry.span, role),
            (false, Role::Resource) => from
                .open(&real, entry.span)
                .and_then(|file| add_file(build, &file, entry.span)),
            (false, Role::Component) => Err(Problem::refused(
                "a component must be a directory",
                entry.span,
            )),
        }
    }

    fn include_directory(
        &mut self,
        build: &mut Build,
        from: Directory,
        path: &str,
        span: Span,
        role: Role,
    ) -> Result<(), Problem> {
        let shown = || from.sources.shown(path);
        if self.open.iter().any(|open| open == path) {
            self.context_uses += 1;
            return Err(Problem::refused(
                format!("{} includes itself, through this kustomization", shown()),
                span,
            ));
        }
        if self.open.len() >= limits::DEPTH {
            let excess = format!("kustomizations nest more than {} deep", limits::DEPTH);
            return Err(build.budget.stop(&excess, span));
        }
        build.budget.spend(Cost::Kustomizations, 1, span)?;
        let mut kustomization = kustomization::load(from.sources, path, span)?;
        kustomization::check_filled(&kustomization, build.program.release)?;
        match (role, kustomization::is_component(&kustomization)) {
            (Role::Resource, false) => {
                let base = self.base(build, path, kustomization);
                build.add_base(base, span)?;
            }
            (Role::Component, true) => self.accumulate(build, path, &mut kustomization),
            (Role::Resource, true) => {
                return Err(Problem::refused(
                    format!("{} is a Component, so it belongs in `components`", shown()),
                    span,
                ));
            }
            (Role::Component, false) => {
                return Err(Problem::refused(
                    format!("{} is not a Component", shown()),
                    span,
                ));
            }
        }
        Ok(())
    }

    fn base(&mut self, overlay: &mut Build, path: &str, mut kustomization: Node) -> Build {
        let cache = &self.renderer.kustomizations;
        let level = self.open.len();
        if let Some(base) = cache.get(overlay.program, path)
            && level + base.depth <= limits::DEPTH
            && overlay.budget.try_spend(base.usage)
        {
            self.deepest = self.deepest.max(level + base.depth);
            return base.build.clone();
        }
        let used = overlay.budget.used();
        let context_uses = self.context_uses;
        let deepest = std::mem::take(&mut self.deepest);
        let build = overlay.apart(|build| self.accumulate(build, path, &mut kustomization));
        if self.context_uses == context_uses && !overlay.budget.is_spent() {
            let base = Base {
                build: build.clone(),
                usage: overlay.budget.used_since(used),
                depth: self.deepest - level,
            };
            cache.insert(path, base);
        }
        self.deepest = self.deepest.max(deepest);
        build
    }
}

/// Pays for a kustomization, or a plugin's configuration. Its strings may hold patches to be parsed.
fn pay_for_reading(build: &mut Build, node: &Node) -> Result<(), Problem> {
    let steps = STEPS_TO_READ + 2 * node.str().len();
    build.budget.spend(Cost::Steps, steps, node.span)?;
    node.children()
        .try_for_each(|child| pay_for_reading(build, child))
}

/// Parses a long list of files on every core, before they are read in order.
fn parse_ahead(directory: Directory, entries: &[Node]) {
    const WORTH_THREADS: usize = 16;
    if entries.len() >= WORTH_THREADS {
        entries
            .par_iter()
            .filter_map(|entry| directory.file(entry).ok())
            .for_each(|file| _ = file.yaml());
    }
}

fn add_file(build: &mut Build, file: &SourceFile, span: Span) -> Result<(), Problem> {
    let (objects, problems) = read_objects(file.yaml());
    let repeated = &file.yaml().duplicate_keys;
    build
        .budget
        .spend(Cost::Written, problems.len() + repeated.len(), span)?;
    problems
        .into_iter()
        .for_each(|problem| build.report(problem));
    build.repeated_keys.extend(repeated);
    objects
        .into_iter()
        .try_for_each(|object| build.include(Resource::new(object), span))
}
