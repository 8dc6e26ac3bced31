//! One helmfile, with its bases and its environment's values merged in.

use rustc_hash::FxHashSet;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Span};

use super::model::StateSpec;
use super::release::ResolvedRelease;

#[derive(Debug)]
pub(super) struct State {
    pub(super) file: String,
    pub(super) span: Span,
    pub(super) environment: String,
    /// All of its parts and bases, merged.
    pub(super) settings: Node,
    /// The helmfiles that it runs, in order, before its own releases. Each item is one file, or the files
    /// of one directory.
    pub(super) nested: Vec<Vec<State>>,
    pub(super) releases: Vec<ResolvedRelease>,
    /// The entries of the releases that it does not install.
    pub(super) switched_off: Vec<Node>,
    /// Every file that was read as a helmfile or a base, if this is the outermost one.
    pub(super) files: FxHashSet<String>,
    pub(super) problems: Vec<Problem>,
}

impl State {
    pub(super) fn spec(&self) -> StateSpec<'_> {
        StateSpec::of(&self.settings)
    }

    /// Its releases and those of the helmfiles that it includes.
    pub(super) fn all_releases(&self) -> Vec<&ResolvedRelease> {
        self.nested
            .iter()
            .flatten()
            .flat_map(State::all_releases)
            .chain(&self.releases)
            .collect()
    }

    /// People pipe `helmfile template` into kubectl to get only the CRDs.
    pub(super) fn is_for_crds(&self) -> bool {
        let defaults = self.spec().helm_defaults();
        let mut arguments = defaults
            .args()
            .strings()
            .chain(defaults.post_renderer_args().strings());
        arguments.any(|argument| {
            argument == "--include-crds" || argument.contains("CustomResourceDefinition")
        })
    }
}
