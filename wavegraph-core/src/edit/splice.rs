//! Replacing ranges of bytes, which is all that any edit does.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Splice {
    pub(crate) range: Range<usize>,
    pub(crate) text: String,
}

impl Splice {
    pub(crate) fn replace(range: Range<usize>, text: impl Into<String>) -> Splice {
        Splice {
            range,
            text: text.into(),
        }
    }

    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Splice {
        Splice::replace(at..at, text)
    }

    pub(crate) fn delete(range: Range<usize>) -> Splice {
        Splice::replace(range, "")
    }
}

/// `text` with every splice made. Of two that overlap, the one that starts first is made.
pub(crate) fn spliced(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|splice| {
        (
            splice.range.start,
            !splice.range.is_empty(),
            usize::MAX - splice.range.end,
        )
    });
    let mut result = String::with_capacity(text.len());
    let mut done = 0;
    for splice in splices {
        if let Some(kept) = text
            .get(done..splice.range.start)
            .filter(|_| text.is_char_boundary(splice.range.end))
        {
            result.push_str(kept);
            result.push_str(&splice.text);
            done = splice.range.end;
        }
    }
    result + &text[done..]
}

/// The line break that `text` uses.
pub(crate) fn line_break(text: &str) -> &'static str {
    if text.find('\n').is_some_and(|at| text[..at].ends_with('\r')) {
        "\r\n"
    } else {
        "\n"
    }
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |at| at + 1)
}

/// Where the line that holds `offset` ends, before its line break.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    text[offset..]
        .find(['\r', '\n'])
        .map_or(text.len(), |at| offset + at)
}
