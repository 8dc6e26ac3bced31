//! What reading a procedure yields.
//!
//! Text that cannot be worked out stays in its place as a *hole*, written `${NAME}`: the variable's name,
//! `${1}` for an argument, or `${?}` for anything else. Paths count from the top of the repository.

use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

/// Something that a person can start: a script, a target or task, a page of instructions, a playbook.
#[derive(Clone, Debug)]
pub struct Procedure {
    pub kind: ProcedureKind,
    /// The file, and after a colon the target, task or recipe: `Makefile:bootstrap`.
    pub name: String,
    pub file: String,
    /// Where it is defined.
    pub span: Span,
    /// In the order in which they run, with those of everything that it calls.
    pub commands: Vec<Command>,
    /// The names of the other procedures that it runs, at any depth.
    pub calls: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProcedureKind {
    Script,
    Make,
    Task,
    Just,
    Readme,
    Playbook,
    /// The manifests that Talos applies when it makes a cluster.
    Talos,
}

/// One command that acts on a cluster or a state.
#[derive(Clone, Debug)]
pub struct Command {
    pub action: Action,
    /// The command as its file has it, or an Ansible task's name.
    pub text: String,
    /// Where that text is, in the innermost file.
    pub span: Span,
    /// The kubeconfig context that it names, or that an earlier command has selected.
    pub context: Option<String>,
    /// It runs only under a condition that could not be decided.
    pub is_conditional: bool,
    /// The procedure is written to go on, or to try again, if it fails.
    pub may_fail: bool,
    /// It is in a script without `set -e`, which does not notice if it fails.
    pub is_unchecked: bool,
}

#[derive(Clone, Debug)]
pub enum Action {
    /// `kubectl` or `oc` with `apply`, `create`, `replace` or `new-project`, and their like elsewhere.
    Apply(Apply),
    /// `kubectl wait`, `kubectl rollout status`, and their like.
    Wait(Wait),
    /// `helm install` and `helm upgrade --install`.
    HelmInstall(HelmCall),
    /// `helmfile apply` and `helmfile sync`.
    Helmfile(HelmfileCall),
    /// `flux install`, which has no path, and `flux bootstrap`.
    InstallFlux { path: Option<String> },
    /// `apply` of `terraform`, `tofu` or `terragrunt`.
    Terraform(TerraformCall),
    /// Something that may change the cluster and cannot be followed. The reason completes
    /// "is not followed, since …".
    Unread { reason: String },
}

#[derive(Clone, Debug)]
pub struct Apply {
    pub content: Vec<Content>,
    /// Where objects go that name no namespace.
    pub namespace: Option<String>,
    pub is_server_side: bool,
    /// A filter lets only objects of these kinds through. Empty if there is no filter.
    pub only_kinds: Vec<String>,
}

/// What is applied.
#[derive(Clone, Debug)]
pub enum Content {
    /// A file, or the manifests in a directory. It need not exist.
    Path { path: String, is_recursive: bool },
    /// The directory of a kustomization. It need not exist.
    Kustomization(String),
    /// A manifest or kustomization elsewhere.
    Url(String),
    /// Objects that the command itself spells out, or that a filter made of a file.
    Objects(Vec<Object>),
    /// The output of `helm template`.
    Chart(HelmCall),
    /// The output of `helmfile template`.
    Helmfile(HelmfileCall),
    /// The reason completes "is not followed, since …".
    Unread { reason: String },
}

#[derive(Clone, Debug)]
pub struct Wait {
    /// As in a manifest, such as `Deployment`. A name that is not built in stays as it was typed.
    pub kind: String,
    /// `None` for a selector or `--all`.
    pub name: Option<String>,
    pub namespace: Option<String>,
    /// It waits only for the object to exist, not to be ready.
    pub is_for_existence: bool,
}

#[derive(Clone, Debug)]
pub struct HelmCall {
    pub release: String,
    pub chart: Chart,
    pub namespace: Option<String>,
    pub creates_namespace: bool,
    pub waits: bool,
    /// False for `--skip-crds`, and for `helm template` without `--include-crds`.
    pub has_crds: bool,
    /// Later ones win.
    pub values: Vec<Values>,
}

#[derive(Clone, Debug)]
pub enum Chart {
    Directory(String),
    /// `repository` is empty if no `helm repo add` names it. An OCI one ends before the chart's name.
    Remote {
        repository: String,
        name: String,
        version: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub enum Values {
    File(String),
    Written(Node),
    /// `--set KEY=VALUE`, or `--set-string`.
    Set {
        assignment: String,
        is_text: bool,
    },
    Unread,
}

#[derive(Clone, Debug)]
pub struct HelmfileCall {
    /// What `--file` names, or else the working directory.
    pub path: String,
}

#[derive(Clone, Debug)]
pub struct TerraformCall {
    pub directory: String,
    /// It runs every unit below the directory.
    pub is_recursive: bool,
    /// It has `-target`.
    pub is_partial: bool,
}
