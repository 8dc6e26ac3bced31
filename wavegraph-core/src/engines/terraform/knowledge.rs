//! What is known of providers, resource types and modules. The tables are in `catalog/terraform/`.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wavegraph_graph::matches_pattern;

use crate::engines::repositories::normalize;

pub(crate) static PROVIDERS: LazyLock<Providers> = LazyLock::new(|| {
    table(include_str!(
        "../../../crates/render/catalog/terraform/providers.yaml"
    ))
});
pub(crate) static RESOURCES: LazyLock<Resources> = LazyLock::new(|| {
    table(include_str!(
        "../../../crates/render/catalog/terraform/resources.yaml"
    ))
});
pub(super) static KUBERNETES: LazyLock<Kubernetes> = LazyLock::new(|| {
    table(include_str!(
        "../../../crates/render/catalog/terraform/kubernetes.yaml"
    ))
});
pub(super) static SENSITIVE: LazyLock<Sensitive> = LazyLock::new(|| {
    table(include_str!(
        "../../../crates/render/catalog/terraform/sensitive.yaml"
    ))
});
static MODULES: LazyLock<Modules> = LazyLock::new(|| {
    table(include_str!(
        "../../../crates/render/catalog/terraform/modules.yaml"
    ))
});

/// The family of the providers that talk to a Kubernetes cluster.
pub(crate) const KUBERNETES_FAMILY: &str = "kubernetes";

pub(super) fn table<T: DeserializeOwned>(text: &str) -> T {
    serde_yaml::from_str(text).expect("a test parses every built-in table")
}

#[derive(Deserialize)]
pub(crate) struct Providers {
    families: IndexMap<String, Vec<String>>,
    helpers: Vec<String>,
    pub(super) logins: Vec<String>,
    pub(super) tested: Vec<String>,
    pub(super) addresses: Vec<String>,
    pub(super) inert: Vec<String>,
    pub(super) accounts: Vec<String>,
}

impl Providers {
    /// The service that a provider talks to, or `None` for a helper such as `random`.
    pub(crate) fn family<'a>(&'a self, provider: &'a str) -> Option<&'a str> {
        let listed = self
            .families
            .iter()
            .find(|(_, members)| members.iter().any(|it| it == provider));
        let is_helper = self.helpers.iter().any(|it| it == provider);
        (!is_helper).then(|| listed.map_or(provider, |(family, _)| family))
    }
}

