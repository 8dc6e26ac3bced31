//! `CreateNamespace` under a project that forbids Namespaces. Argo CD adds the Namespace to a sync only
//! if it is missing or has `managedNamespaceMetadata` (`syncNamespace` in `controller/sync_namespace.go`),
//! and then refuses that sync.

use rustc_hash::FxHashSet;
use wavegraph_graph::Resource;
use wavegraph_graph::events::ClusterId;

use crate::engines::argocd::Application;
use crate::engines::argocd::source::is_placeholder;
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

pub(in crate::engines::argocd) struct ForbiddenNamespace {
    cluster: ClusterId,
    name: String,
    /// Argo CD applies it even if it exists.
    is_managed: bool,
    /// The Application has a manifest of it, which is denied already.
    has_manifest: bool,
    denial: Diagnostic,
}

impl ForbiddenNamespace {
    pub(super) fn new(
        assembly: &Assembly,
        application: &Application,
        denial: Diagnostic,
    ) -> ForbiddenNamespace {
        let name = application.spec().destination().namespace().str();
        let mut objects = application
            .object_ids()
            .map(|id| &assembly.object(id).object);
        ForbiddenNamespace {
            cluster: application.destination,
            name: name.into(),
            is_managed: application
                .spec()
                .sync_policy()
                .node
                .field("managedNamespaceMetadata")
                .is_mapping(),
            has_manifest: objects.any(|object| object.is("", "Namespace") && object.name() == name),
            denial,
        }
    }

    /// Takes back that the Application provides it.
    pub(super) fn withdraw(&self, assembly: &mut Assembly) {
        if !self.has_manifest {
            let namespace = assembly.resource(self.cluster, Resource::namespace(&self.name));
            assembly.graph.withdraw(namespace, self.denial.phase);
        }
    }

    /// Reports each that nothing else makes. This takes the provisions that linking adds.
    pub(in crate::engines::argocd) fn report_all(
        assembly: &mut Assembly,
        all: Vec<ForbiddenNamespace>,
    ) {
        let blind_spots = assembly
            .diagnostics
            .iter()
            .filter(|it| it.kind == DiagnosticKind::Unread);
        let partly_read: FxHashSet<_> = blind_spots.map(|blind_spot| blind_spot.phase).collect();
        for forbidden in all.into_iter().filter(|forbidden| !forbidden.has_manifest) {
            let ForbiddenNamespace {
                cluster,
                name,
                is_managed,
                mut denial,
                ..
            } = forbidden;
            let namespace = assembly.resource(cluster, Resource::namespace(&name));
            let is_made = assembly.graph.is_granted(namespace)
                || !assembly.graph.provisions(namespace).is_empty();
            let may_be_made =
                is_placeholder(&name) || partly_read.iter().any(|&phase| phase != denial.phase);
            if is_managed {
                assembly.diagnostic(denial);
            } else if is_made || may_be_made {
                let note = format!(
                    "CreateNamespace cannot create {name}, since its project forbids Namespaces"
                );
                if !is_made {
                    let reason = format!("{note}; something that was not read is taken to");
                    assembly.graph.doubt(denial.phase, reason, denial.span);
                }
                assembly.diagnostic(Diagnostic::new(
                    DiagnosticKind::Note,
                    denial.phase,
                    note,
                    denial.span,
                ));
            } else {
                denial.help +=
                    &format!(", or list Namespace/{name} under `present` if it is made first");
                assembly.diagnostic(denial);
            }
        }
    }
}
