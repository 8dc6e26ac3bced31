//! Mending a repository.

use wavegraph_graph::Error;
use wavegraph_graph::text::counted;

use super::Platform;
use crate::analysis::Analysis;
use crate::check::rules::Rule;
use crate::check::{Cause, Finding};
use crate::fix::{self, Fix, FixOptions, Goal, Selection};

impl Platform {
    /// The edits that mend what a change of order can. Each was analysed, and leaves nothing graver
    /// in any environment.
    ///
    /// If [`FixOptions::only`] holds an unknown name there are no edits, and a note says so.
    /// [`Platform::try_fix`] makes that an error.
    pub fn fix(&self, options: &FixOptions) -> Fix {
        self.try_fix(options).unwrap_or_else(|error| {
            let mut fix = Fix::empty();
            fix.notes.push(format!("Nothing was tried: {error}."));
            fix
        })
    }

    /// As [`Platform::fix`].
    ///
    /// # Errors
    ///
    /// [`Error::UnknownName`] if [`FixOptions::only`] holds what is neither a cause's number nor a rule's id.
    pub fn try_fix(&self, options: &FixOptions) -> Result<Fix, Error> {
        let mut chosen = Vec::new();
        for name in &options.only {
            chosen.extend(self.findings_named(name, options)?);
        }
        let selection = Selection::from_iter(chosen);
        let only = (!options.only.is_empty()).then_some(&selection);
        let goal = Goal { options, only };
        let mut fix = fix::run_all(&self.analyses, &[], goal);
        if !fix.changes.is_empty() {
            match self.bystanders() {
                Ok(all) if all.is_empty() => {}
                Ok(all) => fix = fix::run_all(&self.analyses, &all, goal),
                Err(error) => fix.notes.push(format!(
                    "The other environments could not be checked, and may share the edited files: {error}"
                )),
            }
        }
        Ok(fix)
    }

    /// If only some environments were asked for, the analyses of all, since they may share edited files.
    pub(super) fn bystanders(&self) -> Result<Vec<Analysis>, Error> {
        if self.loader.environments.is_empty() {
            return Ok(Vec::new());
        }
        let mut whole = self.loader.clone();
        whole.environments.clear();
        Ok(whole.analyse()?)
    }

    pub(super) fn findings_of(&self, cause: &Cause) -> impl Iterator<Item = &Finding> {
        cause.findings.iter().map(|&index| &self.findings[index])
    }

    /// Those of the cause with this number, or those of a rule that `options` would mend anyway.
    fn findings_named(&self, name: &str, options: &FixOptions) -> Result<Vec<&Finding>, Error> {
        let Ok(id) = name.parse::<i128>() else {
            let rule = Rule::named(name)?;
            let is_wanted = |it: &&Finding| it.rule == rule.id && options.wants(it.outcome);
            return Ok(self.findings.iter().filter(is_wanted).collect());
        };
        let causes = self.causes();
        match causes.iter().find(|it| usize::try_from(id) == Ok(it.id)) {
            Some(cause) => Ok(self.findings_of(cause).collect()),
            None => Err(Error::UnknownName(format!(
                "there is no cause {name}: with these files and options, `wavegraph check` finds {}",
                counted(causes.len(), "cause")
            ))),
        }
    }
}
