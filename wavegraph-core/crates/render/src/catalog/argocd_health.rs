//! What the health checks that Argo CD bundles say of a new object.

use serde::Deserialize;
use wavegraph_source::Span;
use wavegraph_source::manifest::Object;

use super::expression::Condition;
use super::format::KindEntry;
use super::subject::Subject;
use super::truth::Truth;
use super::{Catalog, Version, Waiter, entries_for, files};

/// A setting under which the check answers Suspended, and goes on doing so.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SuspensionRule {
    when: Condition,
    /// Signs that a controller will resume the object.
    #[serde(default)]
    unless: Vec<Condition>,
    /// The first release that answers so, if it is later than the first with a check.
    since: Option<Version>,
}

/// An object that is not healthy until a person resumes it.
#[derive(Clone, Copy, Debug)]
pub struct Suspension {
    /// The value that suspends it.
    pub span: Span,
    since: Option<Version>,
}

impl Suspension {
    /// Whether this release of Argo CD, or else the newest, sees it.
    pub fn counts_in(self, release: Option<Version>) -> bool {
        has_reached(release, self.since)
    }
}

impl Catalog {
    /// Whether this release of Argo CD, or else the newest, has a health check that waits for the object.
    pub fn is_awaited_by_argocd(&self, object: &Object, release: Option<Version>) -> bool {
        let subject = Subject::new(&object.node, &[]);
        let mut is_awaited = false;
        for entry in self.health_entries(object) {
            let may_be_met = |condition| !matches!(subject.truth(condition), Truth::Unmet);
            if entry.argocd_healthy_if.iter().any(may_be_met) {
                return false;
            }
            is_awaited |= entry.awaited_by.contains(&Waiter::ArgoCd)
                && has_reached(release, entry.argocd_since);
        }
        is_awaited
    }

    /// The setting for which Argo CD calls the object Suspended, if it has one.
    pub fn argocd_suspension(&self, object: &Object) -> Option<Suspension> {
        let subject = Subject::new(&object.node, &[]);
        for entry in self.health_entries(object) {
            for rule in &entry.argocd_suspended_if {
                let conditions = std::slice::from_ref(&rule.when);
                if let Truth::Met(span) = subject.truth_of_all(conditions, &rule.unless) {
                    let since = rule.since.or(entry.argocd_since);
                    return Some(Suspension { span, since });
                }
            }
        }
        None
    }

    /// The user's entries for the object's kind, or else the first built-in one that matches.
    fn health_entries<'a>(&'a self, object: &'a Object) -> Vec<&'a KindEntry> {
        let (group, kind) = (object.group(), object.kind());
        if self
            .own()
            .any(|file| entries_for(file, group, kind).next().is_some())
        {
            return self.kind_entries(group, kind).collect();
        }
        Vec::from_iter(
            files::argocd_health().and_then(|file| entries_for(file, group, kind).next()),
        )
    }
}

/// An unknown release is taken for the newest.
fn has_reached(release: Option<Version>, since: Option<Version>) -> bool {
    release
        .zip(since)
        .is_none_or(|(release, since)| release >= since)
}
