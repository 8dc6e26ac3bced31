//! Finding which values bring each of one template's objects about.
//!
//! This is a worklist search over combinations of changes. It renders some likely combinations, and for
//! each object that the rules so far do not predict, drops changes one at a time while the object stays:
//! the greedy form of delta debugging. What is left is the object's `when`. Each single further change
//! that removes the object is an `unless`.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::{Delivery, GuardMode, Object};

use super::change::{ChangeKind, ValueChange};
use super::chart::{Chart, Template};
use super::summary;
use super::survey::ChangeSet;
use crate::catalog::Catalog;
use crate::catalog::format::{ObjectSummary, Route, Rule};

/// The most renders of one template.
pub(super) const RENDERS: usize = 2_000;

/// The changes that are made, as sorted indices into the change set.
pub(super) type Setting = Vec<usize>;

/// One object of a render.
pub(super) struct Observation {
    pub(super) object: Object,
    pub(super) summary: Option<ObjectSummary>,
}

/// An object, and the values that give it in this very form.
pub(super) struct Discovery {
    pub(super) when: Setting,
    pub(super) unless: Vec<usize>,
    /// A rule with the one object, its guard and its delivery, but no conditions yet.
    pub(super) form: Rule,
}

/// A setting that is yet to be rendered.
struct Candidate {
    setting: Setting,
    /// Another form of a known object counts as news. That is so only one change away from where the
    /// object first appears, which keeps the search small.
    seeks_forms: bool,
}

pub(super) struct Probe<'a> {
    chart: &'a Chart,
    template: &'a Template,
    pub(super) catalog: &'a Catalog,
    pub(super) change_set: ChangeSet,
    /// `None` where the template refuses those values.
    renders: FxHashMap<Setting, Option<Rc<[Observation]>>>,
    /// Why the first render failed, if it did.
    refusal: Option<String>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(
        chart: &'a Chart,
        template: &'a Template,
        catalog: &'a Catalog,
        change_set: ChangeSet,
    ) -> Probe<'a> {
        Probe {
            chart,
            template,
            catalog,
            change_set,
            renders: FxHashMap::default(),
            refusal: None,
        }
    }

    pub(super) fn render(&mut self, setting: &Setting) -> Option<Rc<[Observation]>> {
        if let Some(known) = self.renders.get(setting) {
            return known.clone();
        }
        if self.renders.len() >= RENDERS {
            return None;
        }
        let mut values = self.chart.given.clone();
        let made = setting.iter().map(|&index| &self.change_set.changes[index]);
        self.change_set
            .required
            .iter()
            .chain(made)
            .for_each(|change| change.apply(&mut values));
        let observe = |object: Object| Observation {
            summary: summary::of(&object, self.catalog),
            object,
        };
        let observations = match self.chart.render(self.template, values) {
            Ok(objects) => Some(objects.into_iter().map(observe).collect()),
            Err(cause) => {
                self.refusal.get_or_insert(cause);
                None
            }
        };
        self.renders
            .entry(setting.clone())
            .or_insert(observations)
            .clone()
    }

    /// Why what was found may be incomplete.
    pub(super) fn shortfall(&self, found_nothing: bool) -> Option<String> {
        if self.renders.len() >= RENDERS {
            return Some(format!("it takes more than {RENDERS} renders, the limit"));
        }
        let fails_as_it_is = matches!(self.renders.get(&Setting::new()), Some(None));
        self.refusal
            .clone()
            .filter(|_| found_nothing || fails_as_it_is)
    }

    pub(super) fn discover(&mut self) -> Vec<Discovery> {
        let mut found: Vec<Discovery> = Vec::new();
        let mut queue = VecDeque::new();
        for setting in self.seeds() {
            queue.push_back(Candidate {
                setting,
                seeks_forms: false,
            });
        }
        while let Some(candidate) = queue.pop_front() {
            // Values that the template refuses show nothing; `shortfall` tells if that mattered.
            for form in self.forms(&candidate.setting).unwrap_or_default() {
                if !is_news(&found, &candidate.setting, &form, candidate.seeks_forms) {
                    continue;
                }
                let is_first = predicted(&found, &candidate.setting, &form).is_none();
                let when = self.minimize(&candidate.setting, |probe, fewer| {
                    is_news(&found, fewer, &form, candidate.seeks_forms)
                        && probe.form_under(fewer, &form, !is_first).is_some()
                });
                let form = self.form_under(&when, &form, false).unwrap_or(form);
                let mut unless = Vec::new();
                for gate in 0..self.change_set.gates {
                    let Some(further) = self.with(&when, gate) else {
                        continue;
                    };
                    let is_mark = self.change_set.changes[gate].marker().is_some();
                    if self.removes(&further, &form, is_mark) {
                        unless.push(gate);
                    }
                    if is_first && !is_mark {
                        queue.push_front(Candidate {
                            setting: further,
                            seeks_forms: true,
                        });
                    }
                }
                found.push(Discovery { when, unless, form });
            }
        }
        found
    }

    /// The form that `setting` gives the object of `form`. With `exactly`, only that very form counts.
    fn form_under(&mut self, setting: &Setting, form: &Rule, exactly: bool) -> Option<Rule> {
        self.forms(setting)?
            .into_iter()
            .find(|other| is_same(other, form) && (!exactly || other == form))
    }

    /// Whether the template renders under `setting`, but without the object of `form`. Where the setting
    /// may have renamed it, any object of its kind is taken for it.
    fn removes(&mut self, setting: &Setting, form: &Rule, may_rename: bool) -> bool {
        let Some(forms) = self.forms(setting) else {
            return false;
        };
        !forms
            .iter()
            .any(|other| is_same(other, form) || (may_rename && kind_of(other) == kind_of(form)))
    }

    /// The defaults; each switch alone, and with the sections around it on; everything on.
    fn seeds(&mut self) -> Vec<Setting> {
        let gates = &self.change_set.changes[..self.change_set.gates];
        let switches: Vec<usize> = (0..gates.len())
            .filter(|&gate| gates[gate].marker().is_none())
            .collect();
        let all_on: Setting = switches
            .iter()
            .copied()
            .filter(|&gate| gates[gate].kind == ChangeKind::On)
            .collect();
        let mut seeds = vec![Setting::new()];
        seeds.extend(switches.iter().map(|&gate| vec![gate]));
        seeds.extend(
            switches
                .iter()
                .map(|&gate| self.within_sections(&vec![gate], gate, 0..gates.len())),
        );
        if self.forms(&all_on).is_none_or(|forms| forms.is_empty()) {
            // One of them may be a mode that hides everything.
            seeds.extend(
                all_on
                    .iter()
                    .map(|left| all_on.iter().copied().filter(|gate| gate != left).collect()),
            );
        }
        seeds.extend(switches.iter().filter_map(|&gate| self.with(&all_on, gate)));
        seeds.push(all_on);
        seeds
    }

    /// `setting` with every section around the change `inner` switched on, by the changes in `among`.
    pub(super) fn within_sections(
        &self,
        setting: &Setting,
        inner: usize,
        among: std::ops::Range<usize>,
    ) -> Setting {
        let changes = &self.change_set.changes;
        let outer = among.filter(|&outer| {
            changes[outer].kind == ChangeKind::On && changes[outer].encloses(&changes[inner])
        });
        outer.fold(setting.clone(), |setting, outer| {
            self.with(&setting, outer).unwrap_or(setting)
        })
    }

    /// `setting` with one more change made, unless it sets that value already.
    pub(super) fn with(&self, setting: &Setting, index: usize) -> Option<Setting> {
        let changes = &self.change_set.changes;
        if setting
            .iter()
            .any(|&made| changes[made].keys == changes[index].keys)
        {
            return None;
        }
        let mut more = setting.clone();
        more.insert(more.partition_point(|&made| made < index), index);
        Some(more)
    }

    /// Takes changes back, one by one, for as long as `still` holds.
    pub(super) fn minimize(
        &mut self,
        setting: &Setting,
        mut still: impl FnMut(&mut Self, &Setting) -> bool,
    ) -> Setting {
        let mut least = setting.clone();
        for index in setting.iter().rev() {
            let fewer = least.iter().copied().filter(|made| made != index).collect();
            if still(self, &fewer) {
                least = fewer;
            }
        }
        least
    }

    fn forms(&mut self, setting: &Setting) -> Option<Vec<Rule>> {
        Some(self.render(setting)?.iter().filter_map(form_of).collect())
    }

    /// `form` under these conditions.
    pub(super) fn rule(&self, when: &[usize], unless: &[usize], form: Rule) -> Rule {
        let conditions = |indices: &[usize]| {
            let mut changes: Vec<&ValueChange> = indices
                .iter()
                .map(|&index| &self.change_set.changes[index])
                .collect();
            // Findings point at the last `when`, which should be the innermost switch.
            changes.sort_by_key(|change| {
                (
                    change.kind == ChangeKind::On,
                    change.keys.len(),
                    &change.keys,
                )
            });
            changes.dedup();
            changes.into_iter().map(ValueChange::condition).collect()
        };
        Rule {
            when: conditions(when),
            unless: conditions(unless),
            ..form
        }
    }
}

