//! A script's text, and where in a file each of its lines comes from.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use wavegraph_source::{Form, Node, SourceFile, Span};

use super::parse::parse;
use super::syntax::Block;
use crate::cache::Cache;
use crate::reader::Reader;

pub(crate) struct Script {
    text: String,
    pub(super) body: Arc<Block>,
    origin: Origin,
}

enum Origin {
    /// Computed text, of which every command has this span.
    Computed(Span),
    Lines(Arc<SourceFile>, Vec<Line>),
}

struct Line {
    /// Where it starts in the script.
    start: usize,
    span: Span,
    length: usize,
    /// How many bytes at its start and at its end are as the file has them. A template may lie between.
    same_start: usize,
    same_end: usize,
}

impl Line {
    fn new(start: usize, made: &str, written: &str, span: Span) -> Line {
        let length = made.len();
        let is_same = |(made, written): &(u8, u8)| made == written;
        let (same_start, same_end) = match made == written {
            true => (length, length),
            false => (
                made.bytes()
                    .zip(written.bytes())
                    .take_while(is_same)
                    .count(),
                made.bytes()
                    .rev()
                    .zip(written.bytes().rev())
                    .take_while(is_same)
                    .count(),
            ),
        };
        Line {
            start,
            span,
            length,
            same_start,
            same_end,
        }
    }

    /// Where an offset of the script lies in the file, unless a template made the text there.
    fn in_file(&self, offset: usize) -> Option<usize> {
        let before = (offset - self.start).min(self.length);
        let after = self.length - before;
        match self.span.range() {
            written if after == 0 => Some(written.end),
            written if before <= self.same_start => Some(written.start + before),
            written => (after <= self.same_end).then(|| written.end - after),
        }
    }
}

impl Script {
    pub(crate) fn computed(cache: &Cache, text: &str, span: Span) -> Rc<Script> {
        Script::new(cache, text.replace("\r\n", "\n"), Origin::Computed(span))
    }

    pub(crate) fn of_file(cache: &Cache, file: &Arc<SourceFile>) -> Rc<Script> {
        let lines = file.text.lines().map(|line| (line, file.span_of(line)));
        Script::of_lines(cache, file, lines)
    }

    /// Lines, each with the text of `file` that it was made from.
    pub(crate) fn of_lines(
        cache: &Cache,
        file: &Arc<SourceFile>,
        lines: impl IntoIterator<Item = (impl AsRef<str>, Span)>,
    ) -> Rc<Script> {
        let mut text = String::new();
        let mut origins = Vec::new();
        for (line, span) in lines {
            let written = file.text.get(span.range()).unwrap_or_default();
            origins.push(Line::new(text.len(), line.as_ref(), written, span));
            text.push_str(line.as_ref());
            text.push('\n');
        }
        Script::new(cache, text, Origin::Lines(file.clone(), origins))
    }

    /// The script `text`, which a template made of the YAML string `node`.
    pub(crate) fn of_node(reader: &Reader, node: &Node, text: &str) -> Rc<Script> {
        let file = reader.sources.file_of(node.span);
        let spans = file.as_ref().and_then(|file| line_spans(file, node));
        match (file, spans) {
            (Some(file), Some(spans)) if spans.len() == text.lines().count() => {
                Script::of_lines(reader.cache, &file, text.lines().zip(spans))
            }
            _ => Script::computed(reader.cache, text, node.span),
        }
    }

    fn new(cache: &Cache, text: String, origin: Origin) -> Rc<Script> {
        let body = cache.scripts.get(&text, || parse(&text));
        Rc::new(Script { text, body, origin })
    }

    pub(super) fn size(&self) -> usize {
        self.text.len()
    }

    pub(crate) fn span_of(&self, range: Range<usize>) -> Span {
        let (file, lines) = match &self.origin {
            Origin::Computed(span) => return *span,
            Origin::Lines(file, lines) => (file, lines),
        };
        let line_at = |offset| lines[..lines.partition_point(|line| line.start <= offset)].last();
        let (Some(first), Some(last)) = (
            line_at(range.start),
            line_at(range.end.max(range.start + 1) - 1),
        ) else {
            return file.head();
        };
        let start = first
            .in_file(range.start)
            .unwrap_or(first.span.range().start);
        let end = last.in_file(range.end).unwrap_or(last.span.range().end);
        Span::new(file.id, start..end.max(start))
    }

    /// A part of the script, as its file has it.
    pub(crate) fn written(&self, range: Range<usize>) -> &str {
        let text = match &self.origin {
            Origin::Computed(_) => self.text.get(range),
            Origin::Lines(file, _) => file.text.get(self.span_of(range).range()),
        };
        text.unwrap_or_default()
    }
}

/// Where each line of a YAML string is written.
fn line_spans(file: &SourceFile, node: &Node) -> Option<Vec<Span>> {
    let mut rest = file.text.get(node.span.range())?;
    let mut spans = Vec::new();
    for line in node.str().lines() {
        let Some(start) = rest.find(line) else {
            let is_one_line = node.form != Form::Literal && node.str().lines().count() == 1;
            return is_one_line.then(|| vec![node.span]);
        };
        spans.push(file.span_of(&rest[start..start + line.len()]));
        rest = &rest[start + line.len()..];
    }
    Some(spans)
}
