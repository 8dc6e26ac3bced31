//! Which instances `import` blocks adopt. They exist before the first plan, so it knows all about them.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_hcl::{Expr, ExprKind, Step, Value};

use super::{INSTANCE_COST, Run};
use crate::engines::terraform::state::ItemId;
use crate::engines::terraform::state::frames::Repetition;

/// The keys in the address of an instance: those of its module calls, then its own.
pub(super) type Keys = Vec<SmolStr>;

/// By resource, the instances that are adopted. `None` stands for any.
#[derive(Default)]
pub(super) struct Imports(FxHashMap<ItemId, Option<FxHashSet<Keys>>>);

impl Imports {
    /// Takes every instance of the resources to be adopted, for want of the values of their keys.
    pub(super) fn of_all(resources: impl Iterator<Item = ItemId>) -> Imports {
        Imports(resources.map(|resource| (resource, None)).collect())
    }

    pub(super) fn has_any_of(&self, resource: ItemId) -> bool {
        self.0.contains_key(&resource)
    }

    pub(super) fn has(&self, resource: ItemId, keys: &Keys) -> bool {
        self.0
            .get(&resource)
            .is_some_and(|known| known.as_ref().is_none_or(|known| known.contains(keys)))
    }

    fn add(&mut self, resource: ItemId, keys: Option<Keys>) {
        let known = self.0.entry(resource).or_insert(Some(FxHashSet::default()));
        match (known.as_mut(), keys) {
            (Some(known), Some(keys)) => drop(known.insert(keys)),
            _ => *known = None,
        }
    }
}

impl Run<'_> {
    /// Whether the instance of `resource` with this key is adopted. If so, that goes on record.
    pub(super) fn adopt(&mut self, resource: ItemId, frame: usize, key: Option<&SmolStr>) -> bool {
        if !self.imports.has_any_of(resource) {
            return false;
        }
        let callers = std::iter::successors(Some(frame), |&frame| self.frames[frame].caller);
        let of_calls = callers.filter_map(|frame| self.frames[frame].repeat.key.as_ref());
        let mut keys: Keys = key.into_iter().chain(of_calls).cloned().collect();
        keys.reverse();
        let is_adopted = self.imports.has(resource, &keys);
        if is_adopted {
            self.adopted.push((resource, keys));
        }
        is_adopted
    }

    /// What the `import` blocks name, once every value is there.
    pub(super) fn evaluate_imports(&mut self) -> Imports {
        let outline = self.outline;
        let late_repetitions = self.result.late_repetitions.len();
        let mut imports = Imports::default();
        for (block, resource) in outline.imports() {
            let Some(target) = outline.declaration(block).body.expr("to") else {
                continue;
            };
            let (repetition, repeats) = self.repeats(block, 0, INSTANCE_COST);
            if matches!(repetition, Repetition::Unknown(_)) {
                imports.add(resource, None);
            }
            for repeat in repeats {
                imports.add(resource, self.keys_in(target, repeat.binding));
            }
        }
        // An import is no block that could be moved or targeted.
        self.result.late_repetitions.truncate(late_repetitions);
        imports
    }

    /// `None` if some key is unknown.
    fn keys_in(&mut self, address: &Expr, binding: Option<(SmolStr, Value)>) -> Option<Keys> {
        let ExprKind::Traversal(_, steps) = &address.kind else {
            return None;
        };
        let mut keys = Keys::new();
        for (step, _) in steps {
            if let Step::Index(key) = step {
                let key = self.inside(0, |evaluator, names| {
                    evaluator.with(binding.clone(), |it| it.value(key, names))
                });
                keys.push(key.to_text()?.into());
            }
        }
        Some(keys)
    }
}
