//! A split, as text.

use indexmap::IndexSet;
use wavegraph_graph::text::counted;
use wavegraph_graph::text::escape::one_line;

use super::{BlastRadius, Split, SplitCopy, SplitCut, SplitMove, SplitState, SplitValue};

/// How many of the values that cross are named.
const VALUES_NAMED: usize = 4;

impl SplitState {
    pub(super) fn contents(&self) -> String {
        let resources = counted(self.resources.len(), "resource");
        let modules = counted(self.remote_modules.len(), "remote module");
        match (self.resources.len(), self.remote_modules.len()) {
            (_, 0) => resources,
            (0, _) => modules,
            _ => format!("{resources}, {modules}"),
        }
    }
}

impl Split {
    /// The states, the proof of their number, the reason for each move, other cuts, and the notes.
    pub fn summary(&self) -> String {
        let mut paragraphs = match &self.states[..] {
            [only] if self.cuts.is_empty() => vec![vec![format!(
                "{} needs no split: it can be applied in one run.",
                only.dir
            )]],
            [only] => vec![vec![format!(
                "{} can be applied in one run, but each apply can touch all of its {}. \
                 It can be cut along these seams:",
                only.dir,
                only.contents()
            )]],
            _ => self.description(),
        };
        paragraphs.extend(self.cuts.iter().map(SplitCut::lines));
        let lines_of = |note: &String| note.lines().map(str::to_owned).collect();
        paragraphs.extend(self.notes.iter().map(lines_of));
        let joined =
            |lines: &Vec<String>| Vec::from_iter(lines.iter().map(|it| one_line(it))).join("\n");
        Vec::from_iter(paragraphs.iter().map(joined)).join("\n\n")
    }

    fn description(&self) -> Vec<Vec<String>> {
        let count = self.states.len();
        let mut overview = vec![format!(
            "{count} states, in the order that they are applied:"
        )];
        overview.extend(figures(
            &self.states,
            &self.values,
            &self.copies,
            self.blast_radius,
        ));
        let mut paragraphs = vec![overview];
        let fewest = 1 + self.proof.iter().filter(|link| link.strict).count();
        if fewest > 1 {
            let mut proof = vec![format!("No fewer than {fewest} will do:")];
            proof.extend(self.proof.iter().map(|link| format!("  {link}")));
            paragraphs.push(proof);
        }
        for (index, state) in self.states.iter().enumerate() {
            if !state.existing {
                let mut lines = vec![format!("Moving to {}:", state.dir)];
                let moves = self.moves.iter().filter(|moved| moved.state == index);
                lines.extend(moves.map(SplitMove::line));
                paragraphs.push(lines);
            }
        }
        if !self.cuts.is_empty() {
            let heading = "That moves the least. The split by provider may be easier to live with:";
            paragraphs.push(vec![heading.to_owned()]);
        }
        paragraphs
    }
}

impl SplitMove {
    fn line(&self) -> String {
        let rest = self.reason.strip_prefix(&self.address);
        if rest.is_some_and(|rest| rest.starts_with(' ')) {
            format!("  {}", self.reason)
        } else {
            format!("  {}: {}", self.address, self.reason)
        }
    }
}

impl SplitCut {
    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.command.clone()];
        lines.extend(figures(
            &self.states,
            &self.values,
            &self.copies,
            self.blast_radius,
        ));
        lines
    }
}

fn figures(
    states: &[SplitState],
    values: &[SplitValue],
    copies: &[SplitCopy],
    BlastRadius { before, after }: BlastRadius,
) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, state) in states.iter().enumerate() {
        let backend = if state.existing {
            "keeps the backend"
        } else {
            "new"
        };
        let contents = state.contents();
        lines.push(format!(
            "  {}. {}: {contents} ({backend})",
            index + 1,
            state.dir
        ));
    }
    lines.push(format!(
        "  Blast radius: {before} blocks before, {after} after"
    ));
    lines.push(format!("  Values that cross: {}", listed(values)));
    for SplitCopy {
        module,
        dir,
        blocks,
    } in copies
    {
        let blocks = counted(*blocks, "block");
        lines.push(format!("  Copied: {blocks} of {module}, to {dir}"));
    }
    lines
}

fn listed(values: &[SplitValue]) -> String {
    let addresses: IndexSet<&str> = values.iter().map(|it| it.address.as_str()).collect();
    let named = Vec::from_iter(addresses.iter().copied().take(VALUES_NAMED)).join(", ");
    match addresses.len() {
        0 => "none".to_owned(),
        count if count > VALUES_NAMED => format!("{named} and {} more", count - VALUES_NAMED),
        _ => named,
    }
}
