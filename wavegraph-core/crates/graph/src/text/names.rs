//! What to call a phase, when others have the same name.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{place, plain};
use crate::{Phase, Wait};

/// What to call each phase, by its id.
#[derive(Clone, Debug, Default)]
pub struct Names(BTreeMap<String, Called>);

#[derive(Clone, Debug)]
struct Called {
    /// No other phase has its name, in any cluster.
    is_unique: bool,
    spoken: String,
}

impl Names {
    pub fn of(phases: &[Phase]) -> Names {
        let mut uses: FxHashMap<&str, usize> = FxHashMap::default();
        let mut in_cluster: FxHashMap<_, Vec<&Phase>> = FxHashMap::default();
        for phase in phases {
            *uses.entry(&phase.name).or_default() += 1;
            in_cluster
                .entry((&phase.cluster, &phase.name))
                .or_default()
                .push(phase);
        }
        let called = |phase: &Phase| Called {
            is_unique: uses[phase.name.as_str()] == 1,
            spoken: among(phase, &in_cluster[&(&phase.cluster, &phase.name)]),
        };
        Names(
            phases
                .iter()
                .map(|it| (it.id.clone(), called(it)))
                .collect(),
        )
    }

    /// What means this phase alone, as on a command line: its name, or its id if others share the name.
    pub fn get(&self, id: &str) -> String {
        let unique = self.0.get(id).filter(|it| it.is_unique);
        plain(unique.map_or(id, |it| &it.spoken))
    }

    /// For a sentence about its cluster: "grafana", or beside a namesake "the HelmRelease grafana".
    pub fn spoken(&self, id: &str) -> String {
        self.0.get(id).map_or(id, |it| &it.spoken).to_owned()
    }

    /// "shop needs Namespace/shop from base (apps/shop.yaml:4)".
    pub fn sentence(&self, wait: &Wait) -> String {
        let provider = match wait.need {
            Some(_) => format!(" from {}", self.get(&wait.to)),
            None => String::new(),
        };
        let place = place(wait.location.as_ref());
        format!(
            "{} {}{provider}{place}",
            self.get(&wait.from),
            plain(&wait.reason)
        )
    }
}

/// The name, with as much as sets the phase apart from its `namesakes`.
fn among(phase: &Phase, namesakes: &[&Phase]) -> String {
    let mut text = phase.name.clone();
    if namesakes.iter().any(|other| other.kind != phase.kind) {
        text = format!("the {} {text}", phase.kind);
    }
    let is_elsewhere = |it: &&Phase| it.kind == phase.kind && it.namespace != phase.namespace;
    match &phase.namespace {
        Some(namespace) if namesakes.iter().any(is_elsewhere) => format!("{text} in {namespace}"),
        _ => text,
    }
}
