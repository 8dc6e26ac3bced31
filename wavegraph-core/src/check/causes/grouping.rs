//! Decides which faults have one cause, within an analysis and between analyses.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_graph::verdicts::Hop;
use wavegraph_graph::waits::Cause;
use wavegraph_graph::{Location, Outcome, PhaseKind};

use crate::analysis::Analysis;
use crate::check::Fault;
use crate::check::rules::missing_provider;

/// What a phase has in common with its counterparts in other environments.
#[derive(PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Role<'a> {
    kind: PhaseKind,
    namespace: Option<&'a str>,
    name: &'a str,
}

/// A sign of a cause. Faults of one outcome that share a sign have the same cause.
#[derive(PartialEq, Eq, Hash)]
enum Sign<'a> {
    /// These phases come too late for others.
    Late(Vec<Role<'a>>),
    /// This phase and those cannot simply be put in order.
    Pair(Role<'a>, Vec<Role<'a>>),
    /// One line provides this need too late, in phases that one template declares.
    LateLine {
        need: Option<&'a str>,
        provided_at: Location,
        declared_at: Location,
    },
    /// The steps of this phase are in the wrong order.
    Inside(Role<'a>),
    /// A change has taken away this provider.
    Removed(&'a str),
    /// This is named, and does not exist.
    Absent(&'a str),
    /// One line breaks this rule.
    Line(&'a str, Location),
    /// Each environment has a copy of the line, about which this is said.
    Copy(Role<'a>, &'a str),
}

/// Gives each fault the number of its group, counting from 0 as groups turn up.
#[derive(Default)]
pub(crate) struct Grouping<'a> {
    groups: FxHashMap<(Outcome, Sign<'a>), usize>,
    count: usize,
}

impl<'a> Grouping<'a> {
    pub(crate) fn group_of(&mut self, analysis: &'a Analysis, fault: &'a Fault) -> usize {
        let signs = signs(analysis, fault).into_iter();
        let keys: Vec<_> = signs.map(|sign| (fault.outcome, sign)).collect();
        let known = keys.iter().find_map(|key| self.groups.get(key).copied());
        let group = known.unwrap_or(self.count);
        self.count = self.count.max(group + 1);
        for key in keys {
            self.groups.entry(key).or_insert(group);
        }
        group
    }
}

fn signs<'a>(analysis: &'a Analysis, fault: &'a Fault) -> Vec<Sign<'a>> {
    let line = || Sign::Line(fault.rule, analysis.location(fault.span, fault.phase));
    let Some(phase) = fault.phase else {
        return vec![line()];
    };
    if let Some(removal) = &fault.removal {
        let removed_line = Sign::Line(fault.rule, removal.was_at.clone());
        return vec![Sign::Removed(&removal.provider), removed_line];
    }
    if fault.need_ids.is_empty() || fault.providers.is_empty() {
        let mut signs = vec![line(), Sign::Copy(role(analysis, phase), &fault.message)];
        let absent = fault
            .need
            .as_deref()
            .filter(|_| fault.rule == missing_provider::RULE.id);
        signs.extend(absent.map(Sign::Absent));
        return signs;
    }
    let mut providers = Vec::from_iter(fault.providers.iter().map(|&it| role(analysis, it)));
    providers.sort();
    let mut signs = Vec::new();
    if fault.providers == [phase] {
        signs.push(Sign::Inside(role(analysis, phase)));
    } else if has_own_remedy(analysis, fault) {
        return vec![Sign::Pair(role(analysis, phase), providers)];
    } else {
        signs.push(Sign::Late(providers));
    }
    // What a phase needs of itself or of its own children is mended where it is needed.
    if fault
        .providers
        .iter()
        .all(|&it| analysis.graph().is_within(it, phase))
    {
        signs.push(line());
    }
    if let (&[provider], Some(&(provided_at, _))) = (&fault.providers[..], fault.related.first()) {
        signs.push(Sign::LateLine {
            need: fault.need.as_deref(),
            provided_at: analysis.location(provided_at, Some(provider)),
            declared_at: analysis.location(analysis.graph().phase(provider).span, Some(provider)),
        });
    }
    signs
}

/// Whether putting the provider first would not mend it: its loop has a second need, or an engine has
/// advice for it alone.
fn has_own_remedy(analysis: &Analysis, fault: &Fault) -> bool {
    let is_need = |hop: &&Hop| matches!(hop.cause, Cause::Need(_));
    fault.cycle.iter().filter(is_need).count() > 1
        || analysis
            .assembly
            .explanations
            .contains_key(&fault.need_ids[0])
}

fn role(analysis: &Analysis, phase: PhaseIndex) -> Role<'_> {
    let phase = analysis.graph().phase(phase);
    Role {
        kind: phase.kind,
        namespace: phase.namespace.as_deref(),
        name: &phase.name,
    }
}
