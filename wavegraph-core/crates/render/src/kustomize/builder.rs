//! Runs a kustomization's steps in kustomize's order, through its bases and components.
//!
//! Its counterpart is kustomize's `api/internal/target/kusttarget.go`.

use std::sync::{Arc, PoisonError, RwLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, SourceFile, Span, path, yaml};

use super::build::Build;
use super::directory::Directory;
use super::resource::{Resource, read_objects};
use super::{
    charts, generators, kustomization, limits, plugins, references, remote, schema, transformers,
    variables,
};
use crate::Renderer;

/// Bases, each built once however many overlays use it.
#[derive(Default)]
pub struct Cache {
    /// By directory.
    bases: RwLock<FxHashMap<String, Arc<Base>>>,
}

struct Base {
    build: Build,
    /// What building it took, so that a limit is met at the same point with or without the cache.
    visits: usize,
    depth: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Resource,
    Component,
}

pub(super) struct Builder<'a> {
    pub(super) renderer: &'a Renderer,
    /// The directories being built, outermost first.
    open: Vec<String>,
    /// The nearest `namespace` among those, which is the default for a chart.
    pub(super) namespace: SmolStr,
    visits: usize,
    deepest: usize,
    /// Counts the results that depend on who includes a base. A base with one is not cached.
    pub(super) context_uses: usize,
    is_exhausted: bool,
}

impl<'a> Builder<'a> {
    pub(super) fn new(renderer: &'a Renderer) -> Builder<'a> {
        let (open, namespace) = Default::default();
        Builder {
            renderer,
            open,
            namespace,
            visits: 0,
            deepest: 0,
            context_uses: 0,
            is_exhausted: false,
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
        self.accumulate(&mut build, &real, kustomization.clone());
        let config = build.config();
        generators::append_hashes(&mut build);
        references::follow(&mut build, &config);
        variables::expand_all(&mut build, &config);
        build.finish()
    }

    fn accumulate(&mut self, build: &mut Build, path: &str, mut kustomization: Node) {
        build
            .notes
            .problems
            .extend(schema::conform(&mut kustomization));
        build.attempt(kustomization::check_type(&kustomization));
        let directory = Directory {
            sources: &self.renderer.sources,
            path,
        };
        let list = |key| kustomization.field(key).items();
        let outer_namespace = self.namespace.clone();
        if let Some(namespace) = kustomization.field("namespace").non_empty() {
            self.namespace = namespace.into();
        }
        self.open.push(path.to_owned());
        self.deepest = self.deepest.max(self.open.len());

        parse_ahead(directory, list("resources"));
        for entry in list("resources").iter().chain(list("bases")) {
            self.add_resource(build, directory, entry);
        }
        for entry in list("configurations") {
            if let Some(file) = build.attempt(directory.document(entry)) {
                build.add_configuration(file);
            }
        }
        self.generate(build, directory, &kustomization);
        for entry in list("components") {
            build.each(|build| self.include(build, directory, entry, Role::Component));
        }
        build.drop_duplicates();
        transformers::run_all(build, directory, &kustomization);
        for plugin in self.plugins(build, directory, list("transformers")) {
            build.each(|build| plugins::transform(build, directory, &plugin));
        }
        list("vars")
            .iter()
            .for_each(|variable| variables::declare(build, variable));

        self.open.pop();
        self.namespace = outer_namespace;
    }

    fn generate(&mut self, build: &mut Build, directory: Directory, kustomization: &Node) {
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
        for plugin in self.plugins(build, directory, kustomization.field("generators").items()) {
            build.each(|build| plugins::generate(self, build, directory, &plugin));
        }
    }

    /// The configurations that `generators` or `transformers` hold, or name as they would resources.
    fn plugins(
        &mut self,
        build: &mut Build,
        directory: Directory,
        entries: &[Node],
    ) -> Vec<Object> {
        let mut found = Build::default();
        for entry in entries {
            match read_objects(&yaml::parse_embedded(directory.sources, entry)) {
                (inline, problems) if problems.is_empty() => inline
                    .into_iter()
                    .for_each(|it| found.add(Resource::new(it))),
                _ => self.add_resource(&mut found, directory, entry),
            }
        }
        build.notes.absorb(found.notes);
        found
            .resources
            .into_iter()
            .map(|resource| resource.object)
            .collect()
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
        if self.is_exhausted {
            return Ok(());
        }
        if build.resources.len() > limits::OBJECTS {
            return Err(self.exhaust(
                format!("the build holds more than {} objects", limits::OBJECTS),
                entry.span,
            ));
        }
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
                .map(|file| add_file(build, &file)),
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
        self.visits += 1;
        if self.open.len() >= limits::DEPTH {
            return Err(self.exhaust(
                format!("kustomizations nest more than {} deep", limits::DEPTH),
                span,
            ));
        }
        if self.visits > limits::KUSTOMIZATIONS {
            return Err(self.exhaust(
                format!(
                    "the build includes more than {} kustomizations",
                    limits::KUSTOMIZATIONS
                ),
                span,
            ));
        }
        let kustomization = kustomization::load_filled(from.sources, path, span)?;
        match (role, kustomization::is_component(&kustomization)) {
            (Role::Resource, false) => build.add_base(self.base(path, kustomization)),
            (Role::Component, true) => self.accumulate(build, path, kustomization),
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

    fn base(&mut self, path: &str, kustomization: Node) -> Build {
        let bases = &self.renderer.kustomizations.bases;
        let known = bases
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(path)
            .cloned();
        let visits = self.visits;
        let level = self.open.len();
        if let Some(base) = known.filter(|it| {
            visits + it.visits <= limits::KUSTOMIZATIONS && level + it.depth <= limits::DEPTH
        }) {
            self.visits += base.visits;
            self.deepest = self.deepest.max(level + base.depth);
            return base.build.clone();
        }
        let context_uses = self.context_uses;
        let deepest = std::mem::take(&mut self.deepest);
        let mut build = Build::default();
        self.accumulate(&mut build, path, kustomization);
        if self.context_uses == context_uses {
            let base = Base {
                build: build.clone(),
                visits: self.visits - visits,
                depth: self.deepest - level,
            };
            bases
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(path.to_owned(), Arc::new(base));
        }
        self.deepest = self.deepest.max(deepest);
        build
    }

    /// Stops the whole build from including anything more.
    fn exhaust(&mut self, what: String, span: Span) -> Problem {
        self.is_exhausted = true;
        self.context_uses += 1;
        Problem::unread(format!("{what}, the limit"), span)
    }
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

pub(super) fn add_file(build: &mut Build, file: &SourceFile) {
    let (objects, problems) = read_objects(file.yaml());
    objects
        .into_iter()
        .for_each(|object| build.add(Resource::new(object)));
    build.notes.problems.extend(problems);
    build.repeated_keys.extend(&file.yaml().duplicate_keys);
}
