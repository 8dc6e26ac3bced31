//! Generators: each yields one set of parameters for each Application. They follow the files of the
//! same names in `applicationset/generators/`.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use wavegraph_source::manifest::{Problem, Rendered, selects};
use wavegraph_source::{Node, Span, yaml};

use super::functions::normalized;
use super::template::{Dialect, flatten};
use super::{git, syntax};
use crate::config::Release;
use crate::engines::Context;
use crate::engines::argocd::clusters::KnownCluster;
use crate::engines::argocd::model::{
    ApplicationSetSpec, ClusterGenerator, Generator, GeneratorKind, GitGenerator, ListGenerator,
};
use crate::engines::argocd::source::types::{self, Booleans};
use crate::engines::repositories::normalize;

/// The first release in which the selectors of the innermost generators always count.
const APPLIES_NESTED_SELECTORS_SINCE: Release = Release(3, 0);

/// How many matrices and merges lie around a generator.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Level {
    Top,
    Nested,
    /// Within two. It cannot hold others.
    Terminal,
}

pub(super) struct Generators<'a> {
    pub(super) context: &'a Context,
    pub(super) spec: ApplicationSetSpec<'a>,
    pub(super) dialect: Dialect<'a>,
    pub(super) clusters: Vec<KnownCluster>,
    /// Why some parameters are missing.
    pub(super) outcome: Rendered,
    /// How often something was not read. `outcome` has each line once.
    pub(super) unread_count: usize,
    unread_lines: FxHashSet<Span>,
    has_new_globbing: OnceCell<bool>,
}

impl<'a> Generators<'a> {
    pub(super) fn new(
        context: &'a Context,
        spec: ApplicationSetSpec<'a>,
        dialect: Dialect<'a>,
        mut clusters: Vec<KnownCluster>,
    ) -> Generators<'a> {
        // The generator keeps its Secrets by name.
        let mut names = FxHashSet::default();
        clusters.retain(|cluster| cluster.name.is_empty() || names.insert(cluster.name.clone()));
        Generators {
            context,
            spec,
            dialect,
            clusters,
            outcome: Rendered::default(),
            unread_count: 0,
            unread_lines: FxHashSet::default(),
            has_new_globbing: OnceCell::new(),
        }
    }

    /// Records a blind spot, past which the other generators go on.
    pub(super) fn unread(&mut self, blind_spot: Problem) {
        self.unread_count += 1;
        if self.unread_lines.insert(blind_spot.span) {
            self.outcome.problems.push(blind_spot);
        }
    }

    /// `Transform` in `generator_spec_processor.go`. One that cannot be read yields nothing.
    pub(super) fn run_kind(
        &mut self,
        generator: Generator<'_>,
        kind: GeneratorKind<'_>,
        level: Level,
    ) -> Result<Vec<Node>, Problem> {
        let span = generator.node.span;
        let selector = generator
            .selector()
            .filter(|_| self.applies_selectors_at(level));
        if let Some(selector) = selector {
            syntax::check_selector(selector)?;
        }
        let parameter_sets = match kind {
            GeneratorKind::List(list) => self.list(list)?,
            GeneratorKind::Git(git) => self.git(git)?,
            GeneratorKind::Clusters(clusters) => self.clusters(clusters, span)?,
            GeneratorKind::Matrix(matrix) => self.matrix(matrix, level)?,
            GeneratorKind::Merge(merge) => self.merge(merge, level)?,
            GeneratorKind::Live(kind) => {
                self.unread(Problem::unread(
                    format!("its {kind} generator needs live data"),
                    span,
                ));
                Vec::new()
            }
        };
        let budget = self.dialect.budget;
        budget.spend(1 + parameter_sets.len(), span)?;
        let Some(selector) = selector else {
            return Ok(parameter_sets);
        };
        let mut selected = Vec::new();
        for parameters in parameter_sets {
            let flat = flatten(&parameters);
            budget.spend(flat.entries().len(), span)?;
            if has_labels(&flat, selector) {
                selected.push(parameters);
            }
        }
        Ok(selected)
    }

    fn applies_selectors_at(&self, level: Level) -> bool {
        let release = self.context.config.versions.argocd;
        level != Level::Terminal
            || self.spec.applies_nested_selectors()
            || release.is_none_or(|release| release >= APPLIES_NESTED_SELECTORS_SINCE)
    }

    fn booleans(&self, span: Span) -> Booleans {
        Booleans::in_manifest(self.context.sources(), span)
    }

    fn list(&self, generator: ListGenerator<'_>) -> Result<Vec<Node>, Problem> {
        let booleans = self.booleans(generator.node.span);
        let mut parameter_sets = Vec::new();
        for element in generator.elements() {
            if !element.is_mapping() {
                return Err(Problem::refused(
                    "each element of a list generator must be a mapping",
                    element.span,
                ));
            }
            if !self.dialect.is_go {
                check_flat_element(element, booleans)?;
            }
            parameter_sets.push(self.dialect.shape(element.clone())?);
        }
        // These are neither checked nor flattened, even without goTemplate.
        let text = generator.elements_yaml();
        self.dialect.budget.spend(text.str().len() / 8, text.span)?;
        let embedded = yaml::parse_embedded(self.context.sources(), text).single()?;
        let is_element = |item: &Node| item.is_mapping() || item.is_null();
        let is_list = embedded.is_sequence() && embedded.items().iter().all(is_element);
        if !is_list && !embedded.is_null() && !types::is_unknown(text) {
            return Err(Problem::refused(
                "`elementsYaml` must hold a list of mappings",
                text.span,
            ));
        }
        parameter_sets.extend_from_slice(embedded.items());
        Ok(parameter_sets)
    }

    fn git(&mut self, generator: GitGenerator<'_>) -> Result<Vec<Node>, Problem> {
        let context = self.context;
        let span = generator.node.span;
        if generator
            .directories()
            .all()
            .chain(generator.files().all())
            .next()
            .is_none()
        {
            return Err(Problem::refused(
                "a Git generator needs `directories` or `files`",
                span,
            ));
        }
        types::check_text_map(generator.values(), self.booleans(span), "`values`")?;
        let url = generator.repo_url();
        let top =
            match context
                .repositories
                .find(&context.renderer, url.str(), &generator.revision())
            {
                Ok(top) => top,
                Err(remote) => {
                    self.outcome.remotes.push(remote);
                    let reason = format!(
                        "its generator reads another repository, {}",
                        normalize(url.str())
                    );
                    self.unread(Problem::unread(reason, url.span));
                    return Ok(Vec::new());
                }
            };
        let repository = git::Repository {
            sources: context.sources(),
            top: &top,
            dialect: self.dialect,
            has_new_globbing: &self.has_new_globbing,
        };
        let mut blind_spots = Vec::new();
        let found = repository.parameters(generator, &mut blind_spots);
        blind_spots
            .into_iter()
            .for_each(|blind_spot| self.unread(blind_spot));
        found?
            .into_iter()
            .map(|parameters| self.with_values(parameters, generator.values(), span))
            .collect()
    }

    fn clusters(
        &mut self,
        generator: ClusterGenerator<'_>,
        span: Span,
    ) -> Result<Vec<Node>, Problem> {
        syntax::check_label_selector(generator.selector())?;
        types::check_text_map(generator.values(), self.booleans(span), "`values`")?;
        if generator.is_filtered() && self.clusters.is_empty() {
            self.unread(Problem::unread(
                "its generator selects among clusters that no file registers; list them under `clusters`",
                span,
            ));
            return Ok(Vec::new());
        }
        self.dialect.budget.spend(self.clusters.len() / 8, span)?;
        // Argo CD's own cluster needs no Secret. Without one it has no labels, and any selector drops it.
        let adds_own = !generator.is_filtered() && !self.clusters.iter().any(KnownCluster::is_own);
        let own = adds_own.then(KnownCluster::own);
        let selected = self
            .clusters
            .iter()
            .filter(|cluster| has_labels(cluster.metadata().labels(), generator.selector()));
        let mut parameter_sets = Vec::new();
        for cluster in own.iter().chain(selected) {
            let parameters = self.dialect.shape(cluster_parameters(cluster, span))?;
            parameter_sets.push(self.with_values(
                parameters,
                generator.values(),
                generator.node.span,
            )?);
        }
        if generator.flat_list() {
            let clusters = Node::sequence(parameter_sets, span);
            return Ok(vec![Node::mapping([("clusters", clusters)], span)]);
        }
        Ok(parameter_sets)
    }

    /// Adds a generator's `values`, which may use its other parameters (`value_interpolation.go`).
    fn with_values(
        &self,
        mut parameters: Node,
        values: &Node,
        span: Span,
    ) -> Result<Node, Problem> {
        if !values.entries().is_empty() {
            let filled = self.dialect.fill(values, &parameters)?;
            let added = self
                .dialect
                .shape(Node::mapping([(Generator::VALUES, filled)], span))?;
            for entry in added.entries() {
                parameters.set(&entry.key, entry.value.clone());
            }
        }
        Ok(parameters)
    }
}

