//! One file's text, decoded once and parsed once.

use std::sync::OnceLock;

use super::yaml::{self, Parsed};
use super::{FileId, Span};

/// How a file's text is stored, so that an edit can store it the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16LittleEndian,
    Utf16BigEndian,
    /// Some bytes were not text and were replaced, so the file must never be written back.
    Damaged,
}

impl Encoding {
    /// The text without its byte-order mark.
    pub fn decode(mut bytes: Vec<u8>) -> (String, Encoding) {
        let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16, encoding| {
            let (pairs, odd) = rest.as_chunks::<2>();
            let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
            match String::from_utf16(&units) {
                Ok(text) if odd.is_empty() => (text, encoding),
                _ => (String::from_utf16_lossy(&units), Encoding::Damaged),
            }
        };
        let encoding = match bytes.as_slice() {
            [0xFF, 0xFE, rest @ ..] => {
                return utf16(rest, u16::from_le_bytes, Encoding::Utf16LittleEndian);
            }
            [0xFE, 0xFF, rest @ ..] => {
                return utf16(rest, u16::from_be_bytes, Encoding::Utf16BigEndian);
            }
            [0xEF, 0xBB, 0xBF, ..] => {
                bytes.drain(..3);
                Encoding::Utf8WithMark
            }
            _ => Encoding::Utf8,
        };
        match String::from_utf8(bytes) {
            Ok(text) => (text, encoding),
            Err(error) => (
                String::from_utf8_lossy(error.as_bytes()).into_owned(),
                Encoding::Damaged,
            ),
        }
    }

    /// The bytes that `decode` turns into `text`, or `None` for a damaged file.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        let marked = || "\u{feff}".encode_utf16().chain(text.encode_utf16());
        match self {
            Encoding::Utf8 => Some(text.into()),
            Encoding::Utf8WithMark => Some(["\u{feff}", text].concat().into()),
            Encoding::Utf16LittleEndian => Some(marked().flat_map(u16::to_le_bytes).collect()),
            Encoding::Utf16BigEndian => Some(marked().flat_map(u16::to_be_bytes).collect()),
            Encoding::Damaged => None,
        }
    }
}

#[derive(Debug)]
pub struct SourceFile {
    pub id: FileId,
    /// The path with every link followed.
    pub path: String,
    pub text: String,
    pub encoding: Encoding,
    line_starts: OnceLock<Vec<u32>>,
    parsed: OnceLock<Parsed>,
}

impl SourceFile {
    pub(super) fn new(id: FileId, path: String, text: String, encoding: Encoding) -> SourceFile {
        SourceFile {
            id,
            path,
            text,
            encoding,
            line_starts: OnceLock::new(),
            parsed: OnceLock::new(),
        }
    }

    /// The file as YAML or JSON.
    pub fn yaml(&self) -> &Parsed {
        self.parsed
            .get_or_init(|| yaml::parse(&self.text, |range| Span::new(self.id, range)))
    }

    /// The first line, for what concerns the file as a whole.
    pub fn head(&self) -> Span {
        Span::new(self.id, 0..self.text.lines().next().map_or(0, str::len))
    }

    /// The line and character at a byte offset, both counted from 1.
    pub fn position(&self, offset: u32) -> (u32, u32) {
        let starts = self.line_starts.get_or_init(|| {
            let breaks = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0)
                .chain(breaks.map(|at| at as u32 + 1))
                .collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        let before = self.text.get(starts[line - 1] as usize..offset as usize);
        (
            line as u32,
            before.map_or(0, |text| text.chars().count()) as u32 + 1,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding::{self, *};

    #[test]
    fn every_encoding_survives_a_round_trip() {
        for encoding in [Utf8, Utf8WithMark, Utf16LittleEndian, Utf16BigEndian] {
            let bytes = encoding.encode("név: 波\r\n").unwrap();
            assert_eq!(
                Encoding::decode(bytes),
                ("név: 波\r\n".to_owned(), encoding)
            );
        }
    }

    #[test]
    fn damaged_text_is_read_but_never_written() {
        let (text, encoding) = Encoding::decode(b"# caf\xe9\na: 1".to_vec());
        assert!(text.ends_with("a: 1"));
        assert_eq!(encoding.encode(&text), None);
    }
}
