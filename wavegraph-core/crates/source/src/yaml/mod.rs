//! YAML and JSON to nodes.
//!
//! Every engine reads YAML with go-yaml, which takes some text that the standard forbids and refuses
//! some that it allows. A verdict on a file has to be go-yaml's, so this parser follows its rules.

mod builder;
mod cursor;
mod dialects;
mod fault;
mod json;
mod parser;
mod scalar;
mod scanner;
mod stream;
mod strings;
#[cfg(test)]
mod tests;
mod token;

use std::ops::Range;

pub use dialects::{Objections, Reader};
pub(crate) use fault::invisible_character;
pub use fault::{YamlError, YamlErrorKind};
pub use scalar::plain_value;
use stream::Origin;

use super::{Encoding, Form, Node, SourceFile, Sources, Span};

#[derive(Clone, Debug, Default)]
pub struct Parsed {
    /// The documents that parsed, without the empty ones.
    pub documents: Vec<Node>,
    /// The first fault that every reader finds, or the limit that was passed. Documents after a fault
    /// are still read.
    pub error: Option<YamlError>,
    /// What only some readers refuse. [`error_for`](Parsed::error_for) asks for one of them.
    pub objections: Objections,
    /// Keys that repeat in one mapping. The last value stands, as with kubectl.
    pub duplicate_keys: Vec<Span>,
    /// The first text that lies between the end of a document and the next `---`. The engines drop it.
    pub dropped: Option<Span>,
}

impl Parsed {
    /// Why `reader` would refuse the text, or the limit that was passed.
    pub fn error_for(&self, reader: Reader) -> Option<YamlError> {
        self.objections.of(reader).or(self.error.as_ref()).cloned()
    }

    /// Whether `documents` holds all that the text does.
    pub fn is_whole(&self) -> bool {
        self.error.is_none() && self.dropped.is_none()
    }

    fn passed_limit(&self) -> bool {
        matches!(&self.error, Some(error) if error.kind == YamlErrorKind::Limit)
    }

    fn first(&self) -> Node {
        self.documents.first().cloned().unwrap_or_default()
    }

    /// Each document laid over those before it: how Helm reads a values file.
    pub fn merged(&self) -> Result<Node, YamlError> {
        if let Some(error) = self.error_for(Reader::Values) {
            return Err(error);
        }
        let mut all = self.first();
        self.documents
            .iter()
            .skip(1)
            .filter(|next| next.is_mapping())
            .for_each(|next| all.merge(next));
        Ok(all)
    }

    /// The first document, or null if there is none: how the engines read their settings.
    pub fn single(&self) -> Result<Node, YamlError> {
        match self.error_for(Reader::Settings) {
            Some(error) => Err(error),
            None => Ok(self.first()),
        }
    }

    /// As `single`, for wavegraph's own files, which need not suit go-yaml.
    pub fn single_in_any_dialect(&self) -> Result<Node, YamlError> {
        match &self.error {
            Some(error) if error.kind != YamlErrorKind::Dialect => Err(error.clone()),
            _ => Ok(self.first()),
        }
    }
}

pub(crate) fn parse_file(file: &SourceFile) -> Parsed {
    let origin = match file.encoding {
        Encoding::Damaged => Origin::DamagedFile,
        _ => Origin::File,
    };
    stream::read(&file.text, origin, &|range| {
        (Span::new(file.id, range), true)
    })
}

/// Parses `text`; `locate` says where each range of it came from.
pub fn parse(text: &str, locate: impl Fn(Range<usize>) -> Span) -> Parsed {
    stream::read(text, Origin::Text, &|range| (locate(range), true))
}

/// Parses computed text. `locate` also says whether the span holds that very text; where it does
/// not, collections are `Form::Synthetic` and scalars are marked `shared`, so neither is edited.
pub fn parse_computed(text: &str, locate: impl Fn(Range<usize>) -> (Span, bool)) -> Parsed {
    stream::read(text, Origin::Text, &locate)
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
