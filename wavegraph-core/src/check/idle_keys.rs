//! Keys of the config that have no effect where they stand.

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use wavegraph_graph::{Resource, did_you_mean};
use wavegraph_source::{Node, Span, path};

use super::Warning;
use crate::analysis::Analysis;
use crate::engines::entry::RootKind;

/// A warning for each setting that has no effect in any of the analyses that were given it.
pub(crate) fn warnings(analyses: &[Analysis]) -> Vec<Warning> {
    let mut settings: IndexMap<Span, Option<String>> = IndexMap::new();
    for analysis in analyses {
        for (span, idle) in effects(analysis) {
            if idle.is_none() || !settings.contains_key(&span) {
                settings.insert(span, idle);
            }
        }
    }
    settings.sort_by_key(|span, _| span.start);
    let warning = |(span, idle): (Span, Option<String>)| {
        Some(Warning {
            message: idle?,
            location: Some(analyses[0].sources().locate(span)?),
        })
    };
    settings.into_iter().filter_map(warning).collect()
}

fn effects(analysis: &Analysis) -> Vec<(Span, Option<String>)> {
    let mut settings = Settings {
        analysis,
        document: &analysis.config().document,
        effects: Vec::new(),
    };
    settings.judge_roots();
    settings.judge_platform();
    settings.judge_terraform_inputs();
    // What was not read may be what the other keys are for.
    if !analysis.config().scope.is_partial {
        settings.judge_repos();
        settings.judge_engines_keys();
        settings.judge_names();
    }
    settings.effects
}

struct Settings<'a> {
    analysis: &'a Analysis,
    document: &'a Node,
    /// For each setting, why it has no effect, or `None` if it has one.
    effects: Vec<(Span, Option<String>)>,
}

impl Settings<'_> {
    fn judge(&mut self, node: &Node, key: &str, has_effect: bool, why_not: &str) {
        let is_empty = node.is_null() || node.is_sequence() && node.items().is_empty();
        if !is_empty {
            let idle = (!has_effect).then(|| format!("`{key}` has no effect: {why_not}"));
            self.effects.push((node.span, idle));
        }
    }

    fn judge_platform(&mut self) {
        let written = self.document.field("platform");
        let platforms = self.analysis.context.catalog().platforms();
        let mut names: Vec<&str> = platforms
            .map(|it| it.name.as_str())
            .chain(["none"])
            .collect();
        names.dedup();
        let why_not = format!("the catalog knows only {}", names.join(", "));
        self.judge(
            written,
            "platform",
            names.contains(&written.str()),
            &why_not,
        );
    }

    /// Only a chart takes files of values. A helmfile takes values too.
    fn judge_roots(&mut self) {
        let analysis = self.analysis;
        let sources = analysis.sources();
        for written in self.document.field("roots").items() {
            let mut read = analysis.config().roots.iter();
            let Some(root) = read.find(|it| it.span == written.span) else {
                continue;
            };
            let is_chart = path::file_name(&root.path) == "Chart.yaml"
                || sources.is_file(&path::child(&root.path, "Chart.yaml"));
            let is_helmfile = analysis.assembly.roots.read.iter().any(|it| {
                it.kind == RootKind::Helmfile && path::within(&root.path, &it.root.path).is_some()
            });
            let why_not = format!("{} is no chart", sources.shown(&root.path));
            self.judge(
                written.field("valueFiles"),
                "valueFiles",
                is_chart,
                &why_not,
            );
            self.judge(
                written.field("values"),
                "values",
                is_chart || is_helmfile,
                &why_not,
            );
        }
    }

    fn judge_terraform_inputs(&mut self) {
        let name = self.analysis.config().scope.environment.as_deref();
        let own = self
            .document
            .field("environments")
            .field(name.unwrap_or_default());
        let roots = &self.analysis.assembly.roots;
        for pattern in own.field("varFiles").items() {
            let is_used = roots.used_patterns.contains(pattern.str());
            self.judge(
                pattern,
                pattern.str(),
                is_used,
                "it names no file for any state",
            );
        }
        let why_not = "no state reads `terraform.workspace` or has a backend";
        self.judge(
            own.field("workspace"),
            "workspace",
            roots.uses_workspace,
            why_not,
        );
    }

    fn judge_repos(&mut self) {
        let analysis = self.analysis;
        for (url, top) in &analysis.inputs.checkouts {
            let mut roots = analysis.config().roots.iter();
            let is_used = top.is_empty()
                || analysis.context.repositories.is_used(url)
                || roots.any(|root| path::within(top, &root.path).is_some());
            let written = self.document.field("repos").field(url);
            self.judge(
                written,
                url,
                is_used,
                "nothing that was read comes from this URL",
            );
        }
    }

    fn judge_engines_keys(&mut self) {
        let engines = &self.analysis.engines;
        let makers = self
            .analysis
            .graph()
            .phase_ids()
            .filter_map(|it| engines.maker(it));
        let in_use: FxHashSet<&str> = makers
            .flat_map(|it| it.about().config_keys)
            .copied()
            .collect();
        for key in engines.iter().flat_map(|it| it.about().config_keys) {
            let why_not = "nothing that was read uses it";
            self.judge(self.document.at(key), key, in_use.contains(key), why_not);
        }
    }

    /// The keys that name variables, resources and phases.
    fn judge_names(&mut self) {
        let analysis = self.analysis;
        for entry in self.document.field("variables").entries() {
            let name = entry.key.trim_start_matches("TF_VAR_");
            let is_used = name == "TF_WORKSPACE" || is_mentioned(analysis, name);
            self.judge(
                &entry.value,
                &entry.key,
                is_used,
                "no file mentions this variable",
            );
        }
        let present = self.document.field("present").items();
        for (entry, is_needed) in present.iter().zip(needed_resources(analysis, present)) {
            self.judge(
                entry,
                entry.str(),
                is_needed,
                "nothing that was read needs it",
            );
        }
        for declared in self.document.field("phases").items() {
            let name = declared.field("name");
            let exists = analysis
                .phases
                .iter()
                .any(|phase| Some(phase.name.as_str()) == name.text().as_deref());
            self.judge(
                name,
                name.str(),
                exists,
                "no environment has all the phases in its `after`",
            );
        }
        for entry in self.document.field("pin").entries() {
            self.judge_phase(&entry.value, &entry.key);
        }
        for entry in self.document.field("order").items() {
            for name in entry
                .field("after")
                .items()
                .iter()
                .chain([entry.field("phase")])
            {
                self.judge_phase(name, &name.text().unwrap_or_default());
            }
        }
    }

    fn judge_phase(&mut self, node: &Node, name: &str) {
        let phases = &self.analysis.phases;
        let exists = phases.iter().any(|it| it.name == name || it.id == name);
        let nearest = match exists {
            true => String::new(),
            false => did_you_mean(name, phases.iter().map(|it| it.name.as_str())),
        };
        let why_not = format!("no phase has this name{nearest}");
        self.judge(node, name, exists, &why_not);
    }
}

