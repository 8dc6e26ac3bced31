//! A failure to render is a fault only on the assumption that Argo CD gets the same input as wavegraph
//! did. This finds where that assumption does not hold, and makes blind spots of the failures there.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavegraph_graph::events::{EventGraph, PhaseIndex};
use wavegraph_source::{Node, SourceFile, Sources, path};

use super::source::is_placeholder;
use super::{Application, ArgoCd, Rendering};
use crate::config::Root;
use crate::engines::{Assembly, Context, DiagnosticKind};

/// Turns into blind spots the refusals below a root chart that lacks its values, and those below an
/// Application that is itself a template. It starts at the diagnostic of index `first`.
pub(super) fn soften_refusals(
    context: &Context,
    assembly: &mut Assembly,
    engine: &ArgoCd,
    first: usize,
) {
    if first == assembly.diagnostics.len() {
        return;
    }
    let unset_values = unset_values_of_roots(context, engine);
    let graph = &mut assembly.graph;
    for diagnostic in &mut assembly.diagnostics[first..] {
        let is_refusal = matches!(
            diagnostic.kind,
            DiagnosticKind::Refused | DiagnosticKind::Missing | DiagnosticKind::Denied
        );
        if is_refusal
            && let Some(reason) = why_input_differs(graph, engine, &unset_values, diagnostic.phase)
        {
            diagnostic.kind = DiagnosticKind::Unread;
            diagnostic.message = format!("{reason} (as it stands, {})", diagnostic.message);
            graph.doubt(diagnostic.phase, &diagnostic.message, diagnostic.span);
        }
    }
}

/// For the phase of each root chart that lacks values, one of them as an example.
fn unset_values_of_roots(context: &Context, engine: &ArgoCd) -> FxHashMap<PhaseIndex, String> {
    let mut unset_values = FxHashMap::default();
    for root in &engine.roots {
        if root.rendering == Rendering::Chart
            && !has_configured_values(context, &root.root)
            && let Some(phase) = root.phase
            && let Some(value) = unset_value(context, &root.root)
        {
            unset_values.insert(phase, value);
        }
    }
    unset_values
}

fn why_input_differs(
    graph: &EventGraph,
    engine: &ArgoCd,
    unset_values: &FxHashMap<PhaseIndex, String>,
    phase: PhaseIndex,
) -> Option<String> {
    if let Some(value) = graph
        .lineage(phase)
        .find_map(|ancestor| unset_values.get(&ancestor))
    {
        return Some(format!(
            "its root chart lacks values such as `{value}`; give them under `roots`"
        ));
    }
    let mut applications = graph
        .lineage(phase)
        .filter_map(|ancestor| engine.application(ancestor));
    applications
        .any(is_template)
        .then(|| "it holds placeholders that another tool fills in".into())
}

fn is_template(application: &Application) -> bool {
    let mut sources = application.spec().sources();
    is_placeholder(application.object.name())
        || sources.any(|source| is_placeholder(source.repo_url().str()))
}

/// Why a discovered chart cannot be read at all, if it uses values and has no file of them.
pub(super) fn lacks_all_values(context: &Context, root: &Root) -> Option<String> {
    let sources = context.sources();
    let has_file =
        !root.value_files.is_empty() || sources.is_file(&path::child(&root.path, "values.yaml"));
    if has_file || context.config.names_roots() {
        return None;
    }
    let example = match unset_value(context, root) {
        Some(value) => format!(", such as `{value}`,"),
        None if templates(sources, root).any(|file| file.text.contains(".Values")) => String::new(),
        None => return None,
    };
    Some(format!(
        "all its values{example} come from outside; give them under `roots`"
    ))
}

/// Whether the config gives a root chart values. They are then taken to be complete.
fn has_configured_values(context: &Context, root: &Root) -> bool {
    context.config.names_roots() && (root.values.is_mapping() || !root.value_files.is_empty())
}

/// A value that a root chart's templates read and that nothing sets.
///
/// Files that cannot be read are passed over here, since rendering the chart reports them.
pub(super) fn unset_value(context: &Context, root: &Root) -> Option<String> {
    let sources = context.sources();
    let mut values = read_values(sources, root, "values.yaml").unwrap_or_default();
    for file in &root.value_files {
        if let Some(layer) = read_values(sources, root, file) {
            values.merge(&layer);
        }
    }
    for template in templates(sources, root) {
        for name in value_names(&template.text) {
            let value = values.at(name);
            if value.is_null() || value.as_str() == Some("") {
                return Some(name.to_owned());
            }
        }
    }
    None
}

fn read_values(sources: &Sources, root: &Root, file: &str) -> Option<Node> {
    let file = sources.file(&path::join(&root.path, file)?).ok()?;
    file.yaml().single().ok()
}

/// The dotted name after each `.Values.` in a template.
fn value_names(template: &str) -> impl Iterator<Item = &str> {
    template
        .split(".Values.")
        .skip(1)
        .filter_map(|rest| rest.split(ends_name).next())
}

fn ends_name(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '.' && letter != '_'
}

fn templates(sources: &Sources, root: &Root) -> impl Iterator<Item = Arc<SourceFile>> {
    let files = sources.walk(&path::child(&root.path, "templates"));
    files
        .into_iter()
        .filter_map(|file| sources.file(&file).ok())
}
