//! Turns words into arguments: substitution, splitting, braces and globs.

use super::state::Shell;
use super::syntax::{Block, Part, PartKind, Word};
use crate::reader::Reader;
use crate::stream::{Piece, Stream};
use crate::{holes, limits, pattern};

#[derive(Default)]
struct Field {
    text: String,
    /// It has been quoted, so it is an argument even when it is empty.
    is_kept: bool,
    has_pattern: bool,
    has_braces: bool,
}

impl Reader<'_> {
    /// A word as one text, as in an assignment.
    pub(super) fn text(&mut self, shell: &mut Shell, word: &Word) -> String {
        self.joined(shell, word, str::to_owned)
    }

    /// A word as a pattern, in which what is quoted stands for itself.
    pub(super) fn pattern(&mut self, shell: &mut Shell, word: &Word) -> String {
        self.joined(shell, word, pattern::escape)
    }

    fn joined(&mut self, shell: &mut Shell, word: &Word, quote: fn(&str) -> String) -> String {
        let mut text = String::new();
        for part in word {
            let value = self.values(shell, part).join(" ");
            text.push_str(&if part.is_quoted { quote(&value) } else { value });
            if text.len() > limits::TEXT {
                break;
            }
        }
        self.afford(text)
    }

    pub(super) fn fields(&mut self, shell: &mut Shell, words: &[Word]) -> Vec<String> {
        let mut arguments = Vec::new();
        for word in words {
            for field in self.split(shell, word) {
                if field.text.is_empty() && !field.is_kept {
                    continue;
                }
                let choices = if field.has_braces {
                    expand_braces(field.text)
                } else {
                    vec![field.text]
                };
                for choice in self.bounded(choices) {
                    let is_glob =
                        field.has_pattern && !choice.starts_with('-') && !holes::has_hole(&choice);
                    let found = if is_glob {
                        self.glob(&shell.directory, &choice)
                    } else {
                        Vec::new()
                    };
                    self.spend_text(choice.len());
                    arguments.extend(if found.is_empty() {
                        vec![choice]
                    } else {
                        found
                    });
                }
            }
            arguments = self.bounded(arguments);
        }
        self.spend(arguments.len() / 8);
        arguments
    }

    fn split(&mut self, shell: &mut Shell, word: &Word) -> Vec<Field> {
        let mut fields = Vec::new();
        let mut field = Field::default();
        let mut size = 0;
        for part in word {
            let values = self.values(shell, part);
            size += values.iter().map(String::len).sum::<usize>();
            if size > limits::TEXT {
                self.spend_text(size);
                return Vec::new();
            }
            let is_written = matches!(part.kind, PartKind::Text(_));
            let is_split = !part.is_quoted && !is_written;
            let separators = shell.get("IFS").unwrap_or(" \t\n");
            let pieces = values
                .iter()
                .flat_map(|value| value.split(|next| is_split && separators.contains(next)));
            for (index, piece) in pieces.enumerate() {
                if index > 0 {
                    fields.push(std::mem::take(&mut field));
                }
                field.text.push_str(piece);
                field.is_kept |= part.is_quoted;
                field.has_pattern |= !part.is_quoted && piece.contains(['*', '?', '[']);
                field.has_braces |= !part.is_quoted && is_written && piece.contains('{');
            }
        }
        fields.push(field);
        fields
    }

    /// Only `$@` and arrays have more than one.
    fn values(&mut self, shell: &mut Shell, part: &Part) -> Vec<String> {
        let value = match &part.kind {
            PartKind::Text(text) => text.clone(),
            PartKind::Parameter(parameter) => {
                let values = self.nested(|reader| reader.parameter(shell, parameter));
                return values.unwrap_or_default();
            }
            PartKind::Output(block) => {
                let output = self.substitute(shell, block);
                self.substituted(output)
            }
            PartKind::Process(block) => {
                let output = self.substitute(shell, block);
                let name = format!("/dev/fd/{}", self.written.len());
                self.write_file("", &name, output);
                name
            }
            PartKind::Arithmetic(word) => {
                let value = self
                    .nested(|reader| reader.calculate(shell, word))
                    .flatten();
                value.map_or_else(|| holes::UNKNOWN.to_owned(), |value| value.to_string())
            }
        };
        vec![value]
    }

    fn substitute(&mut self, shell: &mut Shell, block: &Block) -> Stream {
        let (output, status) = self.capture(|reader| reader.run_block(&mut shell.clone(), block));
        shell.substitution_status = Some(status);
        output
    }

    /// Output as the value of `$(…)`. A file of manifests is not spelt out, so that it keeps its path.
    pub(crate) fn substituted(&mut self, output: Stream) -> String {
        if let [Piece::File(path)] = output.as_slice()
            && matches!(wavegraph_source::path::extension(path), "yaml" | "yml")
        {
            return self.pack(output);
        }
        self.text_of(output).trim_end_matches('\n').to_owned()
    }
}

/// The words that `a{b,c}` and `{1..3}` stand for. Past the limit, it stops with one too many.
fn expand_braces(word: String) -> Vec<String> {
    let mut words = Vec::new();
    let mut pending = vec![word];
    while let Some(word) = pending.pop() {
        if words.len() + pending.len() > limits::TURNS {
            return vec![String::new(); limits::TURNS + 1];
        }
        match first_braces(&word) {
            Some((head, choices, tail)) => {
                pending.extend(
                    choices
                        .iter()
                        .rev()
                        .map(|choice| format!("{head}{choice}{tail}")),
                );
            }
            None => words.push(word),
        }
    }
    words
}

fn first_braces(word: &str) -> Option<(&str, Vec<String>, &str)> {
    if word.len() > limits::SHORT_TEXT {
        return None;
    }
    word.match_indices('{').find_map(|(start, _)| {
        let (inner, tail) = word[start + 1..].split_once('}')?;
        if word[..start].ends_with('$') || inner.contains('{') {
            return None;
        }
        let choices = match inner.split_once("..") {
            _ if inner.contains(',') => inner.split(',').map(str::to_owned).collect(),
            Some((first, last)) => super::text_tools::sequence(first, last)?,
            None => return None,
        };
        Some((&word[..start], choices, tail))
    })
}
