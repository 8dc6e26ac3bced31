//! What a split gains and what it costs.

use std::collections::BTreeSet;

use serde::Serialize;
use wavegraph_hcl::Library;

use super::arrange::Arrangement;
use super::code::{Places, choose_places};
use super::outcome::SplitState;
use super::projection::{Crossing, Projection, project};
use super::subject::Subject;
use crate::Error;

/// The most blocks that one apply can touch: those of the largest state. A remote module counts as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct BlastRadius {
    /// Without the split.
    pub before: usize,
    /// With it.
    pub after: usize,
}

/// A value that one state reads from an earlier one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct SplitValue {
    /// The address of an attribute or output, or of a whole resource or module call.
    pub address: String,
    /// The state that makes it, as an index of the states.
    pub from: usize,
    /// The state that reads it.
    pub to: usize,
}

/// A new directory that holds one state's part of a divided module.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct SplitCopy {
    /// The module's directory.
    pub module: String,
    /// The copy's directory.
    pub dir: String,
    /// How many blocks and locals the copy has.
    pub blocks: usize,
}

#[derive(Default)]
pub(super) struct Measures {
    pub(super) states: Vec<SplitState>,
    pub(super) values: Vec<SplitValue>,
    pub(super) copies: Vec<SplitCopy>,
    pub(super) blast_radius: BlastRadius,
}

impl Measures {
    pub(super) fn of(
        library: &Library,
        subject: &Subject,
        arrangement: &Arrangement,
        names: &[String],
    ) -> Result<Measures, Error> {
        let mut measures = Measures::default();
        let mut directories = vec![subject.directory.clone()];
        if arrangement.count() > 1 {
            let projections = project(arrangement);
            let places = choose_places(library, subject, arrangement, &projections, names)?;
            measures.values = values(arrangement, &projections);
            measures.copies = copies(arrangement, &projections, &places);
            directories = places.states;
        }
        measures.states = SplitState::all(arrangement, &directories);
        let sizes = measures.states.iter().map(SplitState::size);
        measures.blast_radius = BlastRadius {
            before: sizes.clone().sum(),
            after: sizes.max().unwrap_or_default(),
        };
        Ok(measures)
    }
}

fn values(arrangement: &Arrangement, projections: &[Projection]) -> Vec<SplitValue> {
    let layout = arrangement.layout();
    let mut values = BTreeSet::new();
    for (to, projection) in projections.iter().enumerate() {
        for Crossing {
            scope,
            mention,
            from,
        } in &projection.crossings
        {
            let Some((item, _)) = layout.mentioned(*scope, mention) else {
                continue;
            };
            let mut address = layout.address(item);
            address.extend(layout.attribute(*scope, mention).map(|it| format!(".{it}")));
            let from = *from;
            values.insert(SplitValue { address, from, to });
        }
    }
    values.into_iter().collect()
}

fn copies(
    arrangement: &Arrangement,
    projections: &[Projection],
    places: &Places,
) -> Vec<SplitCopy> {
    let layout = arrangement.layout();
    let mut copies = BTreeSet::new();
    for (scope, directories) in places.modules.iter().enumerate().skip(1) {
        if places.reused.contains(&places.first_twins[scope]) {
            continue;
        }
        let module = &layout.scopes[scope].module.directory;
        for (directory, projection) in directories.iter().zip(projections) {
            let held = layout.members(scope).filter(|&it| projection.holds[it]);
            copies.extend(
                directory
                    .clone()
                    .filter(|it| it != module)
                    .map(|dir| SplitCopy {
                        module: module.clone(),
                        dir,
                        blocks: held.count(),
                    }),
            );
        }
    }
    copies.into_iter().collect()
}
