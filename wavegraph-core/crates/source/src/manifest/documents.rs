//! From the documents of a file to objects.

use super::{Object, Problem, Rendered};
use crate::SourceFile;
use crate::yaml::Parsed;

impl Problem {
    /// Objects written one after another without `---` read as one, with repeated keys.
    pub fn of_lost_separator(file: &SourceFile) -> Option<Problem> {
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
            .extend(parsed.error.clone().map(Problem::from));
        for object in parsed.documents.iter().flat_map(Object::all_in) {
            let lacking = ["apiVersion", "kind"]
                .into_iter()
                .find(|key| object.node.field(key).non_empty().is_none());
            match lacking {
                Some(_) if object.node.is_mapping() && object.node.entries().is_empty() => {}
                Some(key) => {
                    let message =
                        format!("this document has no {key}, so it is not a Kubernetes object");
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
