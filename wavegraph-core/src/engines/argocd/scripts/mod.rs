//! What the health scripts in an Argo CD's settings make its waves wait for. Each script is run.

mod probes;
mod reports;
mod sandbox;

use std::cell::LazyCell;

use probes::{Probe, Trial};
pub(super) use reports::{excuse_later_waves, report};
use rustc_hash::FxHashMap;
use sandbox::{Program, Sandbox, Undecided};
use smol_str::SmolStr;
use wavegraph_graph::events::ObjectId;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, Span};

use super::model::HealthScript;
use super::settings::Checks;
use super::{ArgoCd, GROUP, Settings};
use crate::engines::Assembly;

/// What a parent's wave waits for in a child Application.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HealthGate {
    /// Nothing: waves only stagger the children.
    #[default]
    None,
    /// Its health alone, which from 3.4 ignores objects that are still missing.
    HealthOnly,
    /// That all its objects are applied, healthy or not.
    SyncOnly,
    /// That it is Synced and Healthy.
    Sound,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Gate {
    pub(super) kind: HealthGate,
    /// Whether the script looks at the child's sync at all. Before 3.4, a gate is sound without that.
    pub(super) tests_sync: bool,
    /// Whether a child that stays OutOfSync holds its wave, even though its sync has succeeded.
    pub(super) insists_on_synced: bool,
    /// Whether the wave waits until the child's sync has ended, with its PostSync hooks.
    pub(super) awaits_hooks: bool,
    /// Whether a child with a suspended object lets its wave go on.
    pub(super) passes_suspended: bool,
}

impl Gate {
    pub(super) fn of_kind(kind: HealthGate) -> Gate {
        Gate {
            kind,
            ..Gate::default()
        }
    }
}

/// What a script makes a wave do for one object. Later variants are stricter.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    /// The wave may go on before the object is ready.
    #[default]
    Passes,
    /// It is not known, for this reason.
    Undecided(String),
    /// The script never says Healthy. The text says what it does instead.
    Never(String),
    Waits(Gate),
}

/// A verdict, with the script that it is about.
#[derive(Clone, Debug, Default)]
pub(super) struct Judged {
    pub(super) verdict: Verdict,
    pub(super) script: Span,
}

/// Fills in each Argo CD's `verdicts`, `gate`, `script`, `script_holders` and `reason_to_keep_script`.
pub(super) fn judge_all(assembly: &Assembly, engine: &mut ArgoCd) {
    let mut applied: FxHashMap<_, Vec<ObjectId>> = FxHashMap::default();
    for application in &engine.applications {
        let id = engine.settings.id_of(application.phase);
        if !engine.settings[id].checks.is_empty() {
            applied
                .entry(id)
                .or_default()
                .extend(application.object_ids());
        }
    }
    let mut judge = Judge::default();
    for (id, settings) in engine.settings.iter_mut() {
        let objects = applied.remove(&id).unwrap_or_default();
        let (children, others): (Vec<_>, Vec<_>) = objects
            .into_iter()
            .partition(|&object| assembly.object(object).object.is(GROUP, "Application"));
        judge.judge_children(assembly, settings, &children);
        for object in others {
            let placed = assembly.object(object);
            let judged = settings
                .checks
                .iter()
                .find_map(|checks| judge.by_checks(checks, &placed.object, &placed.namespace));
            settings
                .verdicts
                .extend(judged.map(|judged| (object, judged)));
        }
    }
}

/// A script, compiled, with the verdicts that hold for every object in some state.
struct Known {
    program: Result<Program, Undecided>,
    shared: FxHashMap<Probe, Verdict>,
    reads_objects: bool,
}

struct Judge {
    /// Most repositories have no script, and need no Lua.
    sandbox: LazyCell<Result<Sandbox, Undecided>>,
    /// By `HealthScript::identity`.
    known: FxHashMap<(SmolStr, bool), Known>,
}

impl Default for Judge {
    fn default() -> Judge {
        Judge {
            sandbox: LazyCell::new(Sandbox::new),
            known: FxHashMap::default(),
        }
    }
}

