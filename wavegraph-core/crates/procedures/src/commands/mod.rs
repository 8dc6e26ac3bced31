//! The programs that act on a cluster or a state.

mod argocd;
mod flags;
mod flux;
mod helm;
mod imperative;
mod kinds;
mod kubectl;
mod terraform;

use wavegraph_source::path;

pub(crate) use flags::{Arguments, Flags};
pub(crate) use kinds::kind_of;

use crate::holes;
use crate::reader::Reader;
use crate::shell::{Shell, Status};

/// The programs that are followed.
pub(crate) const TOOLS: [&str; 10] = [
    "kubectl",
    "oc",
    "kustomize",
    "helm",
    "helmfile",
    "flux",
    "argocd",
    "terraform",
    "tofu",
    "terragrunt",
];

/// Installers whose work is not known, each with the subcommands that change a cluster.
pub(crate) const INSTALLERS: [(&str, &[&str]); 18] = [
    ("argocd-autopilot", &["bootstrap", "create"]),
    ("arkade", &["install"]),
    ("cilium", &["install", "upgrade"]),
    ("clusterctl", &["init"]),
    ("cmctl", &["install"]),
    ("crossplane", &["install"]),
    ("flux-operator", &["install", "create"]),
    ("helmsman", &["--apply", "-apply"]),
    ("idpbuilder", &["create"]),
    ("istioctl", &["install"]),
    ("kapp", &["deploy"]),
    ("kluctl", &["deploy"]),
    ("linkerd", &["install"]),
    ("operator-sdk", &["install", "run"]),
    ("skaffold", &["run", "deploy"]),
    ("timoni", &["apply"]),
    ("tk", &["apply"]),
    ("velero", &["install"]),
];

pub(crate) fn is_tool(program: &str) -> bool {
    TOOLS.contains(&program)
}

pub(crate) fn is_known_program(program: &str) -> bool {
    is_tool(program) || INSTALLERS.iter().any(|(name, _)| *name == program)
}

/// The program that a command's first word names. `${KUBECTL_BIN}` names `kubectl`, even when it is unset.
pub(crate) fn program_name(word: &str) -> String {
    let name = path::file_name(word);
    let Some(variable) = holes::name_of(name) else {
        let name = name.strip_prefix("microk8s.").unwrap_or(name);
        return if name == "helm3" {
            "helm"
        } else {
            name.trim_end_matches(".exe")
        }
        .to_owned();
    };
    let variable = variable.to_lowercase();
    let tool = variable.split(['_', '.']).find(|part| is_tool(part));
    tool.unwrap_or(name).to_owned()
}

impl Reader<'_> {
    pub(crate) fn run_tool(
        &mut self,
        shell: &Shell,
        program: &str,
        words: &[String],
    ) -> Option<Status> {
        if !is_tool(program) {
            return self.run_installer(program, words);
        }
        if words
            .iter()
            .any(|word| matches!(word.as_str(), "--help" | "-h" | "-help"))
        {
            return None;
        }
        let words: Vec<String> = words.iter().map(|word| holes::plain(word)).collect();
        let directory = shell.directory.as_str();
        match program {
            "kubectl" | "oc" => self.kubectl(directory, &words),
            "kustomize" => self.kustomize(directory, &words),
            "helm" => self.helm(shell, &words),
            "helmfile" => self.helmfile(directory, &words),
            "flux" => self.flux(shell, &words),
            "argocd" => self.argocd(directory, &words),
            _ => self.terraform(directory, program, &words),
        }
    }

    fn run_installer(&mut self, program: &str, words: &[String]) -> Option<Status> {
        let (_, subcommands) = INSTALLERS.iter().find(|(name, _)| *name == program)?;
        let subcommand = words
            .iter()
            .find(|word| subcommands.contains(&word.as_str()))?;
        // What is piped on is reported by the command that applies it.
        if self.output.is_some() && program == "linkerd"
            || words.iter().any(|word| word.starts_with("--dry-run"))
        {
            return None;
        }
        self.unread(format!(
            "what `{program} {subcommand}` installs is not known"
        ));
        Some(Status::Presumed)
    }

    /// The status of a query of the cluster, which finds nothing.
    fn finds_nothing(&mut self) -> Option<Status> {
        self.write(vec![crate::stream::Piece::Text(
            crate::stream::ABSENT.to_owned(),
        )]);
        Some(Status::Failure)
    }
}
