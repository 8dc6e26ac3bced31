//! helmfile's part in runbooks.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::PhaseKind;
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_render::kustomize;
use wavegraph_source::path;

use super::{Helmfile, HelmfileRelease};
use crate::engines::Placed;
use crate::runbook::recovery::{Action, Writer};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::RunbookContext;
use crate::runbook::{
    Fate, Instruction, InstructionKind, Means, Recovery, RunbookNote, Teardown, Undoing, prose,
    teardown,
};

impl Helmfile {
    fn release_of(&self, phase: PhaseIndex) -> Option<&HelmfileRelease> {
        self.releases.iter().find(|release| release.phase == phase)
    }
}

impl Recovery for Helmfile {
    /// helmfile, after the programs that it runs itself.
    fn programs(&self) -> &'static [&'static str] {
        &["kubectl", "kustomize", "helm", "helmfile"]
    }

    /// Each release, with the first one of its helmfile in its cluster.
    fn leaders(&self, site: &RunbookContext<'_>) -> Vec<(PhaseIndex, PhaseIndex)> {
        let mut firsts = FxHashMap::default();
        let mut leaders = Vec::new();
        for release in &self.releases {
            let run = (site.cluster(release.phase), &release.file);
            leaders.push((release.phase, *firsts.entry(run).or_insert(release.phase)));
        }
        leaders
    }

    fn bring_up(&self, writer: &mut Writer<'_>, group: &[PhaseIndex]) -> Option<Action> {
        run_helmfile(writer, self.release_of(group[0])?, group)
    }
}

impl Teardown for Helmfile {
    fn undoing(&self, _: &RunbookContext<'_>, phase: PhaseIndex) -> Undoing {
        Undoing::by(match self.release_of(phase) {
            Some(release) if !release.crds_only => Means::Command,
            _ => Means::Nothing,
        })
    }

    fn take_down(&self, writer: &teardown::Writer<'_>, phase: PhaseIndex) -> Option<Action> {
        let site = writer.site;
        let release = self.release_of(phase).filter(|_| writer.goes(phase))?;
        // helmfile gives a release that names no namespace an empty label, which no selector matches.
        let is_written = release.entry.field("namespace").non_empty().is_some();
        let namespace = is_written.then(|| format!(",namespace={}", release.namespace));
        let selector = format!("name={}{}", release.name, namespace.unwrap_or_default());
        let command = sh!("{} --selector={} destroy", helmfile(release), selector);
        let text = format!("Uninstall `{}`.", site.name(phase));
        let uninstall = site.instruct(
            site.cluster(phase)?,
            InstructionKind::Apply,
            text,
            [command],
        );
        Some((
            writer.title("Remove", &[phase]),
            writer.ending_with(phase, uninstall),
        ))
    }

    fn teardown_prerequisites(&self, _: &RunbookContext<'_>, _: PhaseIndex) -> Vec<RunbookNote> {
        Vec::new()
    }

    fn fate(&self, site: &RunbookContext<'_>, placed: &Placed) -> Fate {
        if site.kind(placed.phase) == PhaseKind::HelmRelease {
            Fate::under_helm(&placed.object)
        } else {
            Fate::DELETED
        }
    }

    fn chart(&self, phase: PhaseIndex) -> Option<&str> {
        self.release_of(phase)?.entry.field("chart").non_empty()
    }
}

/// `helmfile`, pointed at the file and environment that hold `release`.
fn helmfile(release: &HelmfileRelease) -> Shell {
    let environment =
        Some(&release.environment).filter(|name| !matches!(name.as_str(), "" | "default"));
    sh!("helmfile --file={}", Shell::path(&release.file))
        .with(environment.map(|name| sh!("--environment={}", name)))
}

fn run_helmfile(
    writer: &mut Writer<'_>,
    release: &HelmfileRelease,
    group: &[PhaseIndex],
) -> Option<Action> {
    let site = writer.site;
    let cluster = site.cluster(group[0])?;
    let names = site.names(group, usize::MAX);
    let mut instructions = Vec::from_iter(seed(writer, cluster, &release.file));
    instructions.extend(writer.restore(cluster));
    let (title, text, command) = if release.crds_only {
        let crds = sh!("yq {}", r#"select(.kind == "CustomResourceDefinition")"#);
        let apply = sh!("kubectl apply --server-side --force-conflicts --filename=-");
        let command = sh!(
            "{} template --quiet --include-crds | {} | {}",
            helmfile(release),
            crds,
            apply
        );
        (
            "Apply the CRDs of",
            format!("Apply the CRDs of {names}, without the releases."),
            command,
        )
    } else {
        let text = format!(
            "Install {names}. helmfile orders them, runs their hooks, and ends when they are installed."
        );
        ("Sync", text, sh!("{} sync", helmfile(release)))
    };
    instructions.push(site.instruct(cluster, InstructionKind::Apply, text, [command]));
    Some((format!("{title} `{}`", release.file), instructions))
}

/// Asks for the manifests that lie beside a bootstrap helmfile and that no phase applies. They
/// most often hold the first Secrets, as templates that only the owners' own tool can fill.
fn seed(writer: &mut Writer<'_>, cluster: ClusterId, helmfile: &str) -> Option<Instruction> {
    let sources = writer.site.analysis.sources();
    let top = path::ancestors(helmfile)
        .skip(1)
        .find(|directory| path::file_name(directory) == "bootstrap")?;
    if !writer.is_first_in("seed", cluster) {
        return None;
    }
    let objects = writer.site.analysis.assembly.objects();
    let files: FxHashSet<_> = objects
        .filter_map(|(_, placed)| sources.file_of(placed.object.span()))
        .map(|it| it.path.clone())
        .collect();
    let mut places: Vec<String> = Vec::new();
    let mut candidates = sources.all_files().to_vec();
    candidates.retain(|file| path::within(top, file).is_some());
    candidates.sort_by_key(|file| file.matches('/').count());
    for file in candidates
        .iter()
        .filter(|file| !files.contains(*file) && !file.contains("helmfile"))
    {
        let is_manifest = sources
            .file(file)
            .is_ok_and(|file| file.text.lines().any(|line| line.starts_with("kind: ")));
        let is_covered = places
            .iter()
            .any(|place| path::within(place, file).is_some());
        if is_manifest
            && !is_covered
            && !file.contains("/components/")
            && path::extension(file) != "md"
        {
            let has_index = kustomize::file_in(sources, path::parent(file)).is_some();
            places.push(if has_index {
                path::parent(file).to_owned()
            } else {
                file.clone()
            });
        }
    }
    let text = format!(
        "apply {}, which lie beside the helmfile and which no engine applies. Fill in any templates first.",
        prose::names(&places)
    );
    (!places.is_empty()).then(|| InstructionKind::ByHand.says(text))
}
