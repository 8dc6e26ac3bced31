//! One file's text, decoded once and parsed once.

use std::path::Path;
use std::sync::OnceLock;
use std::{fs, io};

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::manifest::Problem;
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
    /// The text without its byte-order mark. Every reader of a text file goes through this.
    pub fn decode(bytes: impl AsRef<[u8]>) -> (String, Encoding) {
        let bytes = bytes.as_ref();
        let (text, used, had_errors) = encoding_rs::UTF_8.decode(bytes);
        let encoding = if had_errors {
            Encoding::Damaged
        } else if used == encoding_rs::UTF_16LE {
            Encoding::Utf16LittleEndian
        } else if used == encoding_rs::UTF_16BE {
            Encoding::Utf16BigEndian
        } else if text.len() < bytes.len() {
            // Valid UTF-8 loses nothing but its mark.
            Encoding::Utf8WithMark
        } else {
            Encoding::Utf8
        };
        (text.into_owned(), encoding)
    }

    /// The bytes that `decode` turns into `text`, or `None` for a damaged file.
    pub fn encode(self, text: &str) -> Option<Vec<u8>> {
        // `encoding_rs` has no encoder for UTF-16.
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

/// The text of a file that lies outside any repository.
pub fn read_text(file: &Path) -> io::Result<String> {
    let (text, _) = Encoding::decode(fs::read(file)?);
    Ok(text)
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

    /// Text that lies in no `Sources`. Only this file can say where its spans are.
    pub fn detached(name: &str, text: &str) -> SourceFile {
        SourceFile::new(FileId(0), name.to_owned(), text.to_owned(), Encoding::Utf8)
    }

    /// The file as YAML or JSON.
    pub fn yaml(&self) -> &Parsed {
        self.parsed.get_or_init(|| yaml::parse_file(self))
    }

    /// Why a JSON parser would refuse the file's first value. YAML takes more, such as a comma at the end.
    pub fn json_error(&self) -> Option<Problem> {
        let mut parser = serde_json::Deserializer::from_str(&self.text);
        let error = IgnoredAny::deserialize(&mut parser).err()?;
        let line = self.text.lines().take(error.line()).last();
        let span = line.map_or(self.head(), |line| self.span_of(line));
        Some(Problem::refused(format!("invalid JSON: {error}"), span))
    }

    /// The first line, for what concerns the file as a whole.
    pub fn head(&self) -> Span {
        Span::new(self.id, 0..self.text.lines().next().map_or(0, str::len))
    }

    /// The span of `part`, which must be a slice of this file's own text.
    pub fn span_of(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        Span::new(self.id, start..start + part.len())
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
    fn a_second_mark_is_text_and_is_kept() {
        for encoding in [Utf8WithMark, Utf16LittleEndian, Utf16BigEndian] {
            let bytes = encoding.encode("\u{feff}a").unwrap();
            assert_eq!(Encoding::decode(bytes), ("\u{feff}a".to_owned(), encoding));
        }
    }

    #[test]
    fn broken_utf_16_is_damaged() {
        let odd_length = b"\xff\xfea\0b".as_slice();
        let lone_surrogate = b"\xfe\xff\xd8\0\0a".as_slice();
        for bytes in [odd_length, lone_surrogate] {
            assert_eq!(Encoding::decode(bytes).1, Damaged);
        }
    }

    #[test]
    fn damaged_text_is_read_but_never_written() {
        let (text, encoding) = Encoding::decode(b"# caf\xe9\na: 1");
        assert!(text.ends_with("a: 1"));
        assert_eq!(encoding.encode(&text), None);
    }
}
