//! How resources that exist already get into their new states. wavegraph itself never touches a state.

use wavegraph_source::path;

use super::arrange::Arrangement;
use super::code::{Code, Storage};
use super::layout::repetition;
use super::subject::Subject;
use crate::engines::terraform::Program;

const SCRIPT: &str = include_str!("migrate.sh");

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn moved(arrangement: &Arrangement) -> impl Iterator<Item = usize> {
    arrangement
        .layout()
        .placed()
        .filter(|&item| arrangement.levels[item] != arrangement.home)
}

fn shell_list(words: impl IntoIterator<Item = String>) -> String {
    words
        .into_iter()
        .map(|word| shell_word(&word))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The part of the script that describes this split.
fn plan(subject: &Subject, arrangement: &Arrangement, code: &Code) -> String {
    let Storage {
        has_workspaces,
        reads_tfe_outputs,
        has_one_backend,
        ..
    } = code.storage;
    let storage = &code.storage;
    let states = code
        .directories
        .iter()
        .map(|directory| path::relative(&subject.directory, directory));
    let one_move = |item: usize| {
        let word = format!(
            "{} {}",
            arrangement.levels[item],
            arrangement.layout().address(item)
        );
        format!("  {}\n", shell_word(&word))
    };
    let reads = storage
        .reads
        .iter()
        .map(|(reader, earlier, name)| format!("{reader} {earlier} {name}"));
    let lines = [
        "# The program that the repository uses, if it shows any.".to_owned(),
        format!("program={}", shell_word(subject.program.map_or("", Program::command))),
        format!("is_terragrunt={}", subject.unit.is_some()),
        format!("has_workspaces={has_workspaces}"),
        "# The states in the order that they are applied, and the index of the old one.".to_owned(),
        format!("states=({})", shell_list(states)),
        format!("home={}", arrangement.home),
        "# The index of a new state, and a block that goes there with all its instances.".to_owned(),
        format!("moves=(\n{})", moved(arrangement).map(one_move).collect::<String>()),
        "# The index of a state, that of one which it reads, and the name of the data source.".to_owned(),
        format!("reads=({})", shell_list(reads)),
        format!("reads_tfe_outputs={reads_tfe_outputs}"),
        "# The old state's files of backend settings, and what a new state takes in the place of each."
            .to_owned(),
        format!("backend_files=({})", shell_list(storage.files.iter().map(|(old, _)| old.clone()))),
        format!("backend_copies=({})", shell_list(storage.files.iter().map(|(_, new)| new.clone()))),
        format!("has_one_backend={has_one_backend}"),
        format!("backend_variable={}", shell_word(storage.variable.as_deref().unwrap_or_default())),
        format!("key_settings={}", shell_word(&storage.key_settings.join("|"))),
    ];
    lines.join("\n")
}

/// Adds the script to the old state's directory, and returns its path.
pub(super) fn script(subject: &Subject, arrangement: &Arrangement, code: &mut Code) -> String {
    let plan = plan(subject, arrangement, code);
    let script = code.output.create(
        &subject.directory,
        "migrate_states.sh",
        SCRIPT.replace("# @PLAN@", &plan),
    );
    code.output.notes.insert(format!(
        "If this state has been applied, read and run {script} before any other plan or apply: \
         until then, the old state would destroy what has moved. Try it with --dry-run first."
    ));
    script
}

/// Adds `import` blocks to the new states, and `removed` blocks to the old one.
pub(super) fn blocks(arrangement: &Arrangement, code: &mut Code) {
    let layout = arrangement.layout();
    let mut texts = vec![Vec::new(); arrangement.count()];
    for item in moved(arrangement) {
        let address = layout.address(item);
        texts[arrangement.home].push(format!(
            "removed {{\n  from = {address}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}\n"
        ));
        let inventory = &layout.items[item].inventory;
        let repeats = if repetition(layout.declaration(item)).is_some() {
            "# Repeat for each instance, with its key.\n"
        } else {
            ""
        };
        let import = |own: &String| {
            format!(
                "{repeats}import {{\n  to = {}\n  id = \"FILL IN\"\n}}\n",
                layout.qualified(item, own)
            )
        };
        let reminder = |own: &String| {
            format!(
                "# Import every resource that `state list {}` shows.\n",
                layout.qualified(item, own)
            )
        };
        let imports = inventory
            .resources
            .iter()
            .map(import)
            .chain(inventory.remote_calls.iter().map(reminder));
        texts[arrangement.levels[item]].extend(imports);
    }
    for (directory, blocks) in code.module_directories.iter().zip(texts) {
        code.output.create(
            directory,
            "migration.tf",
            format!(
                "# Delete this file once every state has been applied.\n\n{}",
                blocks.join("\n")
            ),
        );
    }
    code.output.notes.insert(
        "Fill in each import's id, which only the provider's documentation gives, then apply the states in order. \
         Some resources cannot be imported and some plan an update afterwards. OpenTofu refreshes what it forgets, \
         so give the old state the provider blocks of what left it until that apply."
            .to_owned(),
    );
}