/// For each entry, whether it covers something that is needed. One may also stand for a phase that
/// another depends on, which is no need.
fn needed_resources(analysis: &Analysis, entries: &[Node]) -> Vec<bool> {
    if entries.is_empty() {
        return Vec::new();
    }
    let graph = analysis.graph();
    let ids: FxHashSet<_> = graph.needs().iter().map(|need| need.resource).collect();
    let needed: Vec<&Resource> = ids.into_iter().map(|id| graph.resource(id)).collect();
    let mut texts: FxHashSet<String> = needed.iter().map(ToString::to_string).collect();
    texts.extend(analysis.phases.iter().map(|phase| phase.kind.to_string()));
    let is_needed = |entry: &Node| {
        let listed = Resource::from_text(entry.str());
        let kind = entry.str().split('/').next().unwrap_or_default();
        texts.contains(entry.str())
            || texts.contains(kind)
            || listed.is_pattern() && needed.iter().any(|it| listed.covers(it))
    };
    entries.iter().map(is_needed).collect()
}

/// Whether any file but the config has this word, here or in another checkout.
fn is_mentioned(analysis: &Analysis, name: &str) -> bool {
    let sources = analysis.sources();
    let config = analysis.config().document.span.file;
    let mentions = |file: &String| {
        let file = sources.file(file);
        file.is_ok_and(|file| file.id != config && file.text.contains(name))
    };
    let checkouts = analysis.inputs.checkouts.iter().map(|(_, top)| top);
    let mut others = checkouts.filter(|top| top.starts_with('/'));
    // Content that was fetched may hold it, and is not searched.
    sources.all_files().par_iter().any(mentions)
        || others.any(|top| sources.walk(top).par_iter().any(mentions))
        || analysis.assembly.objects().any(|(_, placed)| {
            let file = sources.file_of(placed.object.span());
            file.is_some_and(|file| file.path.starts_with('/') && file.text.contains(name))
        })
}
