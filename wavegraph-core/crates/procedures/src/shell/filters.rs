//! Programs that fetch manifests or pass them on.

use std::sync::LazyLock;

use regex::Regex;
use wavegraph_source::manifest::Object;

use super::state::{Shell, Status};
use crate::commands::{Arguments, Flags};
use crate::reader::Reader;
use crate::stream::{Piece, Stream};
use crate::{Content, holes, manifests, masking, paths};

const CURL: Flags = Flags {
    short: &[('o', "output"), ('O', "remote-name")],
    switches: &[
        "s",
        "S",
        "L",
        "f",
        "k",
        "v",
        "remote-name",
        "silent",
        "location",
        "fail",
        "show-error",
    ],
};
const WGET: Flags = Flags {
    short: &[('O', "output")],
    switches: &["q", "c", "quiet"],
};
const FILTER: Flags = Flags {
    short: &[],
    switches: &[
        "d",
        "decrypt",
        "e",
        "E",
        "r",
        "n",
        "N",
        "P",
        "i",
        "a",
        "env",
        "strict",
        "in-place",
        "inplace",
        "exit-status",
        "no-doc",
        "y",
        "unwrapScalar",
        "quiet",
    ],
};

static SELECTION: LazyLock<Regex> = LazyLock::new(|| {
    let test = r#"\.kind *== *"[A-Za-z0-9]+""#;
    masking::regex(&format!(
        r"^(?:\. *\| *)?select\( *{test}(?: +or +{test})* *\)$"
    ))
});

