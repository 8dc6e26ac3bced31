//! The answers of `why` and `impact`.

use std::fmt;

use serde::Serialize;

use crate::text::{Names, counted, place, plain, pretty_json};
use crate::{Assumption, Wait};

pub(crate) const VERSION: u32 = 1;

/// What one phase waits for. `Display` writes it for people.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reasons {
    /// The version of this format.
    pub version: u32,
    /// The id of the phase.
    pub phase: String,
    /// Its creator, what it is declared to follow, and the providers of its needs.
    pub waits: Vec<Wait>,
    /// The ids of the other phases that the engine makes ready before it starts this one.
    pub held_behind: Vec<String>,
    /// What it needs that nothing in the repository provides.
    pub prerequisites: Vec<String>,
    /// Why some of it could not be read, so that it may wait for more.
    pub blind_spots: Vec<String>,
    /// Why its other needs are not reported: each that is granted or excused.
    pub assumptions: Vec<Assumption>,
    #[serde(skip)]
    pub(crate) names: Names,
}

/// How one of two phases waits for the other. `Display` writes it for people.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Chain {
    /// The version of this format.
    pub version: u32,
    /// The id of the phase that was named first.
    pub phase: String,
    /// The id of the other.
    pub other: String,
    /// A shortest chain, from the phase that waits to the other. Empty if neither waits.
    pub waits: Vec<Wait>,
    #[serde(skip)]
    pub(crate) names: Names,
}

/// All that cannot come up without one phase. `Display` writes it for people.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Impact {
    /// The version of this format.
    pub version: u32,
    /// The id of the phase.
    pub phase: String,
    /// For each phase that would be stuck, nearest first, the wait that holds it.
    pub stuck: Vec<Wait>,
    /// How many blind spots may hide further needs.
    pub blind_spots: usize,
    #[serde(skip)]
    pub(crate) names: Names,
}

macro_rules! with_json {
    ($($answer:ty),*) => {$(
        impl $answer {
            /// As the command prints it with `--format json`.
            pub fn to_json(&self) -> String {
                pretty_json(self)
            }
        }
    )*};
}

with_json!(Reasons, Chain, Impact);

impl fmt::Display for Reasons {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.names.get(&self.phase);
        if self.waits.is_empty() {
            writeln!(out, "{name} needs no other phase.")?;
        } else {
            writeln!(out, "{name} waits for:")?;
        }
        for waits in self.waits.chunk_by(|a, b| a.to == b.to) {
            writeln!(out, "  {}", self.names.get(&waits[0].to))?;
            for wait in waits {
                writeln!(
                    out,
                    "    it {}{}",
                    plain(&wait.reason),
                    place(wait.location.as_ref())
                )?;
            }
        }
        write_list(
            out,
            "The engine also holds it until these are ready",
            self.held_behind.iter().map(|id| self.names.get(id)),
        )?;
        write_list(
            out,
            "It needs from outside the repository",
            self.prerequisites.iter().map(|need| plain(need)),
        )?;
        write_list(
            out,
            "Not reported, because of what is assumed",
            self.assumptions.iter().map(assumption_line),
        )?;
        write_list(
            out,
            "It may wait for more, since not all of it was read",
            self.blind_spots.iter().map(|why| plain(why)),
        )
    }
}

fn assumption_line(assumption: &Assumption) -> String {
    let line = match &assumption.need {
        Some(need) => format!("{need}: {}", assumption.reason),
        None => assumption.reason.clone(),
    };
    plain(&line) + &place(assumption.location.as_ref())
}

/// A titled list, or nothing if it is empty.
fn write_list(
    out: &mut fmt::Formatter<'_>,
    title: &str,
    lines: impl Iterator<Item = String>,
) -> fmt::Result {
    let lines: Vec<String> = lines.collect();
    if lines.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n{title}:\n  {}", lines.join("\n  "))
}

impl fmt::Display for Chain {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (phase, other) = (self.names.get(&self.phase), self.names.get(&self.other));
        match self.waits.first() {
            None => writeln!(out, "Neither of {phase} and {other} waits for the other.")?,
            Some(first) if first.from == self.phase => writeln!(out, "{phase} waits for {other}:")?,
            Some(_) => writeln!(
                out,
                "{phase} does not wait for {other}, but {other} waits for {phase}:"
            )?,
        }
        self.waits
            .iter()
            .try_for_each(|wait| writeln!(out, "  {}", self.names.sentence(wait)))
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.names.get(&self.phase);
        match self.stuck.len() {
            0 => writeln!(out, "No other phase waits for {name}.")?,
            count => writeln!(
                out,
                "Without {name}, {} cannot come up:",
                counted(count, "phase")
            )?,
        }
        self.stuck
            .iter()
            .try_for_each(|wait| writeln!(out, "  {}", self.names.sentence(wait)))?;
        if self.blind_spots > 0 {
            writeln!(
                out,
                "\n{} may hide more.",
                counted(self.blind_spots, "blind spot")
            )?;
        }
        Ok(())
    }
}
