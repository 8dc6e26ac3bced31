//! Applying a file, directory or chart by hand.

use indexmap::IndexSet;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_render::kustomize;
use wavegraph_source::manifest::Object;
use wavegraph_source::{Span, path};

use super::Writer;
use crate::runbook::kustomize::build;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind, prose};

/// Names a file of the values that the config gives a root chart. They may be stand-ins, or secret.
const VALUES: &str = "ROOT_VALUES";

/// How `kubectl apply` puts objects that name no namespace into `namespace`: a command to run first, or
/// else an option. The option makes it refuse any object that names another.
pub(crate) fn default_namespace<'a>(
    namespace: &str,
    mut objects: impl Iterator<Item = &'a Object>,
) -> (Option<Shell>, Option<Shell>) {
    match objects.any(|object| object.namespace().is_some_and(|own| own != namespace)) {
        true => (
            Some(sh!(
                "kubectl config set-context --current --namespace={}",
                namespace
            )),
            None,
        ),
        false => (None, Some(sh!("--namespace={}", namespace))),
    }
}

impl Writer<'_> {
    /// Applies what `phase` holds from `place`. Objects that name no namespace go to `namespace`.
    pub(crate) fn apply_by_hand(
        &mut self,
        phase: PhaseIndex,
        cluster: ClusterId,
        place: &str,
        namespace: &str,
    ) -> Instruction {
        let context = self.context;
        let sources = context.analysis.sources();
        let is_index = matches!(
            path::file_name(place),
            "kustomization.yaml" | "kustomization.yml" | "Chart.yaml"
        );
        let place = if is_index { path::parent(place) } else { place };
        let text = format!("Apply `{}`.", path::labelled(place));
        let is_built = kustomize::file_in(sources, place).is_some();
        if !is_built && sources.is_file(&path::child(place, "Chart.yaml")) {
            return context.instruct(
                cluster,
                InstructionKind::Apply,
                text,
                [self.install_chart(phase, place, namespace)],
            );
        }
        let objects = self.objects_in(phase, place);
        let apply = match is_built {
            true => sh!(
                "{} | kubectl apply --server-side --filename=-",
                build(sources, place)
            ),
            false => self.apply_files(phase, place),
        };
        let is_engines = |object: &&Object| {
            context
                .controllers()
                .any(|controller| controller.reads(object))
        };
        let (choose, option) = match objects
            .iter()
            .filter(|object| is_engines(object))
            .any(|it| it.namespace().is_none())
        {
            true => default_namespace(namespace, objects.iter()),
            false => (None, None),
        };
        // The engine's installation has made such objects already, and owns their fields.
        let is_installed = |it: &Object| {
            context
                .controllers()
                .any(|controller| controller.installs(it))
        };
        let force = objects
            .iter()
            .any(is_installed)
            .then(|| sh!("--force-conflicts"));
        let command = self.with_second_attempt(phase, apply.with(option).with(force));
        context.instruct(
            cluster,
            InstructionKind::Apply,
            text,
            choose.into_iter().chain([command]),
        )
    }

    /// What applying `place` puts in. For an engine's own phase, the phase's objects are another matter.
    fn objects_in(&self, phase: PhaseIndex, place: &str) -> Vec<Object> {
        let context = self.context;
        let renderer = &self.context.analysis.context.renderer;
        match context.declaration(phase) {
            None => context
                .objects(phase)
                .iter()
                .map(|placed| placed.object.clone())
                .collect(),
            Some(_) if context.analysis.sources().is_file(place) => {
                renderer.manifest_file(place, Span::NONE).objects
            }
            Some(_) => kustomize::build(renderer, place, Span::NONE).objects,
        }
    }

    /// kubectl would apply every manifest in a directory, so one that holds more is given file by file.
    fn apply_files(&self, phase: PhaseIndex, place: &str) -> Shell {
        let context = self.context;
        let sources = self.context.analysis.sources();
        let apply = sh!("kubectl apply --server-side");
        if sources.is_file(place) {
            return apply.with([sh!("--filename={}", Shell::path(place))]);
        }
        let files = context
            .objects(phase)
            .iter()
            .filter_map(|placed| context.file(placed.object.span()));
        let mut files: IndexSet<_> = files
            .filter(|file| path::within(place, file).is_some())
            .collect();
        if !sources.is_ignored_by_git(place) {
            files.retain(|file| !sources.is_ignored_by_git(file));
        }
        let is_deep = files.iter().any(|file| path::parent(file) != place);
        let is_taken = |file: &&String| {
            matches!(path::extension(file), "yaml" | "yml" | "json")
                && (is_deep || path::parent(file) == place)
        };
        if files.is_empty()
            || sources
                .walk(place)
                .iter()
                .filter(is_taken)
                .all(|file| files.contains(file))
        {
            return apply
                .with([sh!("--filename={}", Shell::path(place))])
                .with(is_deep.then(|| sh!("--recursive")));
        }
        apply.with(
            files
                .iter()
                .map(|file| sh!("--filename={}", Shell::path(file))),
        )
    }

    /// kubectl does not order objects, so one pass may be refused a kind or namespace that it brings.
    fn with_second_attempt(&self, phase: PhaseIndex, command: Shell) -> Shell {
        let is_by_hand = self.context.declaration(phase).is_none();
        let mut objects = self
            .context
            .objects(phase)
            .iter()
            .map(|placed| &placed.object);
        match is_by_hand && objects.any(|object| object.is_crd() || object.kind() == "Namespace") {
            true => sh!("{} || {{ sleep 5 && {}; }}", command, command),
            false => command,
        }
    }

    fn install_chart(&mut self, phase: PhaseIndex, directory: &str, namespace: &str) -> Shell {
        let context = self.context;
        let root = context
            .analysis
            .config()
            .roots
            .iter()
            .find(|root| path::within(directory, &root.path).is_some());
        let files = root
            .iter()
            .flat_map(|root| &root.value_files)
            .filter_map(|file| path::join(directory, file));
        let mut values: Vec<_> = files.map(|file| Shell::path(&file)).collect();
        if let Some(inline) = root
            .map(|root| root.values.entries())
            .filter(|entries| !entries.is_empty())
        {
            let keys = prose::names(inline.iter().map(|entry| &entry.key));
            self.require(
                format!("`{VALUES}`, set to a file with the real values of {keys}"),
                &[phase],
                Span::NONE,
            );
            values.push(Shell::variable(VALUES));
        }
        sh!(
            "helm upgrade --install --dependency-update --create-namespace --namespace={}",
            namespace
        )
        .with(values.iter().map(|file| sh!("--values={}", file)))
        .with([sh!("-- {} {}", context.name(phase), Shell::path(directory))])
    }

    /// Whether another engine has installed a cluster's engine.
    pub(crate) fn has_forerunner(&self, cluster: ClusterId) -> bool {
        self.context
            .analysis
            .assembly
            .handovers
            .presteps
            .iter()
            .any(|prestep| prestep.cluster == cluster && prestep.installs_engine)
    }
}
