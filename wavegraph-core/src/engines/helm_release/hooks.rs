//! What follows from a failure in each step of an install, given the hooks that a retry would skip.

use std::time::Duration;

use rustc_hash::FxHashMap;
use wavegraph_graph::{Attempts, Resource, RetryPolicy};
use wavegraph_render::catalog::Catalog;
use wavegraph_source::manifest::{Delivery, Object, RESOURCE_POLICY};

use super::Install;
use super::order::{Parts, runs_at};
use super::shortfalls::{self, Stock};
use crate::engines::{Assembly, Diagnostic, DiagnosticKind, StepRules, defined_kind, retries};

/// The upgrade with which an engine repeats a failed install. It runs no install hook.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RetryAsUpgrade {
    pub(crate) interval: Duration,
    /// It runs the chart's upgrade hooks.
    pub(crate) runs_hooks: bool,
    pub(crate) waits: bool,
}

/// Whether this is the policy of a step that is retried until it works, at the cost of a later hook.
/// No other policy both goes on without something and has a pause between its attempts.
pub(crate) fn skips_later_hook(policy: &RetryPolicy) -> bool {
    policy.attempts() == Attempts::GoesOn && policy.interval().is_some()
}

/// One hook, as a step of its own.
pub(super) struct Hook {
    pub(super) object: Object,
    pub(super) rules: StepRules,
    pub(super) is_awaited: bool,
    /// Its kind is looked up before the chart has added it, in every attempt.
    pub(super) misses_its_kind: bool,
}

pub(super) struct Hooks {
    pub(super) pre_install: Vec<Hook>,
    /// The rules for the chart's other objects.
    pub(super) between: StepRules,
    pub(super) post_install: Vec<Hook>,
}

impl Hooks {
    /// Also reports the hooks that always fail, and that the retry then leaves out.
    pub(super) fn of(
        install: &Install,
        catalog: &Catalog,
        assembly: &mut Assembly,
        parts: &Parts,
    ) -> Hooks {
        let mut walk = Walk {
            install,
            catalog,
            assembly,
            own_crds: own_crds(install, parts),
            later: Stock::default(),
            skipped: None,
        };
        let post_install = walk.hooks("post-install hooks", &parts.post_install);
        let between = walk.rules("");
        if install.retry_as_upgrade.is_some() && !parts.pre_install.is_empty() {
            let later = parts.regular.iter().chain(&parts.post_install);
            walk.later = Stock::of(install, catalog, later);
            walk.later
                .remove(&Stock::of(install, catalog, &parts.pre_install));
        }
        Hooks {
            pre_install: walk.hooks("pre-install hooks", &parts.pre_install),
            between,
            post_install,
        }
    }
}

/// For each kind that comes too late for the hooks, whether its CRD outlasts an uninstall.
fn own_crds(install: &Install, parts: &Parts) -> FxHashMap<Resource, bool> {
    let mut kinds = FxHashMap::default();
    if !install.remembers_kinds {
        return kinds;
    }
    for crd in parts.regular.iter().filter(|object| object.is_crd()) {
        let is_kept =
            crd.delivery == Delivery::RunTime || crd.annotation(RESOURCE_POLICY).str() == "keep";
        kinds.insert(defined_kind(crd), is_kept);
    }
    for hook in parts.pre_install.iter().chain(&parts.post_install) {
        if hook.is_crd() {
            kinds.insert(defined_kind(hook), true);
        }
    }
    for crd in &parts.crds {
        kinds.remove(&defined_kind(crd));
    }
    kinds
}

/// Goes through an install backwards, since a step's rules depend on what comes after it.
struct Walk<'a> {
    install: &'a Install,
    catalog: &'a Catalog,
    assembly: &'a mut Assembly,
    own_crds: FxHashMap<Resource, bool>,
    /// What the chart provides only after the present hooks.
    later: Stock,
    /// A later hook that a retry skips: a Job for choice.
    skipped: Option<&'a Object>,
}

impl<'a> Walk<'a> {
    fn hooks(&mut self, label: &'static str, objects: &'a [Object]) -> Vec<Hook> {
        let backwards = objects.iter().rev();
        let mut hooks: Vec<_> = backwards.map(|object| self.hook(label, object)).collect();
        hooks.reverse();
        hooks
    }

