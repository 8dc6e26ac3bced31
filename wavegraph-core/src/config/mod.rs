//! `wavegraph.yaml`: what no file of the repository shows.

mod environment;
mod name;
mod read;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wavegraph_graph::PhaseKind;
use wavegraph_source::{Node, Span};

use self::environment::EnvironmentSettings;
pub(crate) use self::environment::Scope;
pub(crate) use self::name::{check_name, file_in, lookalikes};

pub(crate) const FILE_NAME: &str = "wavegraph.yaml";
pub(crate) const VERSION: u32 = 1;

/// What no file of the repository shows. Every key but `version` is optional.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "some fields are only checked here, and read with their spans from `document`"
)]
pub(crate) struct Config {
    /// The version of this format: 1.
    pub(crate) version: u32,
    /// The entry points, in place of those that would be discovered.
    #[serde(default)]
    pub(crate) roots: Vec<Root>,
    /// Sets of roots and inputs by name, each judged on its own, in place of those that would be discovered.
    #[serde(default)]
    pub(crate) environments: IndexMap<String, EnvironmentSettings>,
    /// The scripts, playbooks, pages and targets (`Makefile:up`) that start the platform, in place of
    /// those that would be discovered. Empty for none.
    pub(crate) bootstrap: Option<Vec<String>>,
    /// The checkouts of other Git and chart repositories, by URL. "." is this one.
    #[serde(default)]
    pub(crate) repos: IndexMap<String, String>,
    /// Flux's substitutions that are made outside the repository, and environment variables.
    #[serde(default)]
    pub(crate) variables: IndexMap<String, String>,
    /// The clusters that Argo CD knows.
    #[serde(default)]
    pub(crate) clusters: Vec<Cluster>,
    /// The engines' versions. Otherwise they are detected, or else the newest known.
    #[serde(default)]
    pub(crate) versions: Versions,
    /// The distribution of Kubernetes: openshift, eks, gke, aks, k3s, or none. Otherwise it is detected.
    pub(crate) platform: Option<String>,
    /// Resources that exist before anything here runs. `*` stands for any text.
    #[serde(default)]
    pub(crate) present: Vec<String>,
    /// If true, a need that nothing provides and `present` does not list is blocked.
    #[serde(default)]
    pub(crate) complete: bool,
    /// Phases that no file shows.
    #[serde(default)]
    pub(crate) phases: Vec<DeclaredPhase>,
    /// Order between phases that exist, which people or a pipeline keep and no file shows.
    #[serde(default)]
    pub(crate) order: Vec<Order>,
    /// Waves that `fix` must leave alone, by phase.
    #[serde(default)]
    pub(crate) pin: IndexMap<String, i64>,
    /// Rules to deny or ignore.
    #[serde(default)]
    pub(crate) rules: IndexMap<String, RuleLevel>,
    /// Findings to suppress.
    #[serde(default)]
    pub(crate) ignore: Vec<Ignore>,
    /// Files or directories of extra catalog entries.
    #[serde(default)]
    pub(crate) catalog: Vec<String>,
    /// The same settings with their spans; null without a file.
    #[serde(skip)]
    pub(crate) document: Node,
    #[serde(skip)]
    pub(crate) scope: Scope,
}

/// An entry point.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub(crate) struct Root {
    /// A file or directory, from the top of the repository. It may lie in a checkout that `repos` names.
    pub(crate) path: String,
    /// For a chart: values files, from the chart's directory.
    #[serde(default)]
    pub(crate) value_files: Vec<String>,
    /// For a chart: values that beat those files.
    #[serde(default, deserialize_with = "read::values_without_spans")]
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    pub(crate) values: Node,
    /// Its entry in the config, if it has one.
    #[serde(skip)]
    pub(crate) span: Span,
}

impl Root {
    pub(crate) fn at(path: &str) -> Root {
        Root {
            path: path.to_owned(),
            ..Root::default()
        }
    }
}

/// A cluster, as its Argo CD Secret would describe it.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "some fields are only checked here, and read with their spans from `document`"
)]
pub(crate) struct Cluster {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) server: String,
    #[serde(default)]
    pub(crate) labels: IndexMap<String, String>,
    #[serde(default)]
    pub(crate) annotations: IndexMap<String, String>,
}

/// Releases of the engines, such as "3.4".
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Versions {
    pub(crate) argocd: Option<Release>,
    pub(crate) flux: Option<Release>,
    pub(crate) helm: Option<Release>,
}

impl Versions {
    /// Whether the `helm` that people run is 4 or later, as it is unless the config names an older one.
    pub(crate) fn is_helm_4(&self) -> bool {
        self.helm.is_none_or(|version| version >= Release(4, 0))
    }
}

/// A major and a minor version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, JsonSchema)]
#[schemars(with = "String")]
pub(crate) struct Release(pub(crate) u32, pub(crate) u32);

impl Release {
    /// Reads `3`, `2.8` or `v3.4.1-rc1`. A major version alone stands for its newest release.
    pub(crate) fn parse(text: &str) -> Option<Release> {
        // A pre-release or a build counts as its release. An image's tag may end in a digest.
        let numbers = text.trim_start_matches('v').split(['-', '+', '@']).next()?;
        // A comparator is semver's version with numbers left out.
        let version = semver::Comparator::parse(&format!("={numbers}")).ok()?;
        let minor = version.minor.map_or(Ok(u32::MAX), u32::try_from).ok()?;
        Some(Release(u32::try_from(version.major).ok()?, minor))
    }
}

/// A phase that no file shows.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "some fields are only checked here, and read with their spans from `document`"
)]
pub(crate) struct DeclaredPhase {
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) kind: PhaseKind,
    /// Phases that must be ready before it starts.
    #[serde(default)]
    pub(crate) after: Vec<String>,
    #[serde(default)]
    pub(crate) needs: Vec<String>,
    #[serde(default)]
    pub(crate) provides: Vec<String>,
}

/// What one phase comes after. For a Terraform state, it also replaces what could only be guessed.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "the fields are only checked here, and read with their spans from `document`"
)]
pub(crate) struct Order {
    /// A phase's name or id.
    pub(crate) phase: String,
    /// Phases that must be ready before it starts.
    pub(crate) after: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RuleLevel {
    /// Any finding of the rule fails `check`.
    Deny,
    /// The rule reports nothing.
    Ignore,
}

/// Suppresses the findings that match every key given.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ignore {
    pub(crate) rule: String,
    /// A phase's name or id.
    pub(crate) phase: Option<String>,
    /// A resource, as findings write it.
    pub(crate) need: Option<String>,
    pub(crate) reason: String,
}

#[cfg(test)]
mod tests {
    use super::Release;

    #[test]
    fn a_release_may_leave_numbers_out() {
        for text in [
            "2.8",
            "2.8.x",
            "v2.8.1-rc1",
            "v2.8.0+f1",
            "v2.8.0@sha256:0f",
        ] {
            assert_eq!(Release::parse(text), Some(Release(2, 8)), "{text}");
        }
        for text in ["2", "2.x", "2.*"] {
            assert_eq!(Release::parse(text), Some(Release(2, u32::MAX)), "{text}");
        }
        for text in ["", "latest", "*", ">=2.8"] {
            assert_eq!(Release::parse(text), None, "{text}");
        }
    }
}
