//! The arguments and variables of one of Argo CD's programs. It follows the commands in `cmd/`.

use wavegraph_source::Node;

/// How a container, the chart and the operator spell their lists.
const ARGUMENTS: [&str; 4] = ["command", "args", "extraArgs", "extraCommandArgs"];
const VARIABLES: [&str; 2] = ["env", "extraEnv"];

#[derive(Clone, Copy)]
pub(crate) struct Component<'a> {
    node: &'a Node,
}

impl<'a> Component<'a> {
    pub(crate) fn of(node: &'a Node) -> Self {
        Self { node }
    }

    /// The controllers in the values of the argo-cd chart.
    pub(crate) fn in_chart(values: &'a Node) -> [Self; 3] {
        ["global", "controller", "applicationSet"].map(|key| Self::of(values.field(key)))
    }

    pub(crate) fn enables_progressive_syncs(self) -> bool {
        self.arguments()
            .any(|word| word.starts_with("--enable-progressive-") && !word.ends_with("=false"))
            || self
                .variable("PROGRESSIVE_SYNCS")
                .any(|value| value == "true")
    }

    /// Lists of patterns, with commas.
    pub(crate) fn application_namespaces(self) -> impl Iterator<Item = &'a str> {
        self.option("--application-namespaces")
            .chain(self.variable("ARGOCD_APPLICATION_NAMESPACES"))
    }

    pub(crate) fn set_namespaces(self) -> impl Iterator<Item = &'a str> {
        self.option("--applicationset-namespaces")
            .chain(self.variable("APPLICATIONSET_CONTROLLER_NAMESPACES"))
    }

    fn arguments(self) -> impl Iterator<Item = &'a str> {
        ARGUMENTS
            .into_iter()
            .flat_map(move |key| self.node.field(key).strings())
    }

    /// The values of `--name=value` and of `--name value`.
    fn option(self, name: &'static str) -> impl Iterator<Item = &'a str> {
        let following = self.arguments().skip(1).map(Some).chain([None]);
        self.arguments()
            .zip(following)
            .filter_map(move |(word, next)| match word.strip_prefix(name)? {
                "" => next,
                rest => rest.strip_prefix('='),
            })
    }

    /// The values that are written out for variables whose names end like this.
    fn variable(self, ending: &'static str) -> impl Iterator<Item = &'a str> {
        let variables = VARIABLES
            .into_iter()
            .flat_map(move |key| self.node.field(key).items());
        variables
            .filter(move |variable| variable.field("name").str().ends_with(ending))
            .filter_map(|variable| variable.field("value").as_str())
    }
}
