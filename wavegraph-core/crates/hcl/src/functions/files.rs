//! Functions that read files of the repository, or turn values into YAML and JSON and back.
//!
//! Follows OpenTofu's `internal/lang/funcs/filesystem.go` and go-cty's
//! `cty/function/stdlib/json.go`.

use std::rc::Rc;
use std::sync::Arc;

use globset::GlobBuilder;
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{ReadError, SourceFile, Span, path};

use crate::{
    Effort, Evaluator, Expr, Failure, Outcome, Scope, Sketch, Unknown, Value, nodes, parse,
};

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
        ("file", [Value::Text(name, _)]) => read(evaluator, name, span)?.map(|file| {
            Value::Text(
                file.text.as_str().into(),
                Span::new(file.id, 0..file.text.len()),
            )
        }),
        ("fileset", [Value::Text(directory, _), Value::Text(pattern, _)]) => {
            Ok(file_set(evaluator, &resolve(directory)?, pattern, span)?)
        }
        ("templatefile", [Value::Text(name, _), variables]) => match read(evaluator, name, span)? {
            Ok(file) => template(evaluator, &file, variables, scope)?,
            Err(failure) => Err(failure),
        },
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
fn read(
    evaluator: &mut Evaluator,
    name: &str,
    span: Span,
) -> Option<Result<Arc<SourceFile>, Failure>> {
    let path = super::resolve_path(evaluator.directory, name)?;
    match evaluator.sources.file(&path) {
        Ok(file) => Some(Ok(file)),
        Err(ReadError::Missing | ReadError::Directory) => Some(Err(Failure)),
        Err(error) => {
            let message = format!("{} {error}", evaluator.sources.shown(&path));
            evaluator.report(Problem::unread(message, span));
            None
        }
    }
}

/// Each template is parsed once. One that is invalid has an unknown value.
fn parsed_template(evaluator: &mut Evaluator, file: &SourceFile) -> Option<Rc<Expr>> {
    if let Some(parsed) = evaluator.templates.get(&file.id) {
        return parsed.clone();
    }
    if !evaluator.spend(file.text.len() as u64 / 4, file.head()) {
        return None;
    }
    let parsed = match parse::template_file(file) {
        Ok(template) => Some(Rc::new(template)),
        Err(problem) => {
            if problem.kind == ProblemKind::Unread {
                evaluator.report(problem);
            }
            None
        }
    };
    evaluator.templates.insert(file.id, parsed.clone());
    parsed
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

        fn call(&self, name: &str, arguments: &[Value], effort: &mut Effort) -> Option<Outcome> {
            self.0.call(name, arguments, effort)
        }
    }
    let template = parsed_template(evaluator, file)?;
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
            if let Some(limit) = parsed.error.clone().map(Problem::from)
                && limit.kind == ProblemKind::Unread
            {
                evaluator.report(Problem::unread(limit.message, span));
                return Ok(unknown_like(text, None));
            }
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
