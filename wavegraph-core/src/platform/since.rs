//! A platform beside an earlier revision of itself.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::{BlindSpot, LoadError};

use super::{Loader, Platform};
use crate::analysis::Analysis;
use crate::check::since::{self, ChangedLines, OrderChange};
use crate::check::{Prerequisite, PrerequisiteClass, Readiness};

/// What is kept of the earlier revision. It is empty if there is none, which makes everything new.
#[derive(Default)]
pub(super) struct Earlier {
    /// By the name of an environment.
    pub(super) verdicts: FxHashMap<String, Readiness>,
    prerequisites: FxHashSet<(String, PrerequisiteClass)>,
    blind_spots: FxHashSet<String>,
    pub(super) lines: ChangedLines,
    pub(super) order: OrderChange,
}

impl Platform {
    /// A platform whose findings are those that `before` does not have.
    pub(super) fn compared(
        mut analyses: Vec<Analysis>,
        before: Vec<Analysis>,
        loader: &Loader,
    ) -> Result<Platform, LoadError> {
        if before.is_empty() {
            return Ok(Platform::new(analyses, loader.clone()));
        }
        let mut order = OrderChange::default();
        for now in &mut analyses {
            let name = &now.config().scope.environment;
            let same = before
                .iter()
                .find(|it| it.config().scope.environment == *name);
            since::mark_old(now, same.unwrap_or(&before[0]));
            // Another environment's providers were never this one's to lose.
            if let Some(same) = same {
                since::add_removals(now, same)?;
                order.add(now, same);
            }
        }
        let before = Platform::new(before, loader.clone());
        let mut platform = Platform::new(analyses, loader.clone());
        let (environments, prerequisites) = (before.environments(), before.prerequisites());
        platform.earlier = Earlier {
            verdicts: environments
                .iter()
                .map(|it| (it.name.clone(), it.verdict))
                .collect(),
            prerequisites: prerequisites.iter().map(prerequisite_identity).collect(),
            blind_spots: before
                .blind_spots
                .iter()
                .map(since::spot_identity)
                .collect(),
            lines: ChangedLines::between(before.main().sources(), platform.main().sources()),
            order,
        };
        Ok(platform)
    }

    /// Those that the earlier revision lacks or has in another class, and that no finding tells of.
    pub(super) fn new_prerequisites(&self) -> Vec<&Prerequisite> {
        let removals = self
            .faults()
            .filter(|(_, fault, _)| fault.removal.is_some());
        let told: FxHashSet<&String> = removals.flat_map(|(.., it)| &it.need).collect();
        let is_new = |needed: &&Prerequisite| {
            !self
                .earlier
                .prerequisites
                .contains(&prerequisite_identity(needed))
                && !told.contains(&needed.need)
        };
        self.prerequisites.iter().filter(is_new).collect()
    }

    pub(super) fn new_blind_spots(&self) -> Vec<&BlindSpot> {
        let is_new =
            |it: &&BlindSpot| !self.earlier.blind_spots.contains(&since::spot_identity(it));
        self.blind_spots.iter().filter(is_new).collect()
    }
}

fn prerequisite_identity(needed: &Prerequisite) -> (String, PrerequisiteClass) {
    (needed.need.clone(), needed.class)
}
