//! Questions about single phases.

use super::Platform;
use crate::Error;
use crate::graph::PhaseId;
use crate::plan::query::Query;
use crate::report::plan::{ANSWER_VERSION, Chain, Impact, Names, Reasons};

impl Platform {
    fn query(&self) -> Query<'_> {
        Query {
            graph: self.graph(),
            evidence: &self.analysis,
        }
    }

    fn id_of(&self, phase: PhaseId) -> String {
        self.graph().phase(phase).id.clone()
    }

    /// What the phase with this name or id waits for.
    pub fn why(&self, phase: &str) -> Result<Reasons, Error> {
        let phase = self.find_phase(phase)?;
        let id = self.id_of(phase);
        let waits = self.query().waits_of(phase);
        let enforced = self
            .query()
            .enforced_before(phase)
            .into_iter()
            .map(|other| self.id_of(other));
        let needed = self
            .prerequisites()
            .iter()
            .filter(|prerequisite| prerequisite.phases.contains(&id));
        let unread = self.blind_spots().iter().filter(|spot| spot.phase == id);
        Ok(Reasons {
            version: ANSWER_VERSION,
            held_behind: enforced
                .filter(|other| waits.iter().all(|wait| wait.to != *other))
                .collect(),
            prerequisites: needed
                .map(|prerequisite| prerequisite.need.clone())
                .collect(),
            blind_spots: unread.map(|spot| spot.reason.clone()).collect(),
            phase: id,
            waits,
            names: Names::of(self.phases()),
        })
    }

    /// The chain by which `phase` waits for `other`, or else `other` for `phase`.
    pub fn chain(&self, phase: &str, other: &str) -> Result<Chain, Error> {
        let (phase, other) = (self.find_phase(phase)?, self.find_phase(other)?);
        if phase == other {
            return Err(Error::Impossible(format!(
                "both names mean {}; name two phases",
                self.id_of(phase)
            )));
        }
        let waits = self
            .query()
            .chain(phase, other)
            .or_else(|| self.query().chain(other, phase));
        Ok(Chain {
            version: ANSWER_VERSION,
            phase: self.id_of(phase),
            other: self.id_of(other),
            waits: waits.unwrap_or_default(),
            names: Names::of(self.phases()),
        })
    }

    /// All that cannot come up without the phase with this name or id.
    pub fn impact(&self, phase: &str) -> Result<Impact, Error> {
        let phase = self.find_phase(phase)?;
        Ok(Impact {
            version: ANSWER_VERSION,
            phase: self.id_of(phase),
            stuck: self.query().stuck_without(phase),
            blind_spots: self.blind_spots().len(),
            names: Names::of(self.phases()),
        })
    }
}
