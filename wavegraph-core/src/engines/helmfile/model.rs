//! Typed views of a helmfile, each with the upstream file and Go type that it follows.

use std::borrow::Cow;

use wavegraph_source::Node;

use crate::engines::view::{FromNode, List, view};

view! {
    /// A helmfile, or one of its parts: `ReleaseSetSpec` in helmfile's `pkg/state/state.go`.
    StateSpec<'a> {
        /// Files that are merged in before this part.
        bases: &'a [Node] = "bases",
        /// An [`EnvironmentSpec`] for each name.
        environments: &'a Node = "environments",
        /// Mappings and files of state values, which an environment's own values beat.
        values: &'a Node = "values",
        helm_defaults: HelmDefaults<'a> = "helmDefaults",
        helmfiles: List<'a, SubHelmfile<'a>> = "helmfiles",
        repositories: List<'a, Repository<'a>> = "repositories",
        releases: List<'a, ReleaseSpec<'a>> = "releases",
        /// If set, it replaces the namespace of every release.
        namespace: &'a Node = "namespace",
        /// If set, it replaces the context of every release.
        kube_context: &'a Node = "kubeContext",
        hooks: &'a [Node] = "hooks",
        /// A [`ReleaseSpec`] for each name.
        templates: &'a Node = "templates",
    }
}

impl<'a> StateSpec<'a> {
    /// The lists to which a part's bases add. A later part replaces them, as it does any list.
    pub(crate) const APPENDED_LISTS: [&'static str; 3] = ["releases", "repositories", "helmfiles"];

    pub(crate) fn environment(self, name: &str) -> EnvironmentSpec<'a> {
        EnvironmentSpec::of(self.environments().field(name))
    }

    pub(crate) fn template(self, name: &str) -> ReleaseSpec<'a> {
        ReleaseSpec::of(self.templates().field(name))
    }

    /// The templates that every release inherits, written as a list or as one name.
    pub(crate) fn default_inherit(self) -> impl Iterator<Item = &'a str> {
        let names = self.node.field("defaultInherit");
        names.strings().chain(names.non_empty())
    }
}

view! {
    /// `EnvironmentSpec` in `pkg/state/environment.go`.
    EnvironmentSpec<'a> {
        values: &'a Node = "values",
        /// Encrypted files of state values.
        secrets: &'a [Node] = "secrets",
        /// For releases with no context of their own. Unlike theirs, it is no part of their ids.
        kube_context: &'a str = "kubeContext",
    }
}

view! {
    /// `HelmSpec` in `pkg/state/state.go`. [`HelmOptions`] reads its switches.
    HelmDefaults<'a> {
        /// Further arguments for each call of Helm.
        args: &'a Node = "args",
        sync_args: &'a Node = "syncArgs",
        diff_args: &'a Node = "diffArgs",
        post_renderer_args: &'a Node = "postRendererArgs",
        kube_context: &'a Node = "kubeContext",
        /// A release has no such switch.
        skips_crds: bool = "skipCRDs",
    }
}

view! {
    /// `SubHelmfileSpec` in `pkg/state/state.go`.
    SubHelmfile<'a> {
        values: &'a Node = "values",
        /// The keys of the including helmfile that it starts with.
        inherits: &'a Node = "inherits",
    }
}

impl<'a> SubHelmfile<'a> {
    /// A path or a pattern, which may also be written in place of the whole entry.
    pub(crate) fn path(self) -> &'a Node {
        self.node.get("path").unwrap_or(self.node)
    }
}

view! {
    /// `RepositorySpec` in `pkg/state/state.go`.
    Repository<'a> {
        name: &'a str = "name",
        /// That of an OCI registry is written without a scheme.
        url: &'a str = "url",
        is_oci: bool = "oci",
    }
}

view! {
    /// A release, or a template of one: `ReleaseSpec` in `pkg/state/state.go`.
    ReleaseSpec<'a> {
        name: &'a Node = "name",
        namespace: &'a Node = "namespace",
        /// A directory, `REPOSITORY/NAME`, or an OCI address.
        chart: &'a Node = "chart",
        version: Option<Cow<'a, str>> = "version",
        kube_context: &'a Node = "kubeContext",
        /// Each is `[[CONTEXT/]NAMESPACE/]NAME`.
        needs: &'a [Node] = "needs",
        inherit: List<'a, Inherit<'a>> = "inherit",
        hooks: List<'a, Hook<'a>> = "hooks",
        /// Encrypted files of values.
        secrets: &'a [Node] = "secrets",
        /// `PATH.enabled`, a state value that switches the release on.
        condition: &'a Node = "condition",
    }
}

impl<'a> ReleaseSpec<'a> {
    /// The fields whose templates are filled in, as by `ExecuteTemplateExpressions` in
    /// `pkg/state/release.go`. The others may use the name and the namespace, so those come first.
    pub(crate) const TEMPLATED_FIELDS: [&'static str; 14] = [
        "name",
        "namespace",
        "chart",
        "version",
        "values",
        "valuesTemplate",
        "secrets",
        "set",
        "setTemplate",
        "needs",
        "hooks",
        "conditionTemplate",
        "installedTemplate",
        "waitTemplate",
    ];

