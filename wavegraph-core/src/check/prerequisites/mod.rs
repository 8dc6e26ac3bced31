//! Needs that nothing in the repository provides, each with the likeliest reason.

mod mistakes;
mod unread;

use std::collections::BTreeSet;
use std::fmt;

use indexmap::IndexMap;
use mistakes::Mistakes;
use schemars::JsonSchema;
use serde::Serialize;
use unread::Unseen;
use wavegraph_graph::events::{Need, ResourceId};
use wavegraph_source::Location;

use crate::analysis::Analysis;

/// Something needed that nothing in the repository provides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Prerequisite {
    /// The resource.
    pub need: String,
    /// The likeliest reason why nothing provides it.
    pub class: PrerequisiteClass,
    /// For a Secret or ConfigMap, the keys that are read, as far as they are named.
    pub keys: Vec<String>,
    /// The ids of the phases that need it.
    pub phases: Vec<String>,
    /// The first line that needs it.
    pub location: Location,
    /// Where it could come from, or what looks wrong.
    pub hint: Option<String>,
}

/// Why nothing provides a prerequisite, the most worrying first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PrerequisiteClass {
    /// Probably a mistake: a near miss, a manifest that nothing lists, a chart's switch left off.
    Suspect,
    /// It comes from outside by design: a root secret, an account, a node.
    InHand,
    /// Something that was not read probably provides it.
    Unread,
}

impl fmt::Display for PrerequisiteClass {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            PrerequisiteClass::Suspect => "suspect",
            PrerequisiteClass::InHand => "in-hand",
            PrerequisiteClass::Unread => "unread",
        })
    }
}

impl Analysis {
    /// One for each resource. Where clusters differ in its class, the most worrying speaks for all.
    pub(crate) fn prerequisites(&self) -> &[Prerequisite] {
        self.prerequisites.get_or_init(|| sorted(self))
    }
}

fn sorted(analysis: &Analysis) -> Vec<Prerequisite> {
    let graph = analysis.graph();
    let mut users: IndexMap<ResourceId, Vec<&Need>> = IndexMap::new();
    for id in graph
        .need_ids()
        .filter(|&id| analysis.waits().is_prerequisite(id))
    {
        let need = graph.need(id);
        users.entry(need.resource).or_default().push(need);
    }
    if users.is_empty() {
        return Vec::new();
    }
    let (mistakes, unseen) = (
        Mistakes::among(analysis, users.keys().copied()),
        Unseen::of(analysis),
    );
    let mut by_resource: IndexMap<_, Vec<_>> = IndexMap::new();
    for (&id, needs) in &users {
        let (class, hint) = classify(analysis, &mistakes, &unseen, id, needs);
        by_resource
            .entry(graph.resource(id))
            .or_default()
            .push((class, hint, needs));
    }
    by_resource.sort_keys();
    let mut found = Vec::new();
    for (resource, mut clusters) in by_resource {
        clusters.sort_by_key(|(class, ..)| *class);
        let needs = || clusters.iter().flat_map(|(.., needs)| needs.iter());
        let phases: BTreeSet<_> = needs().map(|need| need.phase).collect();
        let keys = needs().filter_map(|need| analysis.assembly.keys_read.get(&need.resource));
        let keys: BTreeSet<_> = keys.flatten().collect();
        let (class, hint, first) = &clusters[0];
        found.push(Prerequisite {
            need: resource.to_string(),
            class: *class,
            keys: keys.into_iter().map(ToString::to_string).collect(),
            phases: phases.into_iter().map(|phase| analysis.id(phase)).collect(),
            location: analysis.location(first[0].span, Some(first[0].phase)),
            hint: hint.clone(),
        });
    }
    found
}

/// The first explanation that fits. Strong signs of either sort come before weak ones.
fn classify(
    analysis: &Analysis,
    mistakes: &Mistakes<'_>,
    unseen: &Unseen<'_>,
    id: ResourceId,
    needs: &[&Need],
) -> (PrerequisiteClass, Option<String>) {
    use PrerequisiteClass::{InHand, Suspect, Unread};

    let graph = analysis.graph();
    let by_design = analysis
        .context
        .catalog()
        .in_hand(&graph.resource(id).to_string());
    if by_design.is_some() || graph.applied_by_hand(id).is_some() {
        return (InHand, by_design.map(str::to_owned));
    }
    let explanations: [(PrerequisiteClass, &dyn Fn() -> Option<String>); 8] = [
        (Suspect, &|| mistakes.switched_off(id)),
        (Unread, &|| unseen.namesake(id, needs)),
        (Unread, &|| unseen.in_unmatched_cluster(id, needs)),
        (Suspect, &|| mistakes.unlisted(id)),
        (Suspect, &|| mistakes.near_miss(id)),
        (Unread, &|| unseen.any_that_could(id, needs)),
        (Unread, &|| unseen.unknown_neighbour(id, needs)),
        (Suspect, &|| mistakes.odd_one_out(id)),
    ];
    let mut fitting = explanations
        .iter()
        .filter_map(|(class, hint)| Some((*class, Some(hint()?))));
    fitting.next().unwrap_or((InHand, None))
}
