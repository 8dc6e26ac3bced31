//! Running a helmfile.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::events::{ClusterId, PhaseIndex};
use wavegraph_render::kustomize;
use wavegraph_source::path;

use super::{Action, Writer};
use crate::runbook::helmfile::helmfile;
use crate::runbook::shell::sh;
use crate::runbook::site::Site;
use crate::runbook::{Instruction, InstructionKind, prose};

/// Each release, with the first one of its helmfile in its cluster.
pub(super) fn leaders(site: &Site<'_>) -> Vec<(PhaseIndex, PhaseIndex)> {
    let mut firsts = FxHashMap::default();
    let releases = site.analysis.engines.helmfile.releases.iter();
    releases
        .map(|it| {
            (
                it.phase,
                *firsts
                    .entry((site.cluster(it.phase), &it.file))
                    .or_insert(it.phase),
            )
        })
        .collect()
}

impl Writer<'_> {
    pub(super) fn run_helmfile(&mut self, group: &[PhaseIndex]) -> Option<Action> {
        let site = self.site;
        let (release, cluster) = (site.helmfile_release(group[0])?, site.cluster(group[0])?);
        let names = site.names(group, usize::MAX);
        let mut instructions = Vec::from_iter(self.seed(cluster, &release.file));
        instructions.extend(self.restore_state_secrets(cluster));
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
    fn seed(&mut self, cluster: ClusterId, helmfile: &str) -> Option<Instruction> {
        let sources = self.site.analysis.sources();
        let top = path::ancestors(helmfile)
            .skip(1)
            .find(|directory| path::file_name(directory) == "bootstrap")?;
        if !self.seeded.insert(cluster) {
            return None;
        }
        let objects = self.site.analysis.assembly.objects();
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
}
