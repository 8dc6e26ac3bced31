//! CRDs that unread content may well install early.
//!
//! People install a chart's CRDs ahead of it, from a URL, another repository or a helmfile. Where that
//! could not be read, the chart must not be taken for their only source.

use wavegraph_graph::events::{EventId, PhaseIndex, ResourceId};
use wavegraph_graph::{PhaseKind, Resource, ResourceKind};
use wavegraph_source::Span;

use super::{Unit, Units};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind};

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

/// Content that was not read, and may hold CRDs.
struct Unread {
    phase: PhaseIndex,
    /// The name of its phase, its path and its address, in lower case.
    clues: String,
    /// The releases that a person installs with it, which Flux may then adopt.
    releases: Vec<String>,
    /// When its CRDs would be there.
    event: EventId,
    span: Span,
}

/// Guesses a provider for each kind that unread content may install, and records the guess.
pub(super) fn add_provisions(context: &Context, assembly: &mut Assembly, units: &Units) {
    let unread: Vec<_> = assembly
        .diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.kind == DiagnosticKind::Unread)
        .filter_map(|diagnostic| Unread::of(context, assembly, units, diagnostic))
        .collect();
    let graph = &assembly.graph;
    let kinds: Vec<_> = graph
        .resource_ids()
        .filter(|&id| graph.resource(id).kind() == ResourceKind::Api)
        .collect();
    for kind in kinds {
        for content in &unread {
            if content.may_install(assembly, units, kind) {
                let name = &assembly.graph.phase(content.phase).name;
                let reason = format!("what could not be read of {name} probably installs it early");
                assembly
                    .graph
                    .guess_provider(kind, content.event, reason, content.span);
            }
        }
    }
}

impl Unread {
    /// `None` if nothing suggests that the content behind this blind spot holds CRDs.
    fn of(
        context: &Context,
        assembly: &Assembly,
        units: &Units,
        blind_spot: &Diagnostic,
    ) -> Option<Unread> {
        let phase = assembly.graph.phase(blind_spot.phase);
        let unit = units.of(blind_spot.phase);
        let path = unit.map_or("", |unit| unit.common().path().str());
        let address = blind_spot.unread_content(context.sources());
        let clues = format!("{} {path} {address}", phase.name).to_lowercase();
        let releases = match phase.kind {
            PhaseKind::HelmRelease | PhaseKind::CrdSet if unit.is_none() => {
                vec![phase.name.clone()]
            }
            // A helmfile that cannot be rendered is a phase named after its file. Other phases of
            // this kind are not named after files.
            PhaseKind::Manual => match context.sources().file(&phase.name) {
                Ok(helmfile) => names_in(&helmfile.text),
                Err(_) => Vec::new(),
            },
            _ => Vec::new(),
        };
        let may_hold_crds = !releases.is_empty() || (unit.is_some() && speaks_of_crds(&clues));
        may_hold_crds.then(|| Unread {
            phase: blind_spot.phase,
            clues,
            releases,
            event: unit.map_or(phase.events.applied, |unit| unit.prepared),
            span: blind_spot.span,
        })
    }

    /// Whether it may install a kind that a HelmRelease provides too.
    fn may_install(&self, assembly: &Assembly, units: &Units, kind: ResourceId) -> bool {
        let graph = &assembly.graph;
        if graph.cluster_of(kind) != graph.phase(self.phase).cluster {
            return false;
        }
        let Resource::Api { group, .. } = graph.resource(kind) else {
            return false;
        };
        let providers = graph.providers(kind).into_iter();
        providers
            .filter_map(|phase| units.of(phase))
            .filter(|unit| unit.kind == PhaseKind::HelmRelease && unit.phase != self.phase)
            .any(|release| self.installs(release) || self.mentions_crds_of(group.as_str(), release))
    }

    fn installs(&self, release: &Unit) -> bool {
        self.releases.iter().any(|name| name == release.name())
    }

    /// Whether the clues speak of CRDs, and share a telling word with the API group or the release.
    fn mentions_crds_of(&self, group: &str, release: &Unit) -> bool {
        let mut words = group.split('.').chain(release.name().split('-'));
        speaks_of_crds(&self.clues)
            && words.any(|word| is_telling(word) && self.clues.contains(word))
    }
}

/// Whether a name, path or address has a word for CRDs. The letters inside another word do not count.
pub(super) fn speaks_of_crds(text: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_ascii_alphabetic());
    words.any(|word| {
        let word = word.to_lowercase();
        matches!(
            word.strip_suffix('s').unwrap_or(&word),
            "crd" | "customresourcedefinition"
        )
    })
}

fn is_telling(word: &str) -> bool {
    word.len() > 3 && !COMMON_WORDS.contains(&word)
}

/// The names in a helmfile that cannot be rendered, and so can only be searched as text.
fn names_in(helmfile: &str) -> Vec<String> {
    helmfile
        .lines()
        .filter_map(|line| Some(line.trim().strip_prefix("- name:")?.trim().to_owned()))
        .collect()
}
