//! The JSON of `check`, `plan` and `runbook`, with phases called by name.

use std::fmt;

use serde_json::Value;

use crate::Output;
use crate::vocabulary::{OUTCOMES, looks_like_a_need, rules};

/// What a command printed under `--format json`.
///
/// A phase that was not read has no findings either. So whatever claims that a finding is absent
/// ([`lacks`](Self::lacks), [`clean`](Self::clean), an empty [`faults`](Self::faults)) fails on a blind
/// spot, unless the test has named it with [`blind_in`](Self::blind_in).
pub struct Report {
    /// The exit status: 0 or 1.
    pub status: i32,
    /// The whole document.
    pub json: Value,
    expected_blind_spots: Vec<String>,
}

/// One finding of a [`Report`].
#[derive(Debug, Clone)]
pub struct Finding {
    /// The rule's id.
    pub rule: String,
    /// The outcome, such as `blocked`.
    pub outcome: String,
    /// The name of the phase, or empty.
    pub phase: String,
    /// The unmet need, or empty.
    pub need: String,
    /// The message.
    pub message: String,
    /// The names of the phases that provide the need.
    pub providers: Vec<String>,
    /// The whole finding.
    pub json: Value,
}

impl Report {
    /// Reads a command's output, which must not be a usage error or a crash.
    #[track_caller]
    pub fn new(output: &Output) -> Self {
        assert!(
            matches!(output.status, 0 | 1),
            "expected a report, got {output:?}"
        );
        Self {
            status: output.status,
            json: output.json(),
            expected_blind_spots: Vec::new(),
        }
    }

    /// Asserts that exactly these phases have a blind spot, and accepts those from now on.
    #[track_caller]
    pub fn blind_in(mut self, phases: &[&str]) -> Self {
        self.expected_blind_spots = sorted(phases.iter().map(|name| name.to_string()));
        self.assert_read();
        self
    }

    /// Every finding, in the report's order.
    pub fn findings(&self) -> Vec<Finding> {
        let finding = |json: &Value| Finding {
            rule: text(&json["rule"]),
            outcome: text(&json["outcome"]),
            phase: self.name_of(&json["phase"]),
            need: text(&json["need"]),
            message: text(&json["message"]),
            providers: self.names_of(&json["providers"]),
            json: json.clone(),
        };
        items(&self.json["findings"]).map(finding).collect()
    }

    /// Every finding but advice, as sorted `outcome rule phase` lines to compare with a literal.
    #[track_caller]
    pub fn faults(&self) -> Vec<String> {
        let faults = self
            .findings()
            .into_iter()
            .filter(|finding| finding.outcome != "advice");
        let faults = sorted(faults.map(|finding| finding.to_string()));
        if faults.is_empty() {
            self.assert_read();
        }
        faults
    }

    /// The findings that match every word of `query`. A word is a rule, outcome, phase name or need.
    ///
    /// Any other word fails the test, since it could never match.
    #[track_caller]
    pub fn find(&self, query: &str) -> Vec<Finding> {
        assert!(!query.trim().is_empty(), "the query is empty");
        for word in query.split_whitespace() {
            assert!(
                self.knows(word),
                "{word:?} is no rule, outcome, phase or need of {self:?}"
            );
        }
        self.findings()
            .into_iter()
            .filter(|finding| finding.matches(query))
            .collect()
    }

    /// The one finding that matches `query`.
    #[track_caller]
    pub fn only(&self, query: &str) -> Finding {
        let mut found = self.find(query);
        assert!(
            found.len() == 1,
            "{} findings match {query:?} in {self:?}",
            found.len()
        );
        found.remove(0)
    }

    /// Asserts that some finding matches `query`.
    #[track_caller]
    pub fn has(&self, query: &str) -> &Self {
        assert!(
            !self.find(query).is_empty(),
            "no finding matches {query:?} in {self:?}"
        );
        self
    }

    /// Asserts that no finding matches `query`.
    #[track_caller]
    pub fn lacks(&self, query: &str) -> &Self {
        assert!(
            self.find(query).is_empty(),
            "a finding matches {query:?} in {self:?}"
        );
        self.assert_read();
        self
    }

    /// Asserts that nothing is blocked, a race, silent or fragile.
    #[track_caller]
    pub fn clean(&self) -> &Self {
        self.lacks("blocked")
            .lacks("race")
            .lacks("silent")
            .lacks("fragile")
    }

