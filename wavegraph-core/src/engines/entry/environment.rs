//! Which GitOps roots belong to the environment that is read.

use super::names;
use crate::config::Root;
use crate::engines::Context;
use crate::engines::handover::Handovers;

/// Keeps the roots that are called after the environment. If none is, all are its own, except where the
/// environment is only a set of Terraform's variables: that has just the roots which Terraform may start.
pub(crate) fn keep_own_roots<T>(
    context: &Context,
    handovers: &Handovers,
    groups: &mut [Vec<T>],
    root_of: impl Fn(&T) -> &Root,
) {
    let scope = &context.config.scope;
    let Some(own) = &scope.environment else {
        return;
    };
    let is_called = |item: &T, name: &str| names::is_called(context.sources(), root_of(item), name);
    let has_own = groups.iter().flatten().any(|item| is_called(item, own));
    for group in groups {
        if has_own {
            group.retain(|item| is_called(item, own));
        } else if !scope.is_named_by_user() {
            group.retain(|item| {
                !handovers.pointers.is_empty()
                    && !scope.discovered.iter().any(|other| is_called(item, other))
            });
        }
    }
}
