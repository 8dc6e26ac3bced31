//! Assumptions about what a person applies before Flux starts, from scripts and `bootstrap/`
//! directories.
//!
//! Repositories also give Flux a copy of such objects, so that it looks after them from then on. That
//! copy may come too late for what needs it, which would look like a deadlock and is none.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde_json::json;
use wavegraph_graph::Resource;
use wavegraph_graph::events::Assumption;
use wavegraph_render::kustomize;
use wavegraph_source::manifest::{Object, Rendered};
use wavegraph_source::{Node, SourceFile, Sources, Span, path};

use super::FluxRoot;
use crate::engines::{Assembly, Context, defined_kind};

/// The shell scripts, Taskfiles and the like that call kubectl.
pub(super) fn scripts(sources: &Sources) -> impl Iterator<Item = Arc<SourceFile>> {
    let files = sources.all_files().iter().filter(|file| is_script(file));
    // A script that cannot be read is no evidence, so nothing is assumed from it.
    let scripts = files.filter_map(|script| sources.file(script).ok());
    scripts.filter(|script| script.text.contains("kubectl"))
}

fn is_script(file: &str) -> bool {
    match path::extension(file) {
        "sh" | "bash" | "just" => true,
        "yaml" | "yml" => file.to_lowercase().contains("taskfile"),
        _ => {
            let name = path::file_name(file).to_lowercase();
            matches!(name.as_str(), "justfile" | ".justfile" | "makefile")
        }
    }
}

/// Assumes that what a person applies is there from the start. That is limited to what the repository
/// provides too, so that the rest is still listed as a prerequisite.
pub(super) fn grant(context: &Context, assembly: &mut Assembly, roots: &[FluxRoot]) {
    let mut applied = from_scripts(context);
    applied.extend(from_directories(context, assembly));
    for root in roots {
        for object in &applied {
            let resource = if object.is_crd() {
                defined_kind(object)
            } else {
                Resource::object(object.kind(), object.namespace(), object.name())
            };
            let graph = &mut assembly.graph;
            if let Some(id) = graph.find_resource(Some(root.cluster), resource)
                && !graph.is_granted(id)
                && !graph.provisions(id).is_empty()
            {
                let reason = "it is taken to be applied by hand before Flux starts";
                graph.grant(id, Assumption::granted(reason, object.span()));
            }
        }
    }
}

/// The namespaces that bootstrap scripts create, and the well-known manifests that they name by URL.
fn from_scripts(context: &Context) -> Vec<Object> {
    let mut objects = Vec::new();
    for script in
        scripts(context.sources()).filter(|script| script.path.to_lowercase().contains("bootstrap"))
    {
        objects.extend(created_namespaces(&script));
        for (start, _) in script.text.match_indices("https://") {
            let url = script.text[start..]
                .split(|end: char| end.is_whitespace() || "\"')".contains(end))
                .next()
                .unwrap_or_default();
            let known = context
                .catalog()
                .manifest(url, Span::new(script.id, start..start + url.len()));
            objects.extend(known.into_iter().flat_map(|rendered| rendered.objects));
        }
    }
    objects
}

fn created_namespaces(script: &SourceFile) -> impl Iterator<Item = Object> {
    let commands = ["create namespace ", "create ns "]
        .into_iter()
        .flat_map(|words| script.text.match_indices(words));
    commands.filter_map(|(start, words)| {
        let name = script.text[start + words.len()..]
            .split_whitespace()
            .next()?
            .trim_matches(['"', '\'']);
        let namespace =
            json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
        Some(Object::new(Node::from_json(
            &namespace,
            Span::new(script.id, start..start + words.len()),
        )))
    })
}

/// The manifests in `bootstrap/` directories that no phase applies.
fn from_directories(context: &Context, assembly: &Assembly) -> Vec<Object> {
    let sources = context.sources();
    let mut rendered = Rendered::default();
    for file in sources
        .all_files()
        .iter()
        .filter(|file| is_bootstrap_manifest(file))
    {
        rendered.absorb(match kustomize::file_in(sources, path::parent(file)) {
            Some(index) if index == *file => {
                kustomize::build(&context.renderer, path::parent(file), Span::NONE)
            }
            _ => context.renderer.manifest_file(file, Span::NONE),
        });
    }
    if !rendered.objects.is_empty() {
        let applied: FxHashSet<Span> = assembly
            .objects()
            .map(|(_, placed)| placed.object.span())
            .collect();
        rendered
            .objects
            .retain(|object| !applied.contains(&object.span()));
    }
    rendered.objects
}

/// The extension may be anywhere in the name, as in `secret.yaml.j2`.
fn is_bootstrap_manifest(file: &str) -> bool {
    let mut directories = path::parent(file).split('/');
    directories.any(|name| name == "bootstrap") && (file.contains(".yaml") || file.contains(".yml"))
}
