//! From the documents of a file to objects.

use super::{Object, Problem, Rendered};
use crate::yaml::{Parsed, Reader, invisible_character};
use crate::{Node, SourceFile};

impl Problem {
    /// Objects written one after another without `---` read as one, with repeated keys. If the
    /// first has plainly ended, the rest is dropped.
    pub fn of_lost_separator(file: &SourceFile) -> Option<Problem> {
        if let Some(span) = file.yaml().dropped {
            return Some(Problem::unread(
                "the document above has ended, so the engine drops what follows, up to a `---` after a line feed",
                span,
            ));
        }
        let repeated = |key: &str| {
            file.yaml().duplicate_keys.iter().copied().find(|span| {
                file.text.get(span.range()) == Some(key)
                    && file.text[..span.range().start].ends_with('\n')
            })
        };
        let span = repeated("metadata").and(repeated("kind"))?;
        Some(Problem::unread(
            "a `---` is missing, so of the objects around here only the last counts",
            span,
        ))
    }
}

impl Rendered {
    /// The objects among parsed documents. Any other document is refused, as kubectl does.
    pub fn of_documents(parsed: &Parsed) -> Rendered {
        let mut rendered = Rendered::default();
        rendered
            .problems
            .extend(parsed.error_for(Reader::Kubectl).map(Problem::from));
        for object in parsed.documents.iter().flat_map(Object::all_in) {
            let lacking = ["apiVersion", "kind"]
                .into_iter()
                .find(|key| object.node.field(key).non_empty().is_none());
            match lacking {
                Some(_) if object.node.is_mapping() && object.node.entries().is_empty() => {}
                Some(key) => {
                    let cause = disguised_key(&object.node, key).unwrap_or_default();
                    let message = format!(
                        "this document has no {key}, so it is not a Kubernetes object{cause}"
                    );
                    rendered
                        .problems
                        .push(Problem::refused(message, object.node.span));
                }
                None => rendered.objects.push(object),
            }
        }
        rendered
    }
}

/// A clause about a key of `document` that only looks like `key`.
fn disguised_key(document: &Node, key: &str) -> Option<String> {
    let mut keys = document.entries().iter().map(|entry| &entry.key);
    let character = invisible_character(keys.find(|written| written.contains(key))?)?;
    Some(format!("; {character} is part of that key"))
}
