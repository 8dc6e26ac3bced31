//! An Application's source and its tools' options. They follow `pkg/apis/application/v1alpha1/types.go`.

use std::borrow::Cow;

use wavegraph_source::Node;

use crate::engines::view::{FromNode, List, view};

view! {
    /// `ApplicationSource`, or a hydrator's `DrySource`.
    Source<'a> {
        repo_url: &'a Node = "repoURL",
        path: &'a Node = "path",
        target_revision: &'a Node = "targetRevision",
        /// The name of a chart in a Helm repository.
        chart: &'a Node = "chart",
        /// The name by which other sources' values files refer to this repository, as `$name/…`.
        reference: &'a str = "ref",
        helm: HelmOptions<'a> = "helm",
        kustomize: KustomizeOptions<'a> = "kustomize",
        directory: DirectoryOptions<'a> = "directory",
        plugin: PluginOptions<'a> = "plugin",
    }
}

impl<'a> Source<'a> {
    /// The branch, tag or chart version, even if YAML reads it as a number. Empty means `HEAD`.
    pub(crate) fn revision(self) -> Cow<'a, str> {
        self.target_revision().text().unwrap_or_default()
    }

    pub(crate) fn names_chart(self) -> bool {
        !self.chart().is_null()
    }

    /// Whether `plugin` is written at all, even without a value.
    pub(crate) fn has_plugin(self) -> bool {
        self.node.get("plugin").is_some()
    }

    /// Whether `ref` is written at all, even without a value.
    pub(crate) fn has_reference(self) -> bool {
        self.node.get("ref").is_some()
    }

    /// Whether it only lends its files to other sources, and renders nothing itself.
    pub(crate) fn is_reference_only(self) -> bool {
        self.path().non_empty().is_none() && !self.reference().is_empty()
    }
}

view! {
    /// `ApplicationSourceHelm`.
    HelmOptions<'a> {
        /// The default is the Application's name.
        release_name: Option<&'a str> = "releaseName",
        /// The default is the destination's namespace.
        namespace: Option<&'a str> = "namespace",
        value_files: &'a [Node] = "valueFiles",
        /// Values as YAML text.
        values: &'a Node = "values",
        /// Values as a mapping, which replaces the whole of `values`.
        values_object: &'a Node = "valuesObject",
        ignore_missing_value_files: bool = "ignoreMissingValueFiles",
        parameters: List<'a, HelmParameter<'a>> = "parameters",
        file_parameters: List<'a, HelmFileParameter<'a>> = "fileParameters",
        kube_version: &'a Node = "kubeVersion",
        skip_crds: bool = "skipCrds",
    }
}

impl<'a> HelmOptions<'a> {
    /// The mapping in `valuesObject`, or else the YAML text in `values` (`ValuesYAML` in `values.go`).
    pub(crate) fn inline_values(self) -> &'a Node {
        let object = self.values_object();
        if object.is_mapping() {
            object
        } else {
            self.values()
        }
    }
}

view! {
    /// `HelmParameter`: a `--set`, or a `--set-string`.
    HelmParameter<'a> {
        name: &'a str = "name",
        value: &'a Node = "value",
        force_string: bool = "forceString",
    }
}

view! {
    /// `HelmFileParameter`: a `--set-file`.
    HelmFileParameter<'a> {
        name: &'a str = "name",
        path: &'a Node = "path",
    }
}

view! {
    /// `ApplicationSourceKustomize`.
    KustomizeOptions<'a> {
        /// The name of another kustomize than the bundled one, as `argocd-cm` registers it.
        version: Option<&'a str> = "version",
        name_prefix: &'a Node = "namePrefix",
        name_suffix: &'a Node = "nameSuffix",
        namespace: &'a Node = "namespace",
        common_labels: &'a Node = "commonLabels",
        common_annotations: &'a Node = "commonAnnotations",
        force_common_labels: bool = "forceCommonLabels",
        force_common_annotations: bool = "forceCommonAnnotations",
        label_without_selector: bool = "labelWithoutSelector",
        label_include_templates: bool = "labelIncludeTemplates",
        patches: &'a [Node] = "patches",
        components: &'a [Node] = "components",
        ignore_missing_components: bool = "ignoreMissingComponents",
        replicas: &'a [Node] = "replicas",
    }
}

view! {
    /// `ApplicationSourceDirectory`.
    DirectoryOptions<'a> {
        recurse: bool = "recurse",
        include: Option<&'a str> = "include",
        exclude: Option<&'a str> = "exclude",
    }
}

view! {
    /// `ApplicationSourcePlugin`.
    PluginOptions<'a> {
        /// Without one, Argo CD asks each plugin whether it can render the directory.
        name: &'a Node = "name",
    }
}
