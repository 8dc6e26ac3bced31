//! Asking a loaded repository things.

use std::sync::Arc;

use pyo3::prelude::*;
use serde_json::{Value, json};
use wavegraph_core::{
    self as core, Confidence, Error, FixOptions, Policy, SplitOptions, TextStyle,
};

use crate::arguments;
use crate::calls::{answer, interruptible, json, parallel};
use crate::errors::{raise, unknown};
use crate::graph::Graph;
use crate::results::{Changes, Plan, Runbook};

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Mending {
    only: Vec<String>,
    minimize: String,
    split_crds: bool,
    all: bool,
    fresh: bool,
    unlimited_retries: bool,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Splitting {
    by: Option<String>,
    moves: Vec<(String, String)>,
    blocked_only: bool,
    pins: Vec<(String, usize)>,
    names: Vec<String>,
    keep: Option<usize>,
    import_blocks: bool,
}

#[pyclass(frozen, module = "wavegraph._native")]
pub(crate) struct Platform(pub(crate) Arc<core::Platform>);

#[pymethods]
impl Platform {
    fn report(
        &self,
        py: Python<'_>,
        format: String,
        fail_on: &str,
        deny: Vec<String>,
        min_confidence: &str,
        verbose: bool,
    ) -> PyResult<String> {
        let policy = policy(fail_on, &deny, min_confidence)?;
        self.ask(py, move |platform| match format.as_str() {
            "text" => Ok(platform.to_text(&policy, TextStyle::default().verbose(verbose))),
            "json" => Ok(platform.to_json()),
            "sarif" => Ok(platform.to_sarif(&policy)),
            "github" => Ok(platform.to_github(&policy)),
            "markdown" => Ok(platform.to_markdown(&policy)),
            other => Err(unknown(
                "format",
                other,
                "text, json, sarif, github or markdown",
            )),
        })
    }

    fn fails(&self, fail_on: &str, deny: Vec<String>, min_confidence: &str) -> PyResult<bool> {
        Ok(self.0.fails(&policy(fail_on, &deny, min_confidence)?))
    }

    fn findings_html(&self, py: Python<'_>) -> PyResult<String> {
        self.ask(py, |platform| Ok(platform.findings_html()))
    }

    fn find_phase(&self, py: Python<'_>, name: String) -> PyResult<String> {
        let platform = self.0.clone();
        json(&interruptible(py, move || {
            Ok(platform.graph().get(platform.find_phase(&name)?).cloned())
        })?)
    }

    /// A copy, so that no change to it reaches the platform.
    fn model(&self, py: Python<'_>) -> PyResult<Graph> {
        self.ask(py, |platform| Ok(Graph(platform.graph().clone().into())))
    }

    fn objects(&self, py: Python<'_>) -> PyResult<String> {
        self.ask(py, |platform| {
            let mut rows = Vec::new();
            for object in platform.objects() {
                let mut row = json!(object);
                row["manifest"] = object.manifest().into();
                rows.push(row);
            }
            Ok(Value::from(rows).to_string())
        })
    }

    fn plan(&self, py: Python<'_>) -> PyResult<(Plan, String)> {
        self.ask(py, |platform| {
            let plan = platform.plan();
            let text = platform.plan_text(&plan);
            Ok((Plan(plan.into()), text))
        })
    }

    fn atlantis_config(&self, py: Python<'_>) -> PyResult<String> {
        self.ask(py, |platform| platform.atlantis_config())
    }

    fn github_workflow(&self, py: Python<'_>) -> PyResult<String> {
        self.ask(py, |platform| platform.github_workflow())
    }

    fn fix(&self, py: Python<'_>, mending: Mending) -> PyResult<(String, String, Changes)> {
        let mut options = FixOptions::default();
        options.minimize = arguments::minimize(&mending.minimize).map_err(raise)?;
        (options.split_crds, options.all) = (mending.split_crds, mending.all);
        (options.fresh, options.only) = (mending.fresh, mending.only);
        options.unlimited_retries = mending.unlimited_retries;
        let fix = self.ask(py, move |platform| platform.try_fix(&options))?;
        Ok((json(&fix)?, fix.summary(), Changes(fix.changes)))
    }

    fn split(
        &self,
        py: Python<'_>,
        state: String,
        splitting: Splitting,
    ) -> PyResult<(String, String, Changes)> {
        let mut options = SplitOptions::default();
        (options.moves, options.blocked_only) = (splitting.moves, splitting.blocked_only);
        (options.pins, options.names) = (splitting.pins, splitting.names);
        (options.keep, options.import_blocks) = (splitting.keep, splitting.import_blocks);
        let split = self.ask(py, move |platform| {
            options.by = splitting.by.as_deref().map(str::parse).transpose()?;
            platform.split(&state, &options)
        })?;
        Ok((split.to_json(), split.summary(), Changes(split.changes)))
    }

    fn runbook(&self, py: Python<'_>, teardown: bool) -> PyResult<Runbook> {
        self.ask(py, move |platform| {
            Ok(Runbook(if teardown {
                platform.teardown_runbook()
            } else {
                platform.runbook()
            }))
        })
    }

    fn draw(
        &self,
        py: Python<'_>,
        format: String,
        order: &str,
        around: Option<String>,
    ) -> PyResult<String> {
        let order = order.parse().map_err(raise)?;
        self.ask(py, move |platform| {
            let picture = || platform.picture(order, around.as_deref());
            match format.as_str() {
                "html" => platform.picture_page(around.as_deref()),
                "svg" => Ok(picture()?.to_svg()),
                "dot" => Ok(picture()?.to_dot()),
                "mermaid" => Ok(picture()?.to_mermaid()),
                "json" => Ok(picture()?.to_json()),
                other => Err(unknown("format", other, "html, svg, dot, mermaid or json")),
            }
        })
    }

    fn why(&self, py: Python<'_>, phase: String) -> PyResult<(String, String)> {
        answer(&self.ask(py, move |platform| platform.why(&phase))?)
    }

    fn chain(&self, py: Python<'_>, phase: String, other: String) -> PyResult<(String, String)> {
        answer(&self.ask(py, move |platform| platform.chain(&phase, &other))?)
    }

    fn impact(&self, py: Python<'_>, phase: String) -> PyResult<(String, String)> {
        answer(&self.ask(py, move |platform| platform.impact(&phase))?)
    }

    fn draft_config(&self, py: Python<'_>) -> PyResult<String> {
        self.ask(py, |platform| Ok(platform.draft_config()))
    }

    fn init(&self, py: Python<'_>) -> PyResult<Changes> {
        self.ask(py, |platform| platform.init().map(Changes))
    }

    fn unfetched(&self) -> Vec<String> {
        self.0.unfetched()
    }
}

impl Platform {
    fn ask<T: Send + 'static>(
        &self,
        py: Python<'_>,
        question: impl FnOnce(&core::Platform) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let platform = self.0.clone();
        parallel(py, move || Ok(question(&platform)?))
    }
}

fn policy(fail_on: &str, deny: &[String], min_confidence: &str) -> PyResult<Policy> {
    let min_confidence = match min_confidence {
        "certain" => Confidence::Certain,
        "likely" => Confidence::Likely,
        other => return Err(raise(unknown("confidence", other, "certain or likely"))),
    };
    let policy = Policy::default()
        .min_confidence(min_confidence)
        .fail_on(fail_on.parse().map_err(raise)?);
    deny.iter()
        .try_fold(policy, |policy, rule| policy.deny(rule))
        .map_err(raise)
}
