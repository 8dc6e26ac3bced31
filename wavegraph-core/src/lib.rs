//! Would this infrastructure repository come up from nothing, and in what order?
//!
//! wavegraph reads Argo CD, Flux, tofu-controller, helmfile, Helm, Kustomize, Terraform and
//! Terragrunt into one dependency graph, finds what would never come up, and plans the order that
//! works. `Loader` reads a repository into a `Platform`, which has the findings and can plan, fix
//! and split. A [`Graph`] can also be built by hand:
//!
//! ```
//! use wavegraph_core::{Graph, PhaseKind};
//!
//! let mut graph = Graph::new();
//! let dashboards = graph.add_phase("dashboards", PhaseKind::Application);
//! let monitoring = graph.add_phase("monitoring", PhaseKind::HelmRelease);
//! graph.add_need(dashboards, "Namespace/monitoring")?;
//! graph.add_provision(monitoring, "Namespace/monitoring")?;
//!
//! assert_eq!(graph.plan().critical_path, ["HelmRelease/monitoring", "Application/dashboards"]);
//! # Ok::<(), wavegraph_core::Error>(())
//! ```
//!
//! Without the default feature `readers`, the crate is that graph and its planner alone.

#![warn(
    missing_docs,
    clippy::unwrap_used,
    clippy::print_stdout,
    clippy::print_stderr,
    clippy::exit
)]

#[cfg(feature = "readers")]
mod analysis;
#[cfg(feature = "readers")]
mod check;
#[cfg(feature = "readers")]
mod config;
#[cfg(feature = "readers")]
mod edit;
#[cfg(feature = "readers")]
mod engines;
#[cfg(feature = "readers")]
mod fix;
#[cfg(feature = "readers")]
mod platform;
#[cfg(feature = "readers")]
mod report;
#[cfg(feature = "readers")]
mod runbook;

pub use wavegraph_graph::{
    Assumption, AssumptionKind, Attempts, BlindSpot, Chain, DeletionNeed, DeletionNeedKind, Edge,
    EdgeKind, Error, Graph, Impact, LoadError, Location, Minimize, Name, Need, Outcome, Phase,
    PhaseId, PhaseKind, PhaseSpec, Plan, Provision, Reasons, Remedy, RemedyKind, RenumberOptions,
    Renumbering, Resource, ResourceKind, ResourceUse, RetryPolicy, StateSplit, StateSplitOptions,
    Supply, Unit, UnitEdge, UnitOrder, Verdict, Wait,
};
#[cfg(feature = "readers")]
pub use {
    check::{
        Cause, Confidence, CycleHop, Environment, Finding, Prerequisite, PrerequisiteClass,
        Readiness, Rule, Skipped, Warning,
    },
    edit::{Changes, WriteError},
    engines::terraform::split::{
        BlastRadius, Split, SplitBy, SplitCopy, SplitCut, SplitLink, SplitMove, SplitOptions,
        SplitState, SplitValue,
    },
    fix::{Fix, FixOptions, FixStep},
    platform::{
        Download, FetchProgress, Loader, Object, Platform, Policy, catalog_entry, catalog_names,
    },
    report::{Picture, TextStyle},
    runbook::{Instruction, InstructionKind, Runbook, RunbookNote, RunbookStep},
    wavegraph_graph::Order,
    wavegraph_render::learn::{LearnedChart, learn_chart},
};

/// The manual's page on this library, so that its code is run as tests.
#[cfg(all(doctest, feature = "readers"))]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;
