//! The handover to Flux.

use super::{Action, Writer};
use crate::engine::flux::{FluxRoot, OPERATOR_GROUP};
use crate::engine::handover::GitOps;
use crate::graph::PhaseId;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind};
use crate::source::{Span, path};

const NAMESPACE: &str = "flux-system";
/// Names the repository where no file does.
const URL: &str = "GIT_URL";

impl Writer<'_> {
    pub(super) fn start_flux(&mut self, phase: PhaseId) -> Option<Action> {
        let site = self.site;
        let root = site.analysis.engines.flux.roots.iter().find(|root| root.phase == phase)?;
        let place = path::shown(&root.path);
        if self.is_started_already(root) {
            let text = format!("An earlier step has pointed Flux at `{place}`.");
            return Some((
                format!("By itself: Flux reads `{place}`"),
                vec![InstructionKind::Note.says(text)],
            ));
        }
        let mut instructions = self.restore_state_secrets(root.cluster);
        if !self.has_forerunner(root.cluster) {
            instructions.push(self.install_flux(root));
        }
        instructions.extend(self.await_credentials(root));
        instructions.push(self.point_flux(root));
        Some((format!("Hand over to Flux with `{place}`"), instructions))
    }

    /// Whether what installed Flux also gave it its path.
    fn is_started_already(&self, root: &FluxRoot) -> bool {
        let (site, engines) = (self.site, &self.site.analysis.engines);
        let mut starts = engines.terraform.starts.iter();
        let by_terraform = starts.any(|start| start.engine == GitOps::Flux && start.path.is_some());
        let releases =
            engines.helmfile.releases.iter().filter(|it| site.cluster(it.phase) == Some(root.cluster));
        let mut names =
            releases.flat_map(|release| [release.name.as_str(), release.entry.field("chart").str()]);
        let by_helmfile = names.any(|name| name.contains("flux-instance") || name.contains("flux2-sync"));
        self.has_forerunner(root.cluster) && (by_terraform || by_helmfile)
    }

    fn install_flux(&self, root: &FluxRoot) -> Instruction {
        let site = self.site;
        if !root.instance.is_null() {
            let text = format!(
                "install the Flux operator in namespace `{NAMESPACE}`, since nothing here does that first."
            );
            return InstructionKind::ByHand.says(text);
        }
        let components = path::child(&root.path, "flux-system/gotk-components.yaml");
        let is_written = site
            .analysis
            .sources()
            .file(&components)
            .is_ok_and(|file| file.text.contains("kind: Deployment"));
        let commands = match is_written {
            true => vec![
                sh!("kubectl apply --server-side --filename={}", Shell::path(&components)),
                sh!(
                    "kubectl wait --timeout=5m --for=condition=Established customresourcedefinitions --selector=app.kubernetes.io/part-of=flux"
                ),
            ],
            false => vec![sh!("flux install")],
        };
        site.instruct(root.cluster, InstructionKind::Apply, "Install Flux.", commands)
    }

    fn await_credentials(&mut self, root: &FluxRoot) -> Vec<Instruction> {
        if root.secret.is_empty() {
            return Vec::new();
        }
        let (site, secret) = (self.site, &root.secret);
        self.require(
            format!("A key or token that can read the repository, for the Secret `{secret}`"),
            &[root.phase],
            Span::NONE,
        );
        let create = sh!("flux create secret git --url={} -- {}", self.url(root), secret);
        let text = "In another shell, give Flux its credentials. Add `--private-key-file`, or `--username` and `--password`.";
        let exists = sh!("kubectl get --namespace={} -- secret {}", NAMESPACE, secret);
        vec![
            site.instruct(root.cluster, InstructionKind::Note, text, [create]),
            site.instruct(
                root.cluster,
                InstructionKind::Await,
                format!("until the Secret `{secret}` exists."),
                [exists],
            ),
        ]
    }

    fn point_flux(&mut self, root: &FluxRoot) -> Instruction {
        let site = self.site;
        let Some(declared) = site.declaration(root.phase) else {
            return self.apply_by_hand(root.phase, root.cluster, &root.path, NAMESPACE);
        };
        if let Some(file) = site.file(root.instance.span) {
            let is_manifest =
                site.analysis.sources().file(&file).is_ok_and(|file| file.text.contains(OPERATOR_GROUP));
            return match is_manifest {
                true => self.apply_by_hand(root.phase, root.cluster, &file, NAMESPACE),
                false => InstructionKind::ByHand
                    .says(format!("install the flux-instance chart with the values in `{file}`.")),
            };
        }
        // A Kustomization that no file holds has one span throughout.
        let written =
            site.file(declared.object.span()).filter(|_| declared.object.node.span != declared.object.span());
        if let Some(file) = written {
            let directory = path::parent(&file);
            let is_whole = directory != root.path
                && crate::render::kustomize::file_in(site.analysis.sources(), directory).is_some();
            return self.apply_by_hand(
                root.phase,
                root.cluster,
                if is_whole { directory } else { &file },
                NAMESPACE,
            );
        }
        let source = declared.object.spec().at("sourceRef.name").str();
        let branch = if root.branch.is_empty() { "main" } else { &root.branch };
        let secret = (!root.secret.is_empty()).then(|| sh!("--secret-ref={}", root.secret));
        let commands = [
            sh!("flux create source git --url={} --branch={}", self.url(root), branch)
                .with(secret)
                .with([sh!("-- {}", source)]),
            sh!(
                "flux create kustomization --source={} --path={} --prune --interval=10m -- {}",
                source,
                Shell::path(&root.path),
                declared.object.name()
            ),
        ];
        let text = format!(
            "No file holds the first Kustomization, so make one that reads branch `{branch}`. A private repository also takes `--secret-ref`."
        );
        site.instruct(root.cluster, InstructionKind::Apply, text, commands)
    }

    /// A URL with a password in it is asked for like one that is unknown.
    fn url(&mut self, root: &FluxRoot) -> Shell {
        let login =
            root.url.split_once("://").and_then(|(_, rest)| rest.split_once('@')).map(|(login, _)| login);
        if !root.url.is_empty() && login.is_none_or(|login| login == "git") {
            return sh!("{}", root.url);
        }
        self.require(format!("`{URL}`, set to this repository's URL"), &[root.phase], Span::NONE);
        Shell::variable(URL)
    }
}
