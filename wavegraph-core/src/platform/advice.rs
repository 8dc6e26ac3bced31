//! What to do about a check's result: the help for its first causes, and the one command to run next.

use wavegraph_graph::Outcome;

use super::Platform;
use crate::check::{PrerequisiteClass, Readiness};
use crate::report::account::{Account, Told};
use crate::report::plan::Remedy;

/// `fix` is asked about this many causes, since it takes time to answer.
const MOST_ASKED: usize = 5;

impl Platform {
    pub(super) fn advise(&self, account: &mut Account<'_>) {
        let is_of_order =
            |told: &&mut Told<'_>| told.cause.outcome <= Outcome::Silent || told.is_slow();
        let asked = account
            .causes
            .iter_mut()
            .filter(is_of_order)
            .take(MOST_ASKED);
        let asked: Vec<&mut Told<'_>> = asked.collect();
        let remedies = self.remedies(&Vec::from_iter(asked.iter().map(|told| told.cause)));
        for (told, remedy) in asked.into_iter().zip(remedies) {
            self.take_over(remedy, told);
        }
        account.next = match account.causes.first().filter(|it| it.is_grave()) {
            Some(first) => Some(how_to_mend(first, account)),
            None if self.since().is_some() => self.way_to_older_findings(),
            None => Some(self.way_to_more_certainty()),
        };
    }

    /// Puts the edit that `fix` makes in place of a cause's help, or adds why it makes none.
    fn take_over(&self, remedy: Remedy, told: &mut Told<'_>) {
        match remedy {
            Remedy::Written {
                command,
                steps,
                is_partial,
            } => {
                let command = self.loader.command(&command);
                let extent = if is_partial {
                    ", which mends a part of it"
                } else {
                    ""
                };
                told.help = format!("{steps}{extent} (`{command}`)");
                told.fix_command = Some(command);
            }
            Remedy::ByHand { obstacle } => {
                told.help += &format!("; this is left to you: {obstacle}")
            }
            Remedy::Unknown => {}
        }
    }

    fn way_to_older_findings(&self) -> Option<String> {
        let mut verdicts = self.environments().iter().map(|it| it.verdict);
        let has_some = verdicts.any(|verdict| verdict <= Readiness::AtRisk);
        let command = self.loader.command("wavegraph check");
        has_some.then(|| format!("`{command}` shows the older findings."))
    }

    fn way_to_more_certainty(&self) -> String {
        let mut classes = self.prerequisites.iter().map(|it| it.class);
        let (words, what_for) = if !self.coverage.is_whole {
            (
                "wavegraph init",
                "drafts a config, in which to name the entry points that were missed",
            )
        } else if self.could_fetch_more() {
            (
                "wavegraph check --fetch",
                "downloads what is remote, and checks that too",
            )
        } else if classes.any(|class| class == PrerequisiteClass::Suspect) {
            (
                "wavegraph check -v",
                "lists every need that nothing here provides",
            )
        } else if !self.blind_spots.is_empty() {
            ("wavegraph check -v", "says what was not read, and why")
        } else {
            ("wavegraph runbook", "writes down the steps of a cold start")
        };
        format!("`{}` {what_for}.", self.loader.command(words))
    }

    /// Whether a blind spot is for remote content that no download has yet failed to get.
    fn could_fetch_more(&self) -> bool {
        let mut diagnostics = self.analyses.iter().flat_map(|it| &it.assembly.diagnostics);
        !self.has_fetched && diagnostics.any(|it| it.remote.is_some())
    }
}

/// An edit for one of the gravest causes if `fix` has any, or else the command or the page for the `first`.
fn how_to_mend(first: &Told<'_>, account: &Account<'_>) -> String {
    let as_grave = account
        .causes
        .iter()
        .filter(|it| it.cause.outcome == first.cause.outcome);
    for told in as_grave {
        if let Some(command) = &told.fix_command {
            let cause = told.called(&account.summary);
            return format!("`{command}` shows the edit for {cause}; add --write to make it.");
        }
    }
    if let Some(command) = &first.fault.command {
        let cause = first.called(&account.summary);
        return format!(
            "`{command}`, at the top of the repository, proposes a change for {cause}."
        );
    }
    format!(
        "mend {} as its help says; `wavegraph explain {}` has an example.",
        first.called(&account.summary),
        first.finding.rule
    )
}
