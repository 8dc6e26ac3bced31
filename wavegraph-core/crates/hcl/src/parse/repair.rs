//! Rewrites text that Terraform accepts (`hclsyntax/parser.go` of hashicorp/hcl) and `hcl-edit`
//! rejects. Each repair keeps the text's length, so that spans still point into the real file.

use std::ops::Range;

use hcl_edit::parser;
use hcl_edit::structure::Body;

use crate::limits;

/// `None` if the text takes too many repairs.
pub(super) fn parse_body(written: &str) -> Option<Result<Body, parser::Error>> {
    let mut text = written.replace("for\r\n", "for \n");
    for heredoc in empty_heredocs(written) {
        text.replace_range(
            heredoc.clone(),
            &format!("\"\"{}", " ".repeat(heredoc.len() - 2)),
        );
    }
    for attempt in 0..=limits::REPAIRS {
        match parser::parse_body(&text) {
            Ok(body) => return Some(Ok(body)),
            Err(error) if error.message().contains("redefined object key") => {
                disguise_key(&mut text, error.location().offset(), attempt);
            }
            Err(error) => match rejected_line_break(&text, error.location().offset()) {
                Some(gap) => text.replace_range(gap.clone(), &" ".repeat(gap.len())),
                None => return Some(Err(error)),
            },
        }
    }
    None
}

/// Heredocs with no lines. The parser misses their closing word, so an empty string takes their place.
fn empty_heredocs(text: &str) -> Vec<Range<usize>> {
    let mut heredocs = Vec::new();
    let mut line_end = 0;
    for at in memchr::memmem::find_iter(text.as_bytes(), "<<") {
        // Only a line's first `<<` is looked at, which keeps the time linear.
        if at < line_end {
            continue;
        }
        let mut lines = text[at..].split_inclusive('\n');
        let (Some(open), Some(close)) = (lines.next(), lines.next()) else {
            break;
        };
        line_end = at + open.len();
        let word = open[2..].trim_start_matches('-').trim_end();
        if word.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && close.trim() == word
        {
            heredocs.push(at..line_end + close.trim_end().len());
        }
    }
    heredocs
}

/// Terraform accepts a repeated key, but the parser does not. One letter is changed, and keys
/// are taken from the real text.
fn disguise_key(text: &mut String, offset: usize, attempt: usize) {
    let letter = text
        .get(offset..)
        .and_then(|rest| rest.find(|c: char| c.is_ascii_alphanumeric()));
    if let Some(at) = letter.map(|distance| offset + distance) {
        text.replace_range(
            at..=at,
            char::from(b'Z' - (attempt % 26) as u8).encode_utf8(&mut [0; 4]),
        );
    }
}

/// Terraform accepts a line break anywhere in a `for` expression or `%{…}`, but the parser does not.
/// If that is why it failed at `offset`, this is the text to blank out to join the two lines.
fn rejected_line_break(text: &str, offset: usize) -> Option<Range<usize>> {
    let (before, after) = text.split_at_checked(offset)?;
    if !may_end_inside_loop_or_directive(before) {
        return None;
    }
    let (line, _) = after.split_once('\n')?;
    let rest = line.trim();
    if rest.is_empty() || rest.starts_with('#') || rest.starts_with("//") {
        // The parser stopped at the end of a line, in the middle of an expression.
        return Some(offset..offset + line.len() + 1);
    }
    // Or it stopped at an operator that continues the line before.
    let previous_end = before.trim_end().len();
    let starts_line = before[previous_end..].contains('\n');
    let is_operator = rest.starts_with(|first| "?:&|+-*/%<>=!.(".contains(first));
    (starts_line && is_operator).then_some(previous_end..offset)
}

/// Whether a `for` expression or `%{` has been opened since the last top-level block ended.
fn may_end_inside_loop_or_directive(text: &str) -> bool {
    let block = &text[text.rfind("\n}").unwrap_or(0)..];
    block.contains("%{")
        || block
            .match_indices(['[', '{'])
            .any(|(at, _)| block[at + 1..].trim_start().starts_with("for"))
}
