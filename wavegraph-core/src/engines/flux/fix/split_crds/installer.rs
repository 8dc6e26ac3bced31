//! The objects that install a chart's CRDs alone, with the chart's own login and account.

use serde_json::{Value as Json, json};
use wavegraph_render::catalog::CrdSource;
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use crate::analysis::Analysis;
use crate::engines::Placed;
use crate::engines::flux::fix::timing::{RETRY_INTERVAL, TIMEOUT};
use crate::engines::flux::fix::written::can_be_copied;
use crate::engines::flux::model::{HelmRelease, ObjectHeader, Source, is_bound_to_namespace};
use crate::engines::flux::{Flux, Unit, inputs};

/// The label that says which instance of a controller reconciles an object.
const SHARD: &str = "sharding.fluxcd.io/key";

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
        let source = chart_source(analysis, release)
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
        let installation = self
            .analysis
            .engine::<Flux>()
            .installation(&self.analysis.context, self.release.cluster);
        let specs = [
            self.owner.spec(),
            self.release.spec(),
            HelmRelease::of(self.release.spec()).chart().node,
            self.source.object.spec(),
        ];
        let must_stay = installation.impersonates || specs.into_iter().any(is_bound_to_namespace);
        let is_one_namespace = self.release.namespace == self.owner.namespace
            && self.source.namespace == self.owner.namespace;
        if must_stay || is_one_namespace {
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
        let [source, mut installer] = match crds {
            CrdSource::Chart { name, version } => self.sibling_chart(name, version, home)?,
            CrdSource::Git {
                url,
                path,
                revision,
            } => self.git_directory(url, path, revision, home)?,
        };
        // It installs as the release does: with the same account, or else with the controller's rights.
        for (key, value) in self.release.common().identity_fields() {
            installer.spec[key] = self.copy(value)?;
        }
        Ok([
            source.into_document(&self.source.object),
            installer.into_document(&self.release.object),
        ])
    }

    /// A copy of the chart's source, and a release from it of the chart that holds the CRDs alone.
    fn sibling_chart(
        &self,
        name: &str,
        version: &str,
        home: Home,
    ) -> Result<[NewObject<'a>; 2], &'static str> {
        let original = &self.source.object;
        let mut source = NewObject {
            api_version: original.api_version(),
            kind: original.kind(),
            name: name.to_owned(),
            namespace: match home {
                Home::WithTheRelease => &self.source.namespace,
                Home::WithItsKustomization => &self.owner.namespace,
            },
            spec: self.copy(original.spec())?,
        };
        let mut reference = json!({"kind": source.kind, "name": name});
        if source.namespace != self.namespace(home) {
            reference["namespace"] = json!(source.namespace);
        }
        let spec = if source.kind == "OCIRepository" {
            // The sibling lies beside the chart, so only the last part of the address differs.
            let url = Source::of(original.spec()).url().trim_end_matches('/');
            let (registry, _) = url
                .rsplit_once('/')
                .ok_or("its OCIRepository names no chart")?;
            source.spec["url"] = json!(format!("{registry}/{name}"));
            source.spec["ref"] = json!({"tag": version});
            json!({"interval": "1h", "chartRef": reference})
        } else {
            let mut chart = json!({"chart": name, "version": version, "sourceRef": reference});
            if let Some(verify) = HelmRelease::of(self.release.spec()).chart().verify() {
                chart["verify"] = self.copy(verify)?;
            }
            json!({"interval": "1h", "chart": {"spec": chart}})
        };
        let release = NewObject {
            api_version: self.release.object.api_version(),
            kind: "HelmRelease",
            name: name.to_owned(),
            namespace: self.namespace(home),
            spec,
        };
        Ok([source, release])
    }

    /// A source for the project's own Git repository, and a Kustomization of its CRDs.
    fn git_directory(
        &self,
        url: &str,
        path: &str,
        revision: &str,
        home: Home,
    ) -> Result<[NewObject<'a>; 2], &'static str> {
        if Source::of(self.source.object.spec()).is_private() {
            return Err(
                "its chart comes from a private repository, so the cluster may not reach the public one with its CRDs",
            );
        }
        let name = format!("{}-upstream-crds", self.release.name());
        let repository = NewObject {
            api_version: "source.toolkit.fluxcd.io/v1",
            kind: "GitRepository",
            name: name.clone(),
            namespace: self.namespace(home),
            spec: json!({"interval": "1h", "url": url, "ref": {"tag": revision}}),
        };
        let spec = json!({
            "interval": "1h",
            "retryInterval": RETRY_INTERVAL,
            "timeout": TIMEOUT,
            "path": format!("./{path}"),
            "prune": false,
            "wait": true,
            "sourceRef": {"kind": "GitRepository", "name": name},
        });
        let kustomization = NewObject {
            api_version: self.owner.object.api_version(),
            kind: "Kustomization",
            name,
            namespace: self.namespace(home),
            spec,
        };
        Ok([repository, kustomization])
    }

    fn copy(&self, setting: &Node) -> Result<Json, &'static str> {
        if can_be_copied(self.analysis, setting) {
            Ok(json!(setting))
        } else {
            Err(
                "the release or its source has a setting with a variable or a secret, which cannot be copied",
            )
        }
    }
}

/// The HelmRepository or OCIRepository that the release takes its chart from.
fn chart_source<'a>(analysis: &'a Analysis, release: &Unit) -> Option<&'a Placed> {
    let mut inputs = inputs::of(release).into_iter();
    let input = inputs.find(|input| matches!(input.field, "chart.spec.sourceRef" | "chartRef"))?;
    let source = input.reference.find(&analysis.assembly, release.cluster)?;
    matches!(source.object.kind(), "HelmRepository" | "OCIRepository").then_some(source)
}

struct NewObject<'a> {
    api_version: &'a str,
    kind: &'a str,
    name: String,
    namespace: &'a str,
    spec: Json,
}

impl NewObject<'_> {
    /// The instance of the controller that reconciles `peer` gets this object too.
    fn into_document(self, peer: &Object) -> Json {
        let mut metadata = json!({"name": self.name, "namespace": self.namespace});
        if let Some(shard) = ObjectHeader::of(&peer.node).labels().get(SHARD) {
            metadata["labels"] = json!({SHARD: shard});
        }
        json!({"apiVersion": self.api_version, "kind": self.kind, "metadata": metadata, "spec": self.spec})
    }
}