fn form_of(observation: &Observation) -> Option<Rule> {
    let guard = |mode| {
        observation
            .object
            .guard
            .as_ref()
            .filter(|guard| guard.mode == mode)
            .map(|guard| guard.api.clone())
    };
    Some(Rule {
        objects: vec![observation.summary.clone()?],
        omitted_without: guard(GuardMode::Omits),
        fails_without: guard(GuardMode::Fails),
        delivery: (observation.object.delivery == Delivery::CrdDirectory)
            .then_some(Route::CrdDirectory),
        ..Rule::default()
    })
}

fn is_same(a: &Rule, b: &Rule) -> bool {
    ["name", "crd", "kind", "namespace"]
        .into_iter()
        .all(|name| a.summary_field(name) == b.summary_field(name))
}

fn kind_of(form: &Rule) -> Option<&serde_json::Value> {
    form.summary_field("kind")
}

impl Rule {
    fn summary_field(&self, name: &str) -> Option<&serde_json::Value> {
        self.objects.first()?.get(name)
    }
}

/// Whether the discoveries so far fail to predict that `setting` gives `form`.
fn is_news(found: &[Discovery], setting: &Setting, form: &Rule, seeks_forms: bool) -> bool {
    match predicted(found, setting, form) {
        None => true,
        Some(known) => seeks_forms && known != form,
    }
}

/// The form that the discoveries so far give the object of `form`, as an entry would.
fn predicted<'f>(found: &'f [Discovery], setting: &Setting, form: &Rule) -> Option<&'f Rule> {
    let applies = |known: &&Discovery| {
        is_same(&known.form, form)
            && known.when.iter().all(|change| setting.contains(change))
            && !known.unless.iter().any(|change| setting.contains(change))
    };
    found
        .iter()
        .filter(applies)
        .max_by_key(|known| known.when.len())
        .map(|known| &known.form)
}
