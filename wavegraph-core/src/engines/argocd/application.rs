//! One Application, and what its sync policy means.

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, format_smolstr};
use wavegraph_graph::events::{ClusterId, EventGraph, EventId, PhaseIndex, Provision};
use wavegraph_graph::{Attempts, RetryPolicy};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::source::{self, Render};
use super::sync::Sync;
use super::{ArgoCd, Definition, Origin, Settings, SyncStep};
use crate::config::Release;
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, StepId, retries};

pub(crate) struct Application {
    pub(crate) phase: PhaseIndex,
    pub(crate) object: Object,
    pub(crate) origin: Origin,
    /// The cluster whose Argo CD reads it.
    pub(crate) home: ClusterId,
    pub(crate) namespace: SmolStr,
    pub(crate) destination: ClusterId,
    /// Its project, cluster and repository are there, so a sync can start.
    pub(crate) compared: EventId,
    pub(crate) steps: Vec<SyncStep>,
    /// Annotation values that are not strings, each with its key.
    pub(crate) unquoted: Vec<(SmolStr, Node)>,
}

impl Application {
    pub(super) fn new(
        graph: &mut EventGraph,
        phase: PhaseIndex,
        definition: Definition,
        destination: ClusterId,
    ) -> Application {
        let Definition {
            object,
            home,
            namespace,
            origin,
        } = definition;
        let compared = graph.add_event(phase);
        graph.follow(graph.events(phase).started, compared);
        Application {
            phase,
            object,
            origin,
            home,
            namespace,
            destination,
            compared,
            steps: Vec::new(),
            unquoted: Vec::new(),
        }
    }

    pub(crate) fn project(&self) -> &str {
        self.object
            .spec()
            .field("project")
            .non_empty()
            .unwrap_or("default")
    }

    pub(crate) fn sources(&self) -> &[Node] {
        source::sources_of(self.object.spec())
    }

    pub(crate) fn is_automated(&self) -> bool {
        let automated = self.object.spec().at("syncPolicy.automated");
        automated.is_mapping() && automated.field("enabled").as_bool() != Some(false)
    }

    pub(crate) fn heals_itself(&self) -> bool {
        self.is_automated()
            && self
                .object
                .spec()
                .at("syncPolicy.automated.selfHeal")
                .is_true()
    }

    /// Whether a later wave or hook waits for this step.
    pub(crate) fn goes_on_after(&self, step: StepId) -> bool {
        self.steps.last().is_some_and(|last| last.id != step)
    }

    /// Whether it holds the Argo CD that syncs it.
    pub(super) fn installs_argo_cd(&self, assembly: &Assembly) -> bool {
        let is_controller = |object: &Object| {
            object.name().ends_with("application-controller")
                && matches!(object.kind(), "StatefulSet" | "Deployment")
        };
        let mut objects = self
            .steps
            .iter()
            .flat_map(SyncStep::objects)
            .map(|id| &assembly.object(id).object);
        let has_chart = self
            .sources()
            .iter()
            .any(|source| source.field("chart").str() == "argo-cd");
        self.destination == self.home && (has_chart || objects.any(is_controller))
    }

    /// The entry of `syncOptions` with this text.
    pub(crate) fn sync_option(&self, option: &str) -> Option<&Node> {
        self.object
            .spec()
            .at("syncPolicy.syncOptions")
            .items()
            .iter()
            .find(|entry| entry.str() == option)
    }

    /// What happens once a sync has failed.
    pub(crate) fn retries(&self) -> RetryPolicy {
        let retry = self.object.spec().at("syncPolicy.retry");
        let policy = match retry.field("limit").as_int() {
            Some(..=-1) => retries::unlimited("Argo CD retries for ever"),
            Some(1) => retries::limited(2, "Argo CD gives up after 1 retry"),
            Some(limit) if limit > 0 => retries::limited(
                limit.saturating_add(1),
                format_smolstr!("Argo CD gives up after {limit} retries"),
            ),
            _ if retry.is_mapping() => {
                retries::limited(1, "a retry block without a limit means no retries")
            }
            _ if self.is_automated() => {
                retries::limited(6, "Argo CD gives up after 5 retries, in about 5 minutes")
            }
            _ => retries::limited(1, "a sync by hand is not retried"),
        };
        policy.every(retries::duration(
            retry.at("backoff.maxDuration").non_empty().unwrap_or("3m"),
        ))
    }

