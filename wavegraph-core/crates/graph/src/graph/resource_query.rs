//! Questions by name, which may be that of a resource: who provides it, and what waits for it.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::Graph;
use super::query::{Causes, causes_of};
use crate::answers::{ResourceUse, Supply, VERSION};
use crate::events::{NeedId, PhaseIndex, ResourceId};
use crate::text::{Names, counted, listed};
use crate::waits::{Cause, Link};
use crate::{Attempts, Error, Impact, Outcome, Reasons, Resource, Span, did_you_mean};

/// A resource as it is written, and its id in each cluster that has it.
struct Meant {
    name: String,
    ids: Vec<ResourceId>,
}

impl Graph {
    /// As [`Graph::why`], of the phase with this name or id. Where there is none, it tells who provides and
    /// who needs the resource of that name. An API's group and an object's namespace may be left out.
    pub fn why_named(&self, name: &str) -> Result<Reasons, Error> {
        let Some(meant) = self.resource_called(name)? else {
            return self.why(self.find_phase(name)?);
        };
        let mut assumptions = self.assumptions();
        assumptions.retain(|it| it.need.as_ref() == Some(&meant.name));
        let is_prerequisite = self
            .needs_for(&meant)
            .any(|id| self.waits().is_prerequisite(id));
        let unread = self.blind_spots().len();
        Ok(Reasons {
            version: VERSION,
            phase: meant.name.clone(),
            waits: Vec::new(),
            held_behind: Vec::new(),
            prerequisites: Vec::from_iter(is_prerequisite.then(|| meant.name.clone())),
            blind_spots: Vec::from_iter((unread > 0).then(|| counted(unread, "blind spot"))),
            assumptions,
            resource: Some(self.supply(&meant)),
            names: Names::of(&self.phases),
        })
    }

    /// As [`Graph::impact`], of a phase or resource named as for [`Graph::why_named`].
    pub fn impact_named(&self, name: &str) -> Result<Impact, Error> {
        let Some(meant) = self.resource_called(name)? else {
            return self.impact(self.find_phase(name)?);
        };
        let graph = self.waits().graph;
        let mut needs = Vec::from_iter(self.needs_for(&meant));
        needs.retain(|&id| graph.need(id).attempts() != Attempts::GoesOn);
        let mut causes = Causes::new();
        for &id in &needs {
            let need = graph.need(id);
            let given = graph.provisions(need.resource).first();
            let provider = given.map_or(need.phase, |it| graph.phase_of(it.event));
            let link = Link::new(provider, need.phase, Cause::Need(id));
            causes.entry(need.phase.index()).or_insert(link);
        }
        let held = needs.iter().map(|&id| graph.need(id).holds);
        for (phase, link) in causes_of(self.waits().stuck().hold_back(held)) {
            causes.entry(phase).or_insert(link);
        }
        Ok(Impact {
            resource: Some(self.supply(&meant)),
            ..self.impact_from(meant.name, &causes)
        })
    }

    /// Nothing if a phase has the name, or if it does not look like that of a resource.
    fn resource_called(&self, name: &str) -> Result<Option<Meant>, Error> {
        if self.has_phase_called(name) {
            return Ok(None);
        }
        let graph = self.waits().graph;
        let mut meant: BTreeMap<String, Vec<ResourceId>> = BTreeMap::new();
        for id in graph.resource_ids() {
            let resource = graph.resource(id);
            let text = resource.to_string();
            if text == name || is_short_for(resource, name) {
                meant.entry(text).or_default().push(id);
            }
        }
        if meant.contains_key(name) {
            meant.retain(|text, _| text == name);
        }
        if meant.len() > 1 {
            return Err(Error::UnknownName(format!(
                "several resources are called `{name}`; write out which: {}",
                listed(meant.keys())
            )));
        }
        match meant.pop_first() {
            Some((name, ids)) => Ok(Some(Meant { name, ids })),
            None if name.contains('/') => Err(self.nothing_called(name)),
            None => Ok(None),
        }
    }

    fn nothing_called(&self, name: &str) -> Error {
        let graph = self.waits().graph;
        let mut known = Vec::from_iter(
            graph
                .resource_ids()
                .map(|id| graph.resource(id).to_string()),
        );
        known.extend(self.phases.iter().map(|phase| phase.name.clone()));
        let nearest = did_you_mean(name, known.iter().map(String::as_str));
        Error::UnknownName(format!(
            "no phase is called `{name}`, and no resource{nearest}"
        ))
    }

    fn needs_for<'a>(&'a self, meant: &'a Meant) -> impl Iterator<Item = NeedId> + 'a {
        let graph = self.waits().graph;
        graph
            .need_ids()
            .filter(move |&id| meant.ids.contains(&graph.need(id).resource))
    }

    fn supply(&self, meant: &Meant) -> Supply {
        let graph = self.waits().graph;
        let mut providers = IndexMap::new();
        for given in meant.ids.iter().flat_map(|&id| graph.provisions(id)) {
            providers
                .entry(graph.phase_of(given.event))
                .or_insert((given.span, None));
        }
        let outcome = |id| self.waits().outcome(id);
        let mut needs = Vec::from_iter(self.needs_for(meant));
        // A phase's gravest need speaks for it.
        needs.sort_by_key(|&id| (outcome(id).is_none(), outcome(id)));
        let mut users = IndexMap::new();
        for id in needs {
            let need = graph.need(id);
            users.entry(need.phase).or_insert((need.span, outcome(id)));
        }
        let describe =
            |(phase, (span, outcome)): (PhaseIndex, (Span, Option<Outcome>))| ResourceUse {
                phase: graph.phase(phase).id.clone(),
                location: self.locator()(span, phase),
                outcome,
            };
        Supply {
            name: meant.name.clone(),
            providers: providers.into_iter().map(describe).collect(),
            users: users.into_iter().map(describe).collect(),
        }
    }
}

/// Whether `text` is an API's kind without its group, or an object without its group and namespace.
fn is_short_for(resource: &Resource, text: &str) -> bool {
    match resource {
        Resource::Api { kind, .. } => kind == text,
        Resource::Object { kind, name, .. } => format!("{kind}/{name}") == text,
        _ => false,
    }
}
