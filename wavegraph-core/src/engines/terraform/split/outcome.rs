//! A split, as data.

use serde::Serialize;
use wavegraph_source::{Sources, path};

use super::arrange::Arrangement;
use super::cuts::SplitCut;
use super::explain::{self, SplitLink, SplitMove};
use super::measures::{BlastRadius, Measures, SplitCopy, SplitValue};
use crate::edit::Changes;

/// One of the states that a split gives.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct SplitState {
    /// Its directory, from the top of the repository.
    pub dir: String,
    /// Whether it is the old state, which keeps its directory and backend.
    pub existing: bool,
    /// The addresses of its managed resource blocks, inside local modules too, without instance keys.
    pub resources: Vec<String>,
    /// The addresses of its calls of modules whose source is not in the repository.
    pub remote_modules: Vec<String>,
}

/// A state divided into the fewest that can each be applied in one run.
#[derive(Clone, Debug, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct Split {
    /// The version of this format.
    pub version: u32,
    /// In the order that they are applied. There is only one if no split is needed.
    pub states: Vec<SplitState>,
    /// A chain of needs with as many strict links as any has. Each of those takes one more state.
    pub proof: Vec<SplitLink>,
    /// What leaves the old state, and why.
    pub moves: Vec<SplitMove>,
    /// What later states read from earlier ones.
    pub values: Vec<SplitValue>,
    /// The copies of divided modules.
    pub copies: Vec<SplitCopy>,
    /// The most blocks that one apply can touch.
    pub blast_radius: BlastRadius,
    /// Other splits to consider: the seams of a large state that has no fault, or the split by provider.
    pub cuts: Vec<SplitCut>,
    /// The path of the migration script among the changes.
    pub script: Option<String>,
    /// What the user must know or do, as sentences.
    pub notes: Vec<String>,
    /// The new code and the migration.
    #[serde(skip)]
    pub changes: Changes,
}

impl SplitState {
    /// The states of `arrangement`, which get these directories.
    pub(super) fn all(arrangement: &Arrangement, directories: &[String]) -> Vec<SplitState> {
        let layout = arrangement.layout();
        let empty = |(level, directory): (usize, &String)| SplitState {
            dir: path::shown(directory).to_owned(),
            existing: level == arrangement.home,
            resources: Vec::new(),
            remote_modules: Vec::new(),
        };
        let mut states: Vec<SplitState> = directories.iter().enumerate().map(empty).collect();
        for item in layout.placed() {
            let state = &mut states[arrangement.levels[item]];
            let inventory = &layout.items[item].inventory;
            let qualified = |own: &String| layout.qualified(item, own);
            state
                .resources
                .extend(inventory.resources.iter().map(qualified));
            state
                .remote_modules
                .extend(inventory.remote_calls.iter().map(qualified));
        }
        states
    }

    /// A remote module counts as one block.
    pub(super) fn size(&self) -> usize {
        self.resources.len() + self.remote_modules.len()
    }
}

impl Split {
    pub(super) fn new(sources: &Sources, arrangement: &Arrangement, measures: Measures) -> Split {
        let problem = &arrangement.problem;
        let proof = arrangement.bounds.proof(&problem.division);
        Split {
            version: 1,
            states: measures.states,
            proof: explain::links(sources, problem, &proof),
            moves: explain::moves(sources, arrangement),
            values: measures.values,
            copies: measures.copies,
            blast_radius: measures.blast_radius,
            cuts: Vec::new(),
            script: None,
            notes: explain::compromises(sources, arrangement),
            changes: Changes::default(),
        }
    }
}
