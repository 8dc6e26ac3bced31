//! `vars`: fields of objects, written as `$(NAME)` in others.
//!
//! Its counterpart is kustomize's `api/filters/refvar/expand.go`.

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, Span};

use super::build::Build;
use super::config::Config;
use super::field_path;
use super::limits::Cost;
use super::resource::Resource;

/// Ties a variable to its object, which may be renamed before the value is read.
pub(super) fn declare(build: &mut Build, variable: &Node) -> Result<(), Problem> {
    build.scan(3, variable.span)?;
    let wanted = variable.field("objref");
    let is_meant = |resource: &&mut Resource| {
        resource.any_id(|id| {
            id.kind == wanted.field("kind").str()
                && id.name == wanted.field("name").str()
                && (id.is_cluster_scoped()
                    || wanted
                        .field("namespace")
                        .non_empty()
                        .is_none_or(|it| it == id.namespace))
        })
    };
    if let Some(resource) = build.resources.iter_mut().find(is_meant) {
        resource.variables.push(variable.field("name").str().into());
    }
    build.variables.push(variable.clone());
    build.budget.spend(Cost::Written, 2, variable.span)
}

pub(super) fn expand_all(build: &mut Build, config: &Config, span: Span) -> Result<(), Problem> {
    let mut values = FxHashMap::default();
    let variables = std::mem::take(&mut build.variables);
    for variable in &variables {
        let name = variable.field("name").str();
        if values.contains_key(name) {
            let message = format!("the variable {name} is declared twice");
            build.report(Problem::refused(message, variable.span));
            continue;
        }
        build.scan(1, variable.span)?;
        match value_of(build, variable) {
            Some(value) => drop(values.insert(name, value)),
            None => build.report_absent(
                format!("the variable {name} names no field of any object"),
                variable.span,
            ),
        }
    }
    if values.is_empty() {
        return Ok(());
    }
    build.scan(config.variables.len(), span)?;
    let mut failure = None;
    let mut expand_one = |field: &mut Node| {
        let mut charged = |name: &str| {
            let value = values.get(name)?;
            build
                .budget
                .write(value, 0, field.span)
                .map_err(|problem| failure = Some(problem))
                .ok()?;
            Some(value)
        };
        if let Some(expanded) = expand(field, &mut charged) {
            *field = expanded;
        }
    };
    for resource in &mut build.resources {
        for spec in &config.variables {
            spec.visit_existing(&mut resource.object, &mut |field| {
                field
                    .items_mut()
                    .into_iter()
                    .flatten()
                    .for_each(&mut expand_one);
                field
                    .entries_mut()
                    .into_iter()
                    .flatten()
                    .for_each(|entry| expand_one(&mut entry.value));
                expand_one(field);
            });
        }
    }
    failure.map_or(Ok(()), Err)
}

fn value_of(build: &Build, variable: &Node) -> Option<Node> {
    let name = variable.field("name").str();
    let resource = build
        .resources
        .iter()
        .find(|resource| resource.variables.iter().any(|own| own == name))?;
    let path = variable
        .at("fieldref.fieldPath")
        .non_empty()
        .unwrap_or("metadata.name");
    // Here an index or key in brackets follows its field without a dot.
    let steps = field_path::parse(&path.replace(".[", "[").replace('[', ".["));
    let as_index = |step| match step {
        field_path::Step::Field(name) => name
            .parse()
            .map_or(field_path::Step::Field(name), field_path::Step::Index),
        other => other,
    };
    field_path::lookup(
        &resource.object.node,
        &steps.into_iter().map(as_index).collect::<Vec<_>>(),
    )
    .cloned()
}

/// A reference that is the whole string keeps its value's type. `$$` stands for `$`.
fn expand<'v>(field: &Node, value_of: &mut dyn FnMut(&str) -> Option<&'v Node>) -> Option<Node> {
    let mut rest = field.as_str().filter(|text| text.contains('$'))?;
    let mut expanded = String::new();
    while let Some((before, after)) = rest.split_once('$') {
        expanded.push_str(before);
        let reference = after
            .strip_prefix('(')
            .and_then(|inside| inside.split_once(')'));
        match reference.and_then(|(name, tail)| Some((value_of(name)?, tail))) {
            Some((value, "")) if expanded.is_empty() && value.text().is_some() => {
                return Some(value.clone());
            }
            Some((value, tail)) if value.text().is_some() => {
                expanded.push_str(&value.text()?);
                rest = tail;
            }
            _ => {
                expanded.push('$');
                rest = after.strip_prefix('$').unwrap_or(after);
            }
        }
    }
    Some(Node::string(expanded + rest, field.span))
}
