//! All that may keep part of a platform from coming up, whether or not it is a finding.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{EventId, ObjectId, PhaseIndex};
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{Attempts, Outcome};
use wavegraph_source::manifest::pod_template;

use super::{FaultIndex, mentions};
use crate::analysis::Analysis;
use crate::check::Fault;
use crate::engines::{DiagnosticKind, Placed};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Nature {
    /// It never ends.
    Blocked,
    /// It takes a person, luck or something that was not read.
    Doubtful,
    /// It ends, but this phase waits long before it tries again.
    Slow(PhaseIndex),
    /// Something names these objects, and may wait for them in a way that the graph lacks.
    /// That concerns only them: they must not in turn wait for it.
    MayUse(Vec<ObjectId>),
}

pub(crate) struct Holdup {
    pub(crate) nature: Nature,
    /// What it keeps from happening.
    pub(crate) events: Vec<EventId>,
    /// What it is of: "reports".
    pub(super) subject: String,
    /// To follow the subject: "which is blocked".
    pub(super) clause: String,
    pub(super) cure: Cure,
}

impl Holdup {
    pub(super) fn new(nature: Nature, subject: &str, clause: &str) -> Holdup {
        Holdup {
            nature,
            events: Vec::new(),
            subject: subject.to_owned(),
            clause: clause.to_owned(),
            cure: Cure::Other,
        }
    }
}

/// What a user can do to clear a holdup.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cure {
    Fetch,
    ListAsPresent,
    Other,
}

/// Each under a key that is the same in every analysis of the repository.
#[derive(Default)]
pub(crate) struct Holdups(pub(crate) IndexMap<String, Holdup>);

impl Holdups {
    pub(crate) fn of(analysis: &Analysis) -> Holdups {
        Holdups::without(analysis, &FxHashSet::default())
    }

    /// Those that would be left if some faults were `mended`.
    pub(crate) fn without(analysis: &Analysis, mended: &FxHashSet<FaultIndex>) -> Holdups {
        let mut holdups = Holdups::default();
        for (index, fault) in analysis.faults.iter().enumerate() {
            if !mended.contains(&index) {
                holdups.add_fault(analysis, fault);
            }
        }
        holdups.add_diagnostics(analysis);
        holdups.add_prerequisites(analysis);
        holdups.add_unmounted_claims(analysis);
        mentions::add_holdups(analysis, &mut holdups);
        for fixes in analysis.engines.fixes() {
            (fixes.add_holdups)(analysis, &mut holdups);
        }
        holdups
    }

    fn add(&mut self, key: String, event: EventId, holdup: Holdup) {
        self.0.entry(key).or_insert(holdup).events.push(event);
    }

    /// Adds a holdup of one phase. `clause` follows the phase's name: "which is blocked".
    pub(crate) fn add_to_phase(
        &mut self,
        analysis: &Analysis,
        phase: PhaseIndex,
        nature: Nature,
        event: EventId,
        clause: &str,
    ) {
        let phase = analysis.graph().phase(phase);
        let holdup = Holdup::new(nature, &phase.name, clause);
        self.add(format!("{} {clause}", phase.id), event, holdup);
    }

    /// Adds a holdup of one object. `clause` follows the object's name.
    pub(crate) fn add_to_object(
        &mut self,
        analysis: &Analysis,
        placed: &Placed,
        nature: Nature,
        clause: &str,
    ) {
        let subject = format!("{} {}", placed.object.kind(), placed.object.name());
        let key = format!(
            "{} {} {subject}, {clause}",
            analysis.graph().cluster_name(placed.cluster),
            placed.namespace
        );
        self.add(key, placed.ready, Holdup::new(nature, &subject, clause));
    }

    /// For trouble that may strike anywhere in a phase. Its start and its end are separate holdups,
    /// so that what needs one of its objects today may not be made to wait until all of it is ready.
    fn add_to_whole_phase(
        &mut self,
        analysis: &Analysis,
        phase: PhaseIndex,
        nature: Nature,
        clause: &str,
    ) {
        let events = analysis.graph().events(phase);
        let phase = analysis.graph().phase(phase);
        for (moment, event) in [("start", events.started), ("end", events.ready)] {
            let key = format!("{} {moment} {clause}", phase.id);
            self.add(key, event, Holdup::new(nature.clone(), &phase.name, clause));
        }
    }

    fn add_fault(&mut self, analysis: &Analysis, fault: &Fault) {
        let (nature, state) = match fault.outcome {
            Outcome::Blocked => (Nature::Blocked, "is blocked"),
            Outcome::Race => (Nature::Doubtful, "may lose a race"),
            _ => return,
        };
        let Some(phase) = fault.phase else { return };
        let clause = match &fault.need {
            Some(need) => format!("which {state} for want of {need}"),
            None => format!("which {state} ({})", fault.rule),
        };
        if fault.need_ids.is_empty() {
            self.add_to_whole_phase(analysis, phase, nature.clone(), &clause);
        }
        for &need in &fault.need_ids {
            self.add_to_phase(
                analysis,
                phase,
                nature.clone(),
                analysis.graph().need(need).holds,
                &clause,
            );
        }
    }

