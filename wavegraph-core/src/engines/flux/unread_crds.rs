//! CRDs that unread content may well install early.
//!
//! People install a chart's CRDs ahead of it, from a URL, another repository or a helmfile. Where that
//! could not be read, the chart must not be taken for their only source.

use wavegraph_graph::events::{EventId, PhaseIndex, ResourceId};
use wavegraph_graph::{PhaseKind, Resource, ResourceKind};
use wavegraph_source::Span;

use super::Units;
use crate::engines::{Assembly, Context, DiagnosticKind};

/// Words that say nothing about whose CRDs are meant.
const COMMON_WORDS: [&str; 14] = [
    "io",
    "com",
    "org",
    "dev",
    "k8s",
    "x-k8s",
    "kube",
    "kubernetes",
    "cluster",
    "controller",
    "operator",
    "manager",
    "stack",
    "system",
];

struct Unread {
    phase: PhaseIndex,
    /// What is known of it, in lower case.
    clues: String,
    /// The releases that a person installs with it, which Flux may then adopt.
    releases: Vec<String>,
    event: EventId,
    span: Span,
}

pub(super) fn add_provisions(context: &Context, assembly: &mut Assembly, units: &Units) {
    let graph = &assembly.graph;
    let mut unread = Vec::new();
    for diagnostic in assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::Unread)
    {
        let (phase, unit) = (graph.phase(diagnostic.phase), units.of(diagnostic.phase));
        let clues = format!(
            "{} {} {}",
            phase.name,
            unit.map_or("", |unit| unit.spec().field("path").str()),
            diagnostic.unread_content(context.sources())
        )
        .to_lowercase();
        let releases = match phase.kind {
            PhaseKind::HelmRelease | PhaseKind::CrdSet if unit.is_none() => {
                vec![phase.name.clone()]
            }
            // A helmfile that cannot be rendered is a phase named after its file.
            PhaseKind::Manual => context
                .sources()
                .file(&phase.name)
                .map_or(Vec::new(), |file| names_in(&file.text)),
            _ => Vec::new(),
        };
        if !releases.is_empty() || (unit.is_some() && clues.contains("crd")) {
            let event = unit.map_or(phase.events.applied, |unit| unit.prepared);
            unread.push(Unread {
                phase: diagnostic.phase,
                clues,
                releases,
                event,
                span: diagnostic.span,
            });
        }
    }
    let kinds: Vec<_> = graph
        .resource_ids()
        .filter(|&id| graph.resource(id).kind() == ResourceKind::Api)
        .collect();
    for (kind, content) in kinds
        .into_iter()
        .flat_map(|kind| unread.iter().map(move |content| (kind, content)))
    {
        if may_install(assembly, units, content, kind) {
            let name = &assembly.graph.phase(content.phase).name;
            let reason = format!("what could not be read of {name} probably installs it early");
            assembly
                .graph
                .guess_provider(kind, content.event, reason, content.span);
        }
    }
}

fn names_in(helmfile: &str) -> Vec<String> {
    helmfile
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("- name:")?.trim().to_owned()))
        .collect()
}

fn may_install(assembly: &Assembly, units: &Units, content: &Unread, kind: ResourceId) -> bool {
    let graph = &assembly.graph;
    if graph.cluster_of(kind) != graph.phase(content.phase).cluster {
        return false;
    }
    let is_clue = |word: &str| {
        word.len() > 3 && !COMMON_WORDS.contains(&word) && content.clues.contains(word)
    };
    let Resource::Api { group, .. } = graph.resource(kind) else {
        return false;
    };
    let mut releases = graph
        .providers(kind)
        .into_iter()
        .filter_map(|phase| units.of(phase))
        .filter(|unit| unit.kind == PhaseKind::HelmRelease);
    releases.any(|release| {
        let is_adopted = content.releases.iter().any(|name| name == release.name());
        let is_named = || {
            group
                .as_str()
                .split('.')
                .chain(release.name().split('-'))
                .any(is_clue)
        };
        release.phase != content.phase
            && (is_adopted || (content.clues.contains("crd") && is_named()))
    })
}
