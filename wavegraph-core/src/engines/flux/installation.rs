//! The release and settings of the Flux that runs in a cluster.

use wavegraph_graph::Resource;
use wavegraph_graph::events::ClusterId;
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use crate::config::Release;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

/// The Flux release that stopped serving each version of its API groups.
const REMOVED: [(&str, Release); 10] = [
    ("source.toolkit.fluxcd.io/v1beta1", Release(2, 7)),
    ("kustomize.toolkit.fluxcd.io/v1beta1", Release(2, 7)),
    ("helm.toolkit.fluxcd.io/v2beta1", Release(2, 7)),
    ("image.toolkit.fluxcd.io/v1beta1", Release(2, 7)),
    ("notification.toolkit.fluxcd.io/v1beta1", Release(2, 7)),
    ("source.toolkit.fluxcd.io/v1beta2", Release(2, 8)),
    ("kustomize.toolkit.fluxcd.io/v1beta2", Release(2, 8)),
    ("helm.toolkit.fluxcd.io/v2beta2", Release(2, 8)),
    ("image.toolkit.fluxcd.io/v1beta2", Release(2, 9)),
    ("notification.toolkit.fluxcd.io/v1beta2", Release(2, 9)),
];

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Installation {
    /// Known only from the config, or from a file that pins the minor release.
    version: Option<Release>,
    pub(super) helm_4: bool,
    /// An undefined variable fails the build.
    pub(super) strict_substitution: bool,
    /// A HelmRelease without a strategy retries for ever.
    pub(super) retries_releases: bool,
    /// A unit that names no service account runs as a default one of its own namespace.
    pub(crate) impersonates: bool,
}

impl Installation {
    pub(super) fn configured(context: &Context) -> Installation {
        Installation::detect(context, &Node::default(), &[])
    }

    /// `instance` is a FluxInstance's spec, or null; `objects` are those of the bootstrap path.
    pub(super) fn detect(context: &Context, instance: &Node, objects: &[Object]) -> Installation {
        let own: Vec<_> = objects
            .iter()
            .filter(|object| object.label("app.kubernetes.io/part-of").str() == "flux")
            .collect();
        let labelled = own
            .iter()
            .find_map(|object| Release::parse(object.label("app.kubernetes.io/version").str()));
        let pinned = instance
            .at("distribution.version")
            .text()
            .and_then(|text| Release::parse(&text));
        let detected = labelled.or(pinned).filter(|release| release.1 != u32::MAX);
        let version = context.config.versions.flux.or(detected);
        let containers = own
            .iter()
            .flat_map(|object| object.spec().at("template.spec.containers").items());
        let patches = instance
            .at("kustomize.patches")
            .items()
            .iter()
            .map(|patch| patch.field("patch").str());
        let flags: Vec<_> = containers
            .flat_map(|container| container.field("args").strings())
            .chain(patches)
            .collect();
        let gate = |name: &str| {
            let is_set = |value: &bool| {
                flags
                    .iter()
                    .any(|flag| flag.contains(&format!("{name}={value}")))
            };
            [true, false].into_iter().find(is_set)
        };
        Installation {
            version,
            helm_4: version.is_none_or(|version| version >= Release(2, 8))
                && gate("UseHelm3Defaults") != Some(true),
            strict_substitution: gate("StrictPostBuildSubstitutions")
                .unwrap_or(version >= Some(Release(2, 9))),
            retries_releases: gate("DefaultToRetryOnFailure") == Some(true),
            impersonates: instance.at("cluster.multitenant").is_true()
                || flags
                    .iter()
                    .any(|flag| flag.contains("--default-service-account")),
        }
    }

    /// Whether a release takes over objects that exist already, as from helm-controller 1.1.
    pub(crate) fn adopts_objects(self) -> bool {
        self.version.is_none_or(|version| version >= Release(2, 4))
    }

    pub(super) fn refuse_removed_versions(self, assembly: &mut Assembly, cluster: ClusterId) {
        let Some(version) = self.version else { return };
        let refusal = |object: &Object, phase| {
            let (api, Release(major, minor)) = REMOVED
                .iter()
                .find(|(api, since)| *api == object.api_version() && version >= *since)?;
            let name = &assembly.graph.phase(phase).name;
            let message = format!(
                "{name} applies a {} as {api}, which Flux has not served since {major}.{minor}",
                object.kind()
            );
            let diagnostic = Diagnostic::new(
                DiagnosticKind::Missing,
                phase,
                message,
                object.node.field("apiVersion").span,
            );
            Some(
                diagnostic
                    .need(Resource::api(object.group(), object.kind()))
                    .help("`flux migrate -f .` rewrites the files"),
            )
        };
        let here = assembly
            .objects()
            .filter(|(_, placed)| placed.cluster == cluster && placed.object.cataloged.is_none());
        let diagnostics: Vec<_> = here
            .filter_map(|(_, placed)| refusal(&placed.object, placed.phase))
            .collect();
        assembly.diagnostics.extend(diagnostics);
    }
}
