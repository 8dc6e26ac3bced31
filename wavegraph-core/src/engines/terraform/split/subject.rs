//! What a split needs to know of the state, from the analysis of its repository.

use std::collections::BTreeSet;
use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_graph::UnitOrder;
use wavegraph_hcl::{Library, Module, Value};
use wavegraph_source::{SourceFile, Span, path};

use super::environments::{Constraint, Environments};
use crate::Error;
use crate::engines::terraform::knowledge::{KUBERNETES_FAMILY, PROVIDERS};
use crate::engines::terraform::units::LOOKS_UP;
use crate::engines::terraform::{
    LinkKind, Program, Runner, State, Terraform, Unit, settings_files,
};

pub(super) struct Subject {
    pub(super) directory: String,
    pub(super) module: Arc<Module>,
    /// Its `terragrunt.hcl`, if it is a Terragrunt unit.
    pub(super) unit: Option<Arc<SourceFile>>,
    /// That file with those that it includes.
    pub(super) unit_settings: Option<Arc<Unit>>,
    /// Whether a `remote_state` of Terragrunt's sets its backend.
    pub(super) has_remote_state: bool,
    /// The backend's type, and the values of its settings.
    pub(super) backend_kind: String,
    pub(super) backend_settings: Value,
    /// The files for `-backend-config` and for `-var-file`, with those that are loaded by themselves.
    pub(super) backend_files: Vec<String>,
    pub(super) variable_files: Vec<String>,
    pub(super) program: Option<Program>,
    pub(super) constraints: Vec<Constraint>,
    /// The addresses of the resources that make its own backend.
    pub(super) stores: Vec<String>,
    /// The calls of remote modules whose provider family is known.
    pub(super) remote_families: Vec<(String, SmolStr)>,
    /// The blocks with which other states read it.
    pub(super) readers: Vec<Span>,
    /// The root modules of the other states.
    pub(super) other_roots: BTreeSet<String>,
}

impl Subject {
    pub(super) fn of(
        library: &Library,
        environments: &Environments,
        terraform: &Terraform,
        state: &State,
    ) -> Result<Subject, Error> {
        let sources = library.sources;
        let module = state.outline.modules[0].module.clone();
        let refusal = match state.runner {
            Runner::Terragrunt(ref unit) if unit.generated_by.is_some() || unit.is_stack => {
                Some("a Terragrunt stack generates it, and would overwrite what is written there")
            }
            Runner::Atmos(_) => {
                Some("Atmos runs it, and the components for new states are not written")
            }
            Runner::Controller => Some(
                "tofu-controller runs it, and the Terraform objects for new states are not written",
            ),
            _ if !path::top(&module.directory).is_empty() => {
                Some("its module lies outside the repository")
            }
            _ if module.problems.is_empty() && !state.is_read_in_full() => {
                Some("its module is remote, or its unit cannot all be read")
            }
            _ => None,
        };
        if let Some(reason) = refusal {
            return Err(Error::Impossible(format!(
                "{} cannot be split: {reason}",
                state.name()
            )));
        }
        let others = || {
            terraform
                .states
                .iter()
                .filter(|other| other.number != state.number)
        };
        let links = others()
            .flat_map(|other| &other.links)
            .filter(|link| link.target == Some(state.number));
        let unit = if let Runner::Terragrunt(unit) = &state.runner {
            Some(unit.clone())
        } else {
            None
        };
        Ok(Subject {
            directory: state.directory.clone(),
            module,
            unit: unit.as_ref().and_then(|unit| sources.file_of(unit.span)),
            unit_settings: unit,
            has_remote_state: state.backend.is_terragrunts,
            backend_kind: state.backend.type_name.to_string(),
            backend_settings: state.backend.written.likeness().clone(),
            backend_files: settings_files::backend_files(library, state),
            variable_files: settings_files::variable_files(library, state),
            program: Program::of(sources, state),
            constraints: environments.constraints(&state.directory),
            stores: state
                .bootstrap
                .iter()
                .filter(|store| store.state == state.number)
                .map(|store| state.outline.address(store.item))
                .collect(),
            remote_families: state
                .managed()
                .filter_map(|item| remote_family(state, item))
                .collect(),
            readers: links
                .filter(|it| matches!(it.kind, LinkKind::Read | LinkKind::Declared))
                .map(|it| it.span)
                .collect(),
            other_roots: others()
                .map(|other| other.outline.root().directory.clone())
                .collect(),
        })
    }

    /// Advice for a state whose only faults a line each would mend.
    pub(super) fn way_without_a_split(&self) -> Option<String> {
        let mut faults = self
            .constraints
            .iter()
            .filter(|it| it.order != UnitOrder::Weak)
            .peekable();
        let has_only_lookups = faults.peek().is_some() && faults.all(|it| it.reason == LOOKS_UP);
        has_only_lookups.then(|| {
            "This state fails only by looking up what it makes. To mend that without a split, \
             refer to each such resource, or name it in its lookup's `depends_on`."
                .to_owned()
        })
    }
}

/// A module that installs into a cluster belongs with that cluster's contents, whatever else it makes.
fn remote_family(state: &State, item: usize) -> Option<(String, SmolStr)> {
    state
        .outline
        .absent(item)
        .filter(|_| !state.makes_cluster(item))?;
    let providers = state.outline.items[item]
        .providers
        .iter()
        .filter(|provider| provider.block.is_some());
    let family = providers
        .filter_map(|it| PROVIDERS.family(&it.type_name))
        .find(|&family| family == KUBERNETES_FAMILY)?;
    Some((state.outline.address(item), family.into()))
}