    pub(super) fn sync(&mut self, context: &Context, assembly: &mut Assembly, render: Render) {
        self.unquoted = render.unquoted;
        for (kind, message, span) in render.diagnostics {
            let name = &assembly.graph.phase(self.phase).name;
            let message = if kind == DiagnosticKind::Note {
                message
            } else {
                format!("{name} {message}")
            };
            assembly.diagnostic(Diagnostic::new(kind, self.phase, message, span));
        }
        let objects = assembly.accept(self.phase, render.rendered);
        let spec = self.object.spec();
        let knows_skip_option = context
            .config
            .versions
            .argocd
            .is_none_or(|release| release >= Release(3, 1));
        let sync = Sync {
            phase: self.phase,
            cluster: self.destination,
            start: self.compared,
            namespace: spec.at("destination.namespace"),
            create_namespace: self
                .sync_option("CreateNamespace=true")
                .map(|option| option.span),
            skip_dry_run: knows_skip_option
                && self
                    .sync_option("SkipDryRunOnMissingResource=true")
                    .is_some(),
            retries: self.retries(),
            self_heal: self.heals_itself(),
        };
        self.steps = sync.place(assembly, objects);
    }

    /// Diagnostics on what takes knowing how Argo CD is configured.
    pub(super) fn diagnostic(&self, assembly: &mut Assembly, settings: &Settings) {
        let name = assembly.graph.phase(self.phase).name.clone();
        let diagnostic = |kind, message, span| Diagnostic::new(kind, self.phase, message, span);
        for (key, value) in self
            .unquoted
            .iter()
            .filter(|_| settings.tracks_by_annotation)
        {
            let message =
                format!("{name} cannot be rendered: the annotation {key} is not a string");
            assembly.diagnostic(
                diagnostic(DiagnosticKind::Refused, message, value.span)
                    .help("quote the value (`wavegraph fix`)"),
            );
        }
        if !self.is_automated() && !matches!(self.origin, Origin::Generated(_)) {
            let message = format!("{name} has no automated sync, so it waits for a person");
            assembly.diagnostic(diagnostic(
                DiagnosticKind::Manual,
                message,
                self.object.name_span(),
            ));
        }
        if self.installs_argo_cd(assembly) {
            let message = format!("{name} manages the Argo CD that syncs it");
            assembly.diagnostic(diagnostic(
                DiagnosticKind::SelfManaged,
                message,
                self.object.name_span(),
            ));
        }
    }
}

/// Whoever syncs an Application by hand does so in the order of the plan, after what it needs from
/// others. Only a cycle, or a race with its own objects, is then a fault.
pub(super) fn leave_order_to_people(assembly: &mut Assembly, engine: &ArgoCd) {
    let waiting = assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::Manual);
    let by_hand: FxHashMap<_, _> = waiting
        .filter(|diagnostic| engine.application(diagnostic.phase).is_some())
        .map(|diagnostic| (diagnostic.phase, diagnostic.span))
        .collect();
    let graph = &mut assembly.graph;
    for id in graph.need_ids() {
        let need = graph.need(id);
        let is_outside = |given: &Provision| {
            graph
                .lineage(graph.phase_of(given.event))
                .all(|phase| phase != need.phase)
        };
        if let Some(&span) = by_hand.get(&need.phase)
            && need.attempts() != Attempts::GoesOn
            && graph.provisions(need.resource).iter().any(is_outside)
        {
            graph.excuse(
                id,
                "a person syncs it, and does so in the order of the plan",
                span,
            );
        }
    }
}
