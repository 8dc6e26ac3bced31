//! `patches`, and its older forms `patchesStrategicMerge` and `patchesJson6902`.
//!
//! Its counterpart is kustomize's `api/internal/builtins/PatchTransformer.go`.

mod json;
mod strategic;

use wavegraph_source::manifest::{Object, Problem, ProblemKind};
use wavegraph_source::yaml::{self, Parsed};
use wavegraph_source::{Node, Span, Value};

use super::build::Build;
use super::directory::Directory;
use super::resource::{Id, Resource, describe, read_objects};
use super::selector::Selector;

/// The text of an entry that has either a `path` or the patch itself under `inline_key`.
fn content(directory: Directory, entry: &Node, inline_key: &str) -> Result<Parsed, Problem> {
    let path = entry.field("path");
    let inline = entry.field(inline_key);
    let parsed = match (path.non_empty().is_some(), !inline.str().trim().is_empty()) {
        (true, false) => {
            let file = directory.file(path)?;
            check_json(&file.text, file.head())?;
            file.yaml().clone()
        }
        (false, true) => {
            check_json(inline.str().trim(), inline.span)?;
            yaml::parse_embedded(directory.sources, inline)
        }
        _ => {
            return Err(Problem::refused(
                "a patch needs either `path` or `patch`, and not both",
                entry.span,
            ));
        }
    };
    if parsed
        .documents
        .iter()
        .any(|patch| patch.field("kind").str().starts_with("ENC["))
    {
        return Err(Problem::unread(
            "a patch is encrypted as a whole, its kind too",
            entry.span,
        ));
    }
    parsed
        .error
        .clone()
        .map_or(Ok(parsed), |error| Err(error.into()))
}

fn check_json(text: &str, span: Span) -> Result<(), Problem> {
    if text.starts_with('[') && serde_json::from_str::<serde::de::IgnoredAny>(text).is_err() {
        return Err(Problem::refused(
            "a patch that starts with `[` must be JSON, and this is not",
            span,
        ));
    }
    Ok(())
}

fn merge_patches(parsed: &Parsed) -> Result<Vec<Object>, Problem> {
    let (patches, problems) = read_objects(parsed);
    problems.into_iter().next().map_or(Ok(patches), Err)
}

/// One entry of `patches`.
pub(super) fn patch(build: &mut Build, directory: Directory, entry: &Node) -> Result<(), Problem> {
    let parsed = content(directory, entry, "patch")?;
    let target = entry.field("target");
    if let Some(operations) = parsed.documents.first().filter(|first| first.is_sequence()) {
        return json_patch(build, entry, operations, true);
    }
    match merge_patches(&parsed)?.as_slice() {
        patches if target.is_null() => {
            patches
                .iter()
                .for_each(|patch| merge_by_name(build, patch, entry.field("options")));
        }
        [] => {}
        [patch] => {
            let selector = Selector::read(target)?;
            merge_where(build, patch, entry.field("options"), |resource| {
                selector.targets(resource)
            });
        }
        _ => {
            return Err(Problem::refused(
                "a patch with a `target` must be one document",
                entry.span,
            ));
        }
    }
    Ok(())
}

/// One entry of `patchesStrategicMerge`: a path, or the patch itself.
pub(super) fn legacy_merge(
    build: &mut Build,
    directory: Directory,
    entry: &Node,
) -> Result<(), Problem> {
    let inline = yaml::parse_embedded(directory.sources, entry);
    let patches = if inline.documents.iter().all(Node::is_mapping) {
        merge_patches(&inline)?
    } else {
        merge_patches(directory.file(entry)?.yaml())?
    };
    patches
        .iter()
        .for_each(|patch| merge_by_name(build, patch, &Node::default()));
    Ok(())
}

/// One entry of `patchesJson6902`.
pub(super) fn legacy_json(
    build: &mut Build,
    directory: Directory,
    entry: &Node,
    inline_key: &str,
) -> Result<(), Problem> {
    if entry.at("target.name").non_empty().is_none() {
        return Err(Problem::refused(
            "this patch's `target` needs a `name`",
            entry.span,
        ));
    }
    let operations = content(directory, entry, inline_key)?.single()?;
    if operations.items().is_empty() {
        return Err(Problem::refused(
            "this patch is not a list of JSON patch operations",
            entry.span,
        ));
    }
    json_patch(build, entry, &operations, false)
}

