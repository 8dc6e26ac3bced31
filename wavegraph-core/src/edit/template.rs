//! Finds where a template can take a new key for a mapping that its actions fill in part.
//!
//! Such a mapping cannot be parsed, so its lines are read one by one. A trial shows that the key has its
//! effect with today's values. What is checked here is that no other values can write it a second time.

use wavegraph_source::Entry;

use super::splice::{line_end, line_start};

/// Actions that write nothing themselves.
const SILENT_ACTIONS: [&str; 6] = ["if", "else", "end", "with", "range", "/*"];

/// The start of a line, and the column of the mapping's keys.
pub(super) struct Opening {
    pub(super) offset: usize,
    pub(super) column: usize,
}

/// The place for `new` in the mapping of `holder`. `Ok(None)` if `text` does not spell out the key of
/// `holder`, with the mapping's first key below it. The error says why a key must not be added.
pub(super) fn opening(text: &str, holder: &Entry, new: &str) -> Result<Option<Opening>, String> {
    let Some((start, outer, column)) = block_of(text, holder) else {
        return Ok(None);
    };
    let is_inside = |line: &&str| is_action(line) || is_blank(line) || indent_of(line) > outer;
    let lines = Vec::from_iter(text[start..].split_inclusive('\n').take_while(is_inside));
    let names_it = |line: &str| line.to_lowercase().contains(&new.to_lowercase());
    if lines
        .iter()
        .any(|line| names_it(line) || may_write_keys(line, column))
    {
        return Err(format!(
            "the template may write `{new}` itself, with other values"
        ));
    }
    // The keys that come before any action are always written, so a key after them is too.
    let mut offset = start;
    for (index, line) in lines.iter().enumerate() {
        let next = lines.get(index + 1);
        let goes_on = next.is_some_and(|it| !is_action(it) && indent_of(it) > column);
        if !is_whole_entry(line, column) || goes_on {
            break;
        }
        offset += line.len();
    }
    Ok(Some(Opening { offset, column }))
}

/// Where the line after the key of `holder` starts, the column of that key, and that of the keys below it.
fn block_of(text: &str, holder: &Entry) -> Option<(usize, usize, usize)> {
    let first = holder.value.entries().first()?;
    let (outer, inner) = (column_of(text, holder)?, column_of(text, first)?);
    let key_start = holder.key_start as usize;
    let end = line_end(text, key_start);
    let is_bare = text[key_start..end].trim_end().len() == holder.key.len() + 1;
    let start = end + text[end..].find('\n')? + 1;
    (is_bare && outer < inner && start <= first.key_start as usize).then_some((start, outer, inner))
}

/// Nothing unless `text` has the entry's key, first on its line.
fn column_of(text: &str, entry: &Entry) -> Option<usize> {
    let start = entry.key_start as usize;
    let rest = text.get(start..)?.strip_prefix(entry.key.as_str())?;
    let before = &text[line_start(text, start)..start];
    (rest.starts_with(':') && indent_of(before) == before.len()).then_some(before.len())
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

fn is_action(line: &str) -> bool {
    line.trim_start().starts_with("{{")
}

/// Whether the line is a key in `column` with all of its value, and opens no action that it leaves open.
fn is_whole_entry(line: &str, column: usize) -> bool {
    let value = line.split_once(": ").map_or("", |(_, value)| value.trim());
    indent_of(line) == column
        && !is_action(line)
        && !is_blank(line)
        && !is_blank(value)
        && line.ends_with('\n')
        && line.matches("{{").count() == line.matches("}}").count()
        && !actions(line).any(is_silent)
}

/// Whether an action on the line may write keys in `column`.
fn may_write_keys(line: &str, column: usize) -> bool {
    let mut writers = actions(line).filter(|action| !is_silent(action));
    writers.any(|action| match indent_given(action) {
        Some(indent) => indent <= column,
        None => is_action(line) && (indent_of(line) <= column || line.contains("{{-")),
    })
}

/// The text inside each pair of braces.
fn actions(line: &str) -> impl Iterator<Item = &str> {
    line.split("{{").skip(1).map(|rest| {
        let inside = rest.split("}}").next().unwrap_or(rest);
        inside.trim_matches(['-', ' '])
    })
}

fn is_silent(action: &str) -> bool {
    let word = action.split_whitespace().next().unwrap_or_default();
    SILENT_ACTIONS.contains(&word) || action.contains(" := ")
}

/// The number after the last `indent` or `nindent`.
fn indent_given(action: &str) -> Option<usize> {
    let (_, rest) = action.rsplit_once("indent ")?;
    rest.split([' ', ')']).next()?.parse().ok()
}