impl Judge {
    /// An Argo CD may have several `argocd-cm` in turn. The one with the strictest script counts.
    fn judge_children(
        &mut self,
        assembly: &Assembly,
        settings: &mut Settings,
        children: &[ObjectId],
    ) {
        // `fix` may add Applications, so the gate must be known without any.
        let example = example_application();
        let mut strictest = Verdict::Passes;
        for checks in &settings.checks {
            let Some(script) = checks.scripts_for(&example).next() else {
                continue;
            };
            let mut verdicts = Vec::new();
            for &child in children {
                let placed = assembly.object(child);
                let judged = self.by_checks(checks, &placed.object, &placed.namespace);
                verdicts.extend(judged.map(|judged| (child, judged)));
            }
            let of_example = self.verdict(script, &example, &settings.namespace);
            let of_children = verdicts.iter().map(|(_, judged)| &judged.verdict);
            let greatest = of_children.fold(&of_example, Ord::max).clone();
            if greatest != Verdict::Passes {
                settings.script_holders.push(checks.holder);
            }
            if greatest > strictest {
                settings.script = script.lua.clone();
                settings.script_is_for_other_kinds = script.is_for_several_kinds();
                settings.reason_to_keep_script = self.reason_to_keep(script, &greatest);
                settings.verdicts.extend(verdicts);
                strictest = greatest;
            }
        }
        settings.gate = settings.gate_of(&strictest).kind;
    }

    /// Why `fix` must not put its own script in the place of this one.
    fn reason_to_keep(&self, script: &HealthScript, verdict: &Verdict) -> Option<&'static str> {
        let known = self.known.get(&script.identity());
        match verdict {
            Verdict::Undecided(_) => Some("wavegraph cannot tell what it does"),
            Verdict::Waits(gate) if gate.tests_sync => Some("it tests the sync status"),
            _ if known.is_some_and(|known| known.reads_objects) => {
                Some("it tells Applications apart")
            }
            _ => None,
        }
    }

    /// `None` if no script is for `object`'s kind.
    fn by_checks(&mut self, checks: &Checks, object: &Object, namespace: &str) -> Option<Judged> {
        let mut scripts = checks.scripts_for(object);
        let first = scripts.next()?;
        let mut verdict = self.verdict(first, object, namespace);
        if scripts.any(|other| self.verdict(other, object, namespace) != verdict) {
            verdict =
                Verdict::Undecided("several wildcards match, and Argo CD takes any of them".into());
        }
        Some(Judged {
            verdict,
            script: first.lua.span,
        })
    }

    fn verdict(&mut self, script: &HealthScript, object: &Object, namespace: &str) -> Verdict {
        let verdict = self.try_script(script, object, namespace);
        verdict.unwrap_or_else(|Undecided(reason)| Verdict::Undecided(reason))
    }

    fn try_script(
        &mut self,
        script: &HealthScript,
        object: &Object,
        namespace: &str,
    ) -> Result<Verdict, Undecided> {
        let sandbox = self.sandbox.as_ref().map_err(Undecided::clone)?;
        let known = self
            .known
            .entry(script.identity())
            .or_insert_with(|| Known {
                program: sandbox.compile(script.lua.str(), script.has_open_libraries),
                shared: FxHashMap::default(),
                reads_objects: false,
            });
        let probe = Probe::of_waiting(object);
        if let Some(verdict) = known.shared.get(&probe) {
            return Ok(verdict.clone());
        }
        let program = known.program.as_ref().map_err(Undecided::clone)?;
        let mut trial = Trial::new(sandbox, program, object, namespace)?;
        let verdict = trial.verdict();
        known.reads_objects |= trial.has_read_object;
        if let Some(reason) = trial.stopped_by {
            // It would use up the limits again for every object.
            known.program = Err(reason);
        } else if !trial.has_read_object {
            known.shared.insert(probe, verdict.clone());
        }
        Ok(verdict)
    }
}

fn example_application() -> Object {
    let application = serde_json::json!({
        "apiVersion": format!("{GROUP}/v1alpha1"),
        "kind": "Application",
        "metadata": {"name": "example"},
        "spec": {
            "project": "default",
            "source": {"repoURL": "https://example.com/example", "path": "example"},
            "destination": {"server": "https://kubernetes.default.svc", "namespace": "example"},
            "syncPolicy": {"automated": {}},
        },
    });
    Object::new(Node::from_json(&application, Span::NONE))
}
