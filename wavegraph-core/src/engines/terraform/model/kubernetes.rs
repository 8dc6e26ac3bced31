//! The Kubernetes and kubectl providers, and their resources.

use wavegraph_hcl::Value;

/// How a provider reaches a cluster. Follows `kubernetes/provider.go` in
/// hashicorp/terraform-provider-kubernetes, whose keys the kubectl, Helm and Flux providers repeat.
#[derive(Clone, Copy)]
pub(crate) struct KubernetesProvider<'a>(pub(crate) &'a Value);

impl<'a> KubernetesProvider<'a> {
    /// The block or object in which the Helm and Flux providers nest these settings.
    pub(crate) const NESTED: &'static str = "kubernetes";
    pub(crate) const HOST: &'static str = "host";
    pub(crate) const CONFIG_PATH: &'static str = "config_path";

    /// The nested settings of a provider that has them, or else its own.
    pub(crate) fn within(provider: &'a Value) -> Self {
        let nested = provider.at(Self::NESTED);
        Self(if nested.is_null() { provider } else { nested })
    }

    /// The first of `keys` that is set.
    pub(crate) fn first_of(self, keys: &[String]) -> Option<&'a Value> {
        keys.iter()
            .map(|key| self.0.at(key))
            .find(|value| !value.is_null())
    }

    /// Whether `config_path` or `config_paths` is set.
    pub(crate) fn has_kubeconfig(self) -> bool {
        !self.0.at(Self::CONFIG_PATH).is_null() || !self.0.at("config_paths").is_null()
    }

    /// Null stands for the kubeconfig's current context.
    pub(crate) fn config_context(self) -> &'a Value {
        self.0.at("config_context")
    }

    /// Whether it surely has a CA or `insecure`. It accepts an unknown host only without either.
    pub(crate) fn has_tls(self) -> bool {
        let certificate = self.0.at("cluster_ca_certificate").as_str();
        self.0.at("insecure").to_bool() == Some(true)
            || certificate.is_some_and(|it| !it.is_empty())
    }
}

/// Follows `manifest/provider/provider.go` in hashicorp/terraform-provider-kubernetes.
#[derive(Clone, Copy)]
pub(crate) struct KubernetesManifest<'a>(pub(crate) &'a Value);

impl<'a> KubernetesManifest<'a> {
    pub(crate) const TYPE: &'static str = "kubernetes_manifest";

    /// The object, as an HCL value.
    pub(crate) fn manifest(self) -> &'a Value {
        self.0.at("manifest")
    }
}

/// Follows `kubernetes/resource_kubectl_manifest.go` in gavinbunney/terraform-provider-kubectl.
#[derive(Clone, Copy)]
pub(crate) struct KubectlManifest<'a>(pub(crate) &'a Value);

impl<'a> KubectlManifest<'a> {
    pub(crate) const TYPE: &'static str = "kubectl_manifest";

    /// The object, as YAML text.
    pub(crate) fn yaml_body(self) -> &'a Value {
        self.0.at("yaml_body")
    }

    /// Replaces the namespace in `yaml_body`.
    pub(crate) fn override_namespace(self) -> Option<&'a Value> {
        self.0
            .get("override_namespace")
            .filter(|value| !value.is_null())
    }
}

/// A resource for one kind, such as `kubernetes_deployment_v1`. Follows the files
/// `kubernetes/resource_kubernetes_*.go` in hashicorp/terraform-provider-kubernetes.
#[derive(Clone, Copy)]
pub(crate) struct KubernetesResource<'a>(pub(crate) &'a Value);

impl KubernetesResource<'_> {
    /// Whether the provider waits until the object is ready. Workloads, Jobs and claims each have
    /// their own key for that, on by default. `kubectl_manifest` has the first of them too.
    pub(crate) fn waits(self) -> bool {
        [
            "wait_for_rollout",
            "wait_for_completion",
            "wait_until_bound",
        ]
        .iter()
        .all(|key| self.0.at(key).to_bool() != Some(false))
    }
}
