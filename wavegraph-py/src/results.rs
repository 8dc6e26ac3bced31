//! Results that have methods as well as data.

use std::sync::Arc;

use pyo3::prelude::*;

use crate::calls::{interruptible, uninterrupted};
use crate::errors::{WriteError, raise};

#[pyclass(frozen, module = "wavegraph._native")]
pub(crate) struct Plan(pub(crate) Arc<wavegraph_core::Plan>);

#[pymethods]
impl Plan {
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn to_svg(&self, py: Python<'_>) -> PyResult<String> {
        let plan = self.0.clone();
        interruptible(py, move || Ok(plan.to_svg()))
    }

    fn edges(&self) -> Vec<(&str, &str)> {
        self.0.edges()
    }

    fn teardown(&self) -> Vec<Vec<String>> {
        self.0.teardown()
    }
}

#[pyclass(frozen, module = "wavegraph._native")]
pub(crate) struct Changes(pub(crate) wavegraph_core::Changes);

#[pymethods]
impl Changes {
    fn paths(&self) -> Vec<&str> {
        self.0.paths().collect()
    }

    fn diff(&self, py: Python<'_>) -> PyResult<String> {
        uninterrupted(py, || self.0.diff())
    }

    fn write(&self, py: Python<'_>) -> PyResult<()> {
        uninterrupted(py, || self.0.write())?
            .map_err(|error| WriteError::new_err(error.to_string()))
    }
}

#[pyclass(frozen, module = "wavegraph._native")]
pub(crate) struct Runbook(pub(crate) wavegraph_core::Runbook);

#[pymethods]
impl Runbook {
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn to_markdown(&self) -> String {
        self.0.to_markdown()
    }

    fn to_script(&self) -> PyResult<String> {
        self.0.to_script().map_err(raise)
    }
}
