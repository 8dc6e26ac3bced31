//! Typed views of the Kubernetes objects that linking reads. Paths are in kubernetes/kubernetes, under
//! `staging/src/k8s.io`.

use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use crate::engines::view::{FromNode, List, view};

view! {
    /// `CustomResourceDefinitionSpec` in `apiextensions-apiserver/pkg/apis/apiextensions/v1/types.go`.
    Crd<'a> {
        group: &'a str = "group",
        kind: &'a Node = "names"."kind",
        plural: Option<&'a str> = "names"."plural",
        scope: Option<&'a str> = "scope",
        versions: List<'a, CrdVersion<'a>> = "versions",
        /// The one version of a `v1beta1` CRD.
        only_version: Option<&'a str> = "version",
        conversion_service: ServiceReference<'a> = "conversion"."webhook"."clientConfig"."service",
    }
}

impl<'a> Crd<'a> {
    pub(super) fn of_object(crd: &'a Object) -> Crd<'a> {
        Crd::of(crd.spec())
    }

    pub(super) fn served_versions(self) -> impl Iterator<Item = &'a str> {
        let served = self
            .versions()
            .iter()
            .filter(|version| version.served().as_bool() != Some(false));
        served
            .filter_map(CrdVersion::name)
            .chain(self.only_version())
    }
}

view! {
    /// `CustomResourceDefinitionVersion`, in the same file.
    CrdVersion<'a> {
        name: Option<&'a str> = "name",
        served: &'a Node = "served",
        is_stored: bool = "storage",
    }
}

view! {
    /// `ServiceReference` in `api/admissionregistration/v1/types.go`.
    ServiceReference<'a> {
        namespace: &'a str = "namespace",
        name: &'a str = "name",
    }
}

view! {
    /// `ValidatingWebhookConfiguration` and `MutatingWebhookConfiguration`, in the same file.
    WebhookConfiguration<'a> {
        webhooks: List<'a, Webhook<'a>> = "webhooks",
    }
}

view! {
    /// `ValidatingWebhook` and `MutatingWebhook`, in the same file.
    Webhook<'a> {
        service: ServiceReference<'a> = "clientConfig"."service",
        /// `Fail` if unset, but `Ignore` in `v1beta1`.
        failure_policy: Option<&'a str> = "failurePolicy",
        /// `Equivalent` if unset.
        match_policy: &'a str = "matchPolicy",
        match_conditions: &'a [Node] = "matchConditions",
        rules: List<'a, WebhookRule<'a>> = "rules",
        namespace_selector: &'a Node = "namespaceSelector",
        object_selector: &'a Node = "objectSelector",
    }
}

view! {
    /// `RuleWithOperations`, in the same file.
    WebhookRule<'a> {
        operations: &'a Node = "operations",
        groups: &'a Node = "apiGroups",
        versions: &'a Node = "apiVersions",
        resources: &'a Node = "resources",
        scope: &'a str = "scope",
    }
}

view! {
    /// `ValidatingAdmissionPolicySpec`, in the same file.
    Policy<'a> {
        parameter_kind: Option<&'a str> = "paramKind"."kind",
        failure_policy: &'a str = "failurePolicy",
        match_conditions: &'a [Node] = "matchConditions",
        constraints: MatchResources<'a> = "matchConstraints",
    }
}

view! {
    /// `ValidatingAdmissionPolicyBindingSpec`, in the same file.
    PolicyBinding<'a> {
        policy_name: &'a str = "policyName",
        parameter_namespace: Option<&'a str> = "paramRef"."namespace",
        parameter_name: Option<&'a str> = "paramRef"."name",
        without_parameter: &'a str = "paramRef"."parameterNotFoundAction",
        narrowing: MatchResources<'a> = "matchResources",
    }
}

view! {
    /// `MatchResources`, in the same file.
    MatchResources<'a> {
        rules: &'a Node = "resourceRules",
        exclusions: &'a [Node] = "excludeResourceRules",
    }
}

view! {
    /// `PersistentVolumeClaimSpec` in `api/core/v1/types.go`.
    Claim<'a> {
        volume_name: Option<&'a str> = "volumeName",
        /// Unset means the default class, and empty means none.
        class: &'a Node = "storageClassName",
    }
}

view! {
    /// `PodTemplateSpec`, in the same file.
    PodTemplate<'a> {
        labels: &'a Node = "metadata"."labels",
        volumes: List<'a, Volume<'a>> = "spec"."volumes",
    }
}

view! {
    /// `Volume`, in the same file.
    Volume<'a> {
        claim_name: &'a Node = "persistentVolumeClaim"."claimName",
    }
}

view! {
    /// `StorageClass` in `api/storage/v1/types.go`.
    StorageClass<'a> {
        /// `Immediate` if unset.
        binding_mode: &'a str = "volumeBindingMode",
        is_default: &'a str = "metadata"."annotations"."storageclass.kubernetes.io/is-default-class",
    }
}
