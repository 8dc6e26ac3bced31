//! The APIs of source-controller and source-watcher.

use std::borrow::Cow;

use wavegraph_source::Node;

use super::{ObjectRef, RefField};
use crate::engines::view::{FromNode, List, view};

view! {
    /// `GitRepositorySpec` in source-controller's `api/v1/gitrepository_types.go`. The specs in
    /// `ocirepository_types.go` and `helmrepository_types.go` beside it repeat some of its fields.
    Source<'a> {
        /// Empty for a kind without one, such as a Bucket.
        url: &'a str = "url",
        secret_name: Option<&'a str> = "secretRef"."name",
        /// Patterns in the format of `.sourceignore`.
        ignore: &'a str = "ignore",
        includes: List<'a, Include<'a>> = "include",
        /// The only directories that are checked out, if any are listed.
        sparse_checkout: &'a Node = "sparseCheckout",
        recurses_submodules: bool = "recurseSubmodules",
    }
}

view! {
    /// `GitRepositoryInclude` in the same file.
    Include<'a> {
        /// A GitRepository in the same namespace.
        repository: ObjectRef<'a> = "repository",
        source_path: &'a str = "fromPath",
        target_path: Option<&'a str> = "toPath",
    }
}

/// The entry of a source's `ref` that says what it fetches.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Revision<'a> {
    /// Such as `tag` or `branch`.
    pub(crate) key: &'static str,
    pub(crate) value: &'a str,
}

impl<'a> Source<'a> {
    /// Its URL, or the `endpoint` of `BucketSpec` in `bucket_types.go`.
    pub(crate) fn address(self) -> Option<&'a Node> {
        self.node.get("url").or(self.node.get("endpoint"))
    }

    /// Whether it is reached with a login, a certificate or a proxy.
    pub(crate) fn is_private(self) -> bool {
        let keys = ["secretRef", "certSecretRef", "proxySecretRef"];
        keys.iter().any(|key| self.node.get(key).is_some())
    }

    /// What it follows, unless that is a branch or the default. The keys are those of
    /// `GitRepositoryRef` and `OCIRepositoryRef`, in order of precedence.
    pub(crate) fn pinned_revision(self) -> Option<Revision<'a>> {
        let reference = self.node.field("ref");
        for key in ["digest", "commit", "name", "semver", "tag"] {
            if let Some(value) = reference.field(key).non_empty() {
                return Some(Revision { key, value });
            }
        }
        None
    }

    /// An OCIRepository's version as `TAG`, `DIGEST` or `TAG@DIGEST`. Flux pulls the digest whatever the
    /// tag says, but only the tag tells the catalog which version that is.
    pub(crate) fn chart_version(self) -> String {
        let revision = self.revision();
        match self.node.field("ref").field("digest").non_empty() {
            None => revision,
            Some(digest)
                if self.node.field("ref").get("semver").is_some() || revision.is_empty() =>
            {
                digest.to_owned()
            }
            Some(digest) => format!("{revision}@{digest}"),
        }
    }

    /// The commit, range, tag or branch that it follows; empty for the default. The keys are in the
    /// order of precedence that `GitRepositoryRef` gives.
    pub(crate) fn revision(self) -> String {
        let reference = self.node.field("ref");
        let keys = ["commit", "name", "semver", "tag", "branch"];
        let Some(revision) = keys.iter().find_map(|key| reference.field(key).text()) else {
            return String::new();
        };
        revision
            .trim_start_matches("refs/heads/")
            .trim_start_matches("refs/tags/")
            .to_owned()
    }
}

view! {
    /// `HelmChartSpec` in source-controller's `api/v1/helmchart_types.go`, which a HelmRelease repeats
    /// as `HelmChartTemplateSpec`.
    HelmChart<'a> {
        /// The chart's name in a HelmRepository, or its path in any other source.
        chart: &'a Node = "chart",
        /// A version or a range. Unset means the latest.
        version: Option<Cow<'a, str>> = "version",
        /// The same as it is written, which may be a number.
        version_field: &'a Node = "version",
    }
}

impl<'a> HelmChart<'a> {
    /// How the chart's signature is checked.
    pub(crate) fn verify(self) -> Option<&'a Node> {
        self.node.get("verify")
    }

    pub(crate) fn source_ref(self) -> RefField<'a> {
        RefField::at(self.node, "sourceRef", "HelmRepository")
    }

    /// The files that stand in for the chart's `values.yaml`, from the top of the source.
    /// `valuesFile` was last seen in `api/v1beta2`.
    pub(crate) fn values_files(self) -> impl Iterator<Item = &'a str> {
        let single = self.node.field("valuesFile").non_empty();
        self.node.field("valuesFiles").strings().chain(single)
    }
}

view! {
    /// `ArtifactGeneratorSpec` in source-watcher's `api/v1beta1/artifactgenerator_types.go`.
    ArtifactGenerator<'a> {
        sources: List<'a, AliasedSource<'a>> = "sources",
        /// `@ALIAS/PATTERN`. If it is set, `artifacts` are repeated for each directory that matches.
        path_pattern: &'a Node = "pathPattern",
        artifacts: List<'a, OutputArtifact<'a>> = "artifacts",
    }
}

view! {
    /// `SourceReference` in the same file. Its other fields are those of an
    /// [`ObjectRef`].
    AliasedSource<'a> {
        alias: &'a str = "alias",
    }
}

view! {
    /// `OutputArtifact` in the same file.
    OutputArtifact<'a> {
        name: &'a Node = "name",
        copies: List<'a, CopyOperation<'a>> = "copy",
    }
}

view! {
    /// `CopyOperation` in the same file.
    CopyOperation<'a> {
        /// `@ALIAS/PATTERN`.
        from: &'a str = "from",
        /// `@artifact/PATH`.
        to: &'a str = "to",
        exclude: &'a Node = "exclude",
    }
}