    /// The names of all phases, sorted.
    pub fn phases(&self) -> Vec<String> {
        sorted(items(&self.json["phases"]).map(|phase| text(&phase["name"])))
    }

    /// The first phase of that name.
    #[track_caller]
    pub fn phase(&self, name: &str) -> &Value {
        match items(&self.json["phases"]).find(|phase| phase["name"] == name) {
            Some(phase) => phase,
            None => panic!("no phase is called {name:?} in {self:?}"),
        }
    }

    /// The needs that nothing here provides, sorted.
    pub fn prerequisites(&self) -> Vec<String> {
        sorted(items(&self.json["prerequisites"]).map(|prerequisite| text(&prerequisite["need"])))
    }

    /// The names of the phases that have a blind spot, sorted, once each.
    pub fn blind_spots(&self) -> Vec<String> {
        let mut names =
            sorted(items(&self.json["blind_spots"]).map(|spot| self.name_of(&spot["phase"])));
        names.dedup();
        names
    }

    /// The sorted names in each wave of a plan, or in each step of a runbook.
    pub fn waves(&self) -> Vec<Vec<String>> {
        let steps = items(&self.json["steps"]).map(|step| &step["phases"]);
        items(&self.json["waves"])
            .chain(steps)
            .map(|ids| sorted(self.names_of(ids)))
            .collect()
    }

    /// Asserts that each name is in an earlier wave, or step, than the next.
    #[track_caller]
    pub fn in_order(&self, names: &[&str]) -> &Self {
        let waves = self.waves();
        let position = |name: &&str| {
            waves
                .iter()
                .position(|wave| wave.iter().any(|other| other == name))
        };
        let positions: Option<Vec<usize>> = names.iter().map(position).collect();
        let ordered = positions.is_some_and(|positions| positions.is_sorted_by(|a, b| a < b));
        assert!(ordered, "expected the order {names:?} in {waves:?}");
        self
    }

    /// The name of the phase with that id, or an empty string.
    pub fn name_of(&self, id: &Value) -> String {
        let phase = items(&self.json["phases"]).find(|phase| phase["id"] == *id);
        phase.map(|phase| text(&phase["name"])).unwrap_or_default()
    }

    /// The names of the phases in a list of ids.
    pub fn names_of(&self, ids: &Value) -> Vec<String> {
        items(ids).map(|id| self.name_of(id)).collect()
    }

    /// Asserts that there are phases, and that all were read but those which the test has named.
    #[track_caller]
    fn assert_read(&self) {
        assert!(!self.phases().is_empty(), "no phase was read in {self:?}");
        let actual = self.blind_spots();
        assert!(
            actual == self.expected_blind_spots,
            "expected blind spots in {:?}, not in {actual:?} (see `Report::blind_in`), in {self:?}",
            self.expected_blind_spots
        );
    }

    fn knows(&self, word: &str) -> bool {
        OUTCOMES.contains(&word)
            || rules().iter().any(|rule| rule == word)
            || self.phases().iter().any(|phase| phase == word)
            || self.findings().iter().any(|finding| finding.need == word)
            || self.prerequisites().iter().any(|need| need == word)
            || looks_like_a_need(word)
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "a report on {:?}", self.phases())?;
        for finding in self.findings() {
            writeln!(
                f,
                "  {finding} [{}] at {}: {}",
                finding.need,
                finding.location(),
                finding.message
            )?;
        }
        for spot in items(&self.json["blind_spots"]) {
            writeln!(
                f,
                "  blind spot in {}: {}",
                self.name_of(&spot["phase"]),
                spot["reason"]
            )?;
        }
        writeln!(f, "  prerequisites: {:?}", self.prerequisites())
    }
}

impl Finding {
    /// Where it points, as `file:line`.
    pub fn location(&self) -> String {
        format!(
            "{}:{}",
            text(&self.json["location"]["file"]),
            self.json["location"]["line"]
        )
    }

    fn matches(&self, query: &str) -> bool {
        let fields = [&self.rule, &self.outcome, &self.phase, &self.need];
        query
            .split_whitespace()
            .all(|word| fields.iter().any(|field| *field == word))
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {} {}", self.outcome, self.rule, self.phase).trim_end())
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

fn sorted(items: impl IntoIterator<Item = String>) -> Vec<String> {
    let mut items: Vec<_> = items.into_iter().collect();
    items.sort();
    items
}

#[cfg(test)]
mod tests;
