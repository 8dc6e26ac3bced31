//! The flags that Flux's controllers run with, as far as the repository shows them.

use regex::Regex;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::ClusterId;
use wavegraph_render::kustomize;
use wavegraph_source::{Span, path};

use super::model::{Deployment, FluxInstance, KustomizeFile, Patch};
use super::{FluxRoot, HOME_NAMESPACE, OPERATOR_GROUP, Unit, Units};
use crate::engines::{Assembly, Context};

pub(super) const KUSTOMIZE_CONTROLLER: &str = "kustomize-controller";
pub(super) const HELM_CONTROLLER: &str = "helm-controller";
pub(super) const OPERATOR: &str = "flux-operator";

/// The two that `flux bootstrap` and a FluxInstance install.
const INSTALLED: [&str; 2] = [KUSTOMIZE_CONTROLLER, HELM_CONTROLLER];
/// The default of `--concurrent` in the `main.go` of both.
const DEFAULT_WORKERS: usize = 4;

/// The name of the controller that reconciles a unit.
pub(super) fn controller_of(unit: &Unit) -> &'static str {
    match unit.kind {
        PhaseKind::Kustomization => KUSTOMIZE_CONTROLLER,
        PhaseKind::HelmRelease => HELM_CONTROLLER,
        _ => OPERATOR,
    }
}

#[derive(Debug)]
pub(super) struct Settings {
    /// `--concurrent`; `None` if a variable hides it.
    pub(super) workers: Option<usize>,
    /// `--default-service-account`, or empty.
    pub(super) default_account: SmolStr,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            workers: Some(DEFAULT_WORKERS),
            default_account: SmolStr::default(),
        }
    }
}

impl Settings {
    /// Takes the flags that `text` sets: a container's arguments, or a patch of them.
    fn read_flags(&mut self, text: &str) {
        if let Some(workers) = flag_in(text, "--concurrent") {
            self.workers = workers.parse().ok().filter(|&count| count > 0);
        }
        if let Some(account) = flag_in(text, "--default-service-account") {
            self.default_account = account.into();
        }
    }
}

/// The last value that a flag is given, as `--flag=value` or in the word after it.
fn flag_in<'a>(text: &'a str, flag: &str) -> Option<&'a str> {
    let lines = text.lines().filter(|line| !line.trim().starts_with('#'));
    let mut words = lines
        .flat_map(|line| line.split([' ', '\t', ',', '[', ']', '"', '\'']))
        .filter(|word| !matches!(*word, "" | "-"));
    let mut value = None;
    while let Some(word) = words.next() {
        if word == flag {
            value = words.next();
        } else if let Some((name, given)) = word.split_once('=')
            && name == flag
        {
            value = Some(given);
        }
    }
    // A brace closes a flow mapping, unless it closes a variable.
    value.map(|text| {
        if text.contains('{') {
            text
        } else {
            text.trim_end_matches('}')
        }
    })
}

