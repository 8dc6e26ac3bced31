//! Entry points: where a person starts. Each engine lists its candidates and what they apply, and one
//! method chooses among them.

mod choice;
mod environment;
mod includes;
pub(crate) mod names;
pub(crate) mod reach;

use std::collections::BTreeSet;

pub(crate) use choice::{Candidate, Evidence, Examples, choose};
pub(crate) use environment::keep_own_roots;
pub(crate) use includes::Includes;
use wavegraph_graph::events::{ClusterId, PhaseIndex};

use crate::config::Root;

/// What sort of thing a root is. A command starts each sort in its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RootKind {
    /// Where a GitOps engine starts reading.
    GitOps,
    State,
    Helmfile,
    /// A script, task or playbook.
    Procedure,
}

/// An entry point that is read.
#[derive(Clone, Debug)]
pub(crate) struct ReadRoot {
    pub(crate) kind: RootKind,
    pub(crate) root: Root,
    /// The cluster whose GitOps engine it starts, if it starts one.
    pub(crate) cluster: Option<ClusterId>,
    /// The phases that a person starts with it.
    pub(crate) phases: Vec<PhaseIndex>,
    /// The environment that its variables are those of.
    pub(crate) environment: Option<String>,
    /// The files of variables and the workspace that a state is applied with.
    pub(crate) var_files: Vec<String>,
    pub(crate) workspace: Option<String>,
}

impl ReadRoot {
    pub(crate) fn new(kind: RootKind, path: &str, phases: Vec<PhaseIndex>) -> ReadRoot {
        ReadRoot {
            kind,
            root: Root::at(path),
            cluster: None,
            phases,
            environment: None,
            var_files: Vec::new(),
            workspace: None,
        }
    }
}

/// Something that could be taken for an entry point, and is not read.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SkippedRoot {
    pub(crate) path: String,
    pub(crate) reason: String,
}

/// What discovery has decided so far.
#[derive(Default)]
pub(crate) struct Roots {
    pub(crate) read: Vec<ReadRoot>,
    pub(crate) skipped: Vec<SkippedRoot>,
    /// The environments for which states have variables or workspaces of their own.
    pub(crate) with_own_inputs: BTreeSet<String>,
    /// The entries of `varFiles` that name a file for some state.
    pub(crate) used_patterns: BTreeSet<String>,
    /// Some state reads the workspace's name, or has a backend that keeps workspaces apart.
    pub(crate) uses_workspace: bool,
}