impl Reader<'_> {
    pub(super) fn run_filter(
        &mut self,
        shell: &Shell,
        program: &str,
        words: &[String],
    ) -> Option<Status> {
        let directory = &shell.directory;
        let arguments = Arguments::parse(words, &FILTER);
        let operands = arguments.words();
        let stream = match (program, operands.as_slice()) {
            ("cat", files) => self.open_all(directory, files),
            ("curl", _) => return self.download(directory, &Arguments::parse(words, &CURL), false),
            ("wget", _) => return self.download(directory, &Arguments::parse(words, &WGET), true),
            ("tee", files) => {
                let input = self.take_input();
                files
                    .iter()
                    .for_each(|file| self.write_file(directory, file, input.clone()));
                input
            }
            ("sops", ["decrypt", files @ ..]) => self.filtered(directory, files),
            ("sops", files) if arguments.has("d") || arguments.has("decrypt") => {
                self.filtered(directory, files)
            }
            ("op", ["inject", files @ ..]) => {
                let named = Vec::from_iter(arguments.value("in-file"));
                self.filtered(directory, if files.is_empty() { &named } else { files })
            }
            ("vals", ["eval", ..]) => self.filtered(directory, &arguments.values("f")),
            ("envsubst", _) => self.substitute_environment(shell),
            ("sed" | "gsed", _) if !words.iter().any(|word| word.starts_with("-i")) => {
                self.edit_stream(directory, &arguments, words)?
            }
            ("minijinja-cli" | "j2" | "jinja2", [file, ..]) => self.rendered(shell, file, true),
            ("gomplate", _) => self.rendered(
                shell,
                arguments
                    .value("f")
                    .or(arguments.value("file"))
                    .unwrap_or("-"),
                false,
            ),
            ("yq", _) if !arguments.has("i") => self.select(directory, &operands)?,
            _ => return None,
        };
        match arguments
            .value("output")
            .or(arguments.value("o"))
            .filter(|_| program != "yq")
        {
            Some(file) => self.write_file(directory, file, stream),
            None => self.write(stream),
        }
        Some(Status::Presumed)
    }

    /// The files, or the input if there are none.
    pub(super) fn open_all(&mut self, directory: &str, files: &[&str]) -> Stream {
        let files = if files.is_empty() { &["-"] } else { files };
        files
            .iter()
            .flat_map(|file| self.open(directory, file))
            .collect()
    }

    fn download(&mut self, directory: &str, arguments: &Arguments, saves: bool) -> Option<Status> {
        let url = arguments
            .words()
            .into_iter()
            .find(|word| paths::is_url(word))?;
        let stream = vec![Piece::manifests(Content::Url(holes::plain(url)))];
        let own_name =
            (saves || arguments.has("remote-name")).then(|| wavegraph_source::path::file_name(url));
        match arguments.value("output").or(own_name) {
            None | Some("-") => self.write(stream),
            Some(file) => self.write_file(directory, file, stream),
        }
        Some(Status::Presumed)
    }

    /// What a filter makes of files if it changes their text but not which objects they hold.
    fn filtered(&mut self, directory: &str, files: &[&str]) -> Stream {
        let input = self.open_all(directory, files);
        self.map_text(input, |text| Some(text.to_owned()))
    }

    /// Changes the text in a stream. A file that is manifests as it stands keeps its path.
    fn map_text(&mut self, stream: Stream, change: impl Fn(&str) -> Option<String>) -> Stream {
        let mut changed = Stream::new();
        for piece in self.unpack(stream) {
            changed.push(match piece {
                Piece::File(path) if self.stands_as_yaml(&path) => {
                    Piece::manifests(Content::Path {
                        path,
                        is_recursive: false,
                    })
                }
                Piece::File(_) | Piece::Text(_) => match change(&self.text_of(vec![piece])) {
                    Some(text) => Piece::Text(self.afford(text)),
                    None => Piece::Unknown("it reads text that a filter has changed".to_owned()),
                },
                other => other,
            });
        }
        changed
    }

    fn stands_as_yaml(&self, path: &str) -> bool {
        if !self.sources.is_file(path) {
            return true;
        }
        self.sources.file(path).is_ok_and(|file| {
            let is_named =
                |document: &wavegraph_source::Node| !document.at("metadata.name").is_mapping();
            let parsed = file.yaml();
            parsed.is_whole()
                && parsed
                    .documents
                    .iter()
                    .all(|document| document.is_mapping() && is_named(document))
        })
    }

    pub(crate) fn substitute_environment(&mut self, shell: &Shell) -> Stream {
        let input = self.take_input();
        self.map_text(input, |text| with_environment(shell, text))
    }

    fn edit_stream(
        &mut self,
        directory: &str,
        arguments: &Arguments,
        words: &[String],
    ) -> Option<Stream> {
        let operands = arguments.words();
        let count = words.iter().filter(|word| *word == "-e").count().max(1);
        let (scripts, files) = operands
            .split_at_checked(count)
            .filter(|_| !arguments.has("n"))?;
        let input = self.open_all(directory, files);
        Some(self.map_text(input, |text| {
            let edited = scripts.iter().try_fold(text.to_owned(), |text, script| {
                super::text_tools::sed(script, &text)
            });
            edited.or_else(|| text.contains("kind:").then(|| text.to_owned()))
        }))
    }

    fn rendered(&mut self, shell: &Shell, file: &str, is_jinja: bool) -> Stream {
        let mut stream = Stream::new();
        let input = self.open(&shell.directory, file);
        for piece in self.unpack(input) {
            let text = self.text_of(vec![piece.clone()]);
            if !text.contains("{{") && !text.contains("{%") {
                stream.push(piece);
                continue;
            }
            let text = match is_jinja {
                true => Some(self.render_jinja(shell, &text)),
                false => with_environment(shell, &manifests::template_with_holes(&text)),
            };
            stream.push(text.map_or_else(|| Piece::output_of("a template"), Piece::Text));
        }
        stream
    }

    /// `yq`, where it keeps everything, selects by kind, or prints one field of a file.
    fn select(&mut self, directory: &str, operands: &[&str]) -> Option<Stream> {
        let operands = match operands {
            ["e" | "ea" | "eval" | "eval-all", rest @ ..] => rest,
            _ => operands,
        };
        let (expression, files) = operands.split_first()?;
        let expression = expression.trim();
        if expression == "." {
            return Some(self.filtered(directory, files));
        }
        if !expression.contains("select") || !SELECTION.is_match(expression) {
            return self.field_of_file(directory, expression, files);
        }
        let kinds: Vec<String> = expression
            .split('"')
            .skip(1)
            .step_by(2)
            .map(str::to_owned)
            .collect();
        let input = self.filtered(directory, files);
        Some(
            input
                .into_iter()
                .map(|piece| self.only_kinds(piece, &kinds))
                .collect(),
        )
    }

    fn only_kinds(&self, piece: Piece, kinds: &[String]) -> Piece {
        match self.content_of(piece) {
            (Content::Objects(mut objects), _) => {
                objects.retain(|object: &Object| kinds.iter().any(|kind| kind == object.kind()));
                Piece::manifests(Content::Objects(objects))
            }
            (content, earlier) => {
                let mut kinds = kinds.to_vec();
                kinds.retain(|kind| earlier.is_empty() || earlier.contains(kind));
                Piece::Manifests(
                    if kinds.is_empty() {
                        Content::Objects(Vec::new())
                    } else {
                        content
                    },
                    kinds,
                )
            }
        }
    }

    fn field_of_file(
        &mut self,
        directory: &str,
        expression: &str,
        files: &[&str],
    ) -> Option<Stream> {
        let [file] = files else {
            return None;
        };
        let file = self
            .sources
            .file(&self.resolve_file(directory, file)?)
            .ok()?;
        let ([document], false) = (file.yaml().documents.as_slice(), file.text.contains("ENC["))
        else {
            return None;
        };
        let keys = expression.strip_prefix('.')?;
        let values = match keys.strip_suffix("[]") {
            Some(keys) => document.at(keys).items(),
            None => std::slice::from_ref(document.at(keys)),
        };
        let lines: Option<String> = values
            .iter()
            .map(|value| Some(format!("{}\n", value.text()?)))
            .collect();
        lines
            .filter(|lines| !lines.is_empty())
            .map(|lines| vec![Piece::Text(lines)])
    }
}

/// `text` with the variables that `shell` exports, or `None` if that is too much.
fn with_environment(shell: &Shell, text: &str) -> Option<String> {
    let mut size = text.len();
    let filled = holes::replace(text, |name| {
        let value = shell
            .get(name)
            .filter(|_| shell.variables[name].is_exported)?;
        size += value.len();
        (size <= crate::limits::TEXT).then(|| value.to_owned())
    });
    (size <= crate::limits::TEXT).then_some(filled)
}
