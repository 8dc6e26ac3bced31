//! What kustomize-controller builds from a directory and a Kustomization's spec.
//!
//! It follows `generate` and `build` in kustomize-controller's
//! `internal/controller/kustomization_controller.go`.

use rustc_hash::FxHashSet;
use wavegraph_graph::holds_ciphertext;
use wavegraph_render::substitute::is_unknown;
use wavegraph_render::{Renderer, kustomize};
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{EntryKind, Node, Sources, Span, path};

use super::ignore::{self, Ignored};
use super::model::{Json6902Patch, Kustomization, Patch, UnitSpec};
use super::paths;
use super::sources::Checkout;

/// The lists of `kustomization.yaml` that bring in objects.
const OBJECT_LISTS: [&str; 7] = [
    "resources",
    "bases",
    "components",
    "configMapGenerator",
    "secretGenerator",
    "generators",
    "helmCharts",
];

/// The objects before substitution. `span` is where the directory is named.
pub(super) fn build(
    renderer: &Renderer,
    ignores: &ignore::Cache,
    checkout: &Checkout,
    spec: Kustomization<'_>,
    span: Span,
) -> Rendered {
    let sources = &*renderer.sources;
    let directory = checkout.path.as_str();
    if sources.is_file(directory) {
        let message = format!(
            "{} is a file, and Flux only builds directories",
            sources.shown(directory)
        );
        return Rendered::failed(Problem::refused(message, span));
    }
    let ignored = Ignored::of(sources, ignores, checkout, directory);
    let mut problems = unusable_settings(directory, spec);
    if !ignored.packs_directory(directory) {
        let message = format!(
            "the source's ignore patterns leave out {}",
            sources.shown(directory)
        );
        problems.push(Problem::refused(message, span));
    }
    let file = if has_kustomization(sources, directory, &ignored) {
        kustomize::load(sources, directory, span)
    } else {
        if let Some(included) = &checkout.included {
            let reason = format!(
                "its source fills {} from another repository",
                path::shown(included)
            );
            problems.push(Problem::unread(reason, span));
        }
        Ok(generate(sources, directory, ignored.clone(), span))
    };
    let mut rendered = match file.map(|file| with_spec(sources, directory, file, spec)) {
        // Kustomize refuses an empty kustomization, but Flux builds one to nothing.
        Ok(file) if lists_no_objects(&file) => Rendered::default(),
        Ok(file) => kustomize::build_from(renderer, directory, &file),
        Err(problem) => Rendered::failed(problem),
    };
    if ignored.has_patterns() {
        rendered
            .problems
            .extend(left_out(sources, ignores, checkout, &rendered.objects));
    }
    rendered.problems.extend(problems);
    checkout.soften(&mut rendered);
    rendered
}

/// The components and patches of the spec that the build has to go without.
fn unusable_settings(directory: &str, spec: Kustomization<'_>) -> Vec<Problem> {
    let mut problems = Vec::new();
    for component in spec.components().items() {
        let written = component.str();
        if is_unknown(written) {
            let reason = "a component's path holds a variable whose value is not known here";
            problems.push(Problem::unread(reason, component.span));
        } else if !paths::is_local_and_relative(written) {
            let message =
                "Flux takes only a local component, by a path from the Kustomization's own";
            problems.push(Problem::refused(message, component.span));
        } else if path::join(directory, written).is_none() && !spec.ignores_missing_components() {
            let message = format!("the component {written} lies above the top of the source");
            problems.push(Problem::refused(message, component.span));
        }
    }
    for patch in spec
        .patches()
        .items()
        .iter()
        .filter(|patch| is_encrypted_patch(patch))
    {
        problems.push(Problem::unread(
            "the text of a patch is encrypted",
            patch.span,
        ));
    }
    problems
}

/// The parent decrypts such a patch as it applies the Kustomization.
fn is_encrypted_patch(entry: &Node) -> bool {
    let text = Patch::of(entry).text();
    text.split_whitespace().count() == 1 && holds_ciphertext(text)
}

fn has_kustomization(sources: &Sources, directory: &str, ignored: &Ignored<'_>) -> bool {
    kustomize::file_in(sources, directory).is_some_and(|file| !ignored.excludes(&file))
}

fn lists_no_objects(file: &Node) -> bool {
    OBJECT_LISTS
        .iter()
        .all(|key| file.field(key).items().is_empty())
}

