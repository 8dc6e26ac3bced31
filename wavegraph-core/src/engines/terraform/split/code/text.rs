//! Cutting pieces out of HCL text, and writing new ones.

use std::ops::Range;

use wavegraph_hcl::Block;
use wavegraph_source::Span;

use crate::edit::{Splice, line_end, line_start};

pub(super) fn next_line(text: &str, offset: usize) -> usize {
    text[offset..]
        .find('\n')
        .map_or(text.len(), |at| offset + at + 1)
}

fn is_comment(line: &str) -> bool {
    let line = line.trim();
    line.starts_with('#')
        || line.starts_with("//")
        || (line.starts_with("/*") && line.ends_with("*/"))
}

pub(in crate::engines::terraform) fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// Whether nothing but a comma and a comment shares the lines of `range`.
pub(super) fn stands_alone(text: &str, range: &Range<usize>) -> bool {
    let after = text[range.end..line_end(text, range.end)]
        .trim()
        .trim_start_matches(',');
    text[line_start(text, range.start)..range.start]
        .trim()
        .is_empty()
        && (after.is_empty() || is_comment(after))
}

/// Where the comment that stands right above the line at `start` starts.
fn comments_above(text: &str, mut start: usize) -> usize {
    while start > 0 {
        let above = line_start(text, start - 1);
        let opening = text[..start]
            .trim_end()
            .ends_with("*/")
            .then(|| text[..start].rfind("/*"))
            .flatten();
        start = match opening.filter(|&at| text[line_start(text, at)..at].trim().is_empty()) {
            _ if is_comment(&text[above..start]) => above,
            Some(opening)
                if !text[above..start].trim().is_empty()
                    && text[opening..start].matches("*/").count() == 1 =>
            {
                line_start(text, opening)
            }
            _ => break,
        };
    }
    start
}

/// Removes a block, attribute or list item, with the comments that belong to it.
pub(super) fn cut(text: &str, span: Span) -> Splice {
    let range = span.range();
    if !stands_alone(text, &range) {
        let rest = &text[range.end..];
        let after_comma = rest
            .trim_start()
            .strip_prefix(',')
            .map(|it| it.trim_start_matches(' '));
        return match (
            after_comma,
            text[..range.start].trim_end().strip_suffix(','),
        ) {
            (Some(kept), _) => Splice::delete(range.start..text.len() - kept.len()),
            (None, Some(before)) => Splice::delete(before.len()..range.end),
            (None, None) => Splice::delete(range),
        };
    }
    let start = comments_above(text, line_start(text, range.start));
    let mut end = next_line(text, range.end);
    let above = text[..start].lines().next_back().unwrap_or_default().trim();
    while (above.is_empty() || above.ends_with('{'))
        && end < text.len()
        && text[end..next_line(text, end)].trim().is_empty()
    {
        end = next_line(text, end);
    }
    Splice::delete(start..end)
}

/// Adds lines at the end of the block or object that `span` covers.
pub(super) fn append_inside(text: &str, span: Span, lines: &[String]) -> Splice {
    let closing = span.end as usize - 1;
    let indent = indent_at(text, span.start as usize);
    let body: String = lines
        .iter()
        .map(|line| format!("\n{indent}  {line}"))
        .collect();
    let end = text[..closing].trim_end().len();
    let gap = if text[..end].ends_with('{') { "" } else { "\n" };
    Splice::replace(end..closing, format!("{gap}{body}\n{indent}"))
}

/// Adds lines to a block. One that is written on a single line is opened up, as it can hold no more.
pub(in crate::engines::terraform) fn add_to_block(
    text: &str,
    block: &Block,
    lines: &[String],
) -> Vec<Splice> {
    opening_break(text, block.header, block.span)
        .into_iter()
        .chain([append_inside(text, block.span, lines)])
        .collect()
}

/// The line break after the opening brace of a block whose only setting shares that line.
pub(super) fn opening_break(text: &str, header: Span, block: Span) -> Option<Splice> {
    let after_header = &text[header.end as usize..block.end as usize];
    let start = header.end as usize + after_header.find('{')? + 1;
    let rest = &text[start..line_end(text, start).min(block.end as usize - 1)];
    let gap = rest.len() - rest.trim_start().len();
    let is_crowded = !rest.trim().is_empty() && !is_comment(rest);
    is_crowded.then(|| {
        Splice::replace(
            start..start + gap,
            format!("\n{}  ", indent_at(text, header.start as usize)),
        )
    })
}

/// `text` as a string literal, in which nothing is interpolated.
pub(in crate::engines::terraform) fn quoted(text: &str) -> String {
    format!("\"{}\"", escaped(text))
}

pub(super) fn escaped(text: &str) -> String {
    let plain = text
        .replace('\\', "\\\\")
        .replace('"', "\\\"")
        .replace('\n', "\\n")
        .replace('\r', "\\r");
    plain.replace("${", "$${").replace("%{", "%%{")
}

/// `text` as a name, and as something that a comment can hold.
pub(super) fn identifier(text: &str) -> String {
    let name: String = text
        .chars()
        .map(|it| if it.is_ascii_alphanumeric() { it } else { '_' })
        .collect();
    if name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name
    } else {
        format!("state_{name}")
    }
}
