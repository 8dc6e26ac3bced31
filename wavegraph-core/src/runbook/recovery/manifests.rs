//! Applying a file, directory or chart by hand.

use super::Writer;
use crate::graph::{ClusterId, PhaseId};
use crate::render::kustomize;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind, prose};
use crate::source::{Span, path};

/// Names a file of the values that the config gives a root chart. They may be stand-ins, or secret.
const VALUES: &str = "ROOT_VALUES";

impl Writer<'_> {
    /// Applies what `phase` holds from `place`. Objects that name no namespace go to `namespace`.
    pub(super) fn apply_by_hand(
        &mut self,
        phase: PhaseId,
        cluster: ClusterId,
        place: &str,
        namespace: &str,
    ) -> Instruction {
        let site = self.site;
        let sources = site.analysis.sources();
        let is_index =
            matches!(path::file_name(place), "kustomization.yaml" | "kustomization.yml" | "Chart.yaml");
        let place = if is_index { path::parent(place) } else { place };
        let command = if let Some(index) = kustomize::file_in(sources, place) {
            let has_charts = sources.file(&index).is_ok_and(|file| file.text.contains("helmCharts"));
            let build = sh!("kubectl kustomize {}", Shell::path(place))
                .with(has_charts.then(|| sh!("--enable-helm")));
            self.with_second_attempt(phase, sh!("{} | kubectl apply --server-side --filename=-", build))
        } else if sources.is_file(&path::child(place, "Chart.yaml")) {
            self.install_chart(phase, place, namespace)
        } else {
            self.with_second_attempt(phase, self.apply_files(phase, place, namespace))
        };
        site.instruct(cluster, InstructionKind::Apply, format!("Apply `{}`.", path::shown(place)), [command])
    }

    fn apply_files(&self, phase: PhaseId, place: &str, namespace: &str) -> Shell {
        let site = self.site;
        let is_file = site.analysis.sources().is_file(place);
        let mut files = site.objects(phase).iter().filter_map(|placed| site.file(placed.object.span()));
        let is_deep = !is_file && files.any(|file| path::parent(&file) != place);
        let lacks_namespace =
            site.declaration(phase).is_some_and(|declared| declared.object.namespace().is_none());
        sh!("kubectl apply --server-side --filename={}", Shell::path(place))
            .with(is_deep.then(|| sh!("--recursive")))
            .with(lacks_namespace.then(|| sh!("--namespace={}", namespace)))
    }

    /// kubectl does not order objects, so one pass may be refused a kind or namespace that it brings.
    fn with_second_attempt(&self, phase: PhaseId, command: Shell) -> Shell {
        let is_by_hand = self.site.declaration(phase).is_none();
        let mut objects = self.site.objects(phase).iter().map(|placed| &placed.object);
        match is_by_hand && objects.any(|object| object.is_crd() || object.kind() == "Namespace") {
            true => sh!("{} || {{ sleep 5 && {}; }}", command, command),
            false => command,
        }
    }

    fn install_chart(&mut self, phase: PhaseId, directory: &str, namespace: &str) -> Shell {
        let site = self.site;
        let root =
            site.analysis.config().roots.iter().find(|root| path::within(directory, &root.path).is_some());
        let files =
            root.iter().flat_map(|root| &root.value_files).filter_map(|file| path::join(directory, file));
        let mut values: Vec<_> = files.map(|file| Shell::path(&file)).collect();
        if let Some(inline) = root.map(|root| root.values.entries()).filter(|entries| !entries.is_empty()) {
            let keys = prose::names(inline.iter().map(|entry| &entry.key));
            self.require(
                format!("`{VALUES}`, set to a file with the real values of {keys}"),
                &[phase],
                Span::NONE,
            );
            values.push(Shell::variable(VALUES));
        }
        sh!("helm upgrade --install --dependency-update --create-namespace --namespace={}", namespace)
            .with(values.iter().map(|file| sh!("--values={}", file)))
            .with([sh!("-- {} {}", site.name(phase), Shell::path(directory))])
    }

    /// Whether Terraform or a helmfile has installed a cluster's engine.
    pub(super) fn has_forerunner(&self, cluster: ClusterId) -> bool {
        self.site
            .analysis
            .assembly
            .handovers
            .forerunners
            .iter()
            .any(|forerunner| forerunner.cluster == cluster)
    }
}
