//! Things that are applied as a whole.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Location;

/// What sort of thing a phase is.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum PhaseKind {
    /// A Terraform or OpenTofu root module, or a Terragrunt unit.
    TerraformState,
    /// Custom resource definitions on their own.
    CrdSet,
    /// A Helm release, whoever installs it.
    HelmRelease,
    /// An Argo CD Application.
    Application,
    /// An Argo CD ApplicationSet.
    ApplicationSet,
    /// A Flux Kustomization.
    Kustomization,
    /// A Flux operator ResourceSet.
    ResourceSet,
    /// A tofu-controller object.
    Terraform,
    /// Manifests that a person applies to start an engine's work.
    Manifests,
    /// Any other step that a person takes.
    #[default]
    Manual,
    /// Consecutive commands of a script, a task, a playbook or a page of instructions.
    Script,
}

impl fmt::Display for PhaseKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}

impl PhaseKind {
    /// Whether the CRDs of such a phase could be applied by a phase of their own.
    pub(crate) fn can_split_crds(self) -> bool {
        use PhaseKind::*;
        match self {
            Application | HelmRelease | Kustomization => true,
            TerraformState | CrdSet | ApplicationSet | ResourceSet | Terraform | Manifests
            | Manual | Script => false,
        }
    }
}

/// Something applied as a whole. It may create other phases.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schemas", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Phase {
    /// Unique within one platform, and the same from run to run. Its form may change.
    pub id: String,
    /// What sort of thing it is.
    pub kind: PhaseKind,
    /// The object's or release's name, or a state's directory.
    pub name: String,
    /// The id of the phase that creates it.
    pub parent: Option<String>,
    /// The wave that it declares.
    pub wave: Option<i64>,
    /// The cluster that it is applied to.
    pub cluster: Option<String>,
    /// The namespace of the object that declares it.
    pub namespace: Option<String>,
    /// Where it is declared.
    pub location: Option<Location>,
}
