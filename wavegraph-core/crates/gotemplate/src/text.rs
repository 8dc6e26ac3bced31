//! Text that remembers which template line or value each part came from.

use std::ops::Range;
use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_source::yaml::{self, Parsed};
use wavegraph_source::{SourceFile, Span};

/// Where a value was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Origin {
    pub span: Span,
    /// Changing the text at `span` changes this value and, as far as is known, nothing else.
    pub editable: bool,
}

impl Origin {
    pub fn cause(span: Span) -> Origin {
        Origin {
            span,
            editable: false,
        }
    }
}

/// The origin of one stretch of a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Mark {
    start: u32,
    end: u32,
    origin: Origin,
    /// The stretch is a copy of its span, byte for byte, and not a value written there.
    verbatim: bool,
}

impl Mark {
    /// The origin of the part of this stretch that lies in `range`.
    fn part(&self, range: &Range<usize>) -> Origin {
        let start = self.start.max(range.start as u32);
        let end = self.end.min(range.end as u32);
        let Origin { span, editable } = self.origin;
        if self.verbatim {
            let start_in_file = span.start + (start - self.start);
            let span = Span {
                start: start_in_file,
                end: start_in_file + end.saturating_sub(start),
                ..span
            };
            Origin { span, editable }
        } else {
            Origin {
                span,
                editable: editable && (start, end) == (self.start, self.end),
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    string: SmolStr,
    /// In order and without overlap, but there may be gaps.
    marks: Option<Arc<[Mark]>>,
}

impl<S: Into<SmolStr>> From<S> for Text {
    fn from(string: S) -> Text {
        Text {
            string: string.into(),
            marks: None,
        }
    }
}

impl Text {
    pub fn of_file(file: &SourceFile) -> Text {
        let origin = Origin {
            span: Span::new(file.id, 0..file.text.len()),
            editable: true,
        };
        let mark = Mark {
            start: 0,
            end: origin.span.end,
            origin,
            verbatim: true,
        };
        Text {
            string: file.text.as_str().into(),
            marks: Some(Arc::new([mark])),
        }
    }

    /// A string that was written, as one value, at `origin`.
    pub(crate) fn of_value(string: &str, origin: Origin) -> Text {
        let mut output = Output::default();
        output.push_from(string, origin);
        output.finish()
    }

    pub fn as_str(&self) -> &str {
        &self.string
    }

    pub fn shared(&self) -> &SmolStr {
        &self.string
    }

    /// The bytes that it takes in memory.
    pub(super) fn weight(&self) -> usize {
        self.string.len() + size_of_val(self.marks())
    }

    pub(super) fn is_marked(&self) -> bool {
        self.marks.is_some()
    }

    fn marks(&self) -> &[Mark] {
        self.marks.as_deref().unwrap_or_default()
    }

    fn marks_in(&self, range: &Range<usize>) -> impl Iterator<Item = &Mark> {
        let first = self
            .marks()
            .partition_point(|mark| mark.end as usize <= range.start);
        let end = range.end;
        self.marks()[first..]
            .iter()
            .take_while(move |mark| (mark.start as usize) < end)
    }

    /// Where `range` came from.
    pub fn locate(&self, range: Range<usize>) -> Origin {
        if let Some(origin) = self.sole_origin(&range) {
            return origin;
        }
        let is_quoted = matches!(
            self.string.as_bytes().get(range.clone()),
            Some([b'"' | b'\'', .., b'"' | b'\''])
        );
        if is_quoted && let Some(origin) = self.sole_origin(&(range.start + 1..range.end - 1)) {
            return origin;
        }
        if let Some(first) = self.marks_in(&range).next() {
            let header = self.block_header(&range).filter(|_| !first.verbatim);
            return Origin::cause(header.unwrap_or(first.part(&range).span));
        }
        let before = self
            .marks()
            .partition_point(|mark| mark.end as usize <= range.start);
        let nearest = self.marks().get(before.saturating_sub(1));
        Origin::cause(nearest.map_or(Span::NONE, |mark| {
            mark.part(&((mark.end as usize).saturating_sub(1)..mark.end as usize))
                .span
        }))
    }

    /// The `|` or `>` of the block that fills `range`. Such a block holds many values, and the first of
    /// them says nothing about the rest.
    fn block_header(&self, range: &Range<usize>) -> Option<Span> {
        let before = self.string.get(..range.start)?.trim_end();
        let before = before.trim_end_matches(['-', '+']);
        let header = before.strip_suffix(['|', '>'])?.len()..before.len();
        Some(self.marks_in(&header).next()?.part(&header).span)
    }

    fn sole_origin(&self, range: &Range<usize>) -> Option<Origin> {
        let mark = self.marks_in(range).next()?;
        if mark.start as usize > range.start || (mark.end as usize) < range.end {
            return None;
        }
        let mut origin = mark.part(range);
        // A string that prints as a collection cannot be edited as one.
        if origin.editable && !mark.verbatim {
            let printed = &self.string[mark.start as usize..mark.end as usize];
            origin.editable =
                !(printed.starts_with(['[', '{']) || printed.contains(char::is_whitespace));
        }
        Some(origin)
    }

    pub fn slice(&self, range: Range<usize>) -> Text {
        let mut output = Output::default();
        output.push_slice(self, range, true);
        output.finish()
    }

    /// The text without any `unwanted` in it.
    pub fn without(self, unwanted: &str) -> Text {
        let mut output = Output::default();
        let mut kept_from = 0;
        for at in memchr::memmem::find_iter(self.string.as_bytes(), unwanted) {
            output.push_slice(&self, kept_from..at, true);
            kept_from = at + unwanted.len();
        }
        if kept_from == 0 {
            return self;
        }
        output.push_slice(&self, kept_from..self.string.len(), true);
        output.finish()
    }

    pub fn ending_in_line_feed(self) -> Text {
        if self.string.ends_with('\n') {
            self
        } else {
            Text {
                string: [&self.string, "\n"].concat().into(),
                ..self
            }
        }
    }

    /// The text as YAML. What has no origin is put down to `fallback`.
    pub fn yaml(&self, fallback: Span) -> Parsed {
        self.yaml_in(0..self.string.len(), fallback)
    }

    /// As `yaml`, for a part of the text.
    pub fn yaml_in(&self, part: Range<usize>, fallback: Span) -> Parsed {
        yaml::parse_computed(&self.string[part.clone()], |range| {
            let origin = self.locate(part.start + range.start..part.start + range.end);
            (origin.span.or(fallback), origin.editable)
        })
    }
}

/// A text that is being written.
#[derive(Default)]
pub(super) struct Output {
    string: String,
    marks: Vec<Mark>,
}

impl Output {
    pub(super) fn as_str(&self) -> &str {
        &self.string
    }

    pub(super) fn len(&self) -> usize {
        self.string.len()
    }

    /// The bytes that it takes in memory.
    pub(super) fn weight(&self) -> usize {
        self.string.len() + self.marks.len() * size_of::<Mark>()
    }

    pub(super) fn push(&mut self, string: &str) {
        self.string.push_str(string);
    }

    pub(super) fn push_from(&mut self, string: &str, origin: Origin) {
        let start = self.len();
        self.push(string);
        self.mark_since(start, origin);
    }

    /// Puts everything after `start`, which has no origin yet, down to `origin`.
    pub(super) fn mark_since(&mut self, start: usize, origin: Origin) {
        if !origin.span.is_none() {
            self.marks.push(Mark {
                start: start as u32,
                end: self.len() as u32,
                origin,
                verbatim: false,
            });
        }
    }

    /// Copies part of `text` with its origins, which stay editable only if `editable` is set.
    pub(super) fn push_slice(&mut self, text: &Text, range: Range<usize>, editable: bool) {
        let base = self.len();
        let moved = |offset: u32| {
            (base + (offset as usize).clamp(range.start, range.end) - range.start) as u32
        };
        self.marks.extend(text.marks_in(&range).map(|mark| {
            let part = mark.part(&range);
            let origin = Origin {
                span: part.span,
                editable: part.editable && editable,
            };
            Mark {
                start: moved(mark.start),
                end: moved(mark.end),
                origin,
                verbatim: mark.verbatim,
            }
        }));
        self.string.push_str(&text.string[range]);
    }

    pub(super) fn finish(self) -> Text {
        Text {
            string: self.string.into(),
            marks: (!self.marks.is_empty()).then(|| self.marks.into()),
        }
    }
}
