//! An ApplicationSet's `spec`. It follows `pkg/apis/application/v1alpha1/applicationset_types.go`.

use std::borrow::Cow;

use wavegraph_source::manifest::Object;
use wavegraph_source::{Entry, Node};

use super::{ApplicationSpec, ObjectMeta};
use crate::engines::view::{FromNode, List, view};

const GENERATORS: &str = "generators";
const TEMPLATE: &str = "template";
const SELECTOR: &str = "selector";
const VALUES: &str = "values";
const GIT: &str = "git";
const CLUSTERS: &str = "clusters";
const MATRIX: &str = "matrix";
const MERGE: &str = "merge";

view! {
    /// `ApplicationSetSpec`.
    ApplicationSetSpec<'a> {
        written_generators: &'a Node = GENERATORS,
        template: Template<'a> = TEMPLATE,
        /// YAML text, itself a template, that is merged into each Application.
        template_patch: &'a Node = "templatePatch",
        go_template: bool = "goTemplate",
        go_template_options: &'a Node = "goTemplateOptions",
        /// Before 3.0, whether the selectors of the innermost generators count.
        applies_nested_selectors: bool = "applyNestedSelectors",
        strategy: Strategy<'a> = "strategy",
        /// Whether an Application's objects stay when the set deletes it.
        preserves_resources_on_deletion: bool = "syncPolicy"."preserveResourcesOnDeletion",
    }
}

impl<'a> ApplicationSetSpec<'a> {
    pub(crate) fn of_object(set: &'a Object) -> Self {
        Self::of(set.spec())
    }

    /// Whether the key is written at all, even without a value.
    pub(crate) fn has_generators(self) -> bool {
        self.node.get(GENERATORS).is_some()
    }

    pub(crate) fn generators(self) -> List<'a, Generator<'a>> {
        FromNode::from_node(self.written_generators())
    }

    /// Its generators and those nested in them.
    pub(crate) fn all_generators(self) -> Vec<Generator<'a>> {
        self.generators()
            .iter()
            .flat_map(Generator::with_nested)
            .collect()
    }

    /// Whether a generator, at any depth, goes through the registered clusters.
    pub(crate) fn lists_clusters(self) -> bool {
        self.generators().iter().any(Generator::lists_clusters)
    }
}

view! {
    /// `ApplicationSetTemplate`, before or after it is filled in.
    Template<'a> {
        metadata: ObjectMeta<'a> = "metadata",
        spec: ApplicationSpec<'a> = "spec",
    }
}

view! {
    /// `ApplicationSetStrategy`.
    Strategy<'a> {
        /// The default is `AllAtOnce`.
        kind: &'a Node = "type",
        rolling_sync: RollingSync<'a> = "rollingSync",
    }
}

impl Strategy<'_> {
    pub(crate) fn is_rolling_sync(self) -> bool {
        self.kind().str() == "RollingSync"
    }
}

view! {
    /// `ApplicationSetRolloutStrategy`.
    RollingSync<'a> {
        steps: List<'a, RolloutStep<'a>> = "steps",
    }
}

view! {
    /// `ApplicationSetRolloutStep`. Its `matchExpressions` make its node a label selector.
    RolloutStep<'a> {}
}

view! {
    /// `ApplicationSetGenerator`, or its nested form: one kind of generator, and perhaps a selector.
    Generator<'a> {
        matrix: MatrixGenerator<'a> = MATRIX,
        merge: MergeGenerator<'a> = MERGE,
    }
}