    fn add_diagnostics(&mut self, analysis: &Analysis) {
        for diagnostic in &analysis.assembly.diagnostics {
            match diagnostic.kind {
                // One with a need is a step of the bootstrap, which is over before anything waits.
                DiagnosticKind::Manual if diagnostic.need.is_none() => {
                    self.add_to_whole_phase(
                        analysis,
                        diagnostic.phase,
                        Nature::Doubtful,
                        "which waits for a person",
                    );
                }
                DiagnosticKind::Unread => {
                    let events = analysis.graph().events(diagnostic.phase);
                    let event = if awaits_its_content(analysis, diagnostic.phase) {
                        events.ready
                    } else {
                        events.started
                    };
                    let clause = "which was not read in full (`wavegraph fetch` may help)";
                    let phase = analysis.graph().phase(diagnostic.phase);
                    let holdup = Holdup {
                        cure: Cure::Fetch,
                        ..Holdup::new(Nature::Doubtful, &phase.name, clause)
                    };
                    self.add(format!("{} {clause}", phase.id), event, holdup);
                }
                _ => {}
            }
        }
    }

    fn add_prerequisites(&mut self, analysis: &Analysis) {
        let graph = analysis.graph();
        for (id, need) in graph.need_ids().zip(graph.needs()) {
            let holds = !need.implied && need.attempts() != Attempts::GoesOn;
            if holds && analysis.verdicts().status(id) == NeedStatus::Unprovided {
                let resource = graph.resource(need.resource);
                let cluster = graph
                    .cluster_of(need.resource)
                    .map_or("", |cluster| graph.cluster_name(cluster));
                let clause = format!(
                    "which {} needs and nothing here provides (list it under `present` if it is there \
                     from the start)",
                    analysis.name(need.phase)
                );
                let holdup = Holdup {
                    cure: Cure::ListAsPresent,
                    ..Holdup::new(Nature::Doubtful, &resource.to_string(), &clause)
                };
                self.add(format!("{cluster} {resource}"), need.holds, holdup);
            }
        }
    }

    /// Most storage classes bind a claim only once a pod mounts it. Where the repository holds both
    /// the class and such a pod, the graph knows when that is.
    fn add_unmounted_claims(&mut self, analysis: &Analysis) {
        let mut mounts: FxHashMap<_, Vec<PhaseIndex>> = FxHashMap::default();
        for (_, placed) in analysis.assembly.objects() {
            let volumes =
                pod_template(&placed.object).map_or(&[][..], |pod| pod.at("spec.volumes").items());
            for claim in volumes
                .iter()
                .filter_map(|volume| volume.at("persistentVolumeClaim.claimName").non_empty())
            {
                mounts
                    .entry((placed.cluster, placed.namespace.as_str(), claim))
                    .or_default()
                    .push(placed.phase);
            }
        }
        for (_, claim) in analysis.assembly.objects() {
            let spec = claim.object.spec();
            if !claim.object.is("", "PersistentVolumeClaim")
                || spec.field("volumeName").non_empty().is_some()
            {
                continue;
            }
            let class = analysis
                .assembly
                .find(
                    claim.cluster,
                    "StorageClass",
                    None,
                    spec.field("storageClassName").str(),
                )
                .next();
            let binds_at_once = class.is_some_and(|class| binds_at_once(analysis, class));
            let users = mounts.get(&(claim.cluster, claim.namespace.as_str(), claim.object.name()));
            let is_mounted = users.is_some_and(|users| {
                class.is_some()
                    || users
                        .iter()
                        .any(|&user| is_within(analysis, user, claim.phase))
            });
            if !binds_at_once && !is_mounted {
                self.add_to_object(
                    analysis,
                    claim,
                    Nature::Doubtful,
                    "which may stay Pending, since no pod beside it mounts it",
                );
            }
        }
    }
}

/// Whether the phase is ready only once its workloads are.
fn awaits_its_content(analysis: &Analysis, phase: PhaseIndex) -> bool {
    let fixes = analysis
        .engines
        .maker(phase)
        .and_then(|engine| engine.fixes());
    !fixes.is_some_and(|fixes| (fixes.is_ready_early)(analysis, phase))
}

/// Whether a StorageClass binds claims without waiting for a pod.
fn binds_at_once(analysis: &Analysis, class: ObjectId) -> bool {
    let class = &analysis.assembly.object(class).object;
    class.node.field("volumeBindingMode").str() != "WaitForFirstConsumer"
}

/// Whether `inner` is `outer`, or a phase below it.
fn is_within(analysis: &Analysis, inner: PhaseIndex, outer: PhaseIndex) -> bool {
    analysis.graph().lineage(inner).any(|phase| phase == outer)
}
