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

/// The one of the two that there is a sign of.
fn either(is_terraform: bool, is_tofu: bool) -> Option<Program> {
    (is_terraform != is_tofu).then_some(if is_tofu {
        Program::Tofu
    } else {
        Program::Terraform
    })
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

/// By the lock file, by what `init` has installed, or by the files of version managers.
fn pinned_in(sources: &Sources, directory: &str) -> Option<Program> {
    let exists = |name: &str| sources.resolve(&path::child(directory, name)).is_ok();
    let text = |name: &str| {
        sources
            .file(&path::child(directory, name))
            .map(|file| file.text.clone())
            .unwrap_or_default()
    };
    let lock = text(".terraform.lock.hcl");
    let tools = [".tool-versions", "mise.toml", ".mise.toml"]
        .map(text)
        .join("\n");
    let pins = |tool: &str| {
        tools
            .lines()
            .any(|line| line.trim().split([' ', '\t', '=']).next() == Some(tool))
    };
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
    .or_else(|| {
        let installed = |host: &str| exists(&format!(".terraform/providers/{host}"));
        either(
            installed("registry.terraform.io"),
            installed("registry.opentofu.org"),
        )
    })
    .or_else(|| either(exists(".terraform-version"), exists(".opentofu-version")))
    .or_else(|| either(pins("terraform"), pins("opentofu")))
}

fn installed_by_workflows(sources: &Sources) -> Option<Program> {
    let files = sources.walk(".github/workflows");
    let workflows: Vec<_> = files
        .iter()
        .filter_map(|file| sources.file(file).ok())
        .collect();
    let uses = |action: &str| workflows.iter().any(|file| file.text.contains(action));
    either(
        uses("hashicorp/setup-terraform"),
        uses("opentofu/setup-opentofu"),
    )
}
