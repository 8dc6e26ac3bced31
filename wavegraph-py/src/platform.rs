//! Loading a repository, and asking it things.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use serde::Serialize;
use wavegraph_core::{self as core, Error, FixOptions, Minimize, Policy, SplitOptions, TextStyle};

use crate::calls::{interruptible, json, raise, unknown};
use crate::results::{Changes, Plan, Runbook};

/// A directory, or the path and content of each file.
#[derive(FromPyObject)]
enum Origin {
    Directory(PathBuf),
    Files(Vec<(String, Vec<u8>)>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Reading {
    roots: Vec<String>,
    config: Option<PathBuf>,
    revision: Option<String>,
    since: Option<String>,
    allow: Vec<PathBuf>,
    catalog: Vec<String>,
    cache: Option<PathBuf>,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Splitting {
    by_provider: bool,
    blocked_only: bool,
    pins: Vec<(String, usize)>,
    names: Vec<String>,
    keep: Option<usize>,
    import_blocks: bool,
}

#[pyclass(frozen, module = "wavegraph._native")]
pub(crate) struct Loader(core::Loader);

#[pymethods]
impl Loader {
    #[new]
    fn new(origin: Origin, reading: Reading) -> Loader {
        let loader = match origin {
            Origin::Directory(directory) => core::Loader::new(directory),
            Origin::Files(files) => core::Loader::from_files(files),
        };
        let loader = reading.roots.into_iter().fold(loader, core::Loader::root);
        let loader = reading
            .config
            .into_iter()
            .fold(loader, core::Loader::config);
        let loader = reading
            .revision
            .into_iter()
            .fold(loader, core::Loader::revision);
        let loader = reading.since.into_iter().fold(loader, core::Loader::since);
        let loader = reading.allow.into_iter().fold(loader, core::Loader::allow);
        let loader = reading
            .catalog
            .into_iter()
            .fold(loader, core::Loader::catalog);
        Loader(reading.cache.into_iter().fold(loader, core::Loader::cache))
    }

    fn load(&self, py: Python<'_>) -> PyResult<Platform> {
        let loader = self.0.clone();
        interruptible(py, move || Ok(Platform(loader.load()?.into())))
    }

    fn fetch(&self, py: Python<'_>, refresh: bool) -> PyResult<String> {
        let loader = self.0.clone();
        json(&interruptible(py, move || {
            if refresh {
                loader.refetch(|_| {})
            } else {
                loader.fetch(|_| {})
            }
        })?)
    }
}

#[pyclass(frozen, module = "wavegraph._native")]
pub(crate) struct Platform(Arc<core::Platform>);

#[pymethods]
impl Platform {
    fn report(
        &self,
        py: Python<'_>,
        format: String,
        fail_on: &str,
        deny: Vec<String>,
        verbose: bool,
    ) -> PyResult<String> {
        let policy = policy(fail_on, &deny)?;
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

    fn fails(&self, fail_on: &str, deny: Vec<String>) -> PyResult<bool> {
        Ok(self.0.fails(&policy(fail_on, &deny)?))
    }

    fn findings_html(&self) -> String {
        self.0.findings_html()
    }

    fn find_phase(&self, name: &str) -> PyResult<String> {
        json(&self.0.graph().get(self.0.find_phase(name).map_err(raise)?))
    }

    fn plan(&self, py: Python<'_>) -> PyResult<(Plan, String)> {
        self.ask(py, |platform| {
            let plan = platform.plan();
            let text = platform.plan_text(&plan);
            Ok((Plan(plan.into()), text))
        })
    }

    fn fix(
        &self,
        py: Python<'_>,
        minimize: &str,
        split_crds: bool,
        all: bool,
        fresh: bool,
        unlimited_retries: bool,
    ) -> PyResult<(String, String, Changes)> {
        let mut options = FixOptions::default();
        options.minimize = match minimize {
            "edits" => Minimize::Edits,
            "waves" => Minimize::Waves,
            other => return Err(raise(unknown("thing to minimize", other, "edits or waves"))),
        };
        (options.split_crds, options.all, options.fresh) = (split_crds, all, fresh);
        options.unlimited_retries = unlimited_retries;
        let fix = self.ask(py, move |platform| Ok(platform.fix(&options)))?;
        Ok((json(&fix)?, fix.summary(), Changes(fix.changes)))
    }

    fn split(
        &self,
        py: Python<'_>,
        state: String,
        splitting: Splitting,
    ) -> PyResult<(String, String, Changes)> {
        let mut options = SplitOptions::default();
        (options.by_provider, options.blocked_only) =
            (splitting.by_provider, splitting.blocked_only);
        (options.pins, options.names) = (splitting.pins, splitting.names);
        (options.keep, options.import_blocks) = (splitting.keep, splitting.import_blocks);
        let split = self.ask(py, move |platform| platform.split(&state, &options))?;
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
        interruptible(py, move || question(&platform))
    }
}

/// As JSON, and as text for people.
fn answer(answer: &(impl Serialize + Display)) -> PyResult<(String, String)> {
    Ok((json(answer)?, answer.to_string()))
}

fn policy(fail_on: &str, deny: &[String]) -> PyResult<Policy> {
    let policy = Policy::default().fail_on(fail_on.parse().map_err(raise)?);
    deny.iter()
        .try_fold(policy, |policy, rule| policy.deny(rule))
        .map_err(raise)
}
