//! Following marked values into objects, to learn what a user's values name.

use serde_json::Value as Json;
use smol_str::SmolStr;
use wavegraph_source::manifest::pod_template;

use super::knobs::{Carrier, MARK};
use super::probe::{Discovery, Probe, Setting, Sighting};
use super::sketch;
use crate::catalog::format::{Rule, Sketch};

/// An item for one of a sketch's lists, and the knobs that decide whether it is there.
struct PodNeed {
    when: Setting,
    unless: Vec<usize>,
    key: &'static str,
    item: String,
}

impl Probe<'_> {
    /// The knobs that carry a mark.
    fn carriers(&self) -> Vec<(usize, Carrier)> {
        let knobs = self.panel.knobs.iter().enumerate().skip(self.panel.gates);
        knobs
            .filter_map(|(index, knob)| Some((index, knob.carrier()?)))
            .collect()
    }

    fn placeholder(&self, index: usize) -> String {
        format!("${{{}}}", self.panel.knobs[index].path())
    }

    /// Rules for the values whose manifests the template passes on.
    pub(super) fn passed_on(&mut self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (index, carrier) in self.carriers() {
            if matches!(carrier, Carrier::Manifests | Carrier::ManifestTexts)
                && self
                    .render(&vec![index])
                    .is_some_and(|seen| seen.iter().any(|one| one.object.name() == MARK))
            {
                rules.push(Rule {
                    objects_from: Some(self.panel.knobs[index].path()),
                    ..Rule::default()
                });
            }
        }
        rules
    }

    /// The discovery's rule, with placeholders where values pass through, and rules for what its
    /// pods need only under further conditions.
    pub(super) fn trace(&mut self, discovery: &Discovery) -> Vec<Rule> {
        let Some(mut sketch) = discovery.form.objects.first().cloned() else {
            return Vec::new();
        };
        let has_pods = self.counterpart(discovery, &discovery.when, |seen| {
            pod_template(&seen.object).is_some()
        });
        let mut needs = Vec::new();
        for (index, carrier) in self.carriers() {
            let Some(marked) = self.with(&discovery.when, index) else {
                continue;
            };
            self.follow(discovery, &marked, index, &mut sketch);
            if has_pods == Some(true) {
                needs.extend(self.pod_need(discovery, &marked, index, carrier));
            }
        }
        let mut amendments = Vec::new();
        for need in needs {
            if need.when == discovery.when && need.unless == discovery.unless {
                append(&mut sketch, need.key, need.item);
            } else {
                let mut amendment = sketch::identity(&sketch);
                append(&mut amendment, need.key, need.item);
                amendments.push(self.rule(
                    &need.when,
                    &need.unless,
                    Rule {
                        objects: vec![amendment],
                        ..Rule::default()
                    },
                ));
            }
        }
        let form = Rule {
            objects: vec![sketch],
            ..discovery.form.clone()
        };
        [
            vec![self.rule(&discovery.when, &discovery.unless, form)],
            amendments,
        ]
        .concat()
    }

    /// Puts a placeholder into `sketch` wherever the value of the knob `index` comes out.
    fn follow(
        &mut self,
        discovery: &Discovery,
        marked: &Setting,
        index: usize,
        sketch: &mut Sketch,
    ) {
        match self.panel.knobs[index].carrier() {
            Some(Carrier::Text | Carrier::Reference) => {
                if let Some(Some(changed)) =
                    self.counterpart(discovery, marked, |seen| seen.sketch.clone())
                {
                    mark_mapping(
                        sketch,
                        &changed,
                        &self.panel.knobs[index].path().to_string(),
                    );
                }
            }
            // Users set waves and sync options on the objects that wait for other phases.
            Some(Carrier::Annotations) if !sketch.contains_key("crd") => {
                let is_annotated = |seen: &Sighting| {
                    !matches!(
                        seen.object.group(),
                        "" | "apps" | "batch" | "rbac.authorization.k8s.io"
                    ) && !seen.object.annotation(MARK).is_null()
                };
                if self.counterpart(discovery, marked, is_annotated) == Some(true) {
                    append(sketch, "annotations", self.placeholder(index));
                }
            }
            _ => {}
        }
    }

    /// The need that the marked value gives the discovery's pods, if any.
    fn pod_need(
        &mut self,
        discovery: &Discovery,
        marked: &Setting,
        index: usize,
        carrier: Carrier,
    ) -> Option<PodNeed> {
        let key = match carrier {
            Carrier::Reference => "needs",
            Carrier::Env => "env",
            Carrier::EnvFrom => "envFrom",
            Carrier::Volumes => "volumes",
            _ => return None,
        };
        let others = self.panel.gates..self.panel.knobs.len();
        let widest = self.within_sections(marked, index, others.clone());
        let (setting, need) = [marked, &widest]
            .into_iter()
            .find_map(|setting| Some((setting, self.marked_need(discovery, setting)??)))?;
        let when = self.minimize(setting, |probe, fewer| {
            marked.iter().all(|knob| fewer.contains(knob))
                && probe.marked_need(discovery, fewer).flatten().is_some()
        });
        let mut unless = discovery.unless.clone();
        for other in others {
            if self.panel.knobs[other].may_silence(&self.panel.knobs[index])
                && let Some(further) = self.with(&when, other)
                && self.marked_need(discovery, &further) == Some(None)
            {
                unless.push(other);
            }
        }
        let placeholder = self.placeholder(index);
        let item = if carrier == Carrier::Reference {
            need.replace(MARK, &placeholder)
        } else {
            placeholder
        };
        Some(PodNeed {
            when: when.into_iter().filter(|&knob| knob != index).collect(),
            unless,
            key,
            item,
        })
    }

    /// The object's need that is named after the mark; the outer `None` if the object is not there.
    fn marked_need(&mut self, discovery: &Discovery, setting: &Setting) -> Option<Option<SmolStr>> {
        let catalog = self.catalog;
        self.counterpart(discovery, setting, |seen| {
            let needs = catalog.facts(&seen.object, Some(".")).needs.into_iter();
            needs
                .map(|need| smol_str::ToSmolStr::to_smolstr(&need.resource))
                .find(|text| text.rsplit('/').next() == Some(MARK))
        })
    }

    /// Reads the discovery's object as it comes out under `setting`, where a mark may have renamed it.
    fn counterpart<T>(
        &mut self,
        discovery: &Discovery,
        setting: &Setting,
        read: impl FnOnce(&Sighting) -> T,
    ) -> Option<T> {
        let plain = discovery.form.objects.first()?;
        let is_alike = |seen: &&Sighting| {
            seen.sketch.as_ref().is_some_and(|other| {
                ["kind", "crd"]
                    .iter()
                    .all(|key| other.get(*key) == plain.get(*key))
            })
        };
        let (before, after) = (self.render(&discovery.when)?, self.render(setting)?);
        let (before, after): (Vec<_>, Vec<_>) = (
            before.iter().filter(is_alike).collect(),
            after.iter().filter(is_alike).collect(),
        );
        let place = before
            .iter()
            .position(|seen| seen.sketch.as_ref() == Some(plain))?;
        after
            .get(place)
            .filter(|_| before.len() == after.len())
            .map(|seen| read(seen))
    }
}