    pub(crate) fn labels(self) -> Option<&'a Node> {
        self.node.get("labels")
    }

    /// The fields that may each switch the release off.
    pub(crate) fn switches(self) -> [&'a Node; 4] {
        [
            self.node.field("installed"),
            self.node.field("installedTemplate"),
            self.condition(),
            self.node.field("conditionTemplate"),
        ]
    }

    /// Mappings and files of values, of which a later one beats an earlier one.
    pub(crate) fn values(self) -> impl Iterator<Item = &'a Node> {
        self.items_of(["valuesTemplate", "values"])
    }

    /// Single values, which beat all of [`values`](Self::values).
    pub(crate) fn set_values(self) -> impl Iterator<Item = SetValue<'a>> {
        let items = self.items_of(["setTemplate", "set", "setString"]);
        items.map(SetValue::of)
    }

    /// `missingFileHandler` is `Error` by default, and each other choice only logs.
    pub(crate) fn may_lack_files(self) -> bool {
        let handler = self.node.field("missingFileHandler").non_empty();
        handler.is_some_and(|handler| handler != "Error")
    }

    /// The first list, with its key, that has helmfile rewrite the chart before it installs it.
    pub(crate) fn chart_rewrite(self) -> Option<(&'static str, &'a Node)> {
        [
            "dependencies",
            "strategicMergePatches",
            "jsonPatches",
            "transformers",
        ]
        .into_iter()
        .map(|key| (key, self.node.field(key)))
        .find(|(_, list)| !list.items().is_empty())
    }

    fn items_of<const N: usize>(self, keys: [&'static str; N]) -> impl Iterator<Item = &'a Node> {
        keys.into_iter()
            .flat_map(|key| self.node.field(key).items())
    }
}

view! {
    /// `Inherit` in `pkg/state/state.go`.
    Inherit<'a> {
        template: &'a str = "template",
        /// The template's fields that are not inherited.
        except: &'a Node = "except",
    }
}

view! {
    /// `SetValue` in `pkg/state/state.go`.
    SetValue<'a> {
        name: &'a str = "name",
    }
}

impl<'a> SetValue<'a> {
    /// A single value or a list; `None` if it comes from a file.
    pub(crate) fn value(self) -> Option<&'a Node> {
        self.node.get("value").or(self.node.get("values"))
    }
}

view! {
    /// `Hook` in `pkg/event/bus.go`.
    Hook<'a> {
        events: &'a Node = "events",
        command: &'a str = "command",
        args: &'a Node = "args",
        /// The short form of `kubectl apply -f`.
        applied_file: Option<&'a str> = "kubectlApply"."filename",
        /// The short form of `kubectl apply -k`.
        applied_kustomization: Option<&'a str> = "kubectlApply"."kustomize",
    }
}

/// Helm's switches for one release: its own, or else those of `helmDefaults`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HelmOptions<'a> {
    pub(crate) release: ReleaseSpec<'a>,
    pub(crate) defaults: HelmDefaults<'a>,
}

impl HelmOptions<'_> {
    /// On by default, unlike in Helm.
    pub(crate) fn creates_namespace(self) -> bool {
        self.switch("createNamespace").unwrap_or(true)
    }

    pub(crate) fn skips_crds(self) -> bool {
        self.defaults.skips_crds() || self.has_argument("--skip-crds")
    }

    pub(crate) fn skips_hooks(self) -> bool {
        self.has_argument("--no-hooks")
    }

    /// Helm's `--atomic`, which Helm 4 calls `--rollback-on-failure`, implies `--wait`.
    pub(crate) fn waits(self) -> bool {
        // This is the only one of these switches that has a template.
        let templated = self.release.node.field("waitTemplate").str().parse().ok();
        templated.or(self.switch("wait")) == Some(true)
            || self.is_on("atomic")
            || self.is_on("rollbackOnFailure")
            || self.has_argument("--wait")
    }

    pub(crate) fn waits_for_jobs(self) -> bool {
        self.is_on("waitForJobs") || self.has_argument("--wait-for-jobs")
    }

    /// Whether its first diff surely asks the cluster about each kind. See `flagsForDiff`.
    pub(crate) fn validates_first_diff(self) -> bool {
        let own = self.release.node;
        let switches = [
            own.field("disableValidation"),
            self.defaults.node.field("disableValidation"),
            own.field("disableValidationOnInstall"),
        ];
        let in_force = switches.into_iter().find(|switch| !switch.is_null());
        in_force.is_none_or(|switch| switch.as_bool() == Some(false))
            && !has_word(self.defaults.diff_args(), "--disable-validation")
    }

    fn is_on(self, key: &str) -> bool {
        self.switch(key) == Some(true)
    }

    fn switch(self, key: &str) -> Option<bool> {
        let default = self.defaults.node.field(key).as_bool();
        self.release.node.field(key).as_bool().or(default)
    }

    fn has_argument(self, wanted: &str) -> bool {
        has_word(self.defaults.args(), wanted) || has_word(self.defaults.sync_args(), wanted)
    }
}

/// helmfile splits each of its extra arguments at spaces.
fn has_word(arguments: &Node, wanted: &str) -> bool {
    let mut words = arguments.strings().flat_map(str::split_whitespace);
    words.any(|word| word.trim_end_matches("=true") == wanted)
}
