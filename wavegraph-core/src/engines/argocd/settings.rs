//! How an Argo CD is configured.

use rustc_hash::FxHashMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{ClusterId, ObjectId};
use wavegraph_source::manifest::{Object, pod_template};
use wavegraph_source::{Node, Sources};

use super::ArgoCd;
use super::model::{ArgoCdConfig, CommandParameters};
use crate::config::Release;
use crate::engines::{Assembly, Context};

pub(crate) const HEALTH_KEY: &str = "resource.customizations.health.argoproj.io_Application";

/// The first release that tracks objects by an annotation unless it is told otherwise.
const TRACKS_BY_ANNOTATION_SINCE: Release = Release(3, 0);
/// The first release in which an Application can be healthy while some of its objects are missing.
const IGNORES_MISSING_SINCE: Release = Release(3, 4);

/// What a parent's wave waits for in a child Application.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HealthGate {
    /// Nothing: waves only stagger the children.
    #[default]
    None,
    /// Its health alone, which from 3.4 ignores objects that are still missing.
    HealthOnly,
    /// That it is Synced and Healthy.
    Sound,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Settings {
    pub(crate) gate: HealthGate,
    /// The script behind `gate`; null without one.
    pub(crate) script: Node,
    /// Each `argocd-cm` that holds such a script, where it is placed unless a person applies it.
    pub(crate) script_holders: Vec<Option<ObjectId>>,
    /// The `argocd-cm` with the script, if the script is in force only from when that is applied.
    pub(crate) gate_from: Option<ObjectId>,
    /// Some waves are applied before the script is in force.
    pub(crate) gate_is_late: bool,
    /// Each `argocd-cm` that was read, and where it is placed unless a person applies it.
    pub(crate) config_maps: Vec<(Object, Option<ObjectId>)>,
    /// From the config, else from the installed image.
    pub(crate) release: Option<Release>,
    pub(crate) tracks_by_annotation: bool,
    pub(super) progressive_syncs: bool,
    pub(super) has_global_projects: bool,
    custom_checks: Vec<CustomCheck>,
}

/// A health check from `argocd-cm`.
#[derive(Clone, Debug)]
struct CustomCheck {
    /// The kind that it is for, which may be a pattern.
    kinds: Resource,
    script: Node,
}

/// The settings of each cluster's Argo CD, from the objects that are applied there.
pub(super) fn read(
    context: &Context,
    assembly: &Assembly,
    engine: &ArgoCd,
) -> FxHashMap<ClusterId, Settings> {
    let homes = engine.phases.keys().map(|key| key.0);
    let mut all: FxHashMap<_, _> = homes.map(|home| (home, Settings::default())).collect();
    if all.is_empty() {
        return all;
    }
    for (cluster, object) in engine.objects_by_hand() {
        if let Some(settings) = all.get_mut(&cluster) {
            settings.notice(context.sources(), object, None);
        }
    }
    for (id, placed) in assembly.objects() {
        if let Some(settings) = all.get_mut(&placed.cluster) {
            settings.notice(context.sources(), &placed.object, Some(id));
        }
    }
    for settings in all.values_mut() {
        settings.release = context.config.versions.argocd.or(settings.release);
        settings.apply_defaults_of_release();
    }
    all
}

impl Settings {
    /// Takes what `object` says of Argo CD, if anything. `id` is `None` for one that a person applies.
    fn notice(&mut self, sources: &Sources, object: &Object, id: Option<ObjectId>) {
        match (object.kind(), object.name()) {
            ("ConfigMap", ArgoCdConfig::NAME) => self.notice_config(sources, object, id),
            ("ConfigMap", CommandParameters::NAME) => {
                self.progressive_syncs |=
                    CommandParameters::of_object(object).enables_progressive_syncs();
            }
            (_, name) if name.contains("argo") => {
                if let Some(pod) = pod_template(object) {
                    for container in pod.at("spec.containers").items() {
                        self.notice_container(container);
                    }
                }
            }
            _ => {}
        }
    }

