//! Helps the parser over what Terraform accepts and it does not. Every repair keeps every span.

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
            Err(error) if join_lines(&mut text, error.location().offset()).is_some() => {}
            Err(error) => return Some(Err(error)),
        }
    }
    None
}

/// The parser misses the end of these. An empty string takes their place.
fn empty_heredocs(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut line = 0..0;
    memchr::memmem::find_iter(text.as_bytes(), "<<").filter_map(move |at| {
        // Each line is looked at once, however many it holds.
        (!line.contains(&at)).then_some(())?;
        let mut rest = text[at..].split_inclusive('\n');
        let open = rest.next()?;
        line = at..at + open.len();
        let (name, close) = (open[2..].trim_start_matches('-').trim_end(), rest.next()?);
        let is_empty = name.starts_with(|first: char| first.is_alphabetic() || first == '_')
            && close.trim() == name;
        is_empty.then(|| at..line.end + close.trim_end().len())
    })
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
fn join_lines(text: &mut String, offset: usize) -> Option<()> {
    let (before, after) = text.split_at_checked(offset)?;
    let block = &before[before.rfind("\n}").unwrap_or(0)..];
    let is_loop = |(at, _): (usize, &str)| block[at + 1..].trim_start().starts_with("for");
    (block.contains("%{") || block.match_indices(['[', '{']).any(is_loop)).then_some(())?;
    let (line, _) = after.split_once('\n')?;
    let (rest, end) = (line.trim(), before.trim_end().len());
    let gap = if rest.is_empty() || rest.starts_with('#') || rest.starts_with("//") {
        offset..offset + line.len() + 1
    } else if before[end..].contains('\n')
        && rest.starts_with(|first| "?:&|+-*/%<>=!.(".contains(first))
    {
        end..offset
    } else {
        return None;
    };
    text.replace_range(gap.clone(), &" ".repeat(gap.len()));
    Some(())
}