#[derive(Deserialize)]
pub(crate) struct Resources {
    pub(super) types: IndexMap<String, Named>,
    pub(super) backends: IndexMap<String, BackendType>,
    pub(super) repeats: IndexMap<String, IndexMap<String, String>>,
    pub(super) pauses: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Named {
    pub(super) name: String,
    by: Option<String>,
    #[serde(default)]
    also: IndexMap<String, String>,
    #[serde(default)]
    cluster: bool,
    #[serde(default)]
    pub(super) given: Vec<String>,
    pub(super) kubeconfig: Option<KubeconfigCommand>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct KubeconfigCommand {
    pub(super) command: String,
    pub(super) name_flag: Option<String>,
    #[serde(default)]
    pub(super) required: IndexMap<String, String>,
    #[serde(default)]
    pub(super) optional: IndexMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BackendType {
    pub(super) stores: IndexMap<String, Vec<String>>,
    pub(super) identity: Vec<String>,
    pub(crate) keys: Vec<String>,
    pub(crate) default_key: Option<String>,
    pub(crate) follow_key: Vec<String>,
    pub(super) server: Vec<String>,
    pub(super) reach: Vec<String>,
    required: Option<Vec<String>>,
    pub(super) lock_table: Option<LockTable>,
    pub(super) hosted: bool,
    pub(super) no_saved_plans: bool,
    pub(super) no_workspaces: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LockTable {
    pub(super) setting: String,
    pub(super) error: String,
}

impl BackendType {
    /// Whether a setting of this name, in whichever nested block, tells the states in one store apart.
    pub(crate) fn is_key(&self, name: &str) -> bool {
        self.keys
            .iter()
            .any(|key| key.rsplit('.').next() == Some(name))
    }

    /// The settings that, with the key, say which state it is.
    pub(super) fn required_settings(&self) -> Vec<&String> {
        match &self.required {
            Some(required) => required.iter().collect(),
            None => self.store_settings().collect(),
        }
    }

    /// The settings that name what holds the states, such as a bucket.
    pub(crate) fn store_settings(&self) -> impl Iterator<Item = &String> {
        self.identity
            .iter()
            .filter(|setting| !self.keys.contains(setting))
    }
}

impl Resources {
    pub(crate) fn backend(&self, type_name: &str) -> Option<&BackendType> {
        self.backends.get(type_name)
    }

    /// The resource type that a data source looks up, and its argument that holds the name.
    pub(super) fn lookup(&self, data_type: &str) -> Option<(&str, &str)> {
        match self.types.get_key_value(data_type) {
            Some((found, named)) => Some((found, named.by.as_ref().unwrap_or(&named.name))),
            None => self
                .types
                .iter()
                .find_map(|(found, it)| Some((&**found, &**it.also.get(data_type)?))),
        }
    }

    pub(crate) fn is_cluster(&self, resource_type: &str) -> bool {
        self.types
            .get(resource_type)
            .is_some_and(|named| named.cluster)
    }
}

#[derive(Deserialize)]
pub(super) struct Kubernetes {
    pub(super) kinds: IndexMap<String, String>,
    pub(super) lists: IndexMap<String, String>,
    pub(super) renamed: IndexMap<String, String>,
}

#[derive(Deserialize)]
pub(super) struct Sensitive {
    types: IndexMap<String, Vec<String>>,
    names: Vec<String>,
}

impl Sensitive {
    /// Whether the provider marks this attribute as sensitive.
    pub(super) fn has(&self, resource_type: &str, attribute: &str) -> bool {
        let listed = self.types.get(resource_type.trim_end_matches("_v1"));
        let mut patterns = listed.into_iter().flatten().chain(&self.names);
        patterns.any(|pattern| matches_pattern(pattern, attribute))
    }
}

#[derive(Deserialize)]
struct Modules {
    modules: Vec<KnownModule>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct KnownModule {
    sources: Vec<String>,
    pub(super) makes: IndexMap<String, Vec<String>>,
    pub(super) echoes: Vec<String>,
    pub(super) computed: Vec<String>,
    pub(super) uses: IndexMap<String, Vec<String>>,
}

impl KnownModule {
    /// The entry for a registry address, or for a repository by its name, since people mirror them.
    pub(super) fn find(package: &str, inside: &str) -> Option<&'static KnownModule> {
        let package = normalize(package);
        let parts: Vec<&str> = package.split('/').collect();
        let names = [3, 1].map(|count| {
            let name = parts[parts.len().saturating_sub(count)..].join("/");
            if inside.is_empty() {
                name
            } else {
                format!("{name}//{inside}")
            }
        });
        let is_named = |source: &String| names.iter().any(|name| matches_pattern(source, name));
        MODULES
            .modules
            .iter()
            .find(|known| known.sources.iter().any(is_named))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_agree_with_each_other() {
        let stores = RESOURCES
            .backends
            .values()
            .flat_map(|backend| backend.stores.values().flatten());
        for made in stores.chain(
            MODULES
                .modules
                .iter()
                .flat_map(|module| module.makes.keys()),
        ) {
            assert!(RESOURCES.types.contains_key(made), "{made}");
        }
        assert!(
            KUBERNETES
                .kinds
                .values()
                .all(|kind| kind.split(' ').count() == 2)
        );
        assert_eq!(
            ["helm", "null", "vault"].map(|it| PROVIDERS.family(it)),
            [Some("kubernetes"), None, Some("vault")]
        );
    }

    #[test]
    fn a_lock_table_is_among_its_backends_stores() {
        let s3 = &RESOURCES.backends["s3"];
        assert!(
            s3.stores
                .contains_key(&s3.lock_table.as_ref().unwrap().setting)
        );
    }

    #[test]
    fn an_attribute_is_sensitive_by_its_type_or_by_its_name() {
        assert!(SENSITIVE.has("kubernetes_secret_v1", "data"));
        assert!(SENSITIVE.has("aws_db_instance", "master_password"));
        assert!(SENSITIVE.has("tls_private_key", "private_key_pem"));
        assert!(!SENSITIVE.has("kubernetes_config_map", "data"));
        assert!(!SENSITIVE.has("aws_db_instance", "password_length"));
    }

    #[test]
    fn a_module_is_known_by_any_of_its_addresses_but_not_by_a_submodule() {
        let makes_cluster = |package, inside| {
            KnownModule::find(package, inside)
                .is_some_and(|known| known.makes.contains_key("aws_eks_cluster"))
        };
        assert!(makes_cluster("terraform-aws-modules/eks/aws", ""));
        assert!(makes_cluster(
            "mirror.example/terraform-aws-modules/eks/aws",
            ""
        ));
        assert!(makes_cluster(
            "git@git.example:mirrors/terraform-aws-eks.git",
            ""
        ));
        assert!(!makes_cluster(
            "terraform-aws-modules/eks/aws",
            "modules/karpenter"
        ));
    }
}
