//! Finding which values bring each of one template's objects about.

use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use wavegraph_source::manifest::{Delivery, GuardMode, Object};

use super::chart::{Chart, Template};
use super::knobs::{Knob, Panel, Turn};
use super::sketch;
use crate::catalog::Catalog;
use crate::catalog::format::{Route, Rule, Sketch};

/// The most renders of one template.
pub(super) const RENDERS: usize = 2_000;

/// The knobs that are turned, as sorted indices.
pub(super) type Setting = Vec<usize>;

/// One object of a render.
pub(super) struct Sighting {
    pub(super) object: Object,
    pub(super) sketch: Option<Sketch>,
}

/// An object, and the values that give it in this very form.
pub(super) struct Discovery {
    pub(super) when: Setting,
    pub(super) unless: Vec<usize>,
    /// A rule with the one object, its guard and its delivery, but no conditions yet.
    pub(super) form: Rule,
}

pub(super) struct Probe<'a> {
    chart: &'a Chart,
    template: &'a Template,
    pub(super) catalog: &'a Catalog,
    pub(super) panel: Panel,
    /// `None` where the template refuses those values.
    renders: FxHashMap<Setting, Option<Rc<[Sighting]>>>,
    /// Why the first render failed, if it did.
    refusal: Option<String>,
}

impl<'a> Probe<'a> {
    pub(super) fn new(
        chart: &'a Chart,
        template: &'a Template,
        catalog: &'a Catalog,
        panel: Panel,
    ) -> Probe<'a> {
        Probe {
            chart,
            template,
            catalog,
            panel,
            renders: FxHashMap::default(),
            refusal: None,
        }
    }

    pub(super) fn render(&mut self, setting: &Setting) -> Option<Rc<[Sighting]>> {
        if let Some(known) = self.renders.get(setting) {
            return known.clone();
        }
        if self.renders.len() >= RENDERS {
            return None;
        }
        let mut values = self.chart.given.clone();
        let turned = setting.iter().map(|&index| &self.panel.knobs[index]);
        self.panel
            .required
            .iter()
            .chain(turned)
            .for_each(|knob| knob.apply(&mut values));
        let sight = |object: Object| Sighting {
            sketch: sketch::of(&object, self.catalog),
            object,
        };
        let sightings = match self.chart.render(self.template, values) {
            Ok(objects) => Some(objects.into_iter().map(sight).collect()),
            Err(cause) => {
                self.refusal.get_or_insert(cause);
                None
            }
        };
        self.renders
            .entry(setting.clone())
            .or_insert(sightings)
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
        // An object's other forms are sought only one knob away from where it first appears.
        let mut queue: VecDeque<_> = self.seeds().into_iter().map(|seed| (seed, false)).collect();
        while let Some((setting, seeks_forms)) = queue.pop_front() {
            for form in self.forms(&setting).unwrap_or_default() {
                let is_news = |setting: &Setting| match predicted(&found, setting, &form) {
                    None => true,
                    Some(known) => seeks_forms && *known != form,
                };
                if !is_news(&setting) {
                    continue;
                }
                let is_first = predicted(&found, &setting, &form).is_none();
                let when = self.minimize(&setting, |probe, fewer| {
                    is_news(fewer)
                        && probe.forms(fewer).is_some_and(|forms| {
                            forms
                                .iter()
                                .any(|other| is_same(other, &form) && (is_first || *other == form))
                        })
                });
                let form = self
                    .forms(&when)
                    .into_iter()
                    .flatten()
                    .find(|other| is_same(other, &form))
                    .unwrap_or(form);
                let nearby: Vec<_> = (0..self.panel.gates)
                    .filter_map(|gate| Some((gate, self.with(&when, gate)?)))
                    .collect();
                let mut unless = Vec::new();
                for (gate, further) in nearby {
                    let is_mark = self.panel.knobs[gate].carrier().is_some();
                    // A mark may only rename the object.
                    let survives = |other: &Rule| {
                        is_same(other, &form) || is_mark && kind_of(other) == kind_of(&form)
                    };
                    if self
                        .forms(&further)
                        .is_some_and(|forms| !forms.iter().any(survives))
                    {
                        unless.push(gate);
                    }
                    if is_first && !is_mark {
                        queue.push_front((further, true));
                    }
                }
                found.push(Discovery { when, unless, form });
            }
        }
        found
    }

    /// The defaults; each switch alone, and with the sections around it on; everything on.
    fn seeds(&mut self) -> Vec<Setting> {
        let gates = &self.panel.knobs[..self.panel.gates];
        let switches: Vec<usize> = (0..gates.len())
            .filter(|&gate| gates[gate].carrier().is_none())
            .collect();
        let all_on: Setting = switches
            .iter()
            .copied()
            .filter(|&gate| gates[gate].turn == Turn::On)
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

    /// `setting` with every section around the knob `inner` switched on, by the knobs in `among`.
    pub(super) fn within_sections(
        &self,
        setting: &Setting,
        inner: usize,
        among: std::ops::Range<usize>,
    ) -> Setting {
        let knobs = &self.panel.knobs;
        let outer = among
            .filter(|&outer| knobs[outer].turn == Turn::On && knobs[outer].encloses(&knobs[inner]));
        outer.fold(setting.clone(), |setting, outer| {
            self.with(&setting, outer).unwrap_or(setting)
        })
    }

    /// `setting` with one more knob turned, unless it sets that value already.
    pub(super) fn with(&self, setting: &Setting, index: usize) -> Option<Setting> {
        let knobs = &self.panel.knobs;
        if setting
            .iter()
            .any(|&turned| knobs[turned].keys == knobs[index].keys)
        {
            return None;
        }
        let mut more = setting.clone();
        more.insert(more.partition_point(|&turned| turned < index), index);
        Some(more)
    }

    /// Takes knobs back, one by one, for as long as `still` holds.
    pub(super) fn minimize(
        &mut self,
        setting: &Setting,
        mut still: impl FnMut(&mut Self, &Setting) -> bool,
    ) -> Setting {
        let mut least = setting.clone();
        for index in setting.iter().rev() {
            let fewer = least
                .iter()
                .copied()
                .filter(|turned| turned != index)
                .collect();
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
            let mut knobs: Vec<&Knob> = indices
                .iter()
                .map(|&index| &self.panel.knobs[index])
                .collect();
            // Findings point at the last `when`, which should be the innermost switch.
            knobs.sort_by_key(|knob| (knob.turn == Turn::On, knob.keys.len(), &knob.keys));
            knobs.dedup();
            knobs.into_iter().map(Knob::condition).collect()
        };
        Rule {
            when: conditions(when),
            unless: conditions(unless),
            ..form
        }
    }
}

