//! The config as one environment sees it.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;
use smol_str::SmolStr;
use wavegraph_source::{Node, path};

use super::{Cluster, Config, Root, Versions};

/// Roots and the inputs that they run with. Each key adds to the top-level one of the same name, or
/// wins over it; `roots` replaces it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct EnvironmentSettings {
    /// Its entry points. Without any, those called after it are read, or else all.
    #[serde(default)]
    pub(crate) roots: Vec<Root>,
    /// Other sources' checkouts, by URL.
    #[serde(default)]
    pub(crate) repos: IndexMap<String, String>,
    /// As the top-level key. These also set Terraform's variables of the same names.
    #[serde(default)]
    pub(crate) variables: IndexMap<String, String>,
    /// The clusters that Argo CD knows.
    #[serde(default)]
    pub(crate) clusters: Vec<Cluster>,
    /// The engines' versions.
    #[serde(default)]
    pub(crate) versions: Versions,
    /// The distribution of Kubernetes.
    pub(crate) platform: Option<String>,
    /// Resources that exist before anything here runs.
    #[serde(default)]
    pub(crate) present: Vec<String>,
    /// Terraform's files of variables, from the top of the repository. `*` stands for any text in a
    /// name, `{state}` for a state's directory and `{name}` for that directory's name.
    #[serde(default)]
    pub(crate) var_files: Vec<String>,
    /// The workspace of each state. `{name}` stands for the name of the state's directory.
    pub(crate) workspace: Option<String>,
}

/// What sets one analysis apart from the others of the same repository.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scope {
    /// The environment that is read, if only one is.
    pub(crate) environment: Option<String>,
    /// That environment was discovered, and is one of these, which each have an analysis of its own.
    pub(crate) discovered: Vec<String>,
    /// It goes before the id of each phase in a cluster, to keep those of two environments apart.
    pub(crate) id_prefix: Option<String>,
    /// The caller has asked for less than the config or discovery would give.
    pub(crate) is_partial: bool,
    /// The roots are those that an earlier analysis found, as paths of the sources.
    pub(crate) are_roots_discovered: bool,
    /// The paths of the roots of other environments, which this analysis does not read.
    pub(crate) other_roots: Vec<String>,
    /// The entries of `varFiles`, then those of `--var-file`.
    pub(crate) var_files: Vec<String>,
    /// As with `-var`.
    pub(crate) terraform_variables: IndexMap<String, String>,
    pub(crate) workspace: Option<String>,
    /// The root modules in which every block that may exist is taken to, by directory. Each has variables
    /// that are set to a flag, or else made unknown.
    pub(crate) trial: BTreeMap<String, BTreeMap<SmolStr, Option<bool>>>,
}

impl Scope {
    /// Whether the environment is the user's own, so that all that is read belongs to it.
    pub(crate) fn is_named_by_user(&self) -> bool {
        self.environment.is_some() && self.discovered.is_empty()
    }
}

impl Config {
    /// Whether the user has vouched for the roots, so that none is doubted.
    pub(crate) fn names_roots(&self) -> bool {
        !self.roots.is_empty() && !self.scope.are_roots_discovered
    }

    /// With the settings of one of its `environments` laid over the top-level ones.
    pub(crate) fn for_environment(&self, name: &str) -> Config {
        let own = self.environments[name].clone();
        let written = self.document.field("environments").field(name);
        let mut config = self.clone();
        if !own.roots.is_empty() {
            config.roots = own.roots;
            config.document.set("roots", written.field("roots").clone());
            config.scope.id_prefix = (self.environments.len() > 1).then(|| name.to_owned());
        }
        if own.platform.is_some() {
            config.platform = own.platform;
            config
                .document
                .set("platform", written.field("platform").clone());
        }
        config.repos.extend(own.repos);
        config.variables.extend(own.variables.clone());
        config.versions = Versions {
            argocd: own.versions.argocd.or(self.versions.argocd),
            flux: own.versions.flux.or(self.versions.flux),
            helm: own.versions.helm.or(self.versions.helm),
        };
        for key in ["repos", "variables", "versions"] {
            for entry in written.field(key).entries() {
                let entries = config.document.slot(key);
                entries.set(&entry.key, entry.value.clone());
            }
        }
        // The first cluster of a name is the one that counts.
        config.clusters.splice(..0, own.clusters);
        config.present.splice(..0, own.present);
        for key in ["clusters", "present"] {
            let (first, then) = (written.field(key), self.document.field(key));
            let items = first.items().iter().chain(then.items()).cloned();
            let list = Node::sequence(items, first.span.or(then.span));
            config.document.set(key, list);
        }

        let all = self.environments.values().flat_map(|it| &it.roots);
        let others = all.filter(|other| config.roots.iter().all(|own| own.path != other.path));
        config.scope.other_roots = others.filter_map(|it| path::join("", &it.path)).collect();
        config.scope.environment = Some(name.to_owned());
        config.scope.terraform_variables = own.variables;
        config.scope.workspace = own.workspace;
        config.scope.var_files = own.var_files;
        config
    }
}
