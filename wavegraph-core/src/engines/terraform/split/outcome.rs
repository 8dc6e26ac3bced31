//! A split, as data and as text.

use serde::Serialize;
use wavegraph_graph::text::escape::one_line;
use wavegraph_source::{Sources, path};

use super::arrange::Arrangement;
use super::explain::{self, SplitLink, SplitMove};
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
    /// The path of the migration script among the changes.
    pub script: Option<String>,
    /// What the user must know or do, as sentences.
    pub notes: Vec<String>,
    /// The new code and the migration.
    #[serde(skip)]
    pub changes: Changes,
}

impl SplitState {
    pub(super) fn contents(&self) -> String {
        let counted = |count: usize, what: &str| {
            format!("{count} {what}{}", if count == 1 { "" } else { "s" })
        };
        match (self.resources.len(), self.remote_modules.len()) {
            (resources, 0) => counted(resources, "resource"),
            (0, modules) => counted(modules, "remote module"),
            (resources, modules) => {
                format!(
                    "{}, {}",
                    counted(resources, "resource"),
                    counted(modules, "remote module")
                )
            }
        }
    }
}

impl Split {
    pub(super) fn new(
        sources: &Sources,
        arrangement: &Arrangement,
        directories: &[String],
    ) -> Split {
        let layout = arrangement.layout();
        let problem = &arrangement.problem;
        let state = |(level, directory): (usize, &String)| {
            let mut resources = Vec::new();
            let mut remote_modules = Vec::new();
            for item in arrangement.placed_at(level) {
                let inventory = &layout.items[item].inventory;
                resources.extend(
                    inventory
                        .resources
                        .iter()
                        .map(|own| layout.qualified(item, own)),
                );
                remote_modules.extend(
                    inventory
                        .remote_calls
                        .iter()
                        .map(|own| layout.qualified(item, own)),
                );
            }
            SplitState {
                dir: path::shown(directory).to_owned(),
                existing: level == arrangement.home,
                resources,
                remote_modules,
            }
        };
        Split {
            version: 1,
            states: directories.iter().enumerate().map(state).collect(),
            proof: explain::links(
                sources,
                problem,
                &arrangement.bounds.proof(&problem.division),
            ),
            moves: explain::moves(sources, arrangement),
            script: None,
            notes: explain::strays(sources, arrangement),
            changes: Changes::default(),
        }
    }

    /// The states, the proof of their number, the reason for each move, and the notes.
    pub fn summary(&self) -> String {
        if let [only] = &self.states[..] {
            let dir = one_line(&only.dir);
            return format!("{dir} needs no split: it can be applied in one run.");
        }
        let mut lines = vec![format!(
            "{} states, in the order that they are applied:",
            self.states.len()
        )];
        for (index, state) in self.states.iter().enumerate() {
            let backend = if state.existing {
                "keeps the backend"
            } else {
                "new"
            };
            lines.push(format!(
                "  {}. {}: {} ({backend})",
                index + 1,
                state.dir,
                state.contents()
            ));
        }
        let fewest = 1 + self.proof.iter().filter(|link| link.strict).count();
        if fewest > 1 {
            lines.extend([String::new(), format!("No fewer than {fewest} will do:")]);
            lines.extend(self.proof.iter().map(|link| format!("  {link}")));
        }
        for (index, state) in self
            .states
            .iter()
            .enumerate()
            .filter(|(_, state)| !state.existing)
        {
            lines.extend([String::new(), format!("Moving to {}:", state.dir)]);
            for moved in self.moves.iter().filter(|moved| moved.state == index) {
                let is_named = moved
                    .reason
                    .strip_prefix(&moved.address)
                    .is_some_and(|rest| rest.starts_with(' '));
                lines.push(if is_named {
                    format!("  {}", moved.reason)
                } else {
                    format!("  {}: {}", moved.address, moved.reason)
                });
            }
        }
        for note in &self.notes {
            lines.push(String::new());
            lines.extend(note.lines().map(str::to_owned));
        }
        let lines: Vec<_> = lines.iter().map(|line| one_line(line)).collect();
        lines.join("\n")
    }
}
