//! The release and settings of the Flux that runs in a cluster.
//!
//! Feature gates are named in `internal/features/features.go` of kustomize-controller and helm-controller.

use wavegraph_graph::Resource;
use wavegraph_graph::events::ClusterId;
use wavegraph_render::catalog::{Version, removed_from_flux};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::model::{Deployment, FluxInstance, ObjectHeader};
use crate::config::Release;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, Placed};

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
        Installation::detect(context, FluxInstance::of(&Node::default()), &[])
    }

    /// `instance` may be null; `objects` are those of the bootstrap path.
    pub(super) fn detect(
        context: &Context,
        instance: FluxInstance<'_>,
        objects: &[Object],
    ) -> Installation {
        let own: Vec<_> = objects
            .iter()
            .filter(|object| object.label("app.kubernetes.io/part-of").str() == "flux")
            .collect();
        let labelled = own
            .iter()
            .find_map(|object| Release::parse(object.label("app.kubernetes.io/version").str()));
        let pinned = instance.version().and_then(|text| Release::parse(&text));
        // A range such as `2.x` pins no minor release.
        let detected = labelled.or(pinned).filter(|release| release.1 != u32::MAX);
        let version = context.config.versions.flux.or(detected);
        let flags = Flags::of(instance, &own);
        Installation {
            version,
            helm_4: version.is_none_or(|version| version >= Release(2, 8))
                && flags.gate("UseHelm3Defaults") != Some(true),
            strict_substitution: flags
                .gate("StrictPostBuildSubstitutions")
                .unwrap_or(version >= Some(Release(2, 9))),
            retries_releases: flags.gate("DefaultToRetryOnFailure") == Some(true),
            impersonates: instance.is_multitenant() || flags.mention("--default-service-account"),
        }
    }

    /// Whether a release takes over objects that exist already, as from helm-controller 1.1.
    pub(crate) fn adopts_objects(self) -> bool {
        self.version.is_none_or(|version| version >= Release(2, 4))
    }

    pub(super) fn refuse_removed_versions(self, assembly: &mut Assembly, cluster: ClusterId) {
        let Some(version) = self.version else { return };
        let diagnostics: Vec<_> = assembly
            .objects()
            .map(|(_, placed)| placed)
            .filter(|placed| placed.cluster == cluster && placed.object.cataloged.is_none())
            .filter_map(|placed| removed_version(assembly, placed, version))
            .collect();
        assembly.diagnostics.extend(diagnostics);
    }
}

/// The fault of an object whose API version this release of Flux no longer serves.
fn removed_version(assembly: &Assembly, placed: &Placed, running: Release) -> Option<Diagnostic> {
    let object = &placed.object;
    let since = removed_from_flux(object)?;
    if Version::newest_of(running.0, running.1) < since {
        return None;
    }
    let name = &assembly.graph.phase(placed.phase).name;
    let message = format!(
        "{name} applies a {} as {}, which Flux has not served since {}",
        object.kind(),
        object.api_version(),
        since.minor_release()
    );
    let span = ObjectHeader::of(&object.node).api_version().span;
    let diagnostic = Diagnostic::new(DiagnosticKind::Missing, placed.phase, message, span)
        .need(Resource::api(object.group(), object.kind()))
        .help("`flux migrate -f .` rewrites the files");
    Some(diagnostic)
}

/// Text that may hold the controllers' flags: their arguments, and the patches that a FluxInstance
/// makes to them, which are searched without being applied.
struct Flags<'a>(Vec<&'a str>);

impl<'a> Flags<'a> {
    fn of(instance: FluxInstance<'a>, flux_objects: &[&'a Object]) -> Flags<'a> {
        let mut texts = Vec::new();
        for object in flux_objects {
            for container in Deployment::of(object.spec()).containers().iter() {
                texts.extend(container.args().strings());
            }
        }
        texts.extend(instance.patches().iter().map(|patch| patch.text()));
        Flags(texts)
    }

    fn mention(&self, wanted: &str) -> bool {
        self.0.iter().any(|text| text.contains(wanted))
    }

    /// The value that a feature gate is given, if any.
    fn gate(&self, name: &str) -> Option<bool> {
        [true, false]
            .into_iter()
            .find(|value| self.mention(&format!("{name}={value}")))
    }
}
