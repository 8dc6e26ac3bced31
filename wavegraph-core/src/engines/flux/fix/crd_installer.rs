//! The objects that install a chart's CRDs alone, with the chart's own login and account.

use serde_json::{Value as Json, json};
use wavegraph_render::catalog::CrdSource;
use wavegraph_source::Node;

use super::written::{can_be_copied, to_json};
use crate::analysis::Analysis;
use crate::engines::Placed;
use crate::engines::flux::{Flux, Unit, inputs};

/// The keys by which a Flux object uses something of its own namespace.
const BOUND_TO_NAMESPACE: [&str; 7] = [
    "secretRef",
    "certSecretRef",
    "proxySecretRef",
    "serviceAccountName",
    "verify",
    "kubeConfig",
    "accessFrom",
];

/// The keys of a HelmRelease that say as whom, and where, it installs.
const IDENTITY: [&str; 2] = ["serviceAccountName", "kubeConfig"];

/// Where the new objects live.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    /// In the namespaces of the release and its source, which have their logins and accounts.
    WithTheRelease,
    /// In the namespace of the release's Kustomization, for when the release's own comes too late.
    WithItsKustomization,
}

pub(super) struct Installer<'a> {
    analysis: &'a Analysis,
    release: &'a Unit,
    /// The Kustomization that applies the release.
    owner: &'a Unit,
    /// Where the release gets its chart.
    source: &'a Placed,
}

impl<'a> Installer<'a> {
    pub(super) fn of(
        analysis: &'a Analysis,
        release: &'a Unit,
        owner: &'a Unit,
    ) -> Result<Installer<'a>, &'static str> {
        let is_chart_source =
            |input: &inputs::Input| matches!(input.field, "chart.spec.sourceRef" | "chartRef");
        let input = inputs::of(release).into_iter().find(is_chart_source);
        let source =
            input.and_then(|input| input.reference.find(&analysis.assembly, release.cluster));
        let source = source
            .filter(|source| matches!(source.object.kind(), "HelmRepository" | "OCIRepository"));
        let source = source
            .ok_or("its chart does not come from a HelmRepository or OCIRepository that is here")?;
        Ok(Installer {
            analysis,
            release,
            owner,
            source,
        })
    }

    /// The homes in which the new objects would have the same rights as the release, the surest first.
    pub(super) fn homes(&self) -> Vec<Home> {
        let is_bound = |spec: &Node| BOUND_TO_NAMESPACE.iter().any(|key| spec.get(key).is_some());
        let installation = self
            .analysis
            .engine::<Flux>()
            .installation(&self.analysis.context, self.release.cluster);
        let must_stay = installation.impersonates
            || is_bound(self.owner.spec())
            || [
                self.release.spec(),
                self.release.spec().at("chart.spec"),
                self.source.object.spec(),
            ]
            .into_iter()
            .any(is_bound);
        let is_there = self.release.namespace == self.owner.namespace
            && self.source.namespace == self.owner.namespace;
        if must_stay || is_there {
            vec![Home::WithTheRelease]
        } else {
            vec![Home::WithTheRelease, Home::WithItsKustomization]
        }
    }

