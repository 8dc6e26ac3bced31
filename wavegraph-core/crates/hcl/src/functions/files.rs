//! Functions that read files of the repository, or turn values into YAML and JSON and back.
//!
//! Follows OpenTofu's `internal/lang/funcs/filesystem.go` and go-cty's
//! `cty/function/stdlib/json.go`.

use std::sync::Arc;

use globset::GlobBuilder;
use wavegraph_source::{ReadError, SourceFile, Span, path};

use crate::{Evaluator, Failure, Outcome, Scope, Sketch, Unknown, Value, nodes, parse};

pub(super) fn call(
    evaluator: &mut Evaluator,
    name: &str,
    arguments: &[Value],
    span: Span,
    scope: &dyn Scope,
) -> Option<Outcome> {
    let resolve = |name: &str| super::resolve_path(evaluator.directory, name);
    Some(match (name, arguments) {
        ("abspath", [Value::Text(name, _)]) => {
            Ok(Value::text(super::absolute_path(&resolve(name)?)))
        }
        ("fileexists", [Value::Text(name, _)]) => {
            Ok(Value::Bool(evaluator.sources.is_file(&resolve(name)?)))
        }
        ("file", [Value::Text(name, _)]) => read(evaluator, &resolve(name)?)?.map(|file| {
            Value::Text(
                file.text.as_str().into(),
                Span::new(file.id, 0..file.text.len()),
            )
        }),
        ("fileset", [Value::Text(directory, _), Value::Text(pattern, _)]) => {
            Ok(file_set(evaluator, &resolve(directory)?, pattern, span)?)
        }
        ("templatefile", [Value::Text(name, _), variables]) => {
            match read(evaluator, &resolve(name)?)? {
                Ok(file) => template(evaluator, &file, variables, scope)?,
                Err(failure) => Err(failure),
            }
        }
        ("jsonencode", [value]) if value.is_known() => Ok(Value::text(
            serde_json::to_string(&nodes::to_node(value, span)).ok()?,
        )),
        ("jsonencode" | "yamlencode", [value]) => Ok(Unknown::needing([value])
            .bounded()
            .sketched(Sketch::Encoded(value.clone()))
            .into()),
        ("jsondecode" | "yamldecode" | "provider::kubernetes::manifest_decode", [text]) => {
            decode(evaluator, text, span, |mut documents| {
                documents.pop().filter(|_| documents.is_empty())
            })
        }
        ("provider::kubernetes::manifest_decode_multi", [text]) => {
            decode(evaluator, text, span, |documents| {
                Some(Value::list(documents))
            })
        }
        _ => return None,
    })
}

/// `None` for a file that may well exist, but that wavegraph may not read.
fn read(evaluator: &Evaluator, path: &str) -> Option<Result<Arc<SourceFile>, Failure>> {
    match evaluator.sources.file(path) {
        Ok(file) => Some(Ok(file)),
        Err(ReadError::Missing | ReadError::Directory) => Some(Err(Failure)),
        Err(_) => None,
    }
}

fn file_set(
    evaluator: &mut Evaluator,
    directory: &str,
    pattern: &str,
    span: Span,
) -> Option<Value> {
    let pattern = pattern.trim_start_matches("./").trim_start_matches('/');
    let glob = GlobBuilder::new(pattern)
        .literal_separator(true)
        .build()
        .ok()?
        .compile_matcher();
    // Only the directory before the first wildcard needs to be walked.
    let plain = &pattern[..pattern.find(['*', '?', '[', '{']).unwrap_or(pattern.len())];
    let start = path::join(
        directory,
        plain.rsplit_once('/').map_or("", |(folder, _)| folder),
    )?;
    let files = evaluator.sources.walk(&start);
    evaluator.spend(files.len() as u64, span);
    let names = files.iter().map(|file| path::relative(directory, file));
    Some(Value::set(
        names.filter(|name| glob.is_match(name)).map(Value::text),
    ))
}

fn template(
    evaluator: &mut Evaluator,
    file: &SourceFile,
    variables: &Value,
    scope: &dyn Scope,
) -> Option<Outcome> {
    /// A template sees its caller's functions, but none of its names.
    struct Functions<'a>(&'a dyn Scope);
    impl Scope for Functions<'_> {
        fn lookup(&self, _: &[&str]) -> Option<(Value, usize)> {
            None
        }

        fn call(&self, name: &str, arguments: &[Value]) -> Option<Outcome> {
            self.0.call(name, arguments)
        }
    }
    if !evaluator.spend(file.text.len() as u64, file.head()) {
        return None;
    }
    let template = parse::template_file(file)?;
    let names = variables.likeness().entries().iter().cloned();
    Some(evaluator.with(names, |evaluator| {
        evaluator.evaluate(&template, &Functions(scope))
    }))
}

/// Parses YAML or JSON. `pick` makes the result from the documents, or rejects their number.
fn decode(
    evaluator: &mut Evaluator,
    text: &Value,
    span: Span,
    pick: fn(Vec<Value>) -> Option<Value>,
) -> Outcome {
    match text.as_unknown().map(|unknown| &unknown.sketch) {
        Some(Sketch::Encoded(value)) if value.is_known() => {
            pick(vec![value.clone()]).ok_or(Failure)
        }
        Some(Sketch::Encoded(value)) => Ok(unknown_like(text, pick(vec![value.clone()]))),
        Some(Sketch::Text(_)) | None => {
            let mut holes = Vec::new();
            evaluator.spend(u64::from(text.size().weight) * 4, span);
            let parsed = nodes::parse(evaluator.sources, text, span, &mut holes);
            let documents = parsed
                .documents
                .iter()
                .map(|node| nodes::from_node(node, &holes));
            let value = pick(documents.collect()).filter(|_| parsed.error.is_none());
            if text.is_known() {
                value.ok_or(Failure)
            } else {
                Ok(unknown_like(text, value))
            }
        }
        Some(_) => Ok(unknown_like(text, None)),
    }
}

/// The result of decoding an unknown `text`, with what can already be told of it.
fn unknown_like(text: &Value, likeness: Option<Value>) -> Value {
    let sketch = likeness.map_or(Sketch::None, Sketch::Like);
    Unknown::needing([text]).nullable().sketched(sketch).into()
}