fn append(sketch: &mut Sketch, key: &str, item: String) {
    match sketch.entry(key).or_insert(Json::Array(Vec::new())) {
        Json::Array(items) => items.push(item.into()),
        own => *own = vec![own.take(), item.into()].into(),
    }
}

/// Puts a placeholder for `path` into `sketch` wherever `changed` holds the mark.
fn mark_mapping(sketch: &mut Sketch, changed: &Sketch, path: &str) {
    for (key, marked) in changed
        .iter()
        .filter(|(key, marked)| *key != "image" && marked.to_string().contains(MARK))
    {
        let slot = sketch.entry(key).or_insert(Json::Null);
        mark(slot, marked, path);
        if slot.is_null() {
            sketch.shift_remove(key);
        }
    }
}

fn mark(slot: &mut Json, marked: &Json, path: &str) {
    if slot.is_null() && marked.is_object() {
        *slot = Sketch::new().into();
    }
    match (&mut *slot, marked) {
        (Json::Object(sketch), Json::Object(changed)) => {
            mark_mapping(sketch, changed, path);
        }
        (Json::Array(items), Json::Array(changed)) if items.len() == changed.len() => {
            for (item, changed) in items.iter_mut().zip(changed) {
                mark(item, changed, path);
            }
        }
        (Json::Null, Json::String(text)) if text.contains(MARK) => {
            *slot = text.replace(MARK, &format!("${{{path}}}")).into()
        }
        (Json::String(own), Json::String(text)) => {
            let Some((before, after)) = text.split_once(MARK) else {
                return;
            };
            if let Some(default) = own
                .strip_prefix(before)
                .and_then(|rest| rest.strip_suffix(after))
            {
                *own = format!("{before}${{{path}:-{default}}}{after}");
            }
        }
        _ => {}
    }
}
