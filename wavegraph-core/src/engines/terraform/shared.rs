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

/// The extensions of files that may run Terraform.
const SCRIPT_EXTENSIONS: [&str; 12] = [
    "", "sh", "bash", "ps1", "py", "mk", "yml", "yaml", "toml", "envrc", "groovy", "hcl",
];

/// A directory, and a stored state that it works on.
#[derive(Clone)]
pub(crate) struct StateUse<'a> {
    pub(crate) state: &'a State,
    pub(crate) identity: Identity,
}

/// Two directories with one stored state.
pub(crate) struct Sharing<'a> {
    pub(crate) first: StateUse<'a>,
    pub(crate) second: StateUse<'a>,
}

/// A script or pipeline that chooses a workspace or passes backend settings.
struct Script<'a> {
    path: &'a str,
    text: String,
}

impl Terraform {
    /// Each directory that surely works on the state of an earlier one, with other code or values.
    pub(crate) fn sharings(&self, sources: &Sources) -> Vec<Sharing<'_>> {
        let uses = self.state_uses(sources);
        let groups = groups_with_one_state(&uses);
        if groups.is_empty() {
            return Vec::new();
        }
        let scripts = Script::all_in(sources);
        let mut sharings = Vec::new();
        for mut group in groups {
            group.retain(|it| !is_chosen_when_run(it.state, &scripts));
            let Some((&first, others)) = group.split_first() else {
                continue;
            };
            for &second in others {
                if !is_same_code(first.state, second.state) {
                    sharings.push(Sharing {
                        first: first.clone(),
                        second: second.clone(),
                    });
                }
            }
        }
        sharings.sort_by_key(|it| (it.second.state.number, it.first.state.number));
        sharings.dedup_by_key(|it| (it.second.state.number, it.first.state.number));
        sharings
    }

    /// The stored states of the directories that are applied, leaving out those with placeholders.
    fn state_uses(&self, sources: &Sources) -> Vec<StateUse<'_>> {
        let library = Library::new(sources);
        let mut uses = Vec::new();
        for (_, state) in self.loaded() {
            if !is_applied_as_written(state) {
                continue;
            }
            for identity in Identity::all_of(&library, state) {
                if !identity.names().any(|name| PLACEHOLDER.is_match(name)) {
                    uses.push(StateUse { state, identity });
                }
            }
        }
        uses
    }
}

/// The groups of two or more `uses` that surely name the same stored state.
fn groups_with_one_state<'a, 'b>(uses: &'a [StateUse<'b>]) -> Vec<Vec<&'a StateUse<'b>>> {
    let mut by_name = IndexMap::<Vec<&str>, Vec<&StateUse>>::new();
    for state_use in uses {
        if let Some(name) = state_use.identity.full_name() {
            by_name.entry(name).or_default().push(state_use);
        }
    }
    by_name
        .into_values()
        .filter(|group| group.len() > 1)
        .collect()
}

fn is_applied_as_written(state: &State) -> bool {
    // tofu-controller gives each of its objects a backend, and Atmos each component a workspace.
    !matches!(state.runner, Runner::Controller | Runner::Atmos(_))
        && state.managed().next().is_some()
        && !is_for_show(&state.directory)
}

/// Whether `directory` lies in a folder such as `examples`.
pub(super) fn is_for_show(directory: &str) -> bool {
    directory.split('/').any(|folder| {
        NOT_APPLIED.contains(&folder.trim_matches(['_', '.']).to_lowercase().as_str())
    })
}

/// Applying the same code with the same values from a second place changes nothing.
fn is_same_code(one: &State, other: &State) -> bool {
    code_texts(one).eq(code_texts(other))
        && absent_source(one) == absent_source(other)
        && may_have_same_variables(one, other)
}

/// The text of each file of the state's modules.
fn code_texts(state: &State) -> impl Iterator<Item = &str> {
    state
        .outline
        .modules
        .iter()
        .flat_map(|used| &used.module.files)
        .map(|file| file.text.as_str())
}

/// The source of a Terragrunt unit whose module is not in the repository.
fn absent_source(state: &State) -> Option<&str> {
    match &state.runner {
        Runner::Terragrunt(unit) => Some(&unit.absent_source()?.source),
        _ => None,
    }
}

fn may_have_same_variables(one: &State, other: &State) -> bool {
    let ours = &one.variables.values;
    let theirs = &other.variables.values;
    ours.len() == theirs.len()
        && ours.iter().all(|(name, value)| {
            theirs
                .get(name)
                .is_some_and(|other| may_be_equal(value, other))
        })
}

fn may_be_equal(one: &Value, other: &Value) -> bool {
    !one.is_known() || !other.is_known() || one.equals(other)
}

impl Script<'_> {
    fn all_in(sources: &Sources) -> Vec<Script<'_>> {
        let mut scripts = Vec::new();
        for path in sources.all_files() {
            if may_run_terraform(path)
                && let Ok(file) = sources.file(path)
                && (file.text.contains("-backend-config") || chooses_workspace(&file.text))
            {
                scripts.push(Script {
                    path,
                    text: file.text.clone(),
                });
            }
        }
        scripts
    }

    /// Whether it gives `init` this setting of a backend.
    fn passes(&self, setting: &str) -> bool {
        let assignment = format!("{setting}=");
        self.text
            .lines()
            .any(|line| line.contains("-backend-config") && line.contains(&assignment))
    }

    /// Whether it lies in or above the state's directory, or mentions its name.
    fn concerns(&self, state: &State) -> bool {
        path::within(path::parent(self.path), &state.directory).is_some()
            || self.text.contains(path::file_name(&state.directory))
    }
}

fn may_run_terraform(file: &str) -> bool {
    // The script that a split writes has these options for every state, so it tells nothing.
    SCRIPT_EXTENSIONS.contains(&path::extension(file))
        && !path::file_name(file).starts_with("migrate_states")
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
fn is_chosen_when_run(state: &State, scripts: &[Script]) -> bool {
    let is_hosted = matches!(state.backend.type_name.as_str(), "cloud" | "remote");
    if !is_hosted && code_texts(state).any(|text| text.contains("terraform.workspace")) {
        return true;
    }
    let Some(known) = RESOURCES.backend(&state.backend.type_name) else {
        return true;
    };
    scripts.iter().any(|script| {
        let mut settings = known.keys.iter().chain(known.store_settings());
        settings.any(|setting| script.passes(setting))
            || !is_hosted && script.concerns(state) && chooses_workspace(&script.text)
    })
}
