//! YAML and JSON to nodes. Only this module knows the parser.

mod builder;
mod scalar;

use std::ops::Range;

pub use scalar::plain_value;

use super::{Form, Node, Sources, Span};

#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct YamlError {
    pub message: String,
    pub span: Span,
}

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    /// The documents that parsed, without the empty ones.
    pub documents: Vec<Node>,
    /// The first fault. Documents after it are still read.
    pub error: Option<YamlError>,
    /// Keys that repeat in one mapping. The last value stands, as with kubectl.
    pub duplicate_keys: Vec<Span>,
}

impl Parsed {
    /// Each document laid over those before it: how Helm reads a values file.
    pub fn merged(&self) -> Result<Node, YamlError> {
        let mut all = self.single()?;
        self.documents
            .iter()
            .skip(1)
            .filter(|next| next.is_mapping())
            .for_each(|next| all.merge(next));
        Ok(all)
    }

    /// The first document, or null if there is none: how settings files are read.
    pub fn single(&self) -> Result<Node, YamlError> {
        match &self.error {
            Some(error) => Err(error.clone()),
            None => Ok(self.documents.first().cloned().unwrap_or_default()),
        }
    }
}

/// Parses `text`; `locate` says where each range of it came from.
pub fn parse(text: &str, locate: impl Fn(Range<usize>) -> Span) -> Parsed {
    builder::build(text, &|range| (locate(range), true))
}

/// Parses computed text. `locate` also says whether the span holds that very text; where it does
/// not, collections are `Form::Synthetic` and scalars are marked `shared`, so neither is edited.
pub fn parse_computed(text: &str, locate: impl Fn(Range<usize>) -> (Span, bool)) -> Parsed {
    builder::build(text, &locate)
}

/// Parses the YAML in a string, such as inline values or a patch. What a `|` block holds keeps its
/// real spans; other strings lend theirs to everything in them.
pub fn parse_embedded(sources: &Sources, holder: &Node) -> Parsed {
    let text = holder.str();
    let Some(lines) = literal_lines(sources, holder) else {
        return parse_computed(text, |_| (holder.span, false));
    };
    let in_file = |offset: usize| {
        let (in_text, in_file) = lines[lines.partition_point(|&(start, _)| start <= offset) - 1];
        in_file + offset - in_text
    };
    parse(text, |range| {
        let start = in_file(range.start);
        let end = if range.is_empty() {
            start
        } else {
            in_file(range.end - 1) + 1
        };
        Span::new(holder.span.file, start..end)
    })
}

/// Where each line of a `|` block starts: in its value, and in its file.
fn literal_lines(sources: &Sources, holder: &Node) -> Option<Vec<(usize, usize)>> {
    let file = sources
        .file_of(holder.span)
        .filter(|_| holder.form == Form::Literal)?;
    let mut rest = holder.span.start as usize;
    let mut lines = Vec::new();
    let mut in_text = 0;
    for line in holder.str().split_inclusive('\n') {
        let content = line.trim_end_matches('\n');
        if !content.trim().is_empty() {
            let skipped = file.text.get(rest..)?.len() - file.text[rest..].trim_start().len();
            let start = (rest + skipped).checked_sub(content.len() - content.trim_start().len())?;
            file.text.get(start..)?.starts_with(content).then_some(())?;
            lines.push((in_text, start));
            rest = start + content.len();
        } else if lines.is_empty() {
            lines.push((in_text, rest));
        }
        in_text += line.len();
    }
    (!lines.is_empty()).then_some(lines)
}
