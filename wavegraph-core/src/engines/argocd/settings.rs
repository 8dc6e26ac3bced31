//! How an Argo CD is configured.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::events::{ClusterId, ObjectId};
use wavegraph_source::manifest::{Object, Problem, pod_template};
use wavegraph_source::{Node, Sources};

use super::installations::Held;
use super::model::{ArgoCdConfig, CommandParameters, Component, HealthScript, OperatorSpec};
use super::pattern::Pattern;
use super::scripts::{Gate, Judged, Verdict};
use super::{GROUP, HealthGate};
use crate::config::Release;
use crate::engines::Context;

pub(crate) const HEALTH_KEY: &str = "resource.customizations.health.argoproj.io_Application";

/// The first release that tracks objects by an annotation unless it is told otherwise.
const TRACKS_BY_ANNOTATION_SINCE: Release = Release(3, 0);
/// The first release in which an Application can be healthy while some of its objects are missing.
const IGNORES_MISSING_SINCE: Release = Release(3, 4);

#[derive(Default)]
pub(crate) struct Settings {
    pub(crate) cluster: Option<ClusterId>,
    /// Where it runs. If `is_located` is false, that is a guess, and it reads every namespace.
    pub(crate) namespace: SmolStr,
    pub(super) is_located: bool,
    /// The most that a wave waits for in any child Application.
    pub(crate) gate: HealthGate,
    /// The script behind `gate`; null without one.
    pub(crate) script: Node,
    /// The script is under a wildcard.
    pub(super) script_is_for_other_kinds: bool,
    /// Why `fix` leaves the script as it is, if it does.
    pub(super) reason_to_keep_script: Option<&'static str>,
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
    /// The `data` of each `argocd-cm`, those that an operator writes included.
    pub(super) configs: Vec<Node>,
    pub(super) checks: Vec<Checks>,
    /// What is wrong with the overrides of an `argocd-cm`, and where that is placed.
    pub(super) problems: Vec<(Problem, Option<ObjectId>)>,
    /// For each applied object that a script is for.
    pub(super) verdicts: FxHashMap<ObjectId, Judged>,
    /// The definitions of each project, by name.
    pub(super) projects: FxHashMap<SmolStr, Vec<Held>>,
    pub(super) watched: Watched,
}

/// Patterns of the namespaces that an Argo CD watches besides its own.
#[derive(Default)]
pub(super) struct Watched {
    pub(super) applications: Vec<String>,
    pub(super) sets: Vec<String>,
    /// Each object that sets them or could, where it is placed unless a person applies it.
    pub(super) holders: Vec<Option<ObjectId>>,
}

/// The health checks of one `argocd-cm`.
pub(super) struct Checks {
    pub(super) holder: Option<ObjectId>,
    by_kind: FxHashMap<String, HealthScript>,
    wildcards: Vec<(Pattern, HealthScript)>,
}

impl Checks {
    fn new(scripts: Vec<HealthScript>, holder: Option<ObjectId>) -> Checks {
        let mut checks = Checks {
            holder,
            by_kind: FxHashMap::default(),
            wildcards: Vec::new(),
        };
        for script in scripts {
            if script.is_for_several_kinds() {
                checks
                    .wildcards
                    .push((Pattern::loose(&script.kind), script));
            } else {
                checks.by_kind.insert(script.kind.clone(), script);
            }
        }
        checks
    }

    /// `GetHealthScript` in `util/lua/lua.go`: the script for the very kind, or else each wildcard's.
    pub(super) fn scripts_for(
        &self,
        object: &Object,
    ) -> impl Iterator<Item = &HealthScript> + use<'_> {
        let key = match object.group() {
            "" => object.kind().to_owned(),
            group => format!("{group}/{}", object.kind()),
        };
        let exact = self.by_kind.get(&key);
        let wildcards = if exact.is_some() {
            &[]
        } else {
            self.wildcards.as_slice()
        };
        let matching = wildcards
            .iter()
            .filter(move |(pattern, _)| pattern.matches(&key));
        exact.into_iter().chain(matching.map(|(_, script)| script))
    }
}

/// Whether `object` may say something of the Argo CD in its namespace.
pub(super) fn is_setting(object: &Object) -> bool {
    match (object.kind(), object.name()) {
        ("ConfigMap", name) => name == ArgoCdConfig::NAME || name == CommandParameters::NAME,
        ("AppProject" | "ArgoCD", _) => object.group() == GROUP,
        (_, name) => name.contains("argo") && pod_template(object).is_some(),
    }
}

