//! What became of the options that ask for a particular remedy, so that none is dropped without a word.

use indexmap::IndexMap;
use wavegraph_graph::Minimize;

use super::FixOptions;

/// A remedy that an option asks for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Request {
    /// For the CRDs of the phase with this name.
    SplitCrds(String),
    FewestWaves,
    UnlimitedRetries,
}

/// Each request that came up, with the reason if it has not been honoured.
#[derive(Default)]
pub(super) struct Requests(IndexMap<Request, Option<String>>);

impl Requests {
    pub(super) fn honour(&mut self, request: Request) {
        self.0.insert(request, None);
    }

    /// The first reason stays, since later ones concern what a cheaper remedy has left.
    pub(super) fn refuse(&mut self, request: Request, reason: String) {
        self.0.entry(request).or_insert(Some(reason));
    }

    pub(super) fn notes(&self, options: &FixOptions) -> Vec<String> {
        let mut notes = Vec::new();
        for (request, reason) in &self.0 {
            let Some(reason) = reason else { continue };
            notes.push(match request {
                Request::SplitCrds(name) => {
                    format!("--split-crds was not honoured for {name}: {reason}.")
                }
                Request::FewestWaves => format!("--minimize waves was not honoured: {reason}."),
                Request::UnlimitedRetries => {
                    format!("--unlimited-retries was not honoured: {reason}.")
                }
            });
        }
        if options.split_crds
            && !self
                .0
                .keys()
                .any(|request| matches!(request, Request::SplitCrds(_)))
        {
            let hint = if options.all {
                ""
            } else {
                " What heals by retrying counts only with --all."
            };
            notes.push(format!(
                "--split-crds had no effect: no finding to mend waits for CRDs that could be split off.{hint}"
            ));
        }
        if options.minimize == Minimize::Waves && !self.0.contains_key(&Request::FewestWaves) {
            notes.push(
                "--minimize waves had no effect: no Application has waves to spare.".to_owned(),
            );
        }
        if options.unlimited_retries && !self.0.contains_key(&Request::UnlimitedRetries) {
            notes.push(
                "--unlimited-retries had no effect: no automated Application is left with a race."
                    .to_owned(),
            );
        }
        notes
    }
}
