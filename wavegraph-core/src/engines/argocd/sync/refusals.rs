//! Objects that every attempt fails to apply, in whatever order (`applyObject` in
//! `gitops-engine/pkg/sync/sync_context.go`).

use rustc_hash::FxHashSet;
use wavegraph_graph::Resource;
use wavegraph_render::catalog::{ANNOTATION_BYTES, is_too_large_for_client_side_apply};
use wavegraph_source::manifest::{Delivery, Object, pod_template};
use wavegraph_source::{Entry, Node, Span, Value};

use crate::config::Release;
use crate::engines::argocd::model::{Annotations, ObjectMeta};
use crate::engines::argocd::source::is_placeholder;
use crate::engines::argocd::{Application, Settings};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind};

const SERVER_SIDE: &str = "ServerSideApply=true";
const CLIENT_SIDE: &str = "ServerSideApply=false";
/// With this, a new object is created and not applied.
const REPLACE: &str = "Replace=true";

/// The first release in which an object can opt out of its Application's server-side apply.
const CLIENT_SIDE_SINCE: Release = Release(2, 14);

/// The entries of `mapping` that hold a number or a boolean. A plain `yes` is left alone, since
/// Kustomize would have quoted it.
fn unquoted_in<'a>(
    object: &Object,
    mapping: &'a Node,
) -> impl Iterator<Item = &'a Entry> + use<'a> {
    // A chart may quote what the user's values do not.
    let is_real = object.cataloged.is_none();
    mapping.entries().iter().filter(move |entry| {
        is_real
            && matches!(
                entry.value.value,
                Value::Bool(_) | Value::Int(_) | Value::Float(_)
            )
    })
}

/// The annotations that `kubectl` cannot decode in the dry run. `fix` quotes these.
pub(crate) fn unquoted_annotations(object: &Object) -> impl Iterator<Item = &Entry> {
    unquoted_in(object, ObjectMeta::of_object(object).annotations())
}

/// An object's labels, which fail the dry run too, and what the API server refuses in its pods' metadata.
fn other_metadata(object: &Object) -> Vec<(&'static str, &Node)> {
    let mut mappings = vec![("label", ObjectMeta::of_object(object).labels())];
    if let Some(pod) = pod_template(object)
        && matches!(object.group(), "apps" | "batch")
    {
        let metadata = ObjectMeta::of(pod.field("metadata"));
        mappings.push(("pod label", metadata.labels()));
        mappings.push(("pod annotation", metadata.annotations()));
    }
    mappings
}

pub(crate) fn report(assembly: &mut Assembly, application: &Application, settings: &Settings) {
    let mut refusals = Refusals {
        assembly,
        application,
        settings,
    };
    refusals.report_unquoted();
    refusals.report_generated_names();
    refusals.report_large();
}

struct Refusals<'a> {
    assembly: &'a mut Assembly,
    application: &'a Application,
    settings: &'a Settings,
}

