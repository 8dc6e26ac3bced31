//! What is there before the engine starts, although no phase puts it there.

use rayon::prelude::*;
use wavegraph_source::{Sources, Span, path};

use super::{Assembly, Context, applied, defined_kind};
use crate::graph::{PhaseKind, Resource, ResourceId};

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
pub(super) fn grant_kinds(context: &Context, assembly: &mut Assembly) {
    if !assembly.placed.iter().any(|placed| placed.object.is_crd()) {
        return;
    }
    let sources = context.sources();
    let kinds_in = |file: &String| {
        let installer = Installer::of(sources, file)?;
        let file = sources.file(file).ok()?;
        let known = installer
            .urls(&file.text)
            .filter_map(|url| context.catalog().manifest(url, Span::NONE));
        let crds = known
            .flat_map(|manifest| manifest.objects)
            .filter(|object| object.is_crd());
        Some((
            installer,
            crds.map(|crd| defined_kind(&crd)).collect(),
            file.path.clone(),
        ))
    };
    let found: Vec<(_, Vec<Resource>, _)> = sources
        .all_files()
        .par_iter()
        .filter_map(kinds_in)
        .collect();
    for (installer, kinds, file) in found {
        for kind in kinds {
            for cluster in assembly.graph.cluster_ids() {
                let resource = assembly.resource(cluster, kind.clone());
                match installer {
                    Installer::Person => leave_to_person(context, assembly, resource, &file),
                    Installer::Terraform | Installer::Talos => assembly.graph.grant(resource),
                }
            }
        }
    }
}

/// Only what a README or script applies before it applies a root counts: any other command may
/// be an example.
pub(super) fn grant_applied_before_handover(context: &Context, assembly: &mut Assembly) {
    let sources = context.sources();
    let roots = assembly
        .graph
        .phases()
        .iter()
        .filter(|phase| phase.parent_id.is_none());
    let roots = roots.filter(|phase| phase.kind != PhaseKind::TerraformState);
    let roots: Vec<_> = roots
        .filter_map(|phase| Some(sources.file_of(phase.span)?.path.clone()))
        .collect();
    if roots.is_empty() {
        return;
    }
    let is_root = |at: &String| {
        roots
            .iter()
            .any(|root| root == at || path::parent(root) == at)
    };
    let before_handover = |name: &String| {
        Installer::of(sources, name).filter(|&installer| installer == Installer::Person)?;
        let mut paths = applied_paths(sources, name, &sources.file(name).ok()?.text);
        paths.truncate(paths.iter().position(is_root)?);
        Some((name.clone(), paths))
    };
    let found: Vec<_> = sources
        .all_files()
        .par_iter()
        .filter_map(before_handover)
        .collect();
    for (file, paths) in found {
        for resource in applied::resources(context, assembly, paths) {
            if !assembly.graph.is_granted(resource) {
                leave_to_person(context, assembly, resource, &file);
            }
        }
    }
}

/// In the order of the text. Paths count from the file's directory, or else from the top.
fn applied_paths(sources: &Sources, file: &str, text: &str) -> Vec<String> {
    let resolve = |word: &str| {
        let mut readings = [path::parent(file), ""]
            .into_iter()
            .filter_map(|base| path::join(base, word));
        readings.find(|at| !word.is_empty() && applied::is_appliable(sources, at))
    };
    let commands = text
        .lines()
        .filter(|line| applies(line) && !line.trim_start().starts_with('#'));
    commands
        .flat_map(|command| applied::named_paths(sources, command, resolve))
        .collect()
}

fn leave_to_person(context: &Context, assembly: &mut Assembly, resource: ResourceId, file: &str) {
    let covers = |text: &String| Resource::parse(text).covers(assembly.graph.resource(resource));
    if !context.config.present.iter().any(covers) {
        assembly
            .applied_by_hand
            .entry(resource)
            .or_insert_with(|| file.to_owned());
    }
    assembly.graph.grant(resource);
}
