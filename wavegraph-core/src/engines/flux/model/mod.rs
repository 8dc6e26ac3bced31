//! Typed views of the objects that Flux and its neighbours read.
//!
//! A view is a borrowed [`Node`](wavegraph_source::Node) with one accessor for each field that
//! wavegraph reads. Nothing is copied or validated: a field that is absent, or of the wrong type,
//! reads as unset. Each view names the upstream file and Go type that it follows.

mod common;
mod helm_release;
mod kubernetes;
mod kustomization;
mod operator;
mod source;
mod terraform;

pub(crate) use common::{Dependency, ObjectRef, RefField, UnitSpec, is_bound_to_namespace};
pub(crate) use helm_release::{HelmRelease, InstallSettings, ValuesReference};
pub(crate) use kubernetes::{
    Binding, CrdSpec, DataHolder, Deployment, ObjectHeader, Role, Subject,
};
pub(crate) use kustomization::{DeletionPolicy, Json6902Patch, Kustomization, KustomizeFile};
pub(crate) use operator::{
    FluxInstance, InputProvider, InstanceChartValues, Patch, ResourceSet, ResourceSetStep,
    SyncSettings,
};
pub(crate) use source::{
    ArtifactGenerator, CopyOperation, HelmChart, Include, OutputArtifact, Revision, Source,
};
pub(crate) use terraform::{Terraform, TofuChartValues};
