//! From an analysis to a picture.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::drawing::{Drawing, Needed, Provided};
use wavegraph_graph::events::NeedId;
use wavegraph_graph::verdicts::NeedStatus;
use wavegraph_graph::{Order, Outcome};

use super::{Picture, VERSION};
use crate::analysis::Analysis;

impl Picture {
    /// For [`Order::Fixed`], `analysis` is that of the fixed repository.
    pub(crate) fn of_analysis(analysis: &Analysis, order: Order) -> Picture {
        let mut picture = Picture {
            version: VERSION,
            drawing: draw(analysis, order),
            findings: Vec::new(),
        };
        picture.add_verdicts(analysis);
        picture.add_needs(analysis);
        picture.add_provisions(analysis);
        picture
    }

    fn add_verdicts(&mut self, analysis: &Analysis) {
        for fault in &analysis.faults {
            self.findings.push(analysis.finding(fault));
            if let Some(phase) = fault.phase {
                self.drawing.phases[phase.index()]
                    .verdict
                    .get_or_insert(fault.outcome);
            }
        }
        for spot in analysis.blind_spots() {
            if let Some(phase) = analysis.graph().phase_with_id(&spot.phase) {
                self.drawing.phases[phase.index()]
                    .blind_spots
                    .push(spot.reason);
            }
        }
    }

    fn add_needs(&mut self, analysis: &Analysis) {
        let graph = analysis.graph();
        let mut outcomes: FxHashMap<NeedId, Outcome> = FxHashMap::default();
        for fault in analysis.faults.iter().rev() {
            outcomes.extend(fault.need_ids.iter().map(|&need| (need, fault.outcome)));
        }
        let mut gravest_first: Vec<NeedId> = graph.need_ids().collect();
        gravest_first.sort_by_key(|need| {
            outcomes
                .get(need)
                .map_or((1, None), |&outcome| (0, Some(outcome)))
        });
        let mut seen = FxHashSet::default();
        let mut providers = FxHashMap::default();
        for id in gravest_first {
            let (need, outcome) = (graph.need(id), outcomes.get(&id).copied());
            let providers = providers
                .entry(need.resource)
                .or_insert_with(|| graph.providers(need.resource));
            let is_from_elsewhere = match analysis.verdicts().status(id) {
                NeedStatus::Granted | NeedStatus::Lapsed => false,
                NeedStatus::Unprovided => !need.implied,
                _ => providers.binary_search(&need.phase).is_err(),
            };
            if (is_from_elsewhere || outcome.is_some()) && seen.insert((need.phase, need.resource))
            {
                self.drawing.phases[need.phase.index()].needs.push(Needed {
                    resource: graph.resource(need.resource).to_string(),
                    providers: graph
                        .listed_providers(need.resource)
                        .into_iter()
                        .map(|phase| graph.phase(phase).id.clone())
                        .collect(),
                    outcome,
                    location: analysis.location(need.span, Some(need.phase)),
                });
            }
        }
    }

    fn add_provisions(&mut self, analysis: &Analysis) {
        let graph = analysis.graph();
        let mut given = IndexMap::new();
        for resource in graph.resource_ids() {
            for provision in graph.provisions(resource) {
                given
                    .entry((graph.phase_of(provision.event), resource))
                    .or_insert(provision.span);
            }
        }
        let foreign = graph
            .needs()
            .iter()
            .filter(|need| !given.contains_key(&(need.phase, need.resource)));
        let wanted: FxHashSet<_> = foreign.map(|need| need.resource).collect();
        let mut given: Vec<_> = given.into_iter().collect();
        given.sort_by_key(|&((phase, resource), _)| {
            (phase, !wanted.contains(&resource), graph.resource(resource))
        });
        for ((phase, resource), span) in given {
            let (resource, location) = (
                graph.resource(resource).to_string(),
                analysis.location(span, Some(phase)),
            );
            self.drawing.phases[phase.index()]
                .provides
                .push(Provided { resource, location });
        }
    }
}

fn draw(analysis: &Analysis, order: Order) -> Drawing {
    let cycles: Vec<_> = analysis
        .faults
        .iter()
        .map(|fault| fault.cycle.as_slice())
        .collect();
    if order == Order::Planned {
        return Drawing::as_planned(analysis.waits(), analysis.plan(), &cycles);
    }
    let mut unenforced = Vec::new();
    for fault in analysis
        .faults
        .iter()
        .filter(|fault| !fault.need_ids.is_empty())
    {
        if let (Some(phase), &[provider]) = (fault.phase, fault.providers.as_slice()) {
            unenforced.push((provider, phase));
        }
    }
    Drawing::as_enforced(
        analysis.waits(),
        order,
        &analysis.phases,
        &unenforced,
        &cycles,
    )
}
