//! The kubectl provider's data sources that only cut local YAML into documents.

use smol_str::SmolStr;
use wavegraph_hcl::{Evaluator, Value};
use wavegraph_source::Span;

/// The attributes that a data source of this type computes, if it is one of those and its input is known.
pub(super) fn attributes(
    evaluator: &mut Evaluator,
    type_name: &str,
    settings: &Value,
) -> Option<[(SmolStr, Value); 2]> {
    let texts = match type_name {
        "kubectl_file_documents" => vec![settings.at("content").clone()],
        "kubectl_path_documents" => {
            let (directory, pattern) = settings.at("pattern").as_str()?.rsplit_once('/')?;
            let names = evaluator.apply("fileset", &[Value::text(directory), Value::text(pattern)]);
            let read = |name: &Value| {
                let file = Value::text(format!("{directory}/{}", name.pattern()));
                evaluator.apply("templatefile", &[file, settings.at("vars").clone()])
            };
            names.as_items()?.iter().map(read).collect()
        }
        _ => return None,
    };
    let mut documents = Vec::new();
    for text in texts {
        documents.extend(split(text.as_str()?, text.span()));
    }
    let by_key = documents
        .iter()
        .enumerate()
        .map(|(number, document)| (number.to_string(), document.clone()));
    Some([
        ("manifests".into(), Value::object(by_key)),
        ("documents".into(), Value::list(documents)),
    ])
}

/// Each document that holds more than comments, with its own part of `span`.
fn split(text: &str, span: Span) -> impl Iterator<Item = Value> {
    let mut start = span.start;
    let pieces = text.split("\n---").map(move |piece| {
        let own = Span {
            start: start.min(span.end),
            ..span
        };
        start = start.saturating_add(piece.len() as u32 + 4);
        (piece, own)
    });
    let has_content = |piece: &str| {
        piece
            .lines()
            .any(|line| line.contains(':') && !line.trim_start().starts_with('#'))
    };
    pieces
        .filter(move |(piece, _)| has_content(piece))
        .map(|(piece, span)| Value::Text(piece.into(), span))
}
