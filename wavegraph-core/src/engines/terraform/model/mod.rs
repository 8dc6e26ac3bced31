//! Typed views of the evaluated settings of providers, resources and Terramate stacks.
//!
//! A view is a `Copy` wrapper of a `Value`. Each accessor reads one key and applies the upstream
//! default. Terragrunt's blocks are evaluated key by key, so their views are in `terragrunt::model`.

mod flux;
mod helm;
mod kubernetes;
mod terramate;

pub(super) use flux::FluxBootstrapGit;
pub(super) use helm::HelmRelease;
pub(super) use kubernetes::{
    KubectlManifest, KubernetesManifest, KubernetesProvider, KubernetesResource,
};
pub(super) use terramate::TerramateStack;
