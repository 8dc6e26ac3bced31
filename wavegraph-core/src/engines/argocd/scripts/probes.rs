//! Tells what a health script waits for from what it says of an object in made-up states.

use wavegraph_graph::holds_variable;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::sandbox::{Answer, Program, Sandbox, Undecided};
use super::{Gate, HealthGate, Verdict};
use crate::engines::argocd::GROUP;

/// A state of an object, as the name of its status in `statuses.lua`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Probe(&'static str);

impl Probe {
    /// No controller has written a status yet.
    const NEW: Probe = Probe("new");
    /// An Application whose sync has not started.
    const COMPARED: Probe = Probe("compared");
    /// Its first wave is applied, and not healthy yet.
    const STARTING: Probe = Probe("starting");
    /// Its first wave is healthy, and the others are missing.
    const BETWEEN_WAVES: Probe = Probe("between_waves");
    /// Its last wave is applied, and not healthy yet.
    const APPLIED: Probe = Probe("applied");
    /// Only its PostSync hooks are left.
    const RUNNING_HOOKS: Probe = Probe("running_hooks");
    const DONE: Probe = Probe("done");
    /// Its sync has succeeded, but something has changed one of its objects since.
    const DRIFTED: Probe = Probe("drifted");
    /// Its sync has succeeded, and one of its objects waits to be resumed.
    const SUSPENDED: Probe = Probe("suspended");
    /// A custom resource whose controller says that it is not ready.
    const NOT_READY: Probe = Probe("not_ready");

    /// The state in which `object` stays while something that it needs is missing.
    pub(super) fn of_waiting(object: &Object) -> Probe {
        match (object.group(), object.kind()) {
            (GROUP, "Application") => Probe::COMPARED,
            ("", "PersistentVolumeClaim" | "Pod") => Probe("pending"),
            ("", "Service") | ("networking.k8s.io", "Ingress") => Probe("no_address"),
            ("gateway.networking.k8s.io", "Gateway") => Probe("not_programmed"),
            ("apps", _) | ("batch", "Job") => Probe("no_pod_ready"),
            _ => Probe::NOT_READY,
        }
    }
}

/// One script, tried on one object.
pub(super) struct Trial<'a> {
    sandbox: &'a Sandbox,
    program: &'a Program,
    object: &'a Object,
    value: mlua::Value,
    /// Whether a run so far has read more than the status. If not, the verdict is the same for all.
    pub(super) has_read_object: bool,
    /// Why a run was stopped, if one was.
    pub(super) stopped_by: Option<Undecided>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        sandbox: &'a Sandbox,
        program: &'a Program,
        object: &'a Object,
        namespace: &str,
    ) -> Result<Trial<'a>, Undecided> {
        Ok(Trial {
            sandbox,
            program,
            object,
            value: sandbox.value(&as_stored(object, namespace))?,
            has_read_object: false,
            stopped_by: None,
        })
    }

    pub(super) fn verdict(&mut self) -> Verdict {
        let verdict = match Probe::of_waiting(self.object) {
            Probe::COMPARED => self.verdict_on_application(),
            waiting => self.verdict_on_object(waiting),
        };
        verdict.unwrap_or_else(|Undecided(reason)| Verdict::Undecided(reason))
    }

    fn verdict_on_application(&mut self) -> Result<Verdict, Undecided> {
        for early in [Probe::NEW, Probe::COMPARED, Probe::STARTING] {
            let answer = self.ask(early)?;
            match answer.objection {
                None if answer.reads.guess => return Err(depends_on_the_cluster()),
                None => return Ok(Verdict::Passes),
                Some(_) => {}
            }
        }
        let done = self.ask(Probe::DONE)?;
        if let Some(objection) = done.objection {
            if done.reads.guess || (done.reads.object && self.has_unknown_parts()) {
                return Err(depends_on_the_cluster());
            }
            return Ok(Verdict::Never(objection));
        }
        let tests_sync = !self.passes(Probe::BETWEEN_WAVES)?;
        let tests_health = !self.passes(Probe::APPLIED)?;
        Ok(Verdict::Waits(Gate {
            kind: match (tests_sync, tests_health) {
                (true, true) => HealthGate::Sound,
                (true, false) => HealthGate::SyncOnly,
                (false, _) => HealthGate::HealthOnly,
            },
            tests_sync,
            insists_on_synced: !self.passes(Probe::DRIFTED)?,
            awaits_hooks: !self.passes(Probe::RUNNING_HOOKS)?,
            passes_suspended: self.passes(Probe::SUSPENDED)?,
        }))
    }

    /// What a healthy object of any kind looks like is not known. So only a script that ignores the
    /// object is sure never to pass.
    fn verdict_on_object(&mut self, waiting: Probe) -> Result<Verdict, Undecided> {
        let is_custom = waiting == Probe::NOT_READY;
        if is_custom && self.passes(Probe::NEW)? {
            return Ok(Verdict::Passes);
        }
        let answer = self.ask(waiting)?;
        Ok(match answer.objection {
            // A script that looks for other fields than conditions may well find trouble in them.
            None if !answer.reads.guess => Verdict::Passes,
            Some(objection) if !answer.reads.status && !answer.reads.object => {
                Verdict::Never(objection)
            }
            _ => Verdict::Waits(Gate::of_kind(HealthGate::HealthOnly)),
        })
    }

    fn has_unknown_parts(&self) -> bool {
        self.object
            .node
            .strings_within()
            .into_iter()
            .any(holds_variable)
    }

    fn passes(&mut self, probe: Probe) -> Result<bool, Undecided> {
        Ok(self.ask(probe)?.objection.is_none())
    }

    fn ask(&mut self, probe: Probe) -> Result<Answer, Undecided> {
        let answer = self.sandbox.run(self.program, &self.value, probe.0);
        match &answer {
            Ok(answer) => self.has_read_object |= answer.reads.object,
            Err(reason) => self.stopped_by = Some(reason.clone()),
        }
        answer
    }
}

fn depends_on_the_cluster() -> Undecided {
    Undecided("its answer depends on what only the cluster knows".into())
}

/// The object with what the API server and Argo CD add to it, which scripts take for granted.
fn as_stored(object: &Object, namespace: &str) -> Node {
    let mut node = object.node.clone();
    let metadata = node.slot("metadata");
    let added = serde_json::json!({
        "namespace": namespace,
        "generation": 1,
        "resourceVersion": "1",
        "uid": "00000000-0000-0000-0000-000000000001",
        "creationTimestamp": "2026-01-01T10:00:00Z",
        "annotations": {},
        "labels": {},
    });
    for entry in Node::from_json(&added, Span::NONE).entries() {
        if metadata.field(&entry.key).is_null() {
            metadata.set(&entry.key, entry.value.clone());
        }
    }
    node
}
