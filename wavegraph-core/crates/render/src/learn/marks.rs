//! Following marked values into objects, to learn what a user's values name.
//!
//! This is taint tracking: a value is set to text that no chart holds, and wherever that text comes out,
//! the entry gets a placeholder for the value.

use serde_json::Value as Json;
use smol_str::SmolStr;
use wavegraph_source::manifest::pod_template;

use super::change::{MARK, MarkerKind};
use super::probe::{Discovery, Observation, Probe, Setting};
use super::summary;
use crate::catalog::format::{ObjectSummary, Rule};

/// An item for one of a summary's lists, and the changes that decide whether it is there.
struct PodNeed {
    when: Setting,
    unless: Vec<usize>,
    key: &'static str,
    item: String,
}

impl Probe<'_> {
    /// The changes that carry a mark.
    fn markers(&self) -> Vec<(usize, MarkerKind)> {
        let changes = self
            .change_set
            .changes
            .iter()
            .enumerate()
            .skip(self.change_set.gates);
        changes
            .filter_map(|(index, change)| Some((index, change.marker()?)))
            .collect()
    }

    fn placeholder(&self, index: usize) -> String {
        format!("${{{}}}", self.change_set.changes[index].path())
    }

    /// Rules for the values whose manifests the template passes on.
    pub(super) fn passed_on(&mut self) -> Vec<Rule> {
        let mut rules = Vec::new();
        for (index, marker) in self.markers() {
            if matches!(marker, MarkerKind::Manifests | MarkerKind::ManifestTexts)
                && self
                    .render(&vec![index])
                    .is_some_and(|seen| seen.iter().any(|one| one.object.name() == MARK))
            {
                rules.push(Rule {
                    objects_from: Some(self.change_set.changes[index].path()),
                    ..Rule::default()
                });
            }
        }
        rules
    }

    /// The discovery's rule, with placeholders where values pass through, and rules for what its
    /// pods need only under further conditions.
    pub(super) fn trace(&mut self, discovery: &Discovery) -> Vec<Rule> {
        let Some(mut summary) = discovery.form.objects.first().cloned() else {
            return Vec::new();
        };
        let has_pods = self.counterpart(discovery, &discovery.when, |seen| {
            pod_template(&seen.object).is_some()
        });
        let mut needs = Vec::new();
        for (index, marker) in self.markers() {
            let Some(marked) = self.with(&discovery.when, index) else {
                continue;
            };
            self.follow(discovery, &marked, index, &mut summary);
            if has_pods == Some(true) {
                needs.extend(self.pod_need(discovery, &marked, index, marker));
            }
        }
        let mut amendments = Vec::new();
        for need in needs {
            if need.when == discovery.when && need.unless == discovery.unless {
                append(&mut summary, need.key, need.item);
            } else {
                let mut amendment = summary::identity(&summary);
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
            objects: vec![summary],
            ..discovery.form.clone()
        };
        [
            vec![self.rule(&discovery.when, &discovery.unless, form)],
            amendments,
        ]
        .concat()
    }

    /// Puts a placeholder into `summary` wherever the value of the change `index` comes out.
    fn follow(
        &mut self,
        discovery: &Discovery,
        marked: &Setting,
        index: usize,
        summary: &mut ObjectSummary,
    ) {
        match self.change_set.changes[index].marker() {
            Some(MarkerKind::Text | MarkerKind::Reference) => {
                if let Some(Some(changed)) =
                    self.counterpart(discovery, marked, |seen| seen.summary.clone())
                {
                    mark_mapping(
                        summary,
                        &changed,
                        &self.change_set.changes[index].path().to_string(),
                    );
                }
            }
            // Users set waves and sync options on the objects that wait for other phases.
            Some(MarkerKind::Annotations) if !summary.contains_key("crd") => {
                let is_annotated = |seen: &Observation| {
                    !matches!(
                        seen.object.group(),
                        "" | "apps" | "batch" | "rbac.authorization.k8s.io"
                    ) && !seen.object.annotation(MARK).is_null()
                };
                if self.counterpart(discovery, marked, is_annotated) == Some(true) {
                    append(summary, "annotations", self.placeholder(index));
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
        marker: MarkerKind,
    ) -> Option<PodNeed> {
        let key = match marker {
            MarkerKind::Reference => "needs",
            MarkerKind::Env => "env",
            MarkerKind::EnvFrom => "envFrom",
            MarkerKind::Volumes => "volumes",
            _ => return None,
        };
        let others = self.change_set.gates..self.change_set.changes.len();
        let widest = self.within_sections(marked, index, others.clone());
        let (setting, need) = [marked, &widest]
            .into_iter()
            .find_map(|setting| Some((setting, self.marked_need(discovery, setting)??)))?;
        let when = self.minimize(setting, |probe, fewer| {
            marked.iter().all(|change| fewer.contains(change))
                && probe.marked_need(discovery, fewer).flatten().is_some()
        });
        let mut unless = discovery.unless.clone();
        for other in others {
            if self.change_set.changes[other].may_silence(&self.change_set.changes[index])
                && let Some(further) = self.with(&when, other)
                && self.marked_need(discovery, &further) == Some(None)
            {
                unless.push(other);
            }
        }
        let placeholder = self.placeholder(index);
        let item = if marker == MarkerKind::Reference {
            need.replace(MARK, &placeholder)
        } else {
            placeholder
        };
        Some(PodNeed {
            when: when.into_iter().filter(|&change| change != index).collect(),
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
        read: impl FnOnce(&Observation) -> T,
    ) -> Option<T> {
        let plain = discovery.form.objects.first()?;
        let is_alike = |seen: &&Observation| {
            seen.summary.as_ref().is_some_and(|other| {
                ["kind", "crd"]
                    .iter()
                    .all(|key| other.get(*key) == plain.get(*key))
            })
        };
        let before = self.render(&discovery.when)?;
        let after = self.render(setting)?;
        let (before, after): (Vec<_>, Vec<_>) = (
            before.iter().filter(is_alike).collect(),
            after.iter().filter(is_alike).collect(),
        );
        let place = before
            .iter()
            .position(|seen| seen.summary.as_ref() == Some(plain))?;
        after
            .get(place)
            .filter(|_| before.len() == after.len())
            .map(|seen| read(seen))
    }
}

fn append(summary: &mut ObjectSummary, key: &str, item: String) {
    match summary.entry(key).or_insert(Json::Array(Vec::new())) {
        Json::Array(items) => items.push(item.into()),
        own => *own = vec![own.take(), item.into()].into(),
    }
}

/// Puts a placeholder for `path` into `summary` wherever `changed` holds the mark.
fn mark_mapping(summary: &mut ObjectSummary, changed: &ObjectSummary, path: &str) {
    for (key, marked) in changed
        .iter()
        .filter(|(key, marked)| *key != "image" && marked.to_string().contains(MARK))
    {
        let slot = summary.entry(key).or_insert(Json::Null);
        mark(slot, marked, path);
        if slot.is_null() {
            summary.shift_remove(key);
        }
    }
}

fn mark(slot: &mut Json, marked: &Json, path: &str) {
    if slot.is_null() && marked.is_object() {
        *slot = ObjectSummary::new().into();
    }
    match (&mut *slot, marked) {
        (Json::Object(summary), Json::Object(changed)) => {
            mark_mapping(summary, changed, path);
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