fn form_of(sighting: &Sighting) -> Option<Rule> {
    let guard = |mode| {
        sighting
            .object
            .guard
            .as_ref()
            .filter(|guard| guard.mode == mode)
            .map(|guard| guard.api.clone())
    };
    Some(Rule {
        objects: vec![sighting.sketch.clone()?],
        omitted_without: guard(GuardMode::Omits),
        fails_without: guard(GuardMode::Fails),
        delivery: (sighting.object.delivery == Delivery::CrdDirectory)
            .then_some(Route::CrdDirectory),
        ..Rule::default()
    })
}

fn is_same(a: &Rule, b: &Rule) -> bool {
    let key = |rule, name| Rule::sketch_field(rule, name);
    ["name", "crd", "kind", "namespace"]
        .into_iter()
        .all(|name| key(a, name) == key(b, name))
}

fn kind_of(form: &Rule) -> Option<&serde_json::Value> {
    form.sketch_field("kind")
}

impl Rule {
    fn sketch_field(&self, name: &str) -> Option<&serde_json::Value> {
        self.objects.first()?.get(name)
    }
}

/// The form that the discoveries so far give the object of `form`, as an entry would.
fn predicted<'f>(found: &'f [Discovery], setting: &Setting, form: &Rule) -> Option<&'f Rule> {
    let applies = |known: &&Discovery| {
        is_same(&known.form, form)
            && known.when.iter().all(|knob| setting.contains(knob))
            && !known.unless.iter().any(|knob| setting.contains(knob))
    };
    found
        .iter()
        .filter(applies)
        .max_by_key(|known| known.when.len())
        .map(|known| &known.form)
}
