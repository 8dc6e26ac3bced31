//! What to do about a check's result: the help for its first causes, and the one command to run next.

use super::Platform;
use crate::check::{PrerequisiteClass, Readiness};
use crate::report::account::Account;

impl Platform {
    pub(super) fn advise(&self, account: &mut Account<'_>) {
        account.next = self.next_step(account);
    }

    fn next_step(&self, account: &Account<'_>) -> Option<String> {
        let command = |words: &str| format!("`{}`", self.loader.command(words));
        if let Some(told) = account.causes.first().filter(|it| it.is_grave()) {
            let (id, rule) = (told.cause.id, &told.finding.rule);
            return Some(format!(
                "mend cause {id} by hand, as its help says; `wavegraph explain {rule}` has an example."
            ));
        }
        if self.since().is_some() {
            let mut verdicts = self.environments().iter().map(|it| it.verdict);
            let has_old_faults = verdicts.any(|verdict| verdict <= Readiness::AtRisk);
            return has_old_faults
                .then(|| format!("{} shows the older findings.", command("check")));
        }
        let mut classes = self.prerequisites.iter().map(|it| it.class);
        Some(if self.could_fetch_more() {
            format!(
                "{} downloads what is remote, and checks that too.",
                command("check --fetch")
            )
        } else if classes.any(|class| class == PrerequisiteClass::Suspect) {
            format!(
                "{} lists every need that nothing here provides.",
                command("check -v")
            )
        } else if !self.blind_spots.is_empty() {
            format!("{} says what was not read, and why.", command("check -v"))
        } else {
            format!(
                "{} writes down the steps of a cold start.",
                command("runbook")
            )
        })
    }

    /// Whether a blind spot is for remote content that no download has yet failed to get.
    fn could_fetch_more(&self) -> bool {
        let mut diagnostics = self.analyses.iter().flat_map(|it| &it.assembly.diagnostics);
        !self.has_fetched && diagnostics.any(|it| it.remote.is_some())
    }
}