    fn hook(&mut self, label: &'static str, object: &'a Object) -> Hook {
        let mut hook = Hook {
            object: object.clone(),
            rules: self.rules(label),
            is_awaited: runs_to_completion(object),
            misses_its_kind: false,
        };
        let kind = Resource::api(object.group(), object.kind());
        let is_kind_kept = self.own_crds.get(&kind).copied();
        if self.install.retry_as_upgrade.is_none() {
            let tries_again = self.install.on_failure.attempts() != Attempts::Limited(1);
            if is_kind_kept.is_some_and(|is_kept| !(is_kept && tries_again)) {
                hook.misses_its_kind = true;
                hook.rules.label = format!(
                    "{label}, which see the chart's own CRDs only with `persistentClient: false`"
                )
                .into();
            }
            return hook;
        }
        let mut always_lacks = is_kind_kept.map(|_| kind);
        if hook.is_awaited && !self.retry_runs(object, "pre-upgrade") {
            let mut needs = shortfalls::needs_to_start(self.install, self.catalog, object);
            if let Some(late) = needs.find(|need| self.comes_only_later(&need.resource)) {
                // The install times out, and the upgrade does not wait for this hook.
                hook.is_awaited = false;
                always_lacks = Some(late.resource);
            }
        }
        if !self.retry_runs(object, "pre-upgrade") && !self.retry_runs(object, "post-upgrade") {
            let policy = retries::goes_on(format!(
                "a failed install is retried as an upgrade, which skips {}",
                named(object)
            ));
            hook.rules = self.install.rules(label, &policy);
            if let Some(resource) = always_lacks {
                self.report_never_run(object, &resource);
            }
            if runs_to_completion(object) || !self.skipped.is_some_and(runs_to_completion) {
                self.skipped = Some(object);
            }
        }
        hook
    }

    /// The catalog does not record upgrade events, so its stand-ins are taken to have them.
    fn retry_runs(&self, hook: &Object, event: &str) -> bool {
        let upgrade = self.install.retry_as_upgrade;
        upgrade.is_some_and(|upgrade| upgrade.runs_hooks)
            && (hook.cataloged.is_some() || runs_at(hook, event))
    }

    fn comes_only_later(&self, resource: &Resource) -> bool {
        self.later.has(resource) && !shortfalls::is_placed(self.assembly, self.install, resource)
    }

    /// The rules of a step that a retry repeats.
    fn rules(&self, label: &'static str) -> StepRules {
        let install = self.install;
        let mut rules = install.rules(label, &install.on_failure);
        let Some(upgrade) = install.retry_as_upgrade else {
            return rules;
        };
        if label.is_empty() && !upgrade.waits {
            rules.on_unready = retries::unlimited(
                "a failed install is retried as an upgrade, which does not wait",
            );
        }
        if let Some(skipped) = self.skipped {
            let clause = format!(
                "the install then fails, and is retried as an upgrade, which waits for it but skips {}",
                named(skipped)
            );
            for policy in [&mut rules.on_refusal, &mut rules.on_unready] {
                if policy.attempts() == Attempts::Unlimited {
                    *policy = retries::goes_on(&clause).every(upgrade.interval);
                }
            }
        }
        rules
    }

    fn report_never_run(&mut self, hook: &Object, lacking: &Resource) {
        let phase = self.install.phase;
        let message = format!(
            "{} fails to install, since {} comes too early for the chart's own {lacking}, and is then \
             retried as an upgrade, which skips that hook",
            self.assembly.graph.phase(phase).name,
            named(hook)
        );
        let diagnostic = Diagnostic::new(DiagnosticKind::Dropped, phase, message, hook.span())
            .need(lacking)
            .help("make it a hook for `post-install,post-upgrade`");
        self.assembly.diagnostic(diagnostic);
    }
}

fn named(hook: &Object) -> String {
    format!("the install hook {} {}", hook.kind(), hook.name())
}

/// Helm waits for these hooks, whatever it is told about waiting.
pub(super) fn runs_to_completion(hook: &Object) -> bool {
    hook.is("batch", "Job") || hook.is("", "Pod")
}