impl Settings {
    /// From the objects for which `is_setting` holds, in the order in which they were placed.
    pub(super) fn read<'a>(
        context: &Context,
        objects: impl IntoIterator<Item = &'a Held>,
    ) -> Settings {
        let mut settings = Settings::default();
        for held in objects {
            settings.notice(context.sources(), held);
        }
        settings.release = context.config.versions.argocd.or(settings.release);
        let method = settings
            .configs()
            .find_map(ArgoCdConfig::resource_tracking_method);
        settings.tracks_by_annotation = match method {
            Some(method) => method != "label",
            None => settings.is_at_least(TRACKS_BY_ANNOTATION_SINCE),
        };
        settings
    }

    fn notice(&mut self, sources: &Sources, held: &Held) {
        let Held { object, id, .. } = held;
        if let Some(spec) = OperatorSpec::of_object(object) {
            self.notice_operator(sources, spec, *id);
        } else if object.kind() == "AppProject" {
            self.projects
                .entry(object.name().into())
                .or_default()
                .push(held.clone());
        } else if let Some(pod) = pod_template(object) {
            for container in pod.at("spec.containers").items() {
                if let Some((_, tag)) = container.field("image").str().split_once("/argocd:") {
                    self.release = Release::parse(tag).or(self.release);
                }
                self.notice_component(Component::of(container));
            }
        } else if object.name() == ArgoCdConfig::NAME {
            self.notice_config(sources, ArgoCdConfig::of_object(object), *id);
            let version = object.label("app.kubernetes.io/version").str();
            self.release = self.release.or_else(|| Release::parse(version));
            self.config_maps.push((object.clone(), *id));
        } else {
            self.notice_parameters(CommandParameters::of_object(object), *id);
            for component in object
                .chart_values
                .iter()
                .flat_map(|values| Component::in_chart(values))
            {
                self.notice_component(component);
            }
        }
    }

    fn notice_config(&mut self, sources: &Sources, config: ArgoCdConfig<'_>, id: Option<ObjectId>) {
        match config.health_scripts(sources) {
            Ok(scripts) if scripts.is_empty() => {}
            Ok(scripts) => self.checks.push(Checks::new(scripts, id)),
            Err(problem) => self.problems.push((problem, id)),
        }
        self.configs.push(config.node.clone());
    }

    fn notice_parameters(&mut self, parameters: CommandParameters<'_>, id: Option<ObjectId>) {
        self.progressive_syncs |= parameters.enables_progressive_syncs();
        self.watched
            .applications
            .extend(patterns(parameters.application_namespaces()));
        self.watched
            .sets
            .extend(patterns(parameters.set_namespaces()));
        self.watched.holders.push(id);
    }

    fn notice_operator(&mut self, sources: &Sources, spec: OperatorSpec<'_>, id: Option<ObjectId>) {
        self.notice_config(sources, ArgoCdConfig::of(&spec.config()), id);
        self.notice_parameters(CommandParameters::of(spec.command_parameters()), id);
        self.notice_component(Component::of(spec.controller()));
        self.notice_component(Component::of(spec.set_controller()));
        self.watched
            .applications
            .extend(spec.source_namespaces().strings().map(str::to_owned));
        self.watched
            .sets
            .extend(spec.set_source_namespaces().strings().map(str::to_owned));
        self.release = Release::parse(spec.version()).or(self.release);
    }

    fn notice_component(&mut self, component: Component<'_>) {
        self.progressive_syncs |= component.enables_progressive_syncs();
        self.watched
            .applications
            .extend(component.application_namespaces().flat_map(patterns));
        self.watched
            .sets
            .extend(component.set_namespaces().flat_map(patterns));
    }

    pub(super) fn configs(&self) -> impl Iterator<Item = ArgoCdConfig<'_>> {
        self.configs.iter().map(ArgoCdConfig::of)
    }

    pub(super) fn has_script_for(&self, object: &Object) -> bool {
        self.checks
            .iter()
            .any(|checks| checks.scripts_for(object).next().is_some())
    }

    /// An unknown release is taken for the newest.
    pub(super) fn is_at_least(&self, release: Release) -> bool {
        self.release.is_none_or(|installed| installed >= release)
    }

    /// What a wave waits for in a child with this verdict.
    pub(super) fn gate_of(&self, verdict: &Verdict) -> Gate {
        match *verdict {
            Verdict::Waits(gate)
                if gate.kind == HealthGate::HealthOnly
                    && !self.is_at_least(IGNORES_MISSING_SINCE) =>
            {
                Gate {
                    kind: HealthGate::Sound,
                    ..gate
                }
            }
            Verdict::Waits(gate) => gate,
            // What follows is judged as if the script were mended.
            Verdict::Never(_) => Gate::of_kind(HealthGate::Sound),
            Verdict::Passes | Verdict::Undecided(_) => Gate::default(),
        }
    }
}

fn patterns(list: &str) -> impl Iterator<Item = String> {
    let items = list.split(',').map(str::trim);
    items.filter(|item| !item.is_empty()).map(str::to_owned)
}
