//! What to know, and to have in hand, before the first step.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use wavegraph_graph::events::PhaseIndex;
use wavegraph_graph::{Outcome, ResourceKind};
use wavegraph_source::{Location, Span, path};

use super::site::RunbookContext;
use super::{Runbook, RunbookNote, prose};
use crate::check::{Fault, Prerequisite};

/// The programs that the commands of any engine may start.
const COMMON_PROGRAMS: [&str; 4] = ["kubectl", "kustomize", "helm", "yq"];
/// How many entries of one secret store are named.
const MOST_KEYS: usize = 60;
/// How many of the repository's own procedures are named.
const MOST_PROCEDURES: usize = 6;

/// The faults that `matters` picks, then all that could not be read.
pub(super) fn warnings(
    site: &RunbookContext<'_>,
    matters: impl Fn(&Fault) -> bool,
) -> Vec<RunbookNote> {
    let warn = |fault: &Fault| {
        let label = if fault.outcome == Outcome::Blocked {
            "Blocked"
        } else {
            "Fragile"
        };
        let text = format!(
            "{label}: {} To mend it: {}",
            prose::sentence(&fault.message),
            prose::sentence(&fault.help)
        );
        site.note(text, fault.phase.as_slice(), fault.span)
    };
    let faults = site
        .analysis
        .faults
        .iter()
        .filter(|fault| matters(fault))
        .map(warn);
    let unread = site
        .analysis
        .blind_spots()
        .into_iter()
        .map(|spot| RunbookNote {
            text: format!("Not read, so not covered here: {}", spot.reason),
            phases: vec![spot.phase],
            location: Some(spot.location),
        });
    merge(faults.chain(unread))
}

/// What phases need that nothing in the repository provides.
pub(super) fn outside_needs(site: &RunbookContext<'_>) -> Vec<RunbookNote> {
    let resources = site.graph.resource_ids().map(|id| site.graph.resource(id));
    let apis: FxHashSet<_> = resources
        .filter(|it| it.kind() == ResourceKind::Api)
        .map(|it| it.to_string())
        .collect();
    let note = |prerequisite: Prerequisite| {
        let what = match prerequisite.need.as_str() {
            need if need.starts_with("Secret/") => "The content of",
            need if apis.contains(need) => "The CRD for",
            _ => "From outside the repository:",
        };
        let hint = prerequisite
            .hint
            .map(|hint| format!("; {hint}"))
            .unwrap_or_default();
        let text = format!("{what} `{}`{hint}", prerequisite.need);
        RunbookNote {
            text,
            phases: prerequisite.phases,
            location: Some(prerequisite.location),
        }
    };
    site.analysis
        .prerequisites()
        .into_iter()
        .map(note)
        .collect()
}

/// What the repository reads from one secret store.
struct StoreUse<'a> {
    keys: IndexSet<&'a str>,
    phases: Vec<PhaseIndex>,
    /// The first object that reads from it.
    span: Span,
}

/// What operators turn into Secrets: the entries of outside stores, and the key of sealed ones.
pub(super) fn secret_sources(site: &RunbookContext<'_>) -> Vec<RunbookNote> {
    let mut stores = IndexMap::new();
    let mut notes = Vec::new();
    for (_, placed) in site.analysis.assembly.objects() {
        let Some(source) = site.catalog().secret_source(&placed.object) else {
            continue;
        };
        let span = placed.object.span();
        if let Some(text) = source.requires {
            notes.push(site.note(text, &[placed.phase], span));
        }
        if !source.keys.is_empty() {
            let used = stores.entry(source.store).or_insert_with(|| StoreUse {
                keys: IndexSet::new(),
                phases: Vec::new(),
                span,
            });
            used.keys.extend(source.keys);
            used.phases.push(placed.phase);
        }
    }
    for (store, used) in stores {
        let text = format!(
            "The secret store `{store}`, reachable and holding {}",
            prose::first_names(used.keys, MOST_KEYS)
        );
        notes.push(site.note(text, &used.phases, used.span));
    }
    notes
}

/// Points at the repository's own scripts and instructions for a cold start.
pub(super) fn own_procedures(site: &RunbookContext<'_>) -> Option<RunbookNote> {
    let sources = site.analysis.sources();
    let is_procedure = |file: &&String| {
        let name = path::file_name(file).to_lowercase();
        let is_runner =
            ["makefile", "justfile", "taskfile.yaml", "taskfile.yml"].contains(&name.as_str());
        file.to_lowercase().contains("bootstrap")
            && file.split('/').count() <= 3
            && (is_runner || matches!(path::extension(&name), "md" | "sh" | "just"))
    };
    let mut places: Vec<_> = sources
        .all_files()
        .iter()
        .filter(is_procedure)
        .cloned()
        .collect();
    let readme = sources.file("README.md").ok();
    let heading = readme
        .as_ref()
        .and_then(|readme| readme.text.lines().position(is_setup_heading));
    places.extend(heading.map(|line| format!("README.md:{}", line + 1)));
    let text = format!(
        "The repository has its own instructions, which may hold steps that no manifest shows: read {}",
        prose::first_names(&places, MOST_PROCEDURES)
    );
    (!places.is_empty()).then(|| RunbookNote {
        text,
        phases: Vec::new(),
        location: None,
    })
}

fn is_setup_heading(line: &str) -> bool {
    let words = [
        "bootstrap",
        "deploy",
        "install",
        "getting started",
        "setup",
        "recover",
    ];
    line.starts_with("##") && words.iter().any(|word| line.to_lowercase().contains(word))
}

/// The programs that a runbook's commands start.
pub(super) fn programs(site: &RunbookContext<'_>, runbook: &Runbook) -> Option<RunbookNote> {
    let instructions = runbook
        .steps
        .iter()
        .flat_map(|step| &step.instructions)
        .chain(&runbook.backups);
    let pipelines = instructions
        .flat_map(|instruction| &instruction.commands)
        .flat_map(|line| line.split(" | "));
    let started: IndexSet<_> = pipelines
        .filter_map(|command| command.split_whitespace().next())
        .collect();
    // Kustomize is only called for charts, and has Helm render them.
    let is_used = |program: &&str| {
        started.contains(program) || *program == "helm" && started.contains("kustomize")
    };
    let of_engines = site
        .analysis
        .engines
        .iter()
        .flat_map(|engine| engine.programs());
    let used: IndexSet<_> = of_engines
        .copied()
        .chain(COMMON_PROGRAMS)
        .filter(is_used)
        .collect();
    let text = format!("{} installed", prose::names(&used));
    (!used.is_empty()).then(|| RunbookNote {
        text,
        phases: Vec::new(),
        location: None,
    })
}

/// One note for each text, with all the phases that it concerns.
pub(super) fn merge(notes: impl IntoIterator<Item = RunbookNote>) -> Vec<RunbookNote> {
    let mut merged: IndexMap<String, (IndexSet<String>, Option<Location>)> = IndexMap::new();
    for RunbookNote {
        text,
        phases,
        location,
    } in notes
    {
        merged
            .entry(text)
            .or_insert((IndexSet::new(), location))
            .0
            .extend(phases);
    }
    let note = |(text, (phases, location))| RunbookNote {
        text,
        phases: Vec::from_iter(phases),
        location,
    };
    merged.into_iter().map(note).collect()
}
