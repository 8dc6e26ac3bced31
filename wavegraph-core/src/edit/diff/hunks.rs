//! The hunks of one file, with no secret line as context.

use std::ops::Range;

use similar::{Algorithm, DiffTag};

const CONTEXT: usize = 3;
const MASK: &str = "<hidden>";

/// A file's text before or after the change.
pub(super) struct Side {
    text: String,
    lines: Vec<Line>,
}

struct Line {
    /// With its line break.
    range: Range<usize>,
    /// Where secret text starts. The rest of the line goes with it, since a comment may repeat it.
    secret_from: Option<usize>,
}

impl Side {
    /// `secrets` are ranges of `text`, in any order.
    pub(super) fn new(text: String, secrets: Vec<Range<usize>>) -> Side {
        let mut is_secret = vec![false; text.len()];
        for secret in secrets {
            is_secret[secret.start.min(secret.end).min(text.len())..secret.end.min(text.len())]
                .fill(true);
        }
        let mut lines = Vec::new();
        let mut start = 0;
        for line in text.split_inclusive('\n') {
            let visible = line
                .char_indices()
                .filter(|(_, letter)| !letter.is_whitespace());
            let secret_from = visible
                .map(|(offset, _)| start + offset)
                .find(|&at| is_secret[at]);
            lines.push(Line {
                range: start..start + line.len(),
                secret_from,
            });
            start += line.len();
        }
        Side { text, lines }
    }

    fn texts(&self) -> Vec<&str> {
        self.lines
            .iter()
            .map(|line| &self.text[line.range.clone()])
            .collect()
    }

    fn is_secret(&self, line: usize) -> bool {
        self.lines[line].secret_from.is_some()
    }
}

#[derive(Default)]
pub(super) struct Hunk {
    /// The first line and the number of lines, as a hunk's header gives them.
    pub(super) old_place: String,
    pub(super) new_place: String,
    pub(super) lines: String,
    pub(super) is_masked: bool,
    /// It ends in a change before the end of the file, which Git accepts only on request.
    pub(super) lacks_context_after: bool,
}

impl Hunk {
    fn push(&mut self, sign: char, side: &Side, lines: Range<usize>) {
        for Line { range, secret_from } in &side.lines[lines] {
            self.lines.push(sign);
            match secret_from {
                Some(secret) => self
                    .lines
                    .extend([&side.text[range.start..*secret], MASK, "\n"]),
                None => self.lines.push_str(&side.text[range.clone()]),
            }
            if !self.lines.ends_with('\n') {
                self.lines.push_str("\n\\ No newline at end of file\n");
            }
            self.is_masked |= secret_from.is_some();
        }
    }
}

/// Lines that give way to others. Either range may be empty.
struct Edit {
    old: Range<usize>,
    new: Range<usize>,
}

pub(super) fn between(old: &Side, new: &Side) -> Vec<Hunk> {
    let pair = Pair { old, new };
    let edits = pair.edits();
    let mut hunks = Vec::new();
    let mut done = 0;
    for run in edits.chunk_by(|first, second| pair.are_close(first, second)) {
        let room_before =
            run[0].old.start - edits[..done].last().map_or(0, |previous| previous.old.end);
        done += run.len();
        let next = edits
            .get(done)
            .map_or(old.lines.len(), |next| next.old.start);
        hunks.push(pair.hunk(run, room_before, next - edits[done - 1].old.end));
    }
    hunks
}

struct Pair<'a> {
    old: &'a Side,
    new: &'a Side,
}

impl Pair<'_> {
    fn edits(&self) -> Vec<Edit> {
        let mut edits = Vec::new();
        let mut old_at = 0;
        let mut new_at = 0;
        for operation in
            similar::capture_diff_slices(Algorithm::Myers, &self.old.texts(), &self.new.texts())
        {
            let old = old_at..old_at + operation.old_range().len();
            let new = new_at..new_at + operation.new_range().len();
            (old_at, new_at) = (old.end, new.end);
            if operation.tag() != DiffTag::Equal {
                edits.push(Edit { old, new });
            }
        }
        edits
    }

    /// Whether an unchanged line, given by its number on each side, is secret on neither.
    fn is_open(&self, old_line: usize, new_line: usize) -> bool {
        !self.old.is_secret(old_line) && !self.new.is_secret(new_line)
    }

    /// How many of the `most` unchanged lines after `edit` come before the first secret one.
    fn open_after(&self, edit: &Edit, most: usize) -> usize {
        (0..most)
            .take_while(|step| self.is_open(edit.old.end + step, edit.new.end + step))
            .count()
    }

    fn open_before(&self, edit: &Edit, most: usize) -> usize {
        (1..=most)
            .take_while(|step| self.is_open(edit.old.start - step, edit.new.start - step))
            .count()
    }

    /// Whether two edits belong in one hunk.
    fn are_close(&self, first: &Edit, second: &Edit) -> bool {
        let gap = second.old.start - first.old.end;
        gap <= 2 * CONTEXT && self.open_after(first, gap) == gap
    }

    /// `run` is not empty, and has this many unchanged lines before and after it.
    fn hunk(&self, run: &[Edit], room_before: usize, room_after: usize) -> Hunk {
        let first = &run[0];
        let last = &run[run.len() - 1];
        let after = self.open_after(last, room_after.min(CONTEXT));
        let ends_the_file = last.old.end + after == self.old.lines.len();
        // To `patch`, a hunk with less context after it than before belongs at the end of the file.
        let before = self.open_before(
            first,
            room_before.min(if ends_the_file { CONTEXT } else { after }),
        );
        let mut hunk = Hunk {
            old_place: place(first.old.start - before..last.old.end + after),
            new_place: place(first.new.start - before..last.new.end + after),
            lacks_context_after: after == 0 && !ends_the_file,
            ..Hunk::default()
        };
        let mut shown_to = first.old.start - before;
        for edit in run {
            hunk.push(' ', self.old, shown_to..edit.old.start);
            hunk.push('-', self.old, edit.old.clone());
            hunk.push('+', self.new, edit.new.clone());
            shown_to = edit.old.end;
        }
        hunk.push(' ', self.old, shown_to..shown_to + after);
        hunk
    }
}

fn place(lines: Range<usize>) -> String {
    match lines.len() {
        0 => format!("{},0", lines.start),
        1 => format!("{}", lines.start + 1),
        count => format!("{},{count}", lines.start + 1),
    }
}
