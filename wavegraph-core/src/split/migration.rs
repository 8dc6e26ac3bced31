//! How resources that exist already get into their new states. wavegraph itself never touches a state.

use super::arrange::Arrangement;
use super::code::Code;
use super::layout::repetition;
use super::subject::Subject;
use crate::source::path;

const SCRIPT: &str = include_str!("migrate.sh");

fn shell_word(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

fn moved(arrangement: &Arrangement) -> impl Iterator<Item = usize> {
    arrangement.layout().placed().filter(|&item| arrangement.levels[item] != arrangement.home)
}

/// Adds the script to the old state's directory, and returns its path.
pub(super) fn script(subject: &Subject, arrangement: &Arrangement, code: &mut Code) -> String {
    let states =
        code.directories.iter().map(|directory| shell_word(&path::relative(&subject.directory, directory)));
    let one_move = |item: usize| {
        format!(
            "  {}\n",
            shell_word(&format!("{} {}", arrangement.levels[item], arrangement.layout().address(item)))
        )
    };
    let runner = if subject.unit.is_some() {
        "terragrunt run --tf-forward-stdout --log-level=warn --"
    } else {
        "\"$tool\""
    };
    let plan = format!(
        "tool=${{TOFU:-$(command -v tofu || echo terraform)}}\n\
         runner=({runner})\n\
         has_workspaces={}\n\
         # The states in the order that they are applied, and the index of the old one.\n\
         states=({})\n\
         home={}\n\
         # The index of a new state, and a block that goes there with all its instances.\n\
         moves=(\n{})",
        code.has_workspaces,
        states.collect::<Vec<_>>().join(" "),
        arrangement.home,
        moved(arrangement).map(one_move).collect::<String>(),
    );
    let script =
        code.output.create(&subject.directory, "migrate_states.sh", SCRIPT.replace("# @PLAN@", &plan));
    code.output.notes.insert(format!(
        "If this state has been applied, read and run {script} before any other plan or apply: \
         until then, the old state would destroy what has moved."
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
            format!("{repeats}import {{\n  to = {}\n  id = \"FILL IN\"\n}}\n", layout.qualified(item, own))
        };
        let reminder = |own: &String| {
            format!("# Import every resource that `state list {}` shows.\n", layout.qualified(item, own))
        };
        let imports =
            inventory.resources.iter().map(import).chain(inventory.remote_calls.iter().map(reminder));
        texts[arrangement.levels[item]].extend(imports);
    }
    for (directory, blocks) in code.module_directories.iter().zip(texts) {
        code.output.create(
            directory,
            "migration.tf",
            format!("# Delete this file once every state has been applied.\n\n{}", blocks.join("\n")),
        );
    }
    code.output.notes.insert(
        "Fill in each import's id, which only the provider's documentation gives, then apply the states in order. \
         Some resources cannot be imported and some plan an update afterwards. OpenTofu refreshes what it forgets, \
         so give the old state the provider blocks of what left it until that apply."
            .to_owned(),
    );
}
