//! `patches`, and its older forms `patchesStrategicMerge` and `patchesJson6902`.
//!
//! Its counterpart is kustomize's `api/internal/builtins/PatchTransformer.go`.

mod json;
mod strategic;

use wavegraph_source::manifest::{Object, Problem, ProblemKind};
use wavegraph_source::yaml::{self, Parsed};
use wavegraph_source::{Node, Span, Value};

use super::Release;
use super::build::Build;
use super::directory::Directory;
use super::limits::Budget;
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
    check_readable(&parsed, entry.span)?;
    parsed
        .error
        .clone()
        .map_or(Ok(parsed), |error| Err(error.into()))
}

fn check_readable(parsed: &Parsed, span: Span) -> Result<(), Problem> {
    if parsed
        .documents
        .iter()
        .any(|patch| patch.field("kind").str().starts_with("ENC["))
    {
        return Err(Problem::unread(
            "a patch is encrypted as a whole, its kind too",
            span,
        ));
    }
    Ok(())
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

/// A patch that has been read. Kustomize reads all of a kustomization's before it applies any.
pub(super) struct Patch<'a> {
    /// The mapping with its `target` and `options`.
    entry: &'a Node,
    changes: Changes,
}

enum Changes {
    Merge(Vec<Object>),
    Json(Node),
    /// From `patchesJson6902`, after which references do not follow a new name.
    LegacyJson(Node),
}

impl<'a> Patch<'a> {
    /// One entry of `patches`.
    pub(super) fn read(
        directory: Directory,
        entry: &'a Node,
        release: Release,
    ) -> Result<Patch<'a>, Problem> {
        let parsed = content(directory, entry, "patch")?;
        let changes = match parsed.documents.first() {
            Some(operations) if operations.is_sequence() => Changes::Json(operations.clone()),
            _ => Changes::Merge(merge_patches(&parsed)?),
        };
        if matches!(&changes, Changes::Merge(all) if all.len() > 1)
            && !release.takes_several_patches()
        {
            let message =
                format!("kustomize {release} takes only one document in an entry of `patches`");
            return Err(Problem::refused(message, entry.span));
        }
        Ok(Patch { entry, changes })
    }

    /// One entry of `patchesStrategicMerge`: a path, or the patch itself.
    pub(super) fn read_legacy_merge(
        directory: Directory,
        entry: &'a Node,
    ) -> Result<Patch<'a>, Problem> {
        let inline = yaml::parse_embedded(directory.sources, entry);
        let patches = if inline.documents.iter().all(Node::is_mapping) {
            merge_patches(&inline)?
        } else {
            let file = directory.file(entry)?;
            check_readable(file.yaml(), entry.span)?;
            merge_patches(file.yaml())?
        };
        Ok(Patch {
            entry,
            changes: Changes::Merge(patches),
        })
    }

    /// One entry of `patchesJson6902`.
    pub(super) fn read_legacy_json(
        directory: Directory,
        entry: &'a Node,
        inline_key: &str,
    ) -> Result<Patch<'a>, Problem> {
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
        Ok(Patch {
            entry,
            changes: Changes::LegacyJson(operations),
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        matches!(&self.changes, Changes::Merge(patches) if patches.is_empty())
    }

    pub(super) fn apply(&self, build: &mut Build) -> Result<(), Problem> {
        let entry = self.entry;
        let (target, options) = (entry.field("target"), entry.field("options"));
        let patches = match &self.changes {
            Changes::Json(operations) => return json_patch(build, entry, operations, true),
            Changes::LegacyJson(operations) => return json_patch(build, entry, operations, false),
            Changes::Merge(patches) => patches.as_slice(),
        };
        match patches {
            _ if target.is_null() => patches
                .iter()
                .try_for_each(|patch| merge_by_name(build, patch, options)),
            [] => Ok(()),
            [patch] => {
                let selector = Selector::for_build(build, target)?;
                merge_where(build, patch, options, |resource| selector.targets(resource));
                Ok(())
            }
            _ => Err(Problem::refused(
                "a patch with a `target` must be one document",
                entry.span,
            )),
        }
    }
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
    let selector = Selector::for_build(build, target)?;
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
        match json::apply(&mut patched, operations, &mut build.budget) {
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

fn merge_by_name(build: &mut Build, patch: &Object, options: &Node) -> Result<(), Problem> {
    build.scan(2, patch.span())?;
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
    Ok(())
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
        merge_into(resource, patch, options, &mut build.budget).unwrap_or_else(|problem| {
            if !resource.is_stand_in() {
                failure.get_or_insert_with(|| naming(&resource.object, problem));
            }
            true
        })
    });
    if let Some(problem) = failure {
        build.report(problem);
    }
}

/// Returns whether the object is still there.
fn merge_into(
    resource: &mut Resource,
    patch: &Object,
    options: &Node,
    budget: &mut Budget,
) -> Result<bool, Problem> {
    let renames = options.field("allowNameChange").is_true();
    let changes_kind = options.field("allowKindChange").is_true();
    let Some(mut merged) = strategic::merge(&resource.object, &patch.node, budget)? else {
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
