//! From Python's arguments to the core's types.

use std::time::Duration;

use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wavegraph_core::{Attempts, Error, Graph, Location, Minimize, PhaseSpec, RetryPolicy};

use crate::errors::unknown;

/// The arguments of `add_phase`. Records come as JSON.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct NewPhase {
    name: String,
    kind: String,
    parent: Option<String>,
    cluster: Option<String>,
    namespace: Option<String>,
    wave: Option<i64>,
    retries: Option<String>,
    location: Option<String>,
}

#[derive(Deserialize)]
struct Retries {
    attempts: CountOrWord,
    interval_seconds: Option<f64>,
    timeout_seconds: Option<f64>,
    starts_afresh: bool,
    description: String,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "attempts are a number from 1, `unlimited`, `goes-on` or `in-order`"
)]
enum CountOrWord {
    Count(std::num::NonZeroU32),
    Word(Attempts),
}

impl NewPhase {
    pub(crate) fn into_spec(self, graph: &Graph) -> Result<PhaseSpec, Error> {
        let mut spec = PhaseSpec::new(self.name, variant("kind of phase", &self.kind)?);
        if let Some(parent) = self.parent {
            spec = spec.parent(graph.find_phase(&parent)?);
        }
        if let Some(cluster) = self.cluster {
            spec = spec.cluster(cluster);
        }
        if let Some(namespace) = self.namespace {
            spec = spec.namespace(namespace);
        }
        if let Some(wave) = self.wave {
            spec = spec.wave(wave);
        }
        if let Some(retries) = self.retries {
            spec = spec.retries(retry_policy(record("retry policy", &retries)?)?);
        }
        if let Some(location) = self.location {
            spec = spec.location(record::<Location>("location", &location)?);
        }
        Ok(spec)
    }
}

fn retry_policy(retries: Retries) -> Result<RetryPolicy, Error> {
    let attempts = match retries.attempts {
        CountOrWord::Count(count) => Attempts::Limited(count.get()),
        CountOrWord::Word(attempts) => attempts,
    };
    let policy = RetryPolicy::new(attempts)
        .every(duration(retries.interval_seconds)?)
        .within(duration(retries.timeout_seconds)?)
        .described(retries.description);
    Ok(if retries.starts_afresh {
        policy.starting_afresh()
    } else {
        policy
    })
}

fn duration(seconds: Option<f64>) -> Result<Option<Duration>, Error> {
    let duration = seconds.map(Duration::try_from_secs_f64).transpose();
    duration.map_err(|error| Error::Invalid(format!("that is no retry policy: {error}")))
}

/// One of Python's records, from its JSON.
pub(crate) fn record<T: DeserializeOwned>(what: &str, json: &str) -> Result<T, Error> {
    // By way of a value, so that the error names no place in a text that the user never saw.
    serde_json::from_str(json)
        .and_then(serde_json::from_value)
        .map_err(|error| Error::Invalid(format!("that is no {what}: {error}")))
}

/// The variant of an enum that the JSON calls so.
pub(crate) fn variant<T: DeserializeOwned>(what: &str, name: &str) -> Result<T, Error> {
    serde_json::from_value(name.into())
        .map_err(|error| Error::UnknownName(format!("no such {what}: {error}")))
}

pub(crate) fn minimize(name: &str) -> Result<Minimize, Error> {
    match name {
        "edits" => Ok(Minimize::Edits),
        "waves" => Ok(Minimize::Waves),
        other => Err(unknown("thing to minimize", other, "edits or waves")),
    }
}
