//! Holds `check` and `fix` to the same remedy.

use crate::Repo;

impl Repo {
    /// Asserts that the help of the first finding has `in_help` and never mentions `fix`, that `check` and
    /// `fix --only 1` both tell `step`, and that `check` names that command just if it prints a diff.
    #[track_caller]
    pub fn agrees_on_remedy(&self, in_help: &str, step: &str) {
        let report = self.wavegraph(&["check", "--format", "json"]).json();
        let first = report["causes"][0]["findings"][0]
            .as_u64()
            .expect("a cause");
        let help = report["findings"][first as usize]["help"].to_string();
        assert!(help.contains(in_help) && !help.contains("fix"), "{help}");

        let text = self.wavegraph(&["check"]).says(step).stdout;
        let named = text
            .split('`')
            .find(|it| it.starts_with("wavegraph fix --only 1"));
        let command = named.unwrap_or("wavegraph fix --only 1");
        let fixed = self.wavegraph(&Vec::from_iter(command.split(' ').skip(1)));
        let diff = fixed.success().says(step).stdout;
        assert_eq!(named.is_some(), !diff.is_empty(), "{text}\n{diff}");
    }
}