impl Refusals<'_> {
    /// `predicate` follows the Application's name.
    fn refuse(&mut self, predicate: &str, span: Span, help: &str) {
        let phase = self.application.phase;
        let message = format!("{} {predicate}", self.assembly.graph.phase(phase).name);
        let refusal = Diagnostic::new(DiagnosticKind::Refused, phase, message, span);
        self.assembly.diagnostic(refusal.help(help));
    }

    fn applied(&self) -> impl Iterator<Item = &Object> {
        self.application
            .object_ids()
            .map(|id| &self.assembly.object(id).object)
            .filter(|object| object.delivery != Delivery::RunTime)
    }

    fn has_option(&self, object: &Object, option: &str) -> bool {
        self.application.spec().sync_policy().has_option(option)
            || Annotations::of(object).has_sync_option(option)
    }

    fn report_unquoted(&mut self) {
        let help = "quote the value";
        let application = self.application;
        let mut reported = FxHashSet::default();
        // To add its tracking annotation, the repo server reads the others as a map of strings. It does
        // so for all but CRDs, even for the hooks that no sync runs.
        if self.settings.tracks_by_annotation {
            for (key, value) in &application.unquoted_when_rendered {
                reported.insert(value.span);
                let predicate = format!("cannot be rendered: the annotation {key} is not a string");
                self.refuse(&predicate, value.span, help);
            }
        }
        let objects: Vec<_> = self.applied().cloned().collect();
        for object in &objects {
            let mut refuse = |what: &str, entry: &Entry, help: &str| {
                if reported.insert(entry.value.span) {
                    let predicate =
                        format!("fails every sync: the {what} {} is not a string", entry.key);
                    self.refuse(&predicate, entry.value.span, help);
                }
            };
            for entry in unquoted_annotations(object) {
                refuse("annotation", entry, help);
            }
            for (what, mapping) in other_metadata(object) {
                for entry in unquoted_in(object, mapping) {
                    refuse(what, entry, "quote the value");
                }
            }
        }
    }

    /// Only a hook is given a name (`getSyncTasks`), and the dry run cannot apply an object without one.
    fn report_generated_names(&mut self) {
        let mut nameless = Vec::new();
        for object in self.applied() {
            let metadata = ObjectMeta::of_object(object);
            if metadata.name().text().is_none_or(|name| name.is_empty())
                && metadata.generate_name().non_empty().is_some()
                && !Annotations::of(object).is_hook()
                && !self.has_option(object, REPLACE)
            {
                nameless.push((object.kind().to_owned(), metadata.generate_name().span));
            }
        }
        for (kind, span) in nameless {
            let predicate =
                format!("fails every sync: this {kind} has only a generateName, and is no hook");
            self.refuse(&predicate, span, "give it a name, or make it a hook");
        }
    }

    /// One finding stands for all, since one option mends them.
    fn report_large(&mut self) {
        let large: Vec<_> = self
            .applied()
            .filter(|object| self.is_applied_client_side(object))
            .filter(|object| is_too_large_for_client_side_apply(object))
            .cloned()
            .collect();
        let mut refused = Vec::new();
        for object in &large {
            match self.why_it_may_pass(object) {
                Some(reason) => {
                    let reason = format!("{} is too large to apply, but {reason}", object.name());
                    let phase = self.application.phase;
                    self.assembly.graph.doubt(phase, reason, object.span());
                }
                None => refused.push(object),
            }
        }
        let Some(first) = refused.first() else {
            return;
        };
        let subject = match refused.len() - 1 {
            0 => format!("{} {} is", first.kind(), first.name()),
            more => format!("{} {} and {more} more are", first.kind(), first.name()),
        };
        let cause = format!(
            "{subject} too large for a client-side apply, \
             whose copy must fit in {ANNOTATION_BYTES} bytes of annotations"
        );
        let help = if Annotations::of(first).has_sync_option(CLIENT_SIDE) {
            format!("replace the object's sync option {CLIENT_SIDE} with {SERVER_SIDE}")
        } else {
            format!("add {SERVER_SIDE} to the Application's syncPolicy.syncOptions")
        };
        if self.application.is_automated() {
            self.refuse(
                &format!("fails every sync: {cause}"),
                first.name_span(),
                &help,
            );
        } else {
            // Whoever starts a sync can choose its options.
            let phase = self.application.phase;
            let name = &self.assembly.graph.phase(phase).name;
            let message = format!("{name} has to be synced with `--server-side`: {cause}");
            let step = Diagnostic::new(DiagnosticKind::Manual, phase, message, first.name_span());
            let object = Resource::object(first.kind(), first.namespace(), first.name());
            self.assembly.diagnostic(step.need(object).help(help));
        }
    }

    /// `shouldUseServerSideApply`. A replacement keeps no copy either.
    fn is_applied_client_side(&self, object: &Object) -> bool {
        let release = self.settings.release;
        let opts_out = Annotations::of(object).has_sync_option(CLIENT_SIDE)
            && release.is_none_or(|release| release >= CLIENT_SIDE_SINCE);
        !self.has_option(object, REPLACE) && (opts_out || !self.has_option(object, SERVER_SIDE))
    }

    fn why_it_may_pass(&self, object: &Object) -> Option<&'static str> {
        let policy = self.application.spec().sync_policy();
        let own_options = object.annotation(super::SYNC_OPTIONS).str();
        if policy
            .option_texts()
            .chain([own_options])
            .any(is_placeholder)
        {
            return Some("a sync option is not known here");
        }
        let values = object.chart_values.as_deref();
        let texts = values.map(Node::strings_within).unwrap_or_default();
        let is_remedy = |text: &&str| text.contains(SERVER_SIDE) || text.contains(REPLACE);
        if texts.iter().any(is_remedy) {
            return Some("its chart's values hold a sync option that may reach it");
        }
        // Argo CD does not mark CRDs as its own, so one that is there already can be in sync.
        if object.is_crd() && policy.has_option("ApplyOutOfSyncOnly=true") && self.may_exist(object)
        {
            return Some("it may be there already, and only what is out of sync is applied");
        }
        None
    }

    /// Whether Argo CD's installation or another phase applies the CRD too.
    fn may_exist(&self, crd: &Object) -> bool {
        let Application {
            phase, destination, ..
        } = *self.application;
        let mut copies = self
            .assembly
            .find(destination, crd.kind(), None, crd.name());
        copies.any(|id| self.assembly.object(id).phase != phase)
            || self.application.installs_argo_cd(self.assembly)
    }
}
