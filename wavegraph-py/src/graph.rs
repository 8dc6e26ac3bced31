//! A graph, built or loaded. Python names its phases by id, or by a name that only one has.

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::Value;
use wavegraph_core::{self as core, Error, PhaseId, RenumberOptions, Resource, StateSplitOptions};

use crate::arguments::{self, NewPhase};
use crate::calls::{answer, interruptible, json};
use crate::errors::raise;
use crate::records;
use crate::results::Plan;

/// A resource as text, or a one-tuple of its record's JSON, which also says its type.
#[derive(FromPyObject)]
pub(crate) enum GivenResource {
    Text(String),
    Record((String,)),
}

impl GivenResource {
    pub(crate) fn read(&self) -> PyResult<Resource> {
        let resource = match self {
            GivenResource::Text(text) => text.parse(),
            GivenResource::Record((json,)) => arguments::record("resource", json),
        };
        resource.map_err(raise)
    }
}

/// A call that Ctrl-C has left running shares the graph, so a change may have to copy it first.
#[pyclass(module = "wavegraph._native")]
pub(crate) struct Graph(pub(crate) Arc<core::Graph>);

#[pymethods]
impl Graph {
    #[new]
    fn new() -> Graph {
        Graph(Arc::default())
    }

    #[staticmethod]
    fn from_json(py: Python<'_>, text: String) -> PyResult<Graph> {
        interruptible(py, move || Ok(Graph(core::Graph::from_json(&text)?.into())))
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<String> {
        self.ask(py, |graph| Ok(graph.to_json()))
    }

    fn add_phase(&mut self, phase: NewPhase) -> PyResult<String> {
        let spec = phase.into_spec(&self.0).map_err(raise)?;
        let phase = self.change(|graph| graph.insert_phase(spec))?;
        Ok(records::id(&self.0, phase).to_owned())
    }

    fn add_need(&mut self, phase: &str, resource: GivenResource) -> PyResult<()> {
        let phase = self.find(phase)?;
        let resource = resource.read()?;
        self.change(|graph| graph.need(phase, resource))
    }

    fn add_provision(&mut self, phase: &str, resource: GivenResource) -> PyResult<()> {
        let phase = self.find(phase)?;
        let resource = resource.read()?;
        self.change(|graph| graph.provide(phase, resource))
    }

    fn grant(&mut self, resource: GivenResource, reason: &str) -> PyResult<()> {
        let resource = resource.read()?;
        self.change(|graph| graph.grant(resource, reason))
    }

    fn add_order(&mut self, first: &str, then: &str) -> PyResult<()> {
        let first = self.find(first)?;
        let then = self.find(then)?;
        self.change(|graph| graph.add_order(first, then))
    }

    fn add_unit(&mut self, state: &str, address: &str) -> PyResult<()> {
        let state = self.find(state)?;
        self.change(|graph| graph.add_unit(state, address))
    }

    fn add_unit_edge(&mut self, state: &str, first: &str, then: &str, order: &str) -> PyResult<()> {
        let state = self.find(state)?;
        let order = arguments::variant("order", order).map_err(raise)?;
        self.change(|graph| graph.add_unit_edge(state, first, then, order))
    }

    fn phases(&self) -> PyResult<String> {
        json(self.0.phases())
    }

    fn find_phase(&self, name: &str) -> PyResult<String> {
        json(&self.0.get(self.find(name)?))
    }

    fn edges(&self, py: Python<'_>) -> PyResult<String> {
        self.table(py, core::Graph::edges, records::edge)
    }

    fn needs(&self, py: Python<'_>) -> PyResult<String> {
        self.table(py, core::Graph::needs, records::need)
    }

    fn provisions(&self, py: Python<'_>) -> PyResult<String> {
        self.table(py, core::Graph::provisions, records::provision)
    }

    fn verdicts(&self, py: Python<'_>) -> PyResult<String> {
        self.table(py, core::Graph::verdicts, records::verdict)
    }

    fn all_verdicts(&self, py: Python<'_>) -> PyResult<String> {
        self.table(py, core::Graph::all_verdicts, records::verdict)
    }

    fn assumptions(&self, py: Python<'_>) -> PyResult<String> {
        json(&self.ask(py, |graph| Ok(graph.assumptions()))?)
    }

    fn blind_spots(&self, py: Python<'_>) -> PyResult<String> {
        json(&self.ask(py, |graph| Ok(graph.blind_spots()))?)
    }

    fn units(&self, state: &str) -> PyResult<String> {
        let units = self.0.units(self.find(state)?).map_err(raise)?;
        json(&units.iter().map(records::unit).collect::<Value>())
    }

    fn unit_edges(&self, state: &str) -> PyResult<String> {
        let edges = self.0.unit_edges(self.find(state)?).map_err(raise)?;
        json(&edges.iter().map(records::unit_edge).collect::<Value>())
    }

    fn plan(&self, py: Python<'_>) -> PyResult<Plan> {
        self.ask(py, |graph| Ok(Plan(graph.plan().into())))
    }

    fn why(&self, py: Python<'_>, phase: &str) -> PyResult<(String, String)> {
        let phase = self.find(phase)?;
        answer(&self.ask(py, move |graph| graph.why(phase))?)
    }

    fn chain(&self, py: Python<'_>, phase: &str, other: &str) -> PyResult<(String, String)> {
        let phase = self.find(phase)?;
        let other = self.find(other)?;
        answer(&self.ask(py, move |graph| graph.chain(phase, other))?)
    }

    fn impact(&self, py: Python<'_>, phase: &str) -> PyResult<(String, String)> {
        let phase = self.find(phase)?;
        answer(&self.ask(py, move |graph| graph.impact(phase))?)
    }

    fn renumber(
        &self,
        py: Python<'_>,
        pins: Vec<(String, i64)>,
        minimize: &str,
    ) -> PyResult<String> {
        let mut options = RenumberOptions::default();
        options.minimize = arguments::minimize(minimize).map_err(raise)?;
        for (phase, wave) in pins {
            options.pins.insert(self.find(&phase)?, wave);
        }
        let renumbering = self.ask(py, move |graph| graph.renumber(&options))?;
        json(&records::renumbering(&self.0, &renumbering))
    }

    fn split_state(
        &self,
        py: Python<'_>,
        state: &str,
        pins: BTreeMap<String, usize>,
        keep: Option<usize>,
        blocked_only: bool,
    ) -> PyResult<String> {
        let state = self.find(state)?;
        let mut options = StateSplitOptions::default();
        options.pins = pins;
        options.keep = keep;
        options.blocked_only = blocked_only;
        let split = self.ask(py, move |graph| graph.split_state(state, &options))?;
        json(&records::state_split(&split))
    }
}

impl Graph {
    fn find(&self, name: &str) -> PyResult<PhaseId> {
        self.0.find_phase(name).map_err(raise)
    }

    fn change<T>(
        &mut self,
        change: impl FnOnce(&mut core::Graph) -> Result<T, Error>,
    ) -> PyResult<T> {
        change(Arc::make_mut(&mut self.0)).map_err(raise)
    }

    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&core::Graph) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let graph = self.0.clone();
        interruptible(py, move || Ok(question(&graph)?))
    }

    /// What `list` gives, with each item as `record` writes it.
    fn table<T: 'static>(
        &self,
        py: Python<'_>,
        list: fn(&core::Graph) -> Vec<T>,
        record: fn(&core::Graph, &T) -> Value,
    ) -> PyResult<String> {
        self.ask(py, move |graph| {
            let rows: Value = list(graph).iter().map(|item| record(graph, item)).collect();
            Ok(rows.to_string())
        })
    }
}
