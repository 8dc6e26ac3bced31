//! How an Argo CD is configured.

use rustc_hash::FxHashMap;
use wavegraph_graph::Resource;
use wavegraph_graph::events::{ClusterId, ObjectId};
use wavegraph_source::manifest::{Object, pod_template};
use wavegraph_source::{Node, Sources, yaml};

use super::ArgoCd;
use crate::config::Release;
use crate::engines::{Assembly, Context};

pub(crate) const HEALTH_KEY: &str = "resource.customizations.health.argoproj.io_Application";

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
    /// Every custom health check, with the kinds that it is for.
    scripts: Vec<(Resource, Node)>,
}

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
    let placed = assembly
        .objects()
        .map(|(id, placed)| (placed.cluster, &placed.object, Some(id)));
    for (cluster, object, id) in engine
        .objects_by_hand()
        .map(|(cluster, object)| (cluster, object, None))
        .chain(placed)
    {
        if let Some(settings) = all.get_mut(&cluster) {
            settings.notice(context.sources(), object, id);
        }
    }
    for settings in all.values_mut() {
        settings.release = context.config.versions.argocd.or(settings.release);
        let is_at_least = |release| {
            settings
                .release
                .is_none_or(|installed| installed >= release)
        };
        let mut methods = settings.config_maps.iter().map(|(map, _)| {
            map.node
                .field("data")
                .field("application.resourceTrackingMethod")
        });
        settings.tracks_by_annotation = methods
            .find_map(Node::non_empty)
            .map_or(is_at_least(Release(3, 0)), |method| method != "label");
        if settings.gate == HealthGate::HealthOnly && !is_at_least(Release(3, 4)) {
            settings.gate = HealthGate::Sound;
        }
    }
    all
}

impl Settings {
    fn notice(&mut self, sources: &Sources, object: &Object, id: Option<ObjectId>) {
        let data = object.node.field("data");
        match (object.kind(), object.name()) {
            ("ConfigMap", "argocd-cm") => {
                self.notice_scripts(sources, data, id);
                self.has_global_projects |= data.field("globalProjects").non_empty().is_some();
                self.release = self
                    .release
                    .or_else(|| Release::parse(object.label("app.kubernetes.io/version").str()));
                self.config_maps.push((object.clone(), id));
            }
            ("ConfigMap", "argocd-cmd-params-cm") => {
                let switch = data
                    .field("applicationsetcontroller.enable.progressive.syncs")
                    .text();
                self.progressive_syncs |= switch.as_deref() == Some("true");
            }
            (_, name) if name.contains("argo") => {
                for container in
                    pod_template(object).map_or(&[][..], |pod| pod.at("spec.containers").items())
                {
                    self.notice_container(container);
                }
            }
            _ => {}
        }
    }

    /// Health checks have a key each, or in the older form all share one.
    fn notice_scripts(&mut self, sources: &Sources, data: &Node, holder: Option<ObjectId>) {
        let shared = yaml::parse_embedded(sources, data.field("resource.customizations"))
            .single()
            .unwrap_or_default();
        let older = shared
            .entries()
            .iter()
            .map(|entry| (entry.key.to_string(), entry.value.field("health.lua")));
        let keyed = data.entries().iter().filter_map(|entry| {
            Some((
                entry
                    .key
                    .strip_prefix("resource.customizations.health.")?
                    .replace('_', "/"),
                &entry.value,
            ))
        });
        for (kind, script) in keyed
            .chain(older)
            .filter(|(_, script)| script.non_empty().is_some())
        {
            if kind == "argoproj.io/Application" {
                self.notice_gate(script, holder);
            }
            let (group, kind) = kind.split_once('/').unwrap_or(("", &kind));
            self.scripts
                .push((Resource::api(group, kind), script.clone()));
        }
    }

    fn notice_gate(&mut self, script: &Node, holder: Option<ObjectId>) {
        let gate = gate_of(script.str());
        if gate > self.gate {
            (self.gate, self.script) = (gate, script.clone());
        }
        if gate != HealthGate::None {
            self.script_holders.push(holder);
        }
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
        self.scripts.first()?;
        let kind = Resource::api(object.group(), object.kind());
        self.scripts
            .iter()
            .find(|(pattern, _)| pattern.covers(&kind))
            .map(|(_, script)| script.str())
    }

    fn notice_container(&mut self, container: &Node) {
        let Some((_, tag)) = container.field("image").str().split_once("/argocd:") else {
            return;
        };
        self.release = Release::parse(tag).or(self.release);
        let mut words = container
            .field("args")
            .strings()
            .chain(container.field("command").strings());
        let is_switched_on = |variable: &Node| {
            variable.field("name").str().ends_with("PROGRESSIVE_SYNCS")
                && variable.field("value").str() == "true"
        };
        if words.any(|word| word.starts_with("--enable-progressive-"))
            || container.field("env").items().iter().any(is_switched_on)
        {
            self.progressive_syncs = true;
        }
    }
}

fn gate_of(script: &str) -> HealthGate {
    let code: String = script
        .lines()
        .map(|line| line.split("--").next().unwrap_or_default())
        .collect();
    match (
        code.contains(".health"),
        code.contains(".sync") || code.contains(".operationState"),
    ) {
        (true, true) => HealthGate::Sound,
        (true, false) => HealthGate::HealthOnly,
        (false, _) => HealthGate::None,
    }
}
