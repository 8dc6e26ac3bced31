//! What kustomize-controller builds from a directory and a Kustomization's spec.

use rustc_hash::FxHashSet;
use wavegraph_render::substitute::is_unknown;
use wavegraph_render::{Renderer, kustomize};
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{EntryKind, Node, Sources, Span, path};

use super::ignore::{self, Ignored};
use super::sources::Checkout;

/// The objects before substitution. `span` is where the directory is named.
pub(super) fn build(
    renderer: &Renderer,
    ignores: &ignore::Cache,
    checkout: &Checkout,
    spec: &Node,
    span: Span,
) -> Rendered {
    let (sources, directory) = (&*renderer.sources, checkout.path.as_str());
    if sources.is_file(directory) {
        let message = format!(
            "{} is a file, and Flux only builds directories",
            sources.shown(directory)
        );
        return Rendered::failed(Problem::refused(message, span));
    }
    let ignored = Ignored::at(sources, ignores, directory, &checkout.ignore);
    let written = kustomize::file_in(sources, directory).filter(|file| !ignored.excludes(file));
    let kustomization = match written {
        Some(_) => kustomize::load(sources, directory, span),
        None => Ok(generate(sources, directory, ignored.clone(), span)),
    };
    let mut rendered = match kustomization.map(|file| with_spec(sources, directory, file, spec)) {
        Ok(file)
            if [
                "resources",
                "bases",
                "components",
                "configMapGenerator",
                "secretGenerator",
                "generators",
                "helmCharts",
            ]
            .iter()
            .all(|key| file.field(key).items().is_empty()) =>
        {
            Rendered::default()
        }
        Ok(file) => kustomize::build_from(renderer, directory, &file),
        Err(problem) => Rendered::failed(problem),
    };
    if ignored.has_patterns() {
        rendered
            .problems
            .extend(left_out(sources, ignores, checkout, &rendered.objects));
    }
    if spec.field("components").strings().any(is_unknown) {
        let reason = "a component's path holds a variable whose value is not known here";
        rendered
            .problems
            .push(Problem::unread(reason, spec.field("components").span));
    }
    checkout.soften(&mut rendered);
    rendered
}

/// The kustomization that Flux writes where there is none: every YAML file, however deep, but a
/// directory with a kustomization of its own as a whole.
fn generate(sources: &Sources, top: &str, ignored: Ignored<'_>, span: Span) -> Node {
    let mut found = Vec::new();
    let mut open = vec![(top.to_owned(), ignored)];
    while let Some((directory, ignored)) = open.pop() {
        for entry in sources
            .list(&directory)
            .iter()
            .filter(|entry| !ignore::is_never_packed(&entry.name))
        {
            let inner = path::child(&directory, &entry.name);
            if entry.kind == EntryKind::Directory {
                let ignored = ignored.clone().enter(&inner);
                match kustomize::file_in(sources, &inner).filter(|file| !ignored.excludes(file)) {
                    Some(_) => found.push(inner),
                    None => open.push((inner, ignored)),
                }
            } else if matches!(path::extension(&inner), "yaml" | "yml") && !ignored.excludes(&inner)
            {
                found.push(inner);
            }
        }
    }
    found.sort_by(|a, b| a.split('/').cmp(b.split('/')));
    let resource = |file: &String| {
        Node::string(
            format!("./{}", path::within(top, file).unwrap_or(file)),
            span,
        )
    };
    Node::mapping(
        [(
            "resources",
            Node::sequence(found.iter().map(resource), span),
        )],
        span,
    )
}

/// The spec replaces the kustomization's namespace and affixes, and adds to its lists.
fn with_spec(sources: &Sources, directory: &str, mut file: Node, spec: &Node) -> Node {
    kustomize::tidy(&mut file);
    for (from, to) in [
        ("targetNamespace", "namespace"),
        ("namePrefix", "namePrefix"),
        ("nameSuffix", "nameSuffix"),
    ] {
        if spec.field(from).non_empty().is_some() {
            file.set(to, spec.field(from).clone());
        }
    }
    let is_usable = |component: &Node| {
        let exists =
            || path::join(directory, component.str()).is_some_and(|at| sources.is_directory(&at));
        !is_unknown(component.str())
            && (!spec.field("ignoreMissingComponents").is_true() || exists())
    };
    for key in [
        "patches",
        "components",
        "images",
        "patchesStrategicMerge",
        "patchesJson6902",
    ] {
        let added = spec
            .field(key)
            .items()
            .iter()
            .filter(|item| key != "components" || is_usable(item));
        let added: Vec<_> = added.map(|item| with_patch_as_text(key, item)).collect();
        if !added.is_empty() {
            let items = file
                .field(key)
                .items()
                .iter()
                .cloned()
                .chain(added)
                .collect::<Vec<_>>();
            file.set(key, Node::sequence(items, spec.field(key).span));
        }
    }
    file
}

/// Flux's older patch fields hold data, where Kustomize's hold text.
pub(super) fn with_patch_as_text(key: &str, item: &Node) -> Node {
    let text =
        |node: &Node| Node::string(serde_json::to_string(node).unwrap_or_default(), node.span);
    let mut item = item.clone();
    match key {
        "patchesStrategicMerge" if item.is_mapping() => item = text(&item),
        "patchesJson6902" if item.field("patch").is_sequence() => {
            item.set("patch", text(item.field("patch")))
        }
        _ => {}
    }
    item
}

/// A kustomization may name a file that the source does not hold.
fn left_out(
    sources: &Sources,
    ignores: &ignore::Cache,
    checkout: &Checkout,
    objects: &[Object],
) -> Option<Problem> {
    let mut seen = FxHashSet::default();
    objects
        .iter()
        .filter(|object| object.cataloged.is_none() && seen.insert(object.span().file))
        .find_map(|object| {
            let file = sources
                .file_of(object.span())
                .filter(|file| path::top(&file.path) == path::top(&checkout.path))?;
            let message = || {
                format!(
                    "{} is needed, but the source's ignore patterns leave it out",
                    sources.shown(&file.path)
                )
            };
            let ignored = Ignored::at(sources, ignores, path::parent(&file.path), &checkout.ignore);
            ignored
                .excludes(&file.path)
                .then(|| Problem::refused(message(), object.span()))
        })
}

pub(super) fn add_common_metadata(objects: &mut [Object], spec: &Node) {
    for key in ["labels", "annotations"] {
        let common = spec.field("commonMetadata").field(key);
        if !common.entries().is_empty() {
            objects
                .iter_mut()
                .for_each(|object| object.node.slot("metadata").slot(key).merge(common));
        }
    }
}
