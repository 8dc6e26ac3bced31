//! Turns what is piped into a command into the content that it applies.

use wavegraph_source::{Node, Span, Value, yaml};

use crate::reader::Reader;
use crate::stream::{Piece, Stream};
use crate::{Action, Apply, Content, holes, masking};

/// Stand in for a hole's braces, which YAML would take for a mapping's.
const OPEN: &str = "\u{e000}";
const CLOSE: &str = "\u{e001}";

/// The documents of a YAML text with holes.
pub(crate) fn documents(text: &str, span: Span) -> Option<Vec<Node>> {
    let text = holes::plain(text);
    // A hole with a line of its own is a block of unknown keys, unless it lies in a string.
    let without_blocks = || {
        let lines = text.split_inclusive('\n');
        lines
            .filter(|line| !holes::is_hole(line.trim()))
            .collect::<String>()
    };
    parse(&text, span).or_else(|| parse(&without_blocks(), span))
}

fn parse(text: &str, span: Span) -> Option<Vec<Node>> {
    let hidden = holes::replace(text, |name| {
        let is_simple = !name.contains(['\n', '"', '\'', '[', ']', '{', ',', ' ']);
        Some(format!(
            "{OPEN}{}{CLOSE}",
            if is_simple { name } else { "?" }
        ))
    });
    let mut parsed = yaml::parse_computed(&hidden, |_| (span, false));
    if holes::has_hole(text) {
        parsed.documents.iter_mut().for_each(restore_holes);
    }
    parsed.error.is_none().then_some(parsed.documents)
}

fn restore_holes(node: &mut Node) {
    let restored = |text: &str| text.replace(OPEN, "${").replace(CLOSE, "}");
    if let Value::Str(text) = &mut node.value {
        *text = restored(text).into();
    }
    node.items_mut()
        .into_iter()
        .flatten()
        .for_each(restore_holes);
    for entry in node.entries_mut().into_iter().flatten() {
        entry.key = restored(&entry.key).into();
        restore_holes(&mut entry.value);
    }
}

/// A Jinja or Go template as text: each expression is a hole, and each statement is left out.
pub(crate) fn template_with_holes(template: &str) -> String {
    let mut text = String::new();
    let mut rest = template;
    while let Some(start) = rest.find('{') {
        let closer = match rest.get(start..start + 2) {
            Some("{{") => "}}",
            Some("{%") => "%}",
            Some("{#") => "#}",
            _ => {
                text.push_str(&rest[..=start]);
                rest = &rest[start + 1..];
                continue;
            }
        };
        let Some((inner, after)) = rest[start + 2..].split_once(closer) else {
            break;
        };
        text.push_str(&rest[..start]);
        if closer == "}}" {
            let name = inner
                .trim_matches([' ', '-'])
                .rsplit('.')
                .next()
                .unwrap_or_default();
            let is_name = crate::shell::is_name(name) && !inner.trim().contains(' ');
            text.push_str(&holes::named(if is_name { name } else { "?" }));
        }
        rest = after;
    }
    text + rest
}

pub(crate) fn content_of_documents(documents: &[Node]) -> Content {
    let objects: Vec<_> = documents.iter().flat_map(masking::objects_in).collect();
    match objects
        .iter()
        .all(|object| !object.kind().is_empty() && !holes::has_hole(object.kind()))
    {
        true => Content::Objects(objects),
        false => unread("what it applies is not known to be Kubernetes objects"),
    }
}

pub(crate) fn unread(reason: impl Into<String>) -> Content {
    let reason = reason.into();
    Content::Unread { reason }
}

impl Reader<'_> {
    /// The content of a piece, and the only kinds that count in it.
    pub(crate) fn content_of(&self, piece: Piece) -> (Content, Vec<String>) {
        let content = match piece {
            Piece::Manifests(content, kinds) => return (content, kinds),
            Piece::File(path) => Content::Path {
                path,
                is_recursive: false,
            },
            Piece::Unknown(reason) => unread(reason),
            Piece::Text(text) => match documents(&text, self.span()) {
                Some(documents) => content_of_documents(&documents),
                None => {
                    unread("what it applies is not valid YAML without the values that it is given")
                }
            },
        };
        (content, Vec::new())
    }

    /// Applies a stream. `settings` says how, and has no content.
    pub(crate) fn apply(&mut self, stream: Stream, settings: &Apply, context: Option<&str>) {
        let mut applies: Vec<Apply> = Vec::new();
        for piece in self.unpack(stream) {
            let (content, only_kinds) = self.content_of(piece);
            match (applies.last_mut(), content) {
                (_, Content::Objects(objects)) if objects.is_empty() => {}
                (Some(last), content) if last.only_kinds == only_kinds => {
                    last.content.push(content)
                }
                (_, content) => applies.push(Apply {
                    content: vec![content],
                    only_kinds,
                    ..settings.clone()
                }),
            }
        }
        for apply in applies {
            self.emit(Action::Apply(apply), context);
        }
    }
}

impl Apply {
    /// A client-side apply of nothing yet.
    pub(crate) fn in_namespace(namespace: Option<&str>) -> Apply {
        Apply {
            content: Vec::new(),
            namespace: namespace.map(str::to_owned),
            is_server_side: false,
            only_kinds: Vec::new(),
        }
    }
}
