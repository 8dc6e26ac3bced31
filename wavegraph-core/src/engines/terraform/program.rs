//! Whether a state is run with Terraform or with OpenTofu. One may not read what the other has written.

use wavegraph_hcl::Kind;
use wavegraph_source::{Sources, path};

use super::{Runner, State};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Program {
    Terraform,
    Tofu,
}

impl Program {
    /// The program that the repository shows for `state`, if it shows any. The nearest sign counts.
    pub(crate) fn of(sources: &Sources, state: &State) -> Option<Program> {
        named_by_terragrunt(state)
            .or_else(|| required_by_code(state))
            .or_else(|| path::ancestors(&state.directory).find_map(|it| pinned_in(sources, it)))
            .or_else(|| installed_by_workflows(sources))
            .or_else(|| {
                matches!(&*state.backend.type_name, "cloud" | "remote")
                    .then_some(Program::Terraform)
            })
    }

    pub(crate) fn command(self) -> &'static str {
        match self {
            Program::Terraform => "terraform",
            Program::Tofu => "tofu",
        }
    }
}

/// The program for which there is a sign, unless there is one for both.
fn either(is_terraform: bool, is_tofu: bool) -> Option<Program> {
    match (is_terraform, is_tofu) {
        (true, false) => Some(Program::Terraform),
        (false, true) => Some(Program::Tofu),
        _ => None,
    }
}

fn named_by_terragrunt(state: &State) -> Option<Program> {
    let Runner::Terragrunt(unit) = &state.runner else {
        return None;
    };
    let binary = unit
        .bodies()
        .rev()
        .find_map(|(_, body)| body.literal("terraform_binary"))?;
    either(
        path::file_name(binary).contains("terraform"),
        path::file_name(binary).contains("tofu"),
    )
}

/// Only OpenTofu reads `.tofu` files and encrypts states.
fn required_by_code(state: &State) -> Option<Program> {
    let root = state.outline.root();
    let has_own_files = root
        .files
        .iter()
        .any(|it| it.path.trim_end_matches(".json").ends_with(".tofu"));
    let encrypts = root
        .of_kind(Kind::Settings)
        .any(|it| it.body.blocks_named("encryption").next().is_some());
    (has_own_files || encrypts).then_some(Program::Tofu)
}

/// The program that the files of one directory show, the surest sign first.
fn pinned_in(sources: &Sources, directory: &str) -> Option<Program> {
    named_by_lock_file(sources, directory)
        .or_else(|| installed_by_init(sources, directory))
        .or_else(|| pinned_by_version_file(sources, directory))
        .or_else(|| pinned_by_tool_list(sources, directory))
}

/// By the comment that `init` writes at its top, or else by the registry of its providers.
fn named_by_lock_file(sources: &Sources, directory: &str) -> Option<Program> {
    let file = sources
        .file(&path::child(directory, ".terraform.lock.hcl"))
        .ok()?;
    let lock = &file.text;
    either(
        lock.contains("\"terraform init\""),
        lock.contains("\"tofu init\""),
    )
    .or_else(|| {
        either(
            lock.contains("registry.terraform.io/"),
            lock.contains("registry.opentofu.org/"),
        )
    })
}

fn installed_by_init(sources: &Sources, directory: &str) -> Option<Program> {
    either(
        exists(
            sources,
            directory,
            ".terraform/providers/registry.terraform.io",
        ),
        exists(
            sources,
            directory,
            ".terraform/providers/registry.opentofu.org",
        ),
    )
}

/// The files of tfenv and tofuenv.
fn pinned_by_version_file(sources: &Sources, directory: &str) -> Option<Program> {
    either(
        exists(sources, directory, ".terraform-version"),
        exists(sources, directory, ".opentofu-version"),
    )
}

/// The files of asdf and mise, in which each line starts with a tool's name.
fn pinned_by_tool_list(sources: &Sources, directory: &str) -> Option<Program> {
    let lists = [".tool-versions", "mise.toml", ".mise.toml"]
        .map(|name| sources.file(&path::child(directory, name)));
    let tools: Vec<&str> = lists
        .iter()
        .flatten()
        .flat_map(|file| file.text.lines())
        .filter_map(|line| line.trim().split([' ', '\t', '=']).next())
        .collect();
    either(tools.contains(&"terraform"), tools.contains(&"opentofu"))
}

fn exists(sources: &Sources, directory: &str, name: &str) -> bool {
    sources.resolve(&path::child(directory, name)).is_ok()
}

fn installed_by_workflows(sources: &Sources) -> Option<Program> {
    let mut sets_up_terraform = false;
    let mut sets_up_tofu = false;
    for name in sources.walk(".github/workflows") {
        if let Ok(workflow) = sources.file(&name) {
            sets_up_terraform |= workflow.text.contains("hashicorp/setup-terraform");
            sets_up_tofu |= workflow.text.contains("opentofu/setup-opentofu");
        }
    }
    either(sets_up_terraform, sets_up_tofu)
}