    /// The namespace of the object that installs the CRDs.
    pub(super) fn namespace(&self, home: Home) -> &'a str {
        if home == Home::WithTheRelease {
            &self.release.namespace
        } else {
            &self.owner.namespace
        }
    }

    /// A source, and the object that installs the CRDs from it.
    pub(super) fn documents(
        &self,
        crds: &CrdSource,
        home: Home,
    ) -> Result<[Json; 2], &'static str> {
        let (source, api, kind, mut spec) = match crds {
            CrdSource::Chart { name, version } => {
                let (source, spec) = self.sibling_chart(name, version, home)?;
                (
                    source,
                    self.release.object.api_version(),
                    "HelmRelease",
                    spec,
                )
            }
            CrdSource::Git {
                url,
                path,
                revision,
            } => {
                let (source, spec) = self.git_directory(url, path, revision, home)?;
                (
                    source,
                    self.owner.object.api_version(),
                    "Kustomization",
                    spec,
                )
            }
        };
        for key in IDENTITY {
            // A release without an account of its own installs with the controller's rights, and so does this.
            if let Some(value) = self.release.spec().get(key) {
                spec[key] = self.copy(value)?;
            }
        }
        let name = source["metadata"]["name"].as_str().unwrap_or_default();
        let installer = self.object(
            self.release.object.metadata(),
            [api, kind, name, self.namespace(home)],
            spec,
        );
        Ok([source, installer])
    }

    /// A copy of the chart's source, and the spec of a release of the sibling from it.
    fn sibling_chart(
        &self,
        name: &str,
        version: &str,
        home: Home,
    ) -> Result<(Json, Json), &'static str> {
        let original = &self.source.object;
        let namespace = if home == Home::WithTheRelease {
            &self.source.namespace
        } else {
            &self.owner.namespace
        };
        let mut source = self.copy(original.spec())?;
        let mut reference = json!({"kind": original.kind(), "name": name});
        if namespace != self.namespace(home) {
            reference["namespace"] = json!(namespace);
        }
        let release = if original.kind() == "OCIRepository" {
            let url = original.spec().field("url").str().trim_end_matches('/');
            let (registry, _) = url
                .rsplit_once('/')
                .ok_or("its OCIRepository names no chart")?;
            source["url"] = json!(format!("{registry}/{name}"));
            source["ref"] = json!({"tag": version});
            json!({"interval": "1h", "chartRef": reference})
        } else {
            let mut chart = json!({"chart": name, "version": version, "sourceRef": reference});
            if let Some(verify) = self.release.spec().at("chart.spec").get("verify") {
                chart["verify"] = self.copy(verify)?;
            }
            json!({"interval": "1h", "chart": {"spec": chart}})
        };
        let identity = [original.api_version(), original.kind(), name, namespace];
        Ok((self.object(original.metadata(), identity, source), release))
    }

    /// A source for the project's own Git repository, and the spec of a Kustomization of its CRDs.
    fn git_directory(
        &self,
        url: &str,
        path: &str,
        revision: &str,
        home: Home,
    ) -> Result<(Json, Json), &'static str> {
        let source = self.source.object.spec();
        if ["secretRef", "certSecretRef", "proxySecretRef"]
            .iter()
            .any(|key| source.get(key).is_some())
        {
            return Err(
                "its chart comes from a private repository, so the cluster may not reach the public one with its CRDs",
            );
        }
        let name = format!("{}-upstream-crds", self.release.name());
        let identity = [
            "source.toolkit.fluxcd.io/v1",
            "GitRepository",
            &name,
            self.namespace(home),
        ];
        let repository = json!({"interval": "1h", "url": url, "ref": {"tag": revision}});
        let spec = json!({
            "interval": "1h",
            "retryInterval": super::timing::RETRY_INTERVAL,
            "timeout": super::timing::TIMEOUT,
            "path": format!("./{path}"),
            "prune": false,
            "wait": true,
            "sourceRef": {"kind": "GitRepository", "name": name},
        });
        Ok((
            self.object(self.source.object.metadata(), identity, repository),
            spec,
        ))
    }

    /// An object that the same controller shard reconciles as the one with the metadata `like`.
    fn object(&self, like: &Node, [api, kind, name, namespace]: [&str; 4], spec: Json) -> Json {
        const SHARD: &str = "sharding.fluxcd.io/key";
        let mut metadata = json!({"name": name, "namespace": namespace});
        if let Some(shard) = like.field("labels").get(SHARD) {
            metadata["labels"] = json!({SHARD: shard});
        }
        json!({"apiVersion": api, "kind": kind, "metadata": metadata, "spec": spec})
    }

    fn copy(&self, setting: &Node) -> Result<Json, &'static str> {
        if can_be_copied(self.analysis, setting) {
            Ok(to_json(setting))
        } else {
            Err(
                "the release or its source has a setting with a variable or a secret, which cannot be copied",
            )
        }
    }
}
