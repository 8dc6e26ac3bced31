//! A graph built by hand. Python names its phases by id, or by a name that only one has.

use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::json;
use wavegraph_core::{Error, PhaseId, Verdict};

use crate::calls::{interruptible, json, raise};
use crate::results::Plan;

#[pyclass(module = "wavegraph._native")]
pub(crate) struct Graph(Arc<wavegraph_core::Graph>);

#[pymethods]
impl Graph {
    #[new]
    fn new() -> Graph {
        Graph(Arc::default())
    }

    fn add_phase(&mut self, name: &str, kind: &str) -> PyResult<Option<String>> {
        let kind = serde_json::from_value(kind.into());
        let kind = kind.map_err(|error| {
            raise(Error::UnknownName(format!(
                "no such kind of phase: {error}"
            )))
        })?;
        let phase = Arc::make_mut(&mut self.0).add_phase(name, kind);
        Ok(self.id(phase).map(str::to_owned))
    }

    fn add_need(&mut self, phase: &str, resource: &str) -> PyResult<()> {
        let phase = self.find(phase)?;
        Arc::make_mut(&mut self.0)
            .add_need(phase, resource)
            .map_err(raise)
    }

    fn add_provision(&mut self, phase: &str, resource: &str) -> PyResult<()> {
        let phase = self.find(phase)?;
        Arc::make_mut(&mut self.0)
            .add_provision(phase, resource)
            .map_err(raise)
    }

    fn add_order(&mut self, first: &str, then: &str) -> PyResult<()> {
        let (first, then) = (self.find(first)?, self.find(then)?);
        Arc::make_mut(&mut self.0)
            .add_order(first, then)
            .map_err(raise)
    }

    fn phases(&self) -> PyResult<String> {
        json(self.0.phases())
    }

    fn plan(&self, py: Python<'_>) -> PyResult<Plan> {
        let graph = self.0.clone();
        interruptible(py, move || Ok(Plan(graph.plan().into())))
    }

    fn verdicts(&self, py: Python<'_>) -> PyResult<String> {
        let graph = self.0.clone();
        let with_ids = |verdict: Verdict| {
            let cycle: Vec<_> = verdict.cycle.iter().map(|&phase| self.id(phase)).collect();
            json!({"outcome": verdict.outcome, "phase": self.id(verdict.phase), "need": verdict.need, "cycle": cycle})
        };
        json(
            &interruptible(py, move || Ok(graph.verdicts()))?
                .into_iter()
                .map(with_ids)
                .collect::<Vec<_>>(),
        )
    }
}

impl Graph {
    fn id(&self, phase: PhaseId) -> Option<&str> {
        self.0.get(phase).map(|phase| phase.id.as_str())
    }

    fn find(&self, name: &str) -> PyResult<PhaseId> {
        let by_name = || match self
            .0
            .phases()
            .iter()
            .filter(|phase| phase.name == name)
            .collect::<Vec<_>>()[..]
        {
            [only] => self.0.phase_id(&only.id),
            _ => None,
        };
        let unknown = || {
            Error::UnknownName(format!(
                "no single phase is called `{name}`; use the id that add_phase gave"
            ))
        };
        self.0
            .phase_id(name)
            .or_else(by_name)
            .ok_or_else(|| raise(unknown()))
    }
}
