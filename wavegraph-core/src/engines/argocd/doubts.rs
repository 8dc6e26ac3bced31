//! A refusal is a fault only if the engine would get the same input as wavegraph did.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wavegraph_source::{SourceFile, path};

use super::source::is_placeholder;
use super::{ArgoCd, Rendering};
use crate::config::Root;
use crate::engines::{Assembly, Context, DiagnosticKind};

/// Turns into blind spots the refusals below a chart that lacks its values, and those of an
/// Application that is itself a template.
pub(super) fn soften_refusals(context: &Context, assembly: &mut Assembly, engine: &ArgoCd) {
    let charts = engine
        .roots
        .iter()
        .filter(|root| root.rendering == Rendering::Chart && !has_values(context, &root.root));
    let lacking: FxHashMap<_, _> = charts
        .filter_map(|root| Some((root.phase?, unset_value(context, &root.root)?)))
        .collect();
    let graph = &mut assembly.graph;
    for diagnostic in &mut assembly.diagnostics {
        if !matches!(
            diagnostic.kind,
            DiagnosticKind::Refused | DiagnosticKind::Missing | DiagnosticKind::Denied
        ) {
            continue;
        }
        let is_template = |phase| {
            engine.application(phase).is_some_and(|application| {
                let mut urls = application
                    .sources()
                    .iter()
                    .map(|source| source.field("repoURL").str());
                is_placeholder(application.object.name()) || urls.any(is_placeholder)
            })
        };
        let unset = graph
            .lineage(diagnostic.phase)
            .find_map(|phase| lacking.get(&phase));
        let doubt = match unset {
            Some(value) => {
                format!("its root chart lacks values such as `{value}`; give them under `roots`")
            }
            None if graph.lineage(diagnostic.phase).any(is_template) => {
                "it holds placeholders that another tool fills in".into()
            }
            None => continue,
        };
        diagnostic.kind = DiagnosticKind::Unread;
        diagnostic.message = format!("{doubt} (as it stands, {})", diagnostic.message);
        graph.doubt(diagnostic.phase, &diagnostic.message, diagnostic.span);
    }
}

/// Why a discovered chart cannot be read at all, if it has no values to go by.
pub(super) fn lacks_all_values(context: &Context, root: &Root) -> Option<String> {
    let has_some = !root.value_files.is_empty()
        || context
            .sources()
            .is_file(&path::child(&root.path, "values.yaml"));
    if has_some || !context.config.roots.is_empty() {
        return None;
    }
    let example = match unset_value(context, root) {
        Some(value) => format!(", such as `{value}`,"),
        None if templates(context, root).any(|file| file.text.contains(".Values")) => String::new(),
        None => return None,
    };
    Some(format!(
        "all its values{example} come from outside; give them under `roots`"
    ))
}

/// Whether the user has given a root chart values, and so answers for them.
fn has_values(context: &Context, root: &Root) -> bool {
    !context.config.roots.is_empty() && (root.values.is_mapping() || !root.value_files.is_empty())
}

/// A value that a root chart's templates read and that nothing sets.
pub(super) fn unset_value(context: &Context, root: &Root) -> Option<String> {
    let sources = context.sources();
    let read = |file: &str| sources.file(&path::join(&root.path, file)?).ok();
    let mut values = read("values.yaml")
        .and_then(|file| file.yaml().single().ok())
        .unwrap_or_default();
    root.value_files
        .iter()
        .filter_map(|file| read(file)?.yaml().single().ok())
        .for_each(|layer| values.merge(&layer));
    templates(context, root).find_map(|file| {
        let names = file.text.split(".Values.").skip(1).map(|rest| {
            rest.split(|letter: char| !letter.is_alphanumeric() && !"._".contains(letter))
                .next()
        });
        names
            .flatten()
            .find(|name| values.at(name).is_null() || values.at(name).as_str() == Some(""))
            .map(str::to_owned)
    })
}

fn templates(context: &Context, root: &Root) -> impl Iterator<Item = Arc<SourceFile>> {
    let files = context
        .sources()
        .walk(&path::child(&root.path, "templates"));
    files
        .into_iter()
        .filter_map(|file| context.sources().file(&file).ok())
}
