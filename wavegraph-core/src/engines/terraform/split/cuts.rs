//! Other splits than the one that was asked for: cuts of a large state that has no fault, and the split
//! by provider where the fewest moves give a state that nobody would want.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use wavegraph_hcl::Library;
use wavegraph_source::path;

use super::arrange::Arrangement;
use super::code::label_for;
use super::measures::{BlastRadius, Measures, SplitCopy, SplitValue};
use super::outcome::SplitState;
use super::seams::{self, Seam};
use super::subject::Subject;
use super::{SplitBy, SplitOptions};
use crate::runbook::shell::Shell;

/// A state of this many blocks is worth cutting.
const LARGE: u64 = 20;
/// A state of fewer blocks is not worth its backend and its pipeline.
pub(super) const SMALL: u64 = 3;
const MOST_SEAMS: usize = 3;
/// Nobody merges a change that makes more states than this.
const MOST_STATES: usize = 12;

/// A split that is proposed, and not made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct SplitCut {
    /// The command that makes it.
    pub command: String,
    /// In the order that they are applied.
    pub states: Vec<SplitState>,
    /// What later states would read from earlier ones.
    pub values: Vec<SplitValue>,
    /// The modules that would be copied.
    pub copies: Vec<SplitCopy>,
    /// The most blocks that one apply can touch.
    pub blast_radius: BlastRadius,
}

pub(super) struct Cutter<'a> {
    pub(super) library: &'a Library<'a>,
    pub(super) subject: &'a Subject,
    pub(super) options: &'a SplitOptions,
}

impl Cutter<'_> {
    /// What to show beside `chosen`. There is nothing if the user has steered it.
    pub(super) fn beside(&self, chosen: &Arrangement) -> Vec<SplitCut> {
        if chosen.steering.is_some() || !self.options.pins.is_empty() {
            Vec::new()
        } else if chosen.count() == 1 {
            self.of_large_state(chosen)
        } else {
            Vec::from_iter(self.by_provider_instead(chosen))
        }
    }

    fn of_large_state(&self, whole: &Arrangement) -> Vec<SplitCut> {
        if whole.problem.division.weights.iter().sum::<u64>() < LARGE {
            return Vec::new();
        }
        let seams = seams::best(self.library.sources, whole, MOST_SEAMS);
        let mut ways: Vec<SplitOptions> = seams.chunks(1).map(|it| self.along(it)).collect();
        ways.extend((seams.len() > 1).then(|| self.along(&seams)));
        ways.extend(SplitBy::ALL.map(|by| self.by(by)));
        let mut seen = BTreeSet::new();
        let mut cuts = Vec::new();
        // The plainest command goes last, and is the one to show for a cut that several make.
        for options in ways.iter().rev() {
            if let Some(cut) = self.cut(options)
                && is_worthwhile(&cut, options)
                && seen.insert(partition(&cut.states))
            {
                cuts.push(cut);
            }
        }
        cuts.sort_by_key(|cut| (cut.states.len(), cut.blast_radius.after, cut.values.len()));
        cuts
    }

    fn by_provider_instead(&self, chosen: &Arrangement) -> Option<SplitCut> {
        let families: BTreeSet<_> = chosen
            .layout()
            .placed()
            .filter_map(|it| chosen.problem.family(it))
            .collect();
        if families.len() < 2 || !(0..chosen.count()).any(|level| is_odd(chosen, level)) {
            return None;
        }
        let cut = self.cut(&self.by(SplitBy::Provider))?;
        let own = SplitState::all(chosen, &vec![String::new(); chosen.count()]);
        (partition(&cut.states) != partition(&own)).then_some(cut)
    }

    fn plain_options(&self) -> SplitOptions {
        SplitOptions {
            blocked_only: self.options.blocked_only,
            ..SplitOptions::default()
        }
    }

    fn by(&self, by: SplitBy) -> SplitOptions {
        SplitOptions {
            by: Some(by),
            ..self.plain_options()
        }
    }

    fn along(&self, seams: &[Seam]) -> SplitOptions {
        let name = |seam: &Seam| match path::file_name(&self.subject.directory) {
            "" => label_for(&seam.label),
            own => label_for(&format!("{own}-{}", seam.label)),
        };
        let mut options = self.plain_options();
        for seam in seams {
            let moves = seam.globs.iter().map(|glob| (glob.clone(), name(seam)));
            options.moves.extend(moves);
        }
        options
    }

    /// `None` if these options give no split. Asking for it would give the reason.
    fn cut(&self, options: &SplitOptions) -> Option<SplitCut> {
        let arrangement = Arrangement::choose(self.library, self.subject, options).ok()?;
        if !(2..=MOST_STATES).contains(&arrangement.count()) {
            return None;
        }
        let measures = Measures::of(self.library, self.subject, &arrangement, &[]).ok()?;
        Some(SplitCut {
            command: self.command(options),
            states: measures.states,
            values: measures.values,
            copies: measures.copies,
            blast_radius: measures.blast_radius,
        })
    }

    fn command(&self, options: &SplitOptions) -> String {
        let mut words = vec!["wavegraph".to_owned(), "split".to_owned()];
        words.push(path::shown(&self.subject.directory).to_owned());
        if let Some(by) = options.by {
            words.extend(["--by".to_owned(), by.word().to_owned()]);
        }
        for (glob, name) in &options.moves {
            words.extend(["--move".to_owned(), format!("{glob}={name}")]);
        }
        words.extend(options.blocked_only.then(|| "--blocked-only".to_owned()));
        Shell::words(words).to_string()
    }
}

/// Whether it copies no module, and parts enough. Parting providers is of use whatever their sizes.
fn is_worthwhile(cut: &SplitCut, options: &SplitOptions) -> bool {
    let BlastRadius { before, after } = cut.blast_radius;
    let is_tiny = |state: &&SplitState| (state.size() as u64) < SMALL;
    let has_substance = cut.states.iter().filter(is_tiny).count() * 2 < cut.states.len();
    let parts_enough = options.by.is_none() || after * 4 <= before * 3;
    cut.copies.is_empty()
        && (options.by == Some(SplitBy::Provider) || has_substance && parts_enough)
}

/// What each state holds, whatever the order and the names.
fn partition(states: &[SplitState]) -> BTreeSet<BTreeSet<String>> {
    let blocks = |state: &SplitState| {
        let all = state.resources.iter().chain(&state.remote_modules);
        all.cloned().collect()
    };
    states.iter().map(blocks).collect()
}

/// Whether the state at `level` is tiny, holds only helpers, or is a new one for a slice of its main family.
fn is_odd(arrangement: &Arrangement, level: usize) -> bool {
    let layout = arrangement.layout();
    // For each family, its blocks here and elsewhere.
    let mut shares = BTreeMap::<_, (u64, u64)>::new();
    for item in layout.placed() {
        for family in &layout.items[item].inventory.families {
            let (here, elsewhere) = shares.entry(family).or_default();
            *(if arrangement.levels[item] == level {
                here
            } else {
                elsewhere
            }) += 1;
        }
    }
    let (here, elsewhere) = shares.values().max().copied().unwrap_or_default();
    here < SMALL || level != arrangement.home && here < elsewhere
}
