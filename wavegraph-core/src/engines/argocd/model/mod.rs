//! Typed views of Argo CD's objects. The rest of the engine reads them only through these.
//!
//! A view borrows a YAML node and copies nothing. Reading never fails: a field that is absent or of
//! the wrong type reads as empty, like an unset field in Go. An accessor returns the `Node` itself
//! where a report may point at the value, or where YAML may make a number of it.
//!
//! Upstream paths in this engine are those of <https://github.com/argoproj/argo-cd> at version 3.6.

mod annotations;
mod application;
mod application_set;
mod component;
mod config_maps;
mod customizations;
mod operator;
mod project;
mod secrets;
mod source;

pub(crate) use annotations::{Annotations, SYNC_OPTIONS, WAVE};
pub(crate) use application::{ApplicationSpec, DEFAULT_PROJECT, Destination, ObjectMeta};
pub(crate) use application_set::{
    ApplicationSetSpec, ClusterGenerator, Generator, GeneratorKind, GitGenerator, GitPaths,
    ListGenerator, MatrixGenerator, MergeGenerator, RolloutStep, Template,
};
pub(crate) use component::Component;
pub(crate) use config_maps::{ArgoCdConfig, CommandParameters, GlobalProject};
pub(crate) use customizations::HealthScript;
pub(crate) use operator::OperatorSpec;
pub(crate) use project::{AppProjectSpec, KindRule, SyncWindow};
pub(crate) use secrets::{ClusterSecret, RepositorySecret, ScopedRepository};
pub(crate) use source::{DirectoryOptions, HelmOptions, HelmParameter, KustomizeOptions, Source};