fn json_patch(
    build: &mut Build,
    entry: &Node,
    operations: &Node,
    tracks_names: bool,
) -> Result<(), Problem> {
    let target = entry.field("target");
    if target.is_null() {
        return Err(Problem::refused(
            "a JSON patch needs a `target`",
            entry.span,
        ));
    }
    let selector = Selector::read(target)?;
    let mut failure = None;
    for resource in build
        .resources
        .iter_mut()
        .filter(|resource| selector.targets(resource))
    {
        if tracks_names {
            resource.remember_id();
        }
        let mut patched = resource.object.node.clone();
        // Kustomize keeps its own notes in annotations, so patches can count on that mapping.
        let has_notes =
            !resource.earlier_ids.is_empty() || resource.needs_hash || resource.from_chart;
        if has_notes && patched.at("metadata.annotations").is_null() {
            patched.slot("metadata").set(
                "annotations",
                Node::new(Value::Map(Default::default()), Span::NONE),
            );
        }
        match json::apply(&mut patched, operations, &mut build.growth) {
            Ok(()) => resource.object.node = patched,
            Err(problem) if problem.kind == ProblemKind::Refused && resource.is_stand_in() => {}
            Err(problem) => drop(failure.get_or_insert_with(|| naming(&resource.object, problem))),
        }
    }
    failure.map_or(Ok(()), Err)
}

fn naming(object: &Object, problem: Problem) -> Problem {
    Problem {
        message: format!("in {}, {}", describe(object), problem.message),
        ..problem
    }
}

fn merge_by_name(build: &mut Build, patch: &Object, options: &Node) {
    let id = Id::of(patch);
    // A stand-in's API version and namespace are not always the real object's.
    let is_meant = |resource: &Resource| {
        resource.answers_to(patch.api_version(), &id)
            || (resource.is_stand_in()
                && resource.object.kind() == id.kind
                && resource.object.name() == id.name)
    };
    match build
        .resources
        .iter()
        .filter(|resource| is_meant(resource))
        .count()
    {
        0 => build.report_absent(
            format!(
                "the patch is for {}, which the kustomization does not hold",
                describe(patch)
            ),
            patch.name_span(),
        ),
        1 => merge_where(build, patch, options, is_meant),
        _ => build.report_absent(
            format!("the patch matches more than one {}", describe(patch)),
            patch.name_span(),
        ),
    }
}

fn merge_where(
    build: &mut Build,
    patch: &Object,
    options: &Node,
    is_meant: impl Fn(&Resource) -> bool,
) {
    let mut failure = None;
    build.resources.retain_mut(|resource| {
        if !is_meant(resource) {
            return true;
        }
        merge_into(resource, patch, options).unwrap_or_else(|problem| {
            if !resource.is_stand_in() {
                failure.get_or_insert_with(|| naming(&resource.object, problem));
            }
            true
        })
    });
    build.notes.problems.extend(failure);
}

/// Returns whether the object is still there.
fn merge_into(resource: &mut Resource, patch: &Object, options: &Node) -> Result<bool, Problem> {
    let renames = options.field("allowNameChange").is_true();
    let changes_kind = options.field("allowKindChange").is_true();
    let Some(mut merged) = strategic::merge(&resource.object, &patch.node)? else {
        return Ok(false);
    };
    if renames || changes_kind {
        resource.remember_id();
    }
    let restore = |into: &mut Node, from: &Node, key| match from.get(key) {
        Some(old) => into.set(key, old.clone()),
        None => drop(into.remove(key)),
    };
    let old = &resource.object;
    restore(&mut merged, &old.node, "apiVersion");
    restore(merged.slot("metadata"), old.metadata(), "namespace");
    if !changes_kind {
        restore(&mut merged, &old.node, "kind");
    }
    if !renames {
        restore(merged.slot("metadata"), old.metadata(), "name");
    }
    resource.object.node = merged;
    Ok(true)
}
