//! When the first plan leaves a data source unread until apply.
//!
//! Follows `internal/tofu/node_resource_abstract_instance.go` in OpenTofu: a read waits if the plan
//! changes a resource that the data source depends on.

use wavegraph_hcl::{Kind, KnownAt, Unknown};

use super::{Instance, Run};
use crate::engines::terraform::state::{ItemId, Outline};

/// By item, some resource that it depends on, however indirectly.
pub(super) fn upstream_resources(outline: &Outline) -> Vec<Option<ItemId>> {
    let mut upstream = vec![None; outline.items.len()];
    for &item in &outline.order {
        upstream[item] = outline.items[item].needs.iter().find_map(|need| {
            if outline.is_managed(need.on) {
                Some(need.on)
            } else {
                upstream[need.on]
            }
        });
    }
    upstream
}

impl Run<'_> {
    /// The resources that `item` waits for: those of its module's call, and those that its wanted
    /// settings name directly.
    pub(super) fn deferral(
        &self,
        item: ItemId,
        frame: usize,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Unknown {
        let outline = self.outline;
        let mut deferral = self.frames[frame].deferral.clone();
        let first = outline.module_of(item).items.start;
        for (offset, mention) in &outline.declaration(item).references {
            let target = first + offset;
            let waits = mention.setting == "depends_on"
                || outline.declaration(target).kind == Kind::Resource;
            if waits
                && is_wanted(&mention.setting)
                && let known_at = self.latest_in(target)
                && known_at > KnownAt::Plan
            {
                deferral.absorb(&Unknown::from_origin(self.origin(target, known_at)));
            }
        }
        if deferral.contents == KnownAt::Plan
            && let Some(maker) = self.indirectly_awaited(item)
        {
            deferral.absorb(&Unknown::from_origin(self.origin(maker, KnownAt::Probably)));
        }
        deferral
    }

    /// A resource that `item` waits for without naming it. Indirect dependencies count if `item` has a
    /// precondition or postcondition, or if its `depends_on` names a module or the like.
    fn indirectly_awaited(&self, item: ItemId) -> Option<ItemId> {
        let outline = self.outline;
        let declaration = outline.declaration(item);
        let first = outline.module_of(item).items.start;
        let has_conditions = declaration
            .body
            .blocks_named("lifecycle")
            .any(|it| !it.body.blocks.is_empty());
        declaration
            .references
            .iter()
            .filter(|(_, mention)| mention.setting == "depends_on")
            .map(|(offset, _)| first + offset)
            .filter(|&target| {
                !matches!(
                    outline.declaration(target).kind,
                    Kind::Resource | Kind::Data
                )
            })
            .flat_map(|target| outline.inside(target))
            .filter(|&it| outline.module_of(it).end != Some(it))
            .chain(has_conditions.then_some(item))
            .find_map(|it| self.upstream[it])
    }

    /// When what waits for all that is managed in `item` is known.
    fn latest_in(&self, item: ItemId) -> KnownAt {
        let mut latest = KnownAt::Plan;
        for managed in self.outline.managed_in(item) {
            latest = latest.max(self.known_at(managed));
            if latest == KnownAt::Apply {
                break;
            }
        }
        latest
    }

    /// When what waits for the managed `item` is known: after apply if the first plan surely creates
    /// something for it, and while planning if it has no instance.
    fn known_at(&self, item: ItemId) -> KnownAt {
        let instances = &self.result.instances[item];
        // Only the instances in the reader's own instance of a module count.
        let is_repeated = self.frames_of[self.outline.items[item].module].len() > 1;
        let may_create_nothing = is_repeated && self.imports.has_any_of(item)
            || self
                .outline
                .absent(item)
                .is_some_and(|absent| absent.known.is_none());
        let is_created = |instance: &Instance| instance.is_certain && !instance.is_imported;
        if instances.is_empty() {
            KnownAt::Plan
        } else if !may_create_nothing && instances.iter().any(is_created) {
            KnownAt::Apply
        } else {
            KnownAt::Probably
        }
    }
}