/// The kustomization that Flux writes where there is none: every YAML file, however deep, but a
/// directory with a kustomization of its own as a whole.
fn generate(sources: &Sources, top: &str, ignored: Ignored<'_>, span: Span) -> Node {
    let mut found = Vec::new();
    let mut open = vec![(top.to_owned(), ignored)];
    while let Some((directory, ignored)) = open.pop() {
        for entry in sources.list(&directory).iter() {
            if ignore::is_never_packed(&entry.name) {
                continue;
            }
            let inner = path::child(&directory, &entry.name);
            if entry.kind == EntryKind::Directory {
                let ignored = ignored.clone().enter(&inner);
                if has_kustomization(sources, &inner, &ignored) {
                    found.push(inner);
                } else {
                    open.push((inner, ignored));
                }
            } else if matches!(path::extension(&inner), "yaml" | "yml") && !ignored.excludes(&inner)
            {
                found.push(inner);
            }
        }
    }
    // The order of Go's `filepath.Walk`, which compares one part of the path at a time.
    found.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    let resources = found.iter().map(|file| {
        let relative = path::within(top, file).unwrap_or(file);
        Node::string(format!("./{relative}"), span)
    });
    Node::mapping([("resources", Node::sequence(resources, span))], span)
}

/// The spec replaces the kustomization's namespace and affixes, and adds to its lists.
fn with_spec(sources: &Sources, directory: &str, mut file: Node, spec: Kustomization<'_>) -> Node {
    kustomize::tidy(&mut file);
    for (key, value) in [
        ("namespace", spec.common().target_namespace()),
        ("namePrefix", spec.name_prefix()),
        ("nameSuffix", spec.name_suffix()),
    ] {
        if value.non_empty().is_some() {
            file.set(key, value.clone());
        }
    }
    let components = usable_components(sources, directory, spec);
    let patches = spec
        .patches()
        .items()
        .iter()
        .filter(|patch| !is_encrypted_patch(patch));
    append(
        &mut file,
        "patches",
        &Node::sequence(patches.cloned(), spec.patches().span),
    );
    append(&mut file, "components", &components);
    append(&mut file, "images", spec.images());
    append(
        &mut file,
        "patchesStrategicMerge",
        spec.patches_strategic_merge(),
    );
    append(&mut file, "patchesJson6902", spec.patches_json_6902());
    file
}

/// The spec's components, without the unusable ones and those that may be and are missing.
fn usable_components(sources: &Sources, directory: &str, spec: Kustomization<'_>) -> Node {
    let mut usable = Vec::new();
    for component in spec.components().items() {
        let written = component.str();
        if !is_unknown(written)
            && paths::is_local_and_relative(written)
            && let Some(at) = path::join(directory, written)
            && (!spec.ignores_missing_components()
                || sources.is_directory(&at)
                || sources.is_file(&at))
        {
            usable.push(component.clone());
        }
    }
    Node::sequence(usable, spec.components().span)
}

/// Adds the items of `added` to one of a kustomization's lists.
fn append(file: &mut Node, key: &str, added: &Node) {
    if added.items().is_empty() {
        return;
    }
    let mut items = file.field(key).items().to_vec();
    items.extend(
        added
            .items()
            .iter()
            .map(|item| with_patch_as_text(key, item)),
    );
    file.set(key, Node::sequence(items, added.span));
}

/// Flux's older patch fields hold data, where Kustomize's hold text. `key` names the item's list.
pub(super) fn with_patch_as_text(key: &str, item: &Node) -> Node {
    let operations = Json6902Patch::of(item).operations();
    match key {
        "patchesStrategicMerge" if item.is_mapping() => as_json_text(item),
        "patchesJson6902" if operations.is_sequence() => {
            let mut item = item.clone();
            item.set("patch", as_json_text(operations));
            item
        }
        _ => item.clone(),
    }
}

/// Data that JSON cannot hold stays as it is, for Kustomize to refuse.
fn as_json_text(node: &Node) -> Node {
    match serde_json::to_string(node) {
        Ok(text) => Node::string(text, node.span),
        Err(_) => node.clone(),
    }
}

/// The first file that was built although the source's ignore patterns leave it out. Flux would not
/// find it.
fn left_out(
    sources: &Sources,
    ignores: &ignore::Cache,
    checkout: &Checkout,
    objects: &[Object],
) -> Option<Problem> {
    let mut seen = FxHashSet::default();
    for object in objects {
        if object.cataloged.is_none()
            && seen.insert(object.span().file)
            && let Some(file) = sources.file_of(object.span())
            && path::top(&file.path) == path::top(&checkout.path)
            && Ignored::of(sources, ignores, checkout, path::parent(&file.path))
                .excludes(&file.path)
        {
            let cause = if checkout.sparse.keeps_file(&file.path) {
                "ignore patterns leave"
            } else {
                "sparseCheckout leaves"
            };
            let shown = sources.shown(&file.path);
            let message = format!("{shown} is needed, but the source's {cause} it out");
            return Some(Problem::refused(message, object.span()));
        }
    }
    None
}

pub(super) fn add_common_metadata(objects: &mut [Object], spec: UnitSpec<'_>) {
    for (key, common) in [
        ("labels", spec.common_labels()),
        ("annotations", spec.common_annotations()),
    ] {
        if common.entries().is_empty() {
            continue;
        }
        for object in objects.iter_mut() {
            object.node.slot("metadata").slot(key).merge(common);
        }
    }
}
