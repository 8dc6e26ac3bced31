//! What flows through pipes, heredocs, variables and temporary files.

use crate::reader::Reader;
use crate::{Content, holes, limits, paths};

/// The hole for what a query of the cluster prints. The cluster is empty, so tests take it for nothing.
pub(crate) const ABSENT: &str = "${?absent}";

pub(crate) type Stream = Vec<Piece>;

#[derive(Clone, Debug)]
pub(crate) enum Piece {
    Text(String),
    /// A file of the repository, as it stands. It need not exist.
    File(String),
    /// Manifests whose text is not known, and the kinds that a filter has kept of them.
    Manifests(Content, Vec<String>),
    /// The reason completes "is not followed, since …".
    Unknown(String),
}

impl Piece {
    pub(crate) fn manifests(content: Content) -> Piece {
        Piece::Manifests(content, Vec::new())
    }

    pub(crate) fn output_of(program: &str) -> Piece {
        Piece::Unknown(format!(
            "it reads the output of `{}`",
            holes::plain(program)
        ))
    }

    fn size(&self) -> usize {
        match self {
            Piece::Text(text) => text.len(),
            Piece::Manifests(Content::Objects(objects), _) => objects.len() * limits::STEP_TEXT,
            _ => limits::STEP_TEXT,
        }
    }
}

impl Reader<'_> {
    pub(crate) fn write(&mut self, stream: Stream) {
        if self.output.is_none() || !self.spend_text(stream.iter().map(Piece::size).sum()) {
            return;
        }
        let output = self.output.get_or_insert_default();
        for piece in stream {
            match (output.last_mut(), piece) {
                (Some(Piece::Text(text)), Piece::Text(more)) => text.push_str(&more),
                (_, piece) => output.push(piece),
            }
        }
    }

    pub(crate) fn print_line(&mut self, line: &str) {
        self.write(vec![Piece::Text(format!("{line}\n"))]);
    }

    /// What `work` writes.
    pub(crate) fn capture<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (Stream, T) {
        let outer = self.output.replace(Stream::new());
        let result = work(self);
        let written = std::mem::replace(&mut self.output, outer);
        (written.unwrap_or_default(), result)
    }

    pub(crate) fn take_input(&mut self) -> Stream {
        match &mut self.input {
            Some(input) => std::mem::take(input),
            None => vec![Piece::Unknown("its input is not known".to_owned())],
        }
    }

    /// The name under which a written file is kept.
    fn file_key(&self, directory: &str, word: &str) -> String {
        self.resolve(directory, word)
            .unwrap_or_else(|| paths::join(directory, word))
    }

    pub(crate) fn written_to(&self, directory: &str, word: &str) -> Option<&Stream> {
        if self.written.is_empty() {
            return None;
        }
        self.written.get(&self.file_key(directory, word))
    }

    pub(crate) fn write_file(&mut self, directory: &str, word: &str, stream: Stream) {
        if self.spend_text(stream.iter().map(Piece::size).sum()) {
            self.written.insert(self.file_key(directory, word), stream);
        }
    }

    /// What reading the file `word` yields. `-` is the input.
    pub(crate) fn open(&mut self, directory: &str, word: &str) -> Stream {
        if matches!(word, "-" | "/dev/stdin") {
            return self.take_input();
        }
        if let Some(stream) = self.written_to(directory, word).cloned() {
            self.spend_text(stream.iter().map(Piece::size).sum());
            return stream;
        }
        match self.locate(directory, word) {
            Ok(path) => vec![Piece::File(path)],
            Err(reason) => vec![Piece::Unknown(reason)],
        }
    }

    /// As `resolve`, with the reason why `word` is no path of the repository.
    pub(crate) fn locate(&self, directory: &str, word: &str) -> Result<String, String> {
        let shown = holes::plain(word);
        if word.is_empty() {
            return Err("it is given an empty path".to_owned());
        }
        if holes::has_hole(word) && holes::known_part(word).trim_matches(['/', '.']).is_empty() {
            return Err(format!("the path `{shown}` is not known"));
        }
        self.resolve(directory, word)
            .ok_or_else(|| format!("`{shown}` lies outside the repository"))
    }

    /// The text of a stream. What is no known text becomes a hole that `unpack` can turn back.
    pub(crate) fn text_of(&mut self, stream: Stream) -> String {
        let mut text = String::new();
        for piece in stream {
            match piece {
                Piece::Text(more) => text.push_str(&more),
                Piece::File(path) if self.sources.is_file(&path) => {
                    match self.sources.file(&path) {
                        Ok(file) => text.push_str(&file.text.replace("\r\n", "\n")),
                        Err(_) => text.push_str(holes::UNKNOWN),
                    }
                }
                other => text.push_str(&self.pack(vec![other])),
            }
            if text.len() > limits::TEXT {
                return holes::UNKNOWN.to_owned();
            }
        }
        self.afford(text)
    }

    /// A hole that stands for `stream`.
    pub(crate) fn pack(&mut self, stream: Stream) -> String {
        self.captured.push(stream);
        holes::named(&format!("?{}", self.captured.len() - 1))
    }

    /// The stream that `hole` stands for.
    pub(crate) fn packed(&self, hole: &str) -> Option<&Stream> {
        let index: usize = holes::name_of(hole)?.strip_prefix('?')?.parse().ok()?;
        self.captured.get(index)
    }

    /// Whether `text` only stands for what some program prints.
    pub(crate) fn is_unknown_output(&self, text: &str) -> bool {
        matches!(
            self.packed(text).map(Vec::as_slice),
            Some([Piece::Unknown(_)])
        )
    }

    /// `stream`, where each line that stands for another stream is that stream.
    pub(crate) fn unpack(&mut self, stream: Stream) -> Stream {
        let (unpacked, ()) = self.capture(|reader| {
            for piece in stream {
                let Piece::Text(text) = piece else {
                    reader.write(vec![piece]);
                    continue;
                };
                for line in text.split_inclusive('\n') {
                    let inner = reader.packed(line.trim_end()).cloned();
                    reader.write(inner.unwrap_or_else(|| vec![Piece::Text(line.to_owned())]));
                }
            }
        });
        unpacked
    }
}
