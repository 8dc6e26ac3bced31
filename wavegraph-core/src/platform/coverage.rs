//! What of a repository was not read, although it might have been.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use wavegraph_source::path;

use crate::analysis::{Analysis, MOST_DISCOVERED};
use crate::check::{Skipped, Warning, idle_keys};
use crate::engines::entry::reach;

pub(super) struct Coverage {
    pub(super) skipped: Vec<Skipped>,
    pub(super) warnings: Vec<Warning>,
    /// Nothing suggests that a part of the platform was missed.
    pub(super) is_whole: bool,
}

impl Coverage {
    pub(super) fn of(analyses: &[Analysis]) -> Coverage {
        let main = &analyses[0];
        let mut reached = FxHashSet::default();
        for analysis in analyses {
            reached.extend(reach::reached_files(&analysis.context, &analysis.assembly));
        }
        let mut messages = Vec::new();
        // Whoever names roots has chosen what to leave out.
        let scope = &main.config().scope;
        if !scope.is_partial && analyses.iter().all(|it| it.config().roots.is_empty()) {
            messages.extend(reach::most_are_unreached(&main.context, &reached));
            let has_objects = analyses
                .iter()
                .any(|it| it.assembly.objects().next().is_some());
            if !messages.is_empty() || !has_objects {
                messages.extend(reach::jsonnet_advice(main.sources()));
            }
        }
        let is_whole = messages.is_empty();
        let count = main.assembly.roots.with_own_inputs.len();
        if count > MOST_DISCOVERED && scope.environment.is_none() {
            messages.push(format!(
                "the states have variables for {count} environments, and the limit is {MOST_DISCOVERED}, so \
                 they are judged with only what all agree on; choose some with --var-file or in the config"
            ));
        }
        let mut warnings: Vec<Warning> = messages
            .into_iter()
            .map(|message| Warning {
                message,
                location: None,
            })
            .collect();
        warnings.extend(idle_keys::warnings(analyses));
        Coverage {
            skipped: skipped(analyses, &reached),
            warnings,
            is_whole,
        }
    }
}

/// Rendering may have reached what discovery had set aside.
fn skipped(analyses: &[Analysis], reached: &FxHashSet<String>) -> Vec<Skipped> {
    let mut read: FxHashSet<&str> = reached.iter().flat_map(|it| path::ancestors(it)).collect();
    let roots = analyses.iter().flat_map(|it| &it.assembly.roots.read);
    read.extend(roots.map(|it| it.root.path.as_str()));
    let main = &analyses[0];
    let mut skipped = BTreeSet::new();
    let mut unread = Vec::from_iter(analyses.iter().flat_map(|it| &it.assembly.roots.skipped));
    unread.retain(|root| !read.contains(root.path.as_str()));
    let paths: FxHashSet<&str> = unread.iter().map(|root| root.path.as_str()).collect();
    for root in unread {
        // A directory stands for what is in it.
        if !path::ancestors(&root.path)
            .skip(1)
            .any(|it| paths.contains(it))
        {
            skipped.insert(Skipped {
                path: main.sources().shown(&root.path),
                reason: root.reason.clone(),
            });
        }
    }
    skipped.into_iter().collect()
}
