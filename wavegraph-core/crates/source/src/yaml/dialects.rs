//! What some of the engines' readers refuse and others take. `docs/files.md` has the table.

use super::YamlError;

/// What reads a file. Each puts code of its own before and after go-yaml.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reader {
    /// A file among a kustomization's resources (`kyaml/kio/byteio_reader.go`).
    Kustomize,
    /// kubectl, and Helm for what a chart renders (`pkg/util/yaml/decoder.go` of apimachinery).
    Kubectl,
    /// A file in an Application's directory. Unlike one that a person applies, it is never a template.
    ArgoCd,
    /// A file of Helm values.
    Values,
    /// A file that is one document, such as a kustomization or `Chart.yaml`.
    Settings,
}

/// Text that can be read, though not by every reader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Oddity {
    EscapedSlash,
    QuestionMarkInBrackets,
    OtherVersion,
    Directive,
    TextAfterSeparator,
    TabBetweenComments,
    NotUtf8,
    Placeholder,
    NullKey,
    KeyIsNoString,
    MergeOfNoMapping,
    NotFinite,
    WrongTag,
}

impl Oddity {
    /// Those that refuse it, or `None` if all do.
    pub(super) fn refused_by(self) -> Option<&'static [Reader]> {
        use Reader::{ArgoCd, Kubectl, Kustomize, Settings, Values};
        Some(match self {
            Oddity::EscapedSlash | Oddity::QuestionMarkInBrackets | Oddity::OtherVersion => {
                return None;
            }
            // These cut the text at each `---` before they parse it.
            Oddity::Directive | Oddity::TextAfterSeparator => &[Kustomize, Kubectl, ArgoCd],
            // Version 3 of go-yaml, which kustomize uses, reads a run of comments as one.
            Oddity::TabBetweenComments => &[Kubectl, ArgoCd, Values],
            // kubectl and Argo CD replace such bytes.
            Oddity::NotUtf8 => &[Kustomize, Values, Settings],
            Oddity::Placeholder => &[Kustomize, ArgoCd, Values],
            // The others turn such a key into a string on the way to JSON.
            Oddity::KeyIsNoString => &[Kustomize],
            Oddity::NullKey | Oddity::MergeOfNoMapping | Oddity::NotFinite | Oddity::WrongTag => {
                &[Kustomize, Kubectl, ArgoCd, Values]
            }
        })
    }

    pub(super) fn message(self) -> &'static str {
        match self {
            Oddity::EscapedSlash => "`\\/` is not an escape that the engine knows; write `/`",
            Oddity::QuestionMarkInBrackets => "inside brackets, a value with `?` needs quotes",
            Oddity::OtherVersion => "the engine reads only YAML 1.1; remove the `%YAML` line",
            Oddity::Directive => {
                "the engine cuts this directive off from its document at `---`; remove it"
            }
            Oddity::TextAfterSeparator => {
                "a line that starts with `---` ends a document, and only a comment may follow on it"
            }
            Oddity::TabBetweenComments => super::scanner::TAB_INDENTS,
            Oddity::NotUtf8 => "this line holds bytes that are not UTF-8; save the file as UTF-8",
            Oddity::Placeholder => {
                "a key cannot be a mapping or a list; a value that starts with `{{` needs quotes"
            }
            Oddity::NullKey => "a key cannot be null; put it in quotes",
            Oddity::KeyIsNoString => {
                "kustomize takes no number or boolean for a key; put it in quotes"
            }
            Oddity::MergeOfNoMapping => {
                "`<<` takes a mapping, or a list of mappings written in place"
            }
            Oddity::NotFinite => "JSON has no `.inf` or `.nan`; put it in quotes",
            Oddity::WrongTag => "this value is not of the type that its tag names",
        }
    }
}

/// The first thing that each reader refuses, of what others take.
#[derive(Clone, Debug, Default)]
pub struct Objections(Vec<(Reader, YamlError)>);

impl Objections {
    pub(super) fn of(&self, reader: Reader) -> Option<&YamlError> {
        let (_, error) = self.0.iter().find(|(objector, _)| *objector == reader)?;
        Some(error)
    }

    pub(super) fn add(&mut self, readers: &[Reader], error: &YamlError) {
        for &reader in readers {
            if self.of(reader).is_none() {
                self.0.push((reader, error.clone()));
            }
        }
    }
}