/// The settings of each controller whose installation is in the repository.
#[derive(Debug, Default)]
pub(super) struct Controllers(FxHashMap<(ClusterId, &'static str), Settings>);

impl Controllers {
    /// Reads the bootstrap's installation first, and then what phases change in it.
    pub(super) fn read(
        context: &Context,
        assembly: &Assembly,
        roots: &[FluxRoot],
        units: &Units,
    ) -> Controllers {
        let mut controllers = Controllers::default();
        for root in roots {
            if root.bootstrapped {
                controllers.read_bootstrap(context, root);
            }
            if !root.instance.is_null() {
                controllers.read_instance(root.cluster, FluxInstance::of(&root.instance));
            }
        }
        for unit in units.iter().filter(|unit| unit.installs_flux) {
            for patch in unit.kustomization().patches().items() {
                let patch = Patch::of(patch);
                controllers.read_patch(unit.cluster, patch, patch.text());
            }
        }
        for (_, placed) in assembly.objects() {
            let object = &placed.object;
            if object.is(OPERATOR_GROUP, "FluxInstance") {
                controllers.read_instance(placed.cluster, FluxInstance::of(object.spec()));
            } else if object.is("apps", "Deployment")
                && object.cataloged.is_none()
                && let Some(name) = [KUSTOMIZE_CONTROLLER, HELM_CONTROLLER, OPERATOR]
                    .into_iter()
                    .find(|name| *name == object.name())
            {
                let settings = controllers.settings(placed.cluster, name);
                for container in Deployment::of(object.spec()).containers().iter() {
                    let arguments: Vec<_> = container.args().strings().collect();
                    settings.read_flags(&arguments.join(" "));
                }
            }
        }
        controllers
    }

    /// `None` if nothing shows how the unit's controller is installed.
    pub(super) fn of(&self, unit: &Unit) -> Option<&Settings> {
        self.0.get(&(unit.cluster, controller_of(unit)))
    }

    fn settings(&mut self, cluster: ClusterId, controller: &'static str) -> &mut Settings {
        self.0.entry((cluster, controller)).or_default()
    }

    /// Until `flux bootstrap` has written the Deployments, only the patches for them are here.
    fn read_bootstrap(&mut self, context: &Context, root: &FluxRoot) {
        let sources = context.sources();
        for controller in INSTALLED {
            self.settings(root.cluster, controller);
        }
        let directory = path::child(&root.path, HOME_NAMESPACE);
        // The root's own build reports a kustomization or a patch that cannot be read.
        let Ok(file) = kustomize::load(sources, &directory, Span::NONE) else {
            return;
        };
        for patch in KustomizeFile::of(&file).patches().iter() {
            let in_file = patch.path().and_then(|name| path::join(&directory, name));
            match in_file.and_then(|name| sources.file(&name).ok()) {
                Some(file) => self.read_patch(root.cluster, patch, &file.text),
                None => self.read_patch(root.cluster, patch, patch.text()),
            }
        }
    }

    /// The profiles are those of flux-operator's `internal/builder/profiles.go`. Patches come after them.
    fn read_instance(&mut self, cluster: ClusterId, instance: FluxInstance<'_>) {
        for controller in INSTALLED {
            let settings = self.settings(cluster, controller);
            settings.workers = match instance.size() {
                "" => settings.workers,
                "small" => Some(5),
                "medium" => Some(10),
                "large" => Some(20),
                _ => None,
            };
            if instance.is_multitenant() {
                settings.default_account = instance.tenant_account().unwrap_or("default").into();
            }
        }
        for patch in instance.patches().iter() {
            self.read_patch(cluster, patch, patch.text());
        }
    }

    fn read_patch(&mut self, cluster: ClusterId, patch: Patch<'_>, text: &str) {
        for controller in INSTALLED {
            if is_for(patch, text, controller) {
                self.settings(cluster, controller).read_flags(text);
            }
        }
    }
}

/// Whether a patch of Flux's own objects reaches a controller's Deployment.
fn is_for(patch: Patch<'_>, text: &str, controller: &str) -> bool {
    if patch.target().is_null() {
        return text.contains(controller);
    }
    let selector = patch.target_labels();
    let selects_others = selector.contains("-controller") && !selector.contains(controller);
    let is_named = patch.target_name().is_none_or(|pattern| {
        Regex::new(&format!("^(?:{pattern})$")).is_ok_and(|pattern| pattern.is_match(controller))
    });
    matches!(patch.target_kind(), "" | "Deployment") && is_named && !selects_others
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_is_found_however_it_is_written() {
        for (text, value) in [
            ("--concurrent=2 --concurrent=8", Some("8")),
            ("args:\n  - --concurrent\n  - '8'", Some("8")),
            ("[{op: add, value: --concurrent=8}]", Some("8")),
            ("value: --concurrent=${COUNT}", Some("${COUNT}")),
            ("--concurrent-ssa=8", None),
            ("  # value: --concurrent=8", None),
        ] {
            assert_eq!(flag_in(text, "--concurrent"), value, "{text}");
        }
    }
}
