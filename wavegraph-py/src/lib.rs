//! The native half of the Python package. Each function converts, calls the core, and converts back;
//! data crosses as the core's own JSON. The public API and its documentation are in `python/`.

mod arguments;
mod calls;
mod errors;
mod graph;
mod loader;
mod platform;
mod records;
mod results;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;

    use pyo3::prelude::*;
    use wavegraph_core::Rule;

    use crate::calls::{json, parallel, uninterrupted};
    use crate::errors::raise;
    use crate::graph::GivenResource;
    #[pymodule_export]
    use crate::graph::Graph;
    #[pymodule_export]
    use crate::loader::Loader;
    #[pymodule_export]
    use crate::platform::Platform;
    use crate::records;
    #[pymodule_export]
    use crate::results::{Changes, Plan, Runbook};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> PyResult<u8> {
        uninterrupted(py, || wavegraph_cli::run(arguments))
    }

    #[pyfunction]
    fn restore(py: Python<'_>, directory: PathBuf) -> PyResult<Vec<String>> {
        uninterrupted(py, || wavegraph_core::Loader::new(directory).restore())?.map_err(raise)
    }

    #[pyfunction]
    fn resource(resource: GivenResource) -> PyResult<String> {
        json(&records::resource(&resource.read()?))
    }

    #[pyfunction]
    fn check_resource(resource: GivenResource) -> PyResult<()> {
        resource.read().map(drop)
    }

    #[pyfunction]
    fn covers(pattern: GivenResource, other: GivenResource) -> PyResult<bool> {
        Ok(pattern.read()?.covers(&other.read()?))
    }

    #[pyfunction]
    fn rule_ids() -> Vec<&'static str> {
        Rule::ALL.iter().map(|rule| rule.id).collect()
    }

    #[pyfunction]
    fn rule(id: &str) -> PyResult<String> {
        let rule = Rule::named(id).map_err(raise)?;
        json(
            &serde_json::json!({"id": rule.id, "summary": rule.summary, "explanation": rule.explanation}),
        )
    }

    #[pyfunction]
    fn catalog_names() -> Vec<String> {
        wavegraph_core::catalog_names()
    }

    #[pyfunction]
    fn catalog_entry(name: &str) -> PyResult<&'static str> {
        wavegraph_core::catalog_entry(name).map_err(raise)
    }

    #[pyfunction]
    fn learn_chart(
        py: Python<'_>,
        charts: Vec<PathBuf>,
        values: Option<String>,
    ) -> PyResult<(String, Vec<String>)> {
        let learned = parallel(py, move || {
            Ok(wavegraph_core::learn_chart(&charts, values.as_deref())?)
        })?;
        Ok((learned.entry, learned.warnings))
    }
}