/// Without goTemplate an element holds only strings, and a mapping of strings under `values`.
fn check_flat_element(element: &Node, booleans: Booleans) -> Result<(), Problem> {
    for entry in element.entries() {
        let parameters = match entry.key.as_str() {
            Generator::VALUES if entry.value.is_mapping() => entry.value.entries(),
            Generator::VALUES => {
                let message =
                    "without goTemplate, an element's `values` must be a mapping (rename it)";
                return Err(Problem::refused(message, entry.value.span.or(element.span)));
            }
            _ => std::slice::from_ref(entry),
        };
        if let Some(other) = parameters.iter().find(|it| !booleans.is_string(&it.value)) {
            let message = format!(
                "without goTemplate a list generator takes only strings, and `{}` is none (quote it, or set goTemplate)",
                other.key
            );
            return Err(Problem::refused(message, other.value.span.or(element.span)));
        }
    }
    Ok(())
}

fn has_labels(labels: &Node, selector: &Node) -> bool {
    selects(selector, |key| labels.field(key).as_str())
}

/// The nested parameters that describe a cluster.
fn cluster_parameters(cluster: &KnownCluster, generator: Span) -> Node {
    let metadata = cluster.metadata();
    let span = metadata.node.span.or(generator);
    let mut parameters = Node::mapping(
        [
            ("name", Node::string(cluster.name.as_str(), span)),
            (
                "nameNormalized",
                Node::string(normalized(&cluster.name), span),
            ),
            ("server", Node::string(cluster.server.as_str(), span)),
            ("project", Node::string(cluster.project.as_str(), span)),
        ],
        span,
    );
    let nested = parameters.slot("metadata");
    nested.set("labels", as_strings(metadata.labels(), span));
    nested.set("annotations", as_strings(metadata.annotations(), span));
    parameters
}

/// A mapping with each value as a string, as in Go's `map[string]string`.
fn as_strings(mapping: &Node, span: Span) -> Node {
    let entries = mapping.entries().iter().map(|entry| {
        let text = entry.value.text().unwrap_or_default();
        (entry.key.clone(), Node::string(&*text, span))
    });
    Node::mapping(entries, span)
}
