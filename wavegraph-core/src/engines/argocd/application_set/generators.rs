//! Generators: each yields one set of parameters for each Application. They follow the files of the
//! same names in `applicationset/generators/`.

use indexmap::IndexMap;
use wavegraph_source::manifest::{Problem, Rendered, selects};
use wavegraph_source::{Node, Span, yaml};

use super::git;
use super::template::{Dialect, flatten, normalized};
use crate::engines::argocd::clusters::KnownCluster;
use crate::engines::argocd::model::{
    ClusterGenerator, Generator, GeneratorKind, GitGenerator, ListGenerator, MatrixGenerator,
    MergeGenerator,
};
use crate::engines::repositories::normalize;
use crate::engines::{Context, limits};

pub(super) struct Generators<'a> {
    pub(super) context: &'a Context,
    pub(super) dialect: Dialect,
    pub(super) clusters: Vec<KnownCluster>,
    /// Why some parameters are missing.
    pub(super) outcome: Rendered,
}

impl Generators<'_> {
    /// `Transform` in `generator_spec_processor.go`. A generator that fails yields nothing, and
    /// `outcome` says why.
    pub(super) fn run(&mut self, generator: Generator<'_>) -> Vec<Node> {
        let span = generator.node.span;
        let result = match generator.kind() {
            None => Ok(Vec::new()),
            Some(GeneratorKind::List(list)) => self.list(list),
            Some(GeneratorKind::Git(git)) => self.git(git),
            Some(GeneratorKind::Clusters(clusters)) => self.clusters(clusters, span),
            Some(GeneratorKind::Matrix(matrix)) => self.matrix(matrix),
            Some(GeneratorKind::Merge(merge)) => Ok(self.merge(merge)),
            Some(GeneratorKind::Other(kind)) => Err(Problem::unread(
                format!("its {kind} generator needs live data"),
                span,
            )),
        };
        let mut parameter_sets = match result {
            Ok(parameter_sets) => parameter_sets,
            Err(problem) => {
                self.outcome.problems.push(problem);
                return Vec::new();
            }
        };
        if let Some(selector) = generator.selector() {
            parameter_sets.retain(|parameters| has_labels(&flatten(parameters), selector));
        }
        parameter_sets
    }

    fn list(&self, generator: ListGenerator<'_>) -> Result<Vec<Node>, Problem> {
        let embedded =
            yaml::parse_embedded(self.context.sources(), generator.elements_yaml()).single()?;
        let elements = generator.elements().iter().chain(embedded.items());
        Ok(elements
            .map(|element| self.dialect.shape(element.clone()))
            .collect())
    }

    fn git(&mut self, generator: GitGenerator<'_>) -> Result<Vec<Node>, Problem> {
        let context = self.context;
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
                    return Err(Problem::unread(reason, url.span));
                }
            };
        git::parameters(context.sources(), self.dialect, &top, generator)?
            .into_iter()
            .map(|parameters| self.with_values(parameters, generator.values(), generator.node.span))
            .collect()
    }

    fn clusters(&self, generator: ClusterGenerator<'_>, span: Span) -> Result<Vec<Node>, Problem> {
        if generator.is_filtered() && self.clusters.is_empty() {
            return Err(Problem::unread(
                "its generator selects among clusters that no file registers; list them under `clusters`",
                span,
            ));
        }
        // Argo CD's own cluster needs no Secret. Without one it has no labels, and any selector drops it.
        let adds_own = !generator.is_filtered() && !self.clusters.iter().any(KnownCluster::is_own);
        let own = adds_own.then(KnownCluster::own);
        let selected = self
            .clusters
            .iter()
            .filter(|cluster| has_labels(cluster.metadata().labels(), generator.selector()));
        let mut parameter_sets = Vec::new();
        for cluster in own.iter().chain(selected) {
            let parameters = self.dialect.shape(cluster_parameters(cluster, span));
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
        if values.is_mapping() {
            let filled = self.dialect.fill(values, &parameters)?;
            parameters.merge(
                &self
                    .dialect
                    .shape(Node::mapping([("values", filled)], span)),
            );
        }
        Ok(parameters)
    }

    /// The Cartesian product of two generators, of which the second may use the first's parameters.
    fn matrix(&mut self, matrix: MatrixGenerator<'_>) -> Result<Vec<Node>, Problem> {
        let span = matrix.node.span;
        let [first, second] = matrix.generators().iter().collect::<Vec<_>>()[..] else {
            return Err(Problem::refused(
                "a matrix takes exactly two generators",
                span,
            ));
        };
        let mut product = Vec::new();
        for outer in self.run(first) {
            let filled = self.fill_generator(second, &outer)?;
            for mut parameters in self.run(Generator::of(&filled)) {
                parameters.merge(&outer);
                product.push(parameters);
            }
            if product.len() > limits::PHASES {
                let reason = format!(
                    "its matrix passes the limit of {} Applications",
                    limits::PHASES
                );
                return Err(Problem::unread(reason, span));
            }
        }
        Ok(product)
    }

    /// Fills a matrix's second generator with the first's parameters.
    fn fill_generator(&self, generator: Generator<'_>, parameters: &Node) -> Result<Node, Problem> {
        let mut without_values = generator.node.clone();
        let mut set_aside = Vec::new();
        for kind in Generator::KINDS_WITH_VALUES {
            if let Some(settings) = without_values.get_mut(kind)
                && let Some(values) = settings.remove(Generator::VALUES)
            {
                set_aside.push((kind, values));
            }
        }
        let mut filled = self.dialect.fill(&without_values, parameters)?;
        for (kind, values) in set_aside {
            for entry in values.entries() {
                // A value that cannot be filled yet may use this generator's own parameters.
                // `with_values` fills it, or reports the error.
                let value = self
                    .dialect
                    .strict()
                    .fill(&entry.value, parameters)
                    .unwrap_or_else(|_| entry.value.clone());
                filled
                    .slot(kind)
                    .slot(Generator::VALUES)
                    .set(&entry.key, value);
            }
        }
        Ok(filled)
    }

    /// A left join on the merge keys: later generators only amend what the first yields.
    fn merge(&mut self, merge: MergeGenerator<'_>) -> Vec<Node> {
        let mut generators = merge.generators().iter();
        let Some(base) = generators.next() else {
            return Vec::new();
        };
        let mut merged = IndexMap::new();
        for parameters in self.run(base) {
            merged.insert(merge_key(merge, &parameters), parameters);
        }
        for generator in generators {
            for parameters in self.run(generator) {
                if let Some(matching) = merged.get_mut(&merge_key(merge, &parameters)) {
                    matching.merge(&parameters);
                }
            }
        }
        merged.into_values().collect()
    }
}

fn has_labels(labels: &Node, selector: &Node) -> bool {
    selects(selector, |key| labels.field(key).as_str())
}

fn merge_key(merge: MergeGenerator<'_>, parameters: &Node) -> Vec<String> {
    let flat = flatten(parameters);
    merge
        .merge_keys()
        .strings()
        .map(|key| flat.field(key).str().to_owned())
        .collect()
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