    fn notice_config(&mut self, sources: &Sources, config_map: &Object, id: Option<ObjectId>) {
        let config = ArgoCdConfig::of_object(config_map);
        for script in config.health_scripts(sources) {
            if script.kind == "argoproj.io/Application" {
                self.notice_gate(&script.lua, id);
            }
            let (group, kind) = script.kind.split_once('/').unwrap_or(("", &script.kind));
            self.custom_checks.push(CustomCheck {
                kinds: Resource::api(group, kind),
                script: script.lua,
            });
        }
        self.has_global_projects |= config.global_projects().is_some();
        if self.release.is_none() {
            self.release = Release::parse(config_map.label("app.kubernetes.io/version").str());
        }
        self.config_maps.push((config_map.clone(), id));
    }

    /// Of several scripts for Applications, the strictest counts.
    fn notice_gate(&mut self, script: &Node, config_map: Option<ObjectId>) {
        let gate = gate_of(script.str());
        if gate > self.gate {
            self.gate = gate;
            self.script = script.clone();
        }
        if gate != HealthGate::None {
            self.script_holders.push(config_map);
        }
    }

    fn notice_container(&mut self, container: &Node) {
        let Some((_, tag)) = container.field("image").str().split_once("/argocd:") else {
            return;
        };
        self.release = Release::parse(tag).or(self.release);
        self.progressive_syncs |= enables_progressive_syncs(container);
    }

    fn apply_defaults_of_release(&mut self) {
        let method = self.config_maps.iter().find_map(|(config_map, _)| {
            ArgoCdConfig::of_object(config_map).resource_tracking_method()
        });
        self.tracks_by_annotation = match method {
            Some(method) => method != "label",
            None => self.is_at_least(TRACKS_BY_ANNOTATION_SINCE),
        };
        if self.gate == HealthGate::HealthOnly && !self.is_at_least(IGNORES_MISSING_SINCE) {
            self.gate = HealthGate::Sound;
        }
    }

    /// An unknown release is taken for the newest.
    fn is_at_least(&self, release: Release) -> bool {
        self.release.is_none_or(|installed| installed >= release)
    }

    /// Whether the script looks at a child's sync at all. Before 3.4, `gate` is sound without that.
    pub(crate) fn tests_sync(&self) -> bool {
        gate_of(self.script.str()) == HealthGate::Sound
    }

    /// Whether a child that stays OutOfSync holds its wave, even though its sync has succeeded.
    pub(super) fn insists_on_synced(&self) -> bool {
        self.tests_sync() && !self.script.str().contains(".operationState")
    }

    /// The custom health check for `object`'s kind.
    pub(super) fn health_script(&self, object: &Object) -> Option<&str> {
        // Most repositories have none, and this is asked for every object.
        if self.custom_checks.is_empty() {
            return None;
        }
        let kind = Resource::api(object.group(), object.kind());
        let check = self
            .custom_checks
            .iter()
            .find(|check| check.kinds.covers(&kind))?;
        Some(check.script.str())
    }
}

/// Whether a flag or a variable of one of Argo CD's containers does.
fn enables_progressive_syncs(container: &Node) -> bool {
    let mut words = container
        .field("args")
        .strings()
        .chain(container.field("command").strings());
    words.any(|word| word.starts_with("--enable-progressive-"))
        || container.field("env").items().iter().any(|variable| {
            variable.field("name").str().ends_with("PROGRESSIVE_SYNCS")
                && variable.field("value").str() == "true"
        })
}

/// What a Lua script for Applications waits for, as guessed from the fields that it mentions.
fn gate_of(script: &str) -> HealthGate {
    let code: String = script.lines().map(without_comment).collect();
    if !code.contains(".health") {
        HealthGate::None
    } else if code.contains(".sync") || code.contains(".operationState") {
        HealthGate::Sound
    } else {
        HealthGate::HealthOnly
    }
}

fn without_comment(line: &str) -> &str {
    line.split_once("--").map_or(line, |(code, _)| code)
}
