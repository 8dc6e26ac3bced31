//! KSOPS, the generator that decrypts SOPS files. SOPS leaves keys readable, and usually kinds and
//! names too. Values stay as their ciphertext.
//!
//! It follows `ksops.go` in <https://github.com/viaduct-ai/kustomize-sops>.

use std::sync::Arc;

use wavegraph_graph::holds_ciphertext;
use wavegraph_source::manifest::{Object, Problem};
use wavegraph_source::{Node, SourceFile, Span, path};

use super::build::Build;
use super::directory::Directory;
use super::generators;
use super::limits::Cost;
use super::resource::{Resource, read_objects};

const NEEDS_HASH: &str = "kustomize.config.k8s.io/needs-hash";
const BEHAVIOR: &str = "kustomize.config.k8s.io/behavior";

pub(super) fn is_configured_by(plugin: &Object) -> bool {
    matches!(plugin.kind(), "ksops" | "ksops-exec")
}

pub(super) fn generate(
    build: &mut Build,
    directory: Directory,
    plugin: &Object,
) -> Result<(), Problem> {
    let (files, secrets) = (plugin.node.field("files"), plugin.node.field("secretFrom"));
    if !files.is_sequence() && !secrets.is_sequence() {
        return Err(Problem::refused(
            "KSOPS needs a list of `files` or `secretFrom`",
            plugin.span(),
        ));
    }
    for name in files.items() {
        build.each(|build| add_manifests(build, directory, name));
    }
    for entry in secrets.items() {
        build.each(|build| add_secret(build, directory, entry));
    }
    Ok(())
}

fn encrypted_file(
    build: &mut Build,
    directory: Directory,
    name: &str,
    span: Span,
) -> Result<Arc<SourceFile>, Problem> {
    let file = directory.file_at(name, span)?;
    build
        .budget
        .spend_on_text(Cost::Steps, file.text.len(), span)?;
    Ok(file)
}

fn add_manifests(build: &mut Build, directory: Directory, name: &Node) -> Result<(), Problem> {
    let file = encrypted_file(build, directory, name.str(), name.span)?;
    let (objects, problems) = read_objects(file.yaml());
    if let Some(problem) = problems.into_iter().next() {
        // SOPS can also encrypt a manifest as one binary value, which leaves nothing to read.
        return Err(if holds_ciphertext(&file.text) {
            hidden(name)
        } else {
            problem
        });
    }
    if !holds_ciphertext(&file.text) && objects.iter().all(|it| it.node.get("sops").is_none()) {
        let message = format!(
            "KSOPS cannot decrypt {}, which SOPS has not encrypted",
            name.str()
        );
        return Err(Problem::refused(message, name.span));
    }
    for mut object in objects {
        if [object.api_version(), object.kind(), object.name()]
            .into_iter()
            .any(holds_ciphertext)
        {
            build.report(hidden(name));
            continue;
        }
        object.node.remove("sops");
        add_generated(build, object)?;
    }
    Ok(())
}

fn hidden(name: &Node) -> Problem {
    let message = format!(
        "{} is encrypted with the kinds or names of its objects",
        name.str()
    );
    Problem::unread(message, name.span)
}

/// One entry of `secretFrom`.
fn add_secret(build: &mut Build, directory: Directory, entry: &Node) -> Result<(), Problem> {
    let metadata = entry.field("metadata");
    if metadata.field("name").non_empty().is_none() {
        return Err(Problem::refused(
            "a generated Secret needs a name",
            entry.span,
        ));
    }
    let text = |text: &str| Node::string(text, metadata.field("name").span);
    let fields = [
        ("apiVersion", text("v1")),
        ("kind", text("Secret")),
        ("metadata", metadata.clone()),
    ];
    let mut node = Node::mapping(fields, entry.span);
    if entry.field("type").non_empty().is_some() {
        node.set("type", entry.field("type").clone());
    }
    for (list, field) in [("files", "stringData"), ("binaryFiles", "data")] {
        for source in entry.field(list).items() {
            let written = source.str();
            let (key, name) = written
                .split_once('=')
                .unwrap_or((path::file_name(written), written));
            let file = encrypted_file(build, directory, name, source.span)?;
            node.slot(field)
                .set(key, Node::string(&file.text, source.span));
        }
    }
    for source in entry.field("envs").items() {
        let file = encrypted_file(build, directory, source.str(), source.span)?;
        for (key, value) in file.text.lines().filter_map(|line| line.split_once('=')) {
            // SOPS keeps its own notes in lines that start with `sops_`.
            if !key.starts_with("sops_") && !key.starts_with('#') {
                node.slot("stringData")
                    .set(key.trim(), Node::string(value, source.span));
            }
        }
    }
    add_generated(build, Object::new(node))
}

/// Adds an object as its annotations ask (`UpdateResourceOptions` in kustomize's
/// `api/internal/plugins/utils/utils.go`). A hash is taken of the ciphertext, so it is not the real
/// one, but the references in the same build get it too.
fn add_generated(build: &mut Build, mut object: Object) -> Result<(), Problem> {
    let hash = take_annotation(&mut object, NEEDS_HASH);
    let needs_hash = match hash.text().as_deref() {
        Some("1" | "t" | "T" | "true" | "TRUE" | "True") => true,
        None | Some("0" | "f" | "F" | "false" | "FALSE" | "False") => false,
        Some(unknown) if holds_ciphertext(unknown) => false,
        Some(_) => {
            return Err(Problem::refused(
                format!("{NEEDS_HASH} must be true or false"),
                hash.span,
            ));
        }
    };
    let behavior = take_annotation(&mut object, BEHAVIOR);
    let resource = Resource {
        needs_hash,
        ..Resource::new(object)
    };
    let id = resource.id();
    let is_meant = |old: &Resource| old.answers_to(resource.object.api_version(), &id);
    // An encrypted behavior is taken to be one with which the build succeeds.
    let behavior = match behavior.str() {
        unknown if holds_ciphertext(unknown) && build.resources.iter().any(is_meant) => "merge",
        written => written,
    };
    generators::absorb(build, resource, behavior)
}

fn take_annotation(object: &mut Object, key: &str) -> Node {
    let annotations = object
        .node
        .get_mut("metadata")
        .and_then(|it| it.get_mut("annotations"));
    annotations
        .and_then(|it| it.remove(key))
        .unwrap_or_default()
}
