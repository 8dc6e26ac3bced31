//! The lines that open the report: whether each environment comes up.

use wavegraph_graph::text::escape::one_line;
use wavegraph_graph::text::wrapped;

use super::snippet;
use crate::report::verdict::Verdict;

/// The most environments of one verdict that are named.
const MOST_NAMES: usize = 60;

pub(super) fn lines(verdicts: &[Verdict<'_>], colour: bool) -> String {
    let single = verdicts.iter().filter(|it| it.names.len() == 1);
    let width = single.map(|it| it.names[0].chars().count()).max();
    let mut text = String::new();
    for verdict in verdicts {
        let answer =
            snippet::paint_verdict(verdict.standing.verdict, verdict.standing.answer(), colour);
        let words = format!(
            "{answer}: {}{}",
            verdict.standing.grounds(),
            verdict.comparison()
        );
        text += &match verdict.names.as_slice() {
            [name] => format!(
                "{:1$}  {words}\n",
                one_line(name),
                width.unwrap_or_default()
            ),
            names => format!(
                "{} environments {words}\n{}\n",
                names.len(),
                name_lines(names)
            ),
        };
    }
    text
}

fn name_lines(names: &[&str]) -> String {
    let shown = names.iter().take(MOST_NAMES).map(|it| one_line(it));
    let rest = (names.len() > MOST_NAMES).then(|| format!("and {} more", names.len() - MOST_NAMES));
    wrapped("  ", shown.chain(rest))
}
