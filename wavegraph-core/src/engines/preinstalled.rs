//! What is there before the engine starts, although no phase puts it there.

use rayon::prelude::*;
use wavegraph_graph::events::{Assumption, ResourceId};
use wavegraph_graph::{AssumptionKind, PhaseKind, Resource};
use wavegraph_source::{SourceFile, Sources, Span, path};

use super::applied::AppliedPath;
use super::{Assembly, Context, applied, defined_kind};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Installer {
    Terraform,
    Talos,
    /// Someone who follows a README or runs a script, so the kinds are prerequisites too.
    Person,
}

impl Installer {
    fn of(sources: &Sources, file: &str) -> Option<Installer> {
        let name = path::file_name(file);
        let is_named = |start: &str| {
            name.get(..start.len())
                .is_some_and(|own| own.eq_ignore_ascii_case(start))
        };
        match path::extension(file) {
            "tf" | "tofu" => Some(Installer::Terraform),
            "sh" | "just" => Some(Installer::Person),
            _ if ["makefile", "justfile", "taskfile"]
                .into_iter()
                .any(is_named) =>
            {
                Some(Installer::Person)
            }
            // A chart's README is its author's, and tells of upgrades.
            _ if is_named("readme") => (!sources
                .is_file(&path::child(path::parent(file), "Chart.yaml")))
            .then_some(Installer::Person),
            "yaml" | "yml" | "tftpl" | "j2" if file.contains("talos") || is_named("talconfig") => {
                Some(Installer::Talos)
            }
            _ => None,
        }
    }

    fn urls(self, text: &str) -> impl Iterator<Item = &str> {
        let text = if self == Installer::Talos && !text.contains("extraManifests") {
            ""
        } else {
            text
        };
        text.lines()
            .filter(|line| line.contains("https://") && !line.trim_start().starts_with(['#', '/']))
            .filter(move |line| self != Installer::Person || applies(line))
            .flat_map(|line| line.split([' ', '"', '\'', '`']))
            .filter(|word| word.starts_with("https://") && word.ends_with(".yaml"))
    }
}

fn applies(line: &str) -> bool {
    line.contains("kubectl") && (line.contains(" apply ") || line.contains(" create "))
}

/// Whatever installs well-known CRDs names them by URL, in ways too many to follow (Talos's
/// `extraManifests`, an `http` data source, a script), so the URL counts.
pub(crate) fn grant_kinds(context: &Context, assembly: &mut Assembly) {
    if !assembly.placed.iter().any(|placed| placed.object.is_crd()) {
        return;
    }
    let files = context.sources().all_files().par_iter();
    let found: Vec<NamedKind> = files
        .flat_map_iter(|file| named_kinds(context, file))
        .collect();
    for NamedKind {
        installer,
        kind,
        url,
    } in found
    {
        for cluster in assembly.graph.cluster_ids() {
            let resource = assembly.resource(cluster, kind.clone());
            let reason = match installer {
                Installer::Terraform => "Terraform names the manifest that installs it",
                Installer::Talos => "Talos applies the manifest that installs it",
                Installer::Person => {
                    leave_to_person(context, assembly, resource, url);
                    continue;
                }
            };
            assembly
                .graph
                .grant(resource, Assumption::granted(reason, url));
        }
    }
}

/// A kind whose CRD is in a well-known manifest that a file names.
struct NamedKind {
    installer: Installer,
    kind: Resource,
    url: Span,
}

fn named_kinds(context: &Context, path: &str) -> Vec<NamedKind> {
    let sources = context.sources();
    let mut kinds = Vec::new();
    if let Some(installer) = Installer::of(sources, path)
        && let Ok(file) = sources.file(path)
    {
        for url in installer.urls(&file.text) {
            let known = context.catalog().manifest(url, Span::NONE).into_iter();
            for crd in known
                .flat_map(|manifest| manifest.objects)
                .filter(|object| object.is_crd())
            {
                kinds.push(NamedKind {
                    installer,
                    kind: defined_kind(&crd),
                    url: file.span_of(url),
                });
            }
        }
    }
    kinds
}

/// Only what a README or script applies before it applies a root counts: any other command may
/// be an example.
pub(crate) fn grant_applied_before_handover(context: &Context, assembly: &mut Assembly) {
    let sources = context.sources();
    let roots = assembly
        .graph
        .phases()
        .iter()
        .filter(|phase| phase.parent.is_none());
    let roots = roots.filter(|phase| phase.kind != PhaseKind::TerraformState);
    let roots: Vec<_> = roots
        .filter_map(|phase| Some(sources.file_of(phase.span)?.path.clone()))
        .collect();
    if roots.is_empty() {
        return;
    }
    let is_root = |at: &AppliedPath| {
        roots
            .iter()
            .any(|root| *root == at.path || path::parent(root) == at.path)
    };
    let before_handover = |name: &String| {
        Installer::of(sources, name).filter(|&installer| installer == Installer::Person)?;
        let mut paths = applied_paths(sources, &*sources.file(name).ok()?);
        paths.truncate(paths.iter().position(is_root)?);
        Some(paths)
    };
    let found: Vec<_> = sources
        .all_files()
        .par_iter()
        .filter_map(before_handover)
        .collect();
    for paths in found {
        for (resource, command) in applied::resources(context, assembly, paths) {
            if !assembly.graph.is_granted(resource) {
                leave_to_person(context, assembly, resource, command);
            }
        }
    }
}

/// In the order of the text. Paths count from the file's directory, or else from the top.
fn applied_paths(sources: &Sources, file: &SourceFile) -> Vec<AppliedPath> {
    let resolve = |word: &str| {
        let mut readings = [path::parent(&file.path), ""]
            .into_iter()
            .filter_map(|base| path::join(base, word));
        readings.find(|at| !word.is_empty() && applied::is_appliable(sources, at))
    };
    let commands = file
        .text
        .lines()
        .filter(|line| applies(line) && !line.trim_start().starts_with('#'));
    commands
        .flat_map(|command| applied::named_paths(sources, command, file.span_of(command), resolve))
        .collect()
}

/// What `present` lists is known to be there, so nobody has to be told to apply it.
fn leave_to_person(
    context: &Context,
    assembly: &mut Assembly,
    resource: ResourceId,
    command: Span,
) {
    let covers =
        |text: &String| Resource::from_text(text).covers(assembly.graph.resource(resource));
    let kind = if context.config.present.iter().any(covers) {
        AssumptionKind::Granted
    } else {
        AssumptionKind::ByHand
    };
    let file = context.sources().file_of(command);
    let reason = format!(
        "{} applies it by hand",
        file.as_ref().map_or("a script", |file| &file.path)
    );
    assembly
        .graph
        .grant(resource, Assumption::new(kind, reason, command));
}
