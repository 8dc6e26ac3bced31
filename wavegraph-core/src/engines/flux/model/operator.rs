//! The Flux operator's API.

use std::borrow::Cow;

use wavegraph_source::Node;

use super::RefField;
use crate::engines::view::{FromNode, List, view};

view! {
    /// `FluxInstanceSpec` in flux-operator's `api/v1/fluxinstance_types.go`.
    FluxInstance<'a> {
        /// A version of Flux or a range, such as `2.x`.
        version: Option<Cow<'a, str>> = "distribution"."version",
        is_multitenant: bool = "cluster"."multitenant",
        /// The account of a tenant's units that name none.
        tenant_account: Option<&'a str> = "cluster"."tenantDefaultServiceAccount",
        /// `small`, `medium` or `large`.
        size: &'a str = "cluster"."size",
        /// Patches of Flux's own objects.
        patches: List<'a, Patch<'a>> = "kustomize"."patches",
        sync: SyncSettings<'a> = "sync",
    }
}

view! {
    /// `Sync` in the same file: the source and the Kustomization that the operator creates.
    SyncSettings<'a> {
        /// The name of both. Unset means the name of the instance's namespace.
        name: Option<&'a str> = "name",
        kind: Option<&'a str> = "kind",
        url: Option<&'a str> = "url",
        /// The same, with its span.
        url_field: &'a Node = "url",
        revision: &'a Node = "ref",
        path: &'a Node = "path",
        pull_secret: &'a str = "pullSecret",
    }
}

view! {
    /// An entry of `Kustomize.Patches` in the same file, or of any other list of `patches`.
    Patch<'a> {
        text: &'a str = "patch",
        /// The file that holds the text instead, which only a `kustomization.yaml` can name.
        path: Option<&'a str> = "path",
        target: &'a Node = "target",
        target_kind: &'a str = "target"."kind",
        /// A regular expression for the whole name.
        target_name: Option<&'a str> = "target"."name",
        target_labels: &'a str = "target"."labelSelector",
    }
}

view! {
    /// The values of the flux-instance chart, which makes a FluxInstance of them.
    InstanceChartValues<'a> {
        instance: FluxInstance<'a> = "instance",
    }
}

view! {
    /// `ResourceSetSpec` in flux-operator's `api/v1/resourceset_types.go`.
    ResourceSet<'a> {
        inputs: &'a [Node] = "inputs",
        /// `Flatten`, which is the default, or `Permute`.
        input_strategy: &'a Node = "inputStrategy"."name",
    }
}

impl<'a> ResourceSet<'a> {
    pub(crate) fn inputs_from(self) -> RefField<'a> {
        RefField::at(self.node, "inputsFrom", "ResourceSetInputProvider")
    }

    /// A set without `steps` has the fields of one step in its own spec.
    pub(crate) fn steps(self) -> impl Iterator<Item = ResourceSetStep<'a>> {
        let steps = match self.node.field("steps").items() {
            [] => std::slice::from_ref(self.node),
            listed => listed,
        };
        steps.iter().map(ResourceSetStep::of)
    }
}

view! {
    /// `ResourceSetStep` in the same file.
    ResourceSetStep<'a> {
        /// Objects whose strings are templates.
        resources: &'a [Node] = "resources",
        /// One template that yields YAML documents.
        resources_template: &'a Node = "resourcesTemplate",
    }
}

view! {
    /// `ResourceSetInputProviderSpec` in flux-operator's `api/v1/resourcesetinputprovider_types.go`.
    InputProvider<'a> {
        /// Every type but `Static` asks a service for its inputs.
        provider_type: &'a str = "type",
        default_values: &'a Node = "defaultValues",
    }
}
