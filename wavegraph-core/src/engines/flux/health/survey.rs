//! What the rest of the repository says about the object that a health check names.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_graph::Resource;
use wavegraph_graph::events::ClusterId;
use wavegraph_render::catalog::Catalog;

use crate::engines::flux::model::CrdSpec;
use crate::engines::{Assembly, DiagnosticKind, Placed, defined_kind};

/// What the placed objects say about kinds, and about where objects may appear unseen.
#[derive(Default)]
pub(super) struct Survey {
    /// For each kind that a CRD defines, whether it lives in namespaces, if the CRD says.
    pub(super) defined: FxHashMap<Resource, Option<bool>>,
    pub(super) groups: FxHashSet<SmolStr>,
    /// Clusters with content that was not read, or not built.
    pub(super) partly_read: FxHashSet<ClusterId>,
    /// Namespaces with an operator's object or a catalog's stand-in. An empty one is the cluster itself.
    pub(super) with_makers: FxHashSet<(ClusterId, SmolStr)>,
}

impl Survey {
    pub(super) fn of(catalog: &Catalog, assembly: &Assembly) -> Survey {
        let mut survey = Survey::default();
        for (_, placed) in assembly.objects() {
            let object = &placed.object;
            survey.groups.insert(object.group().into());
            if object.is_crd() {
                let scope = CrdSpec::of(object.spec()).scope();
                let is_namespaced = scope.map(|scope| scope != "Cluster");
                survey.defined.insert(defined_kind(object), is_namespaced);
            }
            if object.cataloged.is_some() || has_operator(catalog, placed) {
                for namespace in [placed.namespace.clone(), SmolStr::default()] {
                    survey.with_makers.insert((placed.cluster, namespace));
                }
            }
        }
        for diagnostic in &assembly.diagnostics {
            if matches!(
                diagnostic.kind,
                DiagnosticKind::Unread | DiagnosticKind::Refused
            ) {
                let cluster = assembly.graph.phase(diagnostic.phase).cluster;
                survey.partly_read.extend(cluster);
            }
        }
        survey
    }
}

/// Whether a controller that is not modelled acts on the object, and so may make others of it.
pub(super) fn has_operator(catalog: &Catalog, placed: &Placed) -> bool {
    let object = &placed.object;
    !catalog.is_built_in(object.group(), object.kind()) && !object.group().contains("fluxcd.")
}