#[derive(Clone, Copy)]
pub(crate) enum GeneratorKind<'a> {
    List(ListGenerator<'a>),
    Git(GitGenerator<'a>),
    Clusters(ClusterGenerator<'a>),
    Matrix(MatrixGenerator<'a>),
    Merge(MergeGenerator<'a>),
    /// The key of one that asks a running service, such as `pullRequest`.
    Live(&'a str),
}

impl<'a> GeneratorKind<'a> {
    /// `None` for a key that names no generator, or has no value. Argo CD passes over both.
    pub(crate) fn of(entry: &'a Entry) -> Option<GeneratorKind<'a>> {
        let node = &entry.value;
        Some(match entry.key.as_str() {
            _ if node.is_null() => return None,
            "list" => GeneratorKind::List(ListGenerator::of(node)),
            GIT => GeneratorKind::Git(GitGenerator::of(node)),
            CLUSTERS => GeneratorKind::Clusters(ClusterGenerator::of(node)),
            MATRIX => GeneratorKind::Matrix(MatrixGenerator::of(node)),
            MERGE => GeneratorKind::Merge(MergeGenerator::of(node)),
            key @ ("scmProvider" | "pullRequest" | "clusterDecisionResource" | "plugin") => {
                GeneratorKind::Live(key)
            }
            _ => return None,
        })
    }

    /// Whether it holds other generators.
    pub(crate) fn combines(self) -> bool {
        matches!(self, GeneratorKind::Matrix(_) | GeneratorKind::Merge(_))
    }

    /// The generator's own `template`.
    pub(crate) fn template(self) -> Option<&'a Node> {
        let node = match self {
            GeneratorKind::List(list) => list.node,
            GeneratorKind::Git(git) => git.node,
            GeneratorKind::Clusters(clusters) => clusters.node,
            GeneratorKind::Matrix(matrix) => matrix.node,
            GeneratorKind::Merge(merge) => merge.node,
            GeneratorKind::Live(_) => return None,
        };
        node.get(TEMPLATE)
    }
}

impl<'a> Generator<'a> {
    /// The key of the extra parameters that a generator adds to its own.
    pub(crate) const VALUES: &'static str = VALUES;
    /// The key of the generators in a matrix or merge.
    pub(crate) const NESTED: &'static str = GENERATORS;

    /// The kinds that are written. There should be one.
    pub(crate) fn kinds(self) -> Vec<GeneratorKind<'a>> {
        self.node
            .entries()
            .iter()
            .filter_map(GeneratorKind::of)
            .collect()
    }

    /// Itself and the generators nested in it, breadth first.
    fn with_nested(self) -> Vec<Generator<'a>> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(&generator) = all.get(next) {
            all.extend(generator.matrix().generators().iter());
            all.extend(generator.merge().generators().iter());
            next += 1;
        }
        all
    }

    /// Whether it, or one nested in it, goes through the registered clusters.
    pub(crate) fn lists_clusters(self) -> bool {
        self.with_nested()
            .iter()
            .any(|generator| generator.node.get(CLUSTERS).is_some())
    }

    pub(crate) fn git(self) -> Option<GitGenerator<'a>> {
        self.node.get(GIT).map(GitGenerator::of)
    }

    /// A label selector that filters the generated parameters.
    pub(crate) fn selector(self) -> Option<&'a Node> {
        self.node.get(SELECTOR)
    }
}

view! {
    /// `ListGenerator`.
    ListGenerator<'a> {
        elements: &'a [Node] = "elements",
        /// YAML text with more elements.
        elements_yaml: &'a Node = "elementsYaml",
    }
}

view! {
    /// `GitGenerator`.
    GitGenerator<'a> {
        repo_url: &'a Node = "repoURL",
        directories: GitPaths<'a> = "directories",
        files: GitPaths<'a> = "files",
        path_param_prefix: Option<&'a str> = "pathParamPrefix",
        values: &'a Node = VALUES,
    }
}

impl<'a> GitGenerator<'a> {
    /// The branch or tag, even if YAML reads it as a number.
    pub(crate) fn revision(self) -> Cow<'a, str> {
        self.node.field("revision").text().unwrap_or_default()
    }
}

view! {
    /// A Git generator's list of `directories` or of `files`.
    GitPaths<'a> {}
}

impl<'a> GitPaths<'a> {
    /// Every pattern, whether it includes or excludes.
    pub(crate) fn all(self) -> impl Iterator<Item = &'a str> {
        self.items().map(GitPath::path)
    }

    pub(crate) fn included(self) -> impl Iterator<Item = &'a str> {
        self.items()
            .filter(|item| !item.exclude())
            .map(GitPath::path)
    }

    pub(crate) fn excluded(self) -> impl Iterator<Item = &'a str> {
        self.items()
            .filter(|item| item.exclude())
            .map(GitPath::path)
    }

    fn items(self) -> impl Iterator<Item = GitPath<'a>> {
        self.node.items().iter().map(GitPath::of)
    }
}

view! {
    /// `GitDirectoryGeneratorItem` or `GitFileGeneratorItem`.
    GitPath<'a> {
        path: &'a str = "path",
        exclude: bool = "exclude",
    }
}

view! {
    /// `ClusterGenerator`.
    ClusterGenerator<'a> {
        /// A label selector for the clusters' Secrets.
        selector: &'a Node = SELECTOR,
        /// Makes one Application for all clusters, in place of one for each.
        flat_list: bool = "flatList",
        values: &'a Node = VALUES,
    }
}

impl ClusterGenerator<'_> {
    /// Whether its selector demands anything.
    pub(crate) fn is_filtered(self) -> bool {
        !self.selector().field("matchLabels").entries().is_empty()
            || !self.selector().field("matchExpressions").items().is_empty()
    }
}

view! {
    /// `MatrixGenerator`.
    MatrixGenerator<'a> {
        generators: List<'a, Generator<'a>> = GENERATORS,
    }
}

view! {
    /// `MergeGenerator`.
    MergeGenerator<'a> {
        generators: List<'a, Generator<'a>> = GENERATORS,
        merge_keys: &'a Node = "mergeKeys",
    }
}
