//! The lines that open the report: whether each environment comes up.

use wavegraph_graph::text::escape::one_line;
use wavegraph_graph::text::wrapped;

use super::snippet;
use crate::report::verdict::Verdict;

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
                wrapped("  ", verdict.first_names().iter().map(|it| one_line(it)))
            ),
        };
    }
    text
}
