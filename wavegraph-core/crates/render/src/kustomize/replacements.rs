//! `replacements`: copying a field of one object into others.
//!
//! Its counterpart is kustomize's `api/filters/replacement/replacement.go`.

use wavegraph_source::manifest::Problem;
use wavegraph_source::yaml::plain_value;
use wavegraph_source::{Form, Node, Value};

use super::build::Build;
use super::directory::Directory;
use super::field_path::{self, Update};
use super::fields::KindFilter;
use super::limits::{Budget, Cost};
use super::resource::{Resource, describe};
use super::selector::Selector;

const DEFAULT_PATH: &str = "metadata.name";

/// What one entry stands for: itself, or the file at its `path`, which holds one or a list of them.
pub(super) fn load(directory: Directory, entry: &Node) -> Result<Node, Problem> {
    let path = entry.field("path");
    if path.non_empty().is_none() {
        return Ok(entry.clone());
    }
    if !entry.field("source").is_null() || !entry.field("targets").items().is_empty() {
        return Err(Problem::refused(
            "a replacement with a `path` may have nothing else",
            entry.span,
        ));
    }
    let loaded = directory.document(path)?;
    Ok(Node {
        span: loaded.span.or(entry.span),
        ..loaded
    })
}

/// Applies what `load` gave.
pub(super) fn replace(build: &mut Build, loaded: &Node) -> Result<(), Problem> {
    build.budget.spend_on(Cost::Steps, loaded, loaded.span)?;
    let replacements = if loaded.is_sequence() {
        loaded.items()
    } else {
        std::slice::from_ref(loaded)
    };
    for replacement in replacements {
        let has_source = ["source", "sourceValue"]
            .iter()
            .any(|key| !replacement.field(key).is_null());
        if !has_source || replacement.field("targets").is_null() {
            return Err(Problem::refused(
                "a replacement needs a `source` and `targets`",
                replacement.span.or(loaded.span),
            ));
        }
        if let Some(value) = source_value(build, replacement)? {
            replacement
                .field("targets")
                .items()
                .iter()
                .try_for_each(|target| write(build, target, &value))?;
        }
    }
    Ok(())
}

fn source_value(build: &mut Build, replacement: &Node) -> Result<Option<Node>, Problem> {
    let source = replacement.field("source");
    if source.is_null() {
        let given = replacement.field("sourceValue");
        return Ok(Some(Node::new(
            plain_value(&given.text().unwrap_or_default()),
            given.span,
        )));
    }
    build.scan(4, source.span)?;
    let kinds = KindFilter::read(source);
    let fits = |key, own: &str| {
        source
            .field(key)
            .non_empty()
            .is_none_or(|wanted| wanted == own)
    };
    let is_source = |resource: &&Resource| {
        resource.any_id(|id| {
            kinds.matches_as(&resource.object, &id.kind)
                && fits("name", &id.name)
                && fits("namespace", &id.namespace)
        })
    };
    let found: Vec<&Resource> = build.resources.iter().filter(is_source).collect();
    let [resource] = found[..] else {
        let count = if found.is_empty() {
            "no"
        } else {
            "more than one"
        };
        build.report_absent(
            format!("the replacement's source matches {count} object"),
            source.span,
        );
        return Ok(None);
    };
    let path = source
        .field("fieldPath")
        .non_empty()
        .unwrap_or(DEFAULT_PATH);
    match field_path::lookup(&resource.object.node, &field_path::parse(path))
        .filter(|value| !value.is_null())
    {
        Some(value) => part_of(value, source.field("options")).map(Some),
        None if resource.is_stand_in() => Ok(None),
        None => Err(Problem::refused(
            format!("{} has no `{path}`", describe(&resource.object)),
            source.span,
        )),
    }
}

fn part_of(value: &Node, options: &Node) -> Result<Node, Problem> {
    let Some(delimiter) = options.field("delimiter").non_empty() else {
        return Ok(value.clone());
    };
    let index = usize::try_from(options.field("index").as_int().unwrap_or_default()).ok();
    let text = value.text();
    let part = text
        .as_ref()
        .zip(index)
        .and_then(|(text, index)| text.split(delimiter).nth(index));
    part.map(|part| Node::string(part, value.span))
        .ok_or_else(|| Problem::refused("the source has no part at this index", options.span))
}

fn write(build: &mut Build, target: &Node, value: &Node) -> Result<(), Problem> {
    if target.field("select").is_null() {
        return Err(Problem::refused(
            "a replacement's target needs `select`",
            target.span,
        ));
    }
    let select = Selector::for_build(build, target.field("select"))?;
    let rejects = target
        .field("reject")
        .items()
        .iter()
        .map(|reject| Selector::for_build(build, reject))
        .collect::<Result<Vec<_>, _>>()?;
    let is_target =
        |it: &&mut Resource| select.selects(it) && !rejects.iter().any(|reject| reject.rejects(it));
    let options = target.field("options");
    let default = [Node::string(DEFAULT_PATH, target.span)];
    let paths = Some(target.field("fieldPaths").items())
        .filter(|paths| !paths.is_empty())
        .unwrap_or(&default);
    let paths: Vec<_> = paths
        .iter()
        .map(|path| (path, field_path::parse(path.str())))
        .collect();
    for resource in build.resources.iter_mut().filter(is_target) {
        for (path, steps) in &paths {
            build.budget.nest(steps.len(), path.span)?;
            let set = |field: &mut Node, budget: &mut Budget| {
                *field = replaced(field, value, options);
                budget.spend(Cost::Written, steps.len(), path.span)?;
                budget.write(field, steps.len(), path.span)
            };
            let mut update = Update {
                create: options.field("create").is_true(),
                change: &set,
                budget: &mut build.budget,
                span: path.span,
            };
            let count = update.apply(&mut resource.object.node, steps)?;
            if count == 0 && !resource.is_stand_in() && build.program.release.needs_replaced_field()
            {
                let message = format!(
                    "{} has no `{}` to replace",
                    describe(&resource.object),
                    path.str()
                );
                return Err(Problem::refused(message, path.span));
            }
        }
    }
    Ok(())
}

/// A scalar keeps its type: only its text is replaced.
fn replaced(old: &Node, value: &Node, options: &Node) -> Node {
    let Some(mut text) = value.text() else {
        return value.clone();
    };
    let delimiter = options.field("delimiter").non_empty();
    if let Some(delimiter) = delimiter {
        let whole = old.text().unwrap_or_default();
        let mut parts: Vec<&str> = whole.split(delimiter).collect();
        match usize::try_from(options.field("index").as_int().unwrap_or_default()) {
            Err(_) => parts.insert(0, &text),
            Ok(index) if index < parts.len() => parts[index] = &text,
            Ok(_) => parts.push(&text),
        }
        text = parts.join(delimiter).into();
    }
    let typed = match old.value {
        Value::Map(_) | Value::Seq(_) => return value.clone(),
        Value::Str(_) => Value::Str(text.into()),
        _ if text.is_empty() => Value::Str(text.into()),
        _ => plain_value(&text),
    };
    Node {
        value: typed,
        form: if delimiter.is_some() {
            Form::Synthetic
        } else {
            value.form
        },
        ..*value
    }
}
