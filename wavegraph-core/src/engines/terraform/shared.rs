//! Directories that work on one stored state.

use std::sync::LazyLock;

use indexmap::IndexMap;
use regex::Regex;
use wavegraph_hcl::{Library, Value};
use wavegraph_source::{Sources, path};

use super::knowledge::RESOURCES;
use super::{Identity, Runner, State, Terraform};

/// Folders whose code is shown, tested or called, but not applied as it stands.
const NOT_APPLIED: [&str; 18] = [
    "archive",
    "archived",
    "deprecated",
    "docs",
    "example",
    "examples",
    "fixture",
    "fixtures",
    "module",
    "modules",
    "sample",
    "samples",
    "skeleton",
    "template",
    "templates",
    "test",
    "testdata",
    "tests",
];

/// What people and templating tools write where a real name will go.
static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let words = r"(?i:(change|replace|update|fill)[-_ ]?(me|this|in)\b|placeholder|\byour[-_ ]|\btodo\b|xxx)";
    Regex::new(&format!(r"[<>{{}}$%\[]|__|@@|^[A-Z][A-Z_]+$|{words}"))
        .expect("the pattern is valid")
});

/// Two directories with one stored state.
pub(crate) struct Sharing<'a> {
    pub(crate) first: (&'a State, Identity),
    pub(crate) second: (&'a State, Identity),
}

impl Terraform {
    /// Each directory that surely works on the state of an earlier one, with other code or values.
    pub(crate) fn sharings(&self, sources: &Sources) -> Vec<Sharing<'_>> {
        let library = Library::new(sources);
        let applied = self
            .judged()
            .map(|(_, state)| state)
            .filter(|state| is_applied_as_written(state));
        let identities: Vec<(&State, Identity)> = applied
            .flat_map(|state| {
                Identity::all_of(&library, state)
                    .into_iter()
                    .map(move |it| (state, it))
            })
            .filter(|(_, identity)| !identity.names().any(|name| PLACEHOLDER.is_match(name)))
            .collect();
        let mut by_name = IndexMap::<Vec<&str>, Vec<&(&State, Identity)>>::new();
        for entry in &identities {
            if let Some(name) = entry.1.full_name() {
                by_name.entry(name).or_default().push(entry);
            }
        }
        by_name.retain(|_, group| group.len() > 1);
        let scripts = if by_name.is_empty() {
            Vec::new()
        } else {
            scripts(sources)
        };
        let mut sharings = Vec::new();
        for mut group in by_name.into_values() {
            group.retain(|(state, _)| !is_chosen_when_run(state, &scripts));
            let Some((first, others)) = group.split_first() else {
                continue;
            };
            for second in others
                .iter()
                .filter(|second| !is_same_code(first.0, second.0))
            {
                sharings.push(Sharing {
                    first: (*first).clone(),
                    second: (*second).clone(),
                });
            }
        }
        sharings.sort_by_key(|it| (it.second.0.number, it.first.0.number));
        sharings.dedup_by_key(|it| (it.second.0.number, it.first.0.number));
        sharings
    }
}

fn is_applied_as_written(state: &State) -> bool {
    let mut folders = state
        .directory
        .split('/')
        .map(|it| it.trim_matches(['_', '.']).to_lowercase());
    // tofu-controller gives each of its objects a backend.
    !matches!(state.runner, Runner::Controller)
        && state.managed().next().is_some()
        && !folders.any(|folder| NOT_APPLIED.contains(&folder.as_str()))
}

/// Applying the same code with the same values from a second place changes nothing.
fn is_same_code(one: &State, other: &State) -> bool {
    let texts = |state: &State| -> Vec<String> {
        let files = state
            .outline
            .modules
            .iter()
            .flat_map(|used| &used.module.files);
        files.map(|file| file.text.clone()).collect()
    };
    let source = |state: &State| match &state.runner {
        Runner::Terragrunt(unit) => Some(unit.source.as_ref()?.0.as_ref().err()?.source.clone()),
        _ => None,
    };
    let (values, others) = (&one.variables.values, &other.variables.values);
    let agree =
        |one: &Value, other: &Value| !one.is_known() || !other.is_known() || one.equals(other);
    texts(one) == texts(other)
        && source(one) == source(other)
        && values.len() == others.len()
        && values
            .iter()
            .all(|(name, value)| others.get(name).is_some_and(|other| agree(value, other)))
}

/// The scripts and pipelines that choose a workspace or pass backend settings, by path and text.
fn scripts(sources: &Sources) -> Vec<(&str, String)> {
    let may_run = |file: &&String| {
        let kinds = [
            "", "sh", "bash", "ps1", "py", "mk", "yml", "yaml", "toml", "envrc", "groovy", "hcl",
        ];
        // The script that a split writes names these options for every state.
        kinds.contains(&path::extension(file))
            && !path::file_name(file).starts_with("migrate_states")
    };
    let files = sources.all_files().iter().filter(may_run);
    let texts = files.filter_map(|file| Some((file.as_str(), sources.file(file).ok()?)));
    let telling =
        texts.filter(|(_, it)| it.text.contains("-backend-config") || chooses_workspace(&it.text));
    telling
        .map(|(name, file)| (name, file.text.clone()))
        .collect()
}

fn chooses_workspace(text: &str) -> bool {
    [
        "TF_WORKSPACE",
        "workspace select",
        "workspace new",
        " workspace: ",
    ]
    .iter()
    .any(|it| text.contains(it))
}

/// Whether the workspace or the key may be another than the code says.
fn is_chosen_when_run(state: &State, scripts: &[(&str, String)]) -> bool {
    let mut files = state
        .outline
        .modules
        .iter()
        .flat_map(|used| &used.module.files);
    let is_hosted = matches!(state.backend.type_name.as_str(), "cloud" | "remote");
    if !is_hosted && files.any(|file| file.text.contains("terraform.workspace")) {
        return true;
    }
    let Some(known) = RESOURCES.backend(&state.backend.type_name) else {
        return true;
    };
    scripts.iter().any(|(file, text)| {
        let passes = |setting: &String| {
            text.lines().any(|line| {
                line.contains("-backend-config") && line.contains(&format!("{setting}="))
            })
        };
        let is_for_it = path::within(path::parent(file), &state.directory).is_some()
            || text.contains(path::file_name(&state.directory));
        known.keys.iter().chain(known.store_settings()).any(passes)
            || is_for_it && !is_hosted && chooses_workspace(text)
    })
}
