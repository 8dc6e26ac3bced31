//! The answers of `why` and `impact`.

mod text;

use serde::Serialize;

use crate::text::{Names, pretty_json};
use crate::{Assumption, Location, Outcome, Wait};

pub(crate) const VERSION: u32 = 1;

/// What one phase waits for. `Display` writes it for people.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Reasons {
    /// The version of this format.
    pub version: u32,
    /// The id of the phase. If a resource was asked about, it is that resource.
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
    /// Who provides and who needs the resource, if one was asked about.
    pub resource: Option<Supply>,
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
    /// The id of the phase. If a resource was asked about, it is that resource.
    pub phase: String,
    /// For each phase that would be stuck, nearest first, the wait that holds it.
    pub stuck: Vec<Wait>,
    /// How many blind spots may hide further needs.
    pub blind_spots: usize,
    /// Who provides and who needs the resource, if one was asked about. Where nothing provides it, the
    /// wait of a phase that needs it leads to that same phase.
    pub resource: Option<Supply>,
    #[serde(skip)]
    pub(crate) names: Names,
}

/// Who provides a resource and who needs it, in every cluster.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Supply {
    /// The resource, written out in full.
    pub name: String,
    /// The phases that provide it.
    pub providers: Vec<ResourceUse>,
    /// The phases that need it, those with the gravest outcome first.
    pub users: Vec<ResourceUse>,
}

/// A phase that provides or needs a resource.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct ResourceUse {
    /// The id of the phase.
    pub phase: String,
    /// The line that provides or needs it.
    pub location: Option<Location>,
    /// What comes of the need, unless all is well with it.
    pub outcome: Option<Outcome>,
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
