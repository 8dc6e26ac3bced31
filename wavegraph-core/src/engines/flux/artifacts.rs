//! ArtifactGenerators, which make new sources from parts of others.
//!
//! Copies follow `applyCopyOperation` in source-watcher's `internal/builder/builder.go`.

use wavegraph_graph::events::Need;
use wavegraph_source::manifest::{Object, Problem, ProblemKind};
use wavegraph_source::{Node, path};

use super::model::{ArtifactGenerator, CopyOperation, OutputArtifact};
use super::path_pattern::{self, Expansion};
use super::sources::Reference;
use super::{Flux, paths};
use crate::engines::{
    Assembly, Context, Diagnostic, DiagnosticKind, Placed, Placing, StepRules, retries,
};

pub(super) const GROUP: &str = "source.extensions.fluxcd.io";

impl Flux {
    /// Places the artifacts of each generator that does not wait for the source of its `pathPattern`;
    /// of all of them if `stalled`.
    pub(super) fn generate_artifacts(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        stalled: bool,
    ) -> bool {
        let mut moved = false;
        for id in std::mem::take(&mut self.generators) {
            let generator = assembly.object(id).clone();
            let spec = ArtifactGenerator::of(generator.object.spec());
            let expansion = match spec.path_pattern().non_empty() {
                Some(_) => path_pattern::expand(context, assembly, &self.ignores, &generator),
                None => Expansion::Artifacts(spec.artifacts().node.items().to_vec()),
            };
            let outputs = match expansion {
                Expansion::Artifacts(outputs) => outputs,
                Expansion::NoSource if !stalled => {
                    self.generators.push(id);
                    continue;
                }
                Expansion::NoSource | Expansion::Unknown => path_pattern::with_unknown_names(spec),
                Expansion::Failed(problem) => {
                    report_failure(assembly, &generator, problem);
                    path_pattern::with_unknown_names(spec)
                }
            };
            generate(assembly, &generator, &outputs);
            moved = true;
        }
        moved
    }
}

fn report_failure(assembly: &mut Assembly, generator: &Placed, problem: Problem) {
    if problem.kind == ProblemKind::Unread {
        assembly.blind_spot(generator.phase, problem.message, problem.span);
        return;
    }
    let message = format!(
        "{} applies ArtifactGenerator {}, which makes no artifact: {}",
        assembly.graph.phase(generator.phase).name,
        generator.object.name(),
        problem.message
    );
    let diagnostic = Diagnostic::new(
        DiagnosticKind::Refused,
        generator.phase,
        message,
        problem.span,
    );
    assembly.diagnostic(
        diagnostic
            .help("source-watcher stalls on it; correct the pattern, or rename the directory"),
    );
}

/// Places the ExternalArtifacts that a generator makes once it has its sources.
fn generate(assembly: &mut Assembly, generator: &Placed, outputs: &[Node]) {
    let spec = ArtifactGenerator::of(generator.object.spec());
    let retry_policy = retries::unlimited("Flux goes on as soon as the source is there");
    let (step, events) = assembly.add_step(StepRules {
        label: "generated artifacts".into(),
        namespace: generator.namespace.clone(),
        atomic: true,
        kind_check: None,
        on_refusal: retries::in_order("the generator makes it once it can"),
        ..assembly.step(generator.step).rules.clone()
    });
    assembly.graph.follow(generator.exists, events.started);
    assembly.graph.follow(events.applied, generator.ready);
    for source in spec.sources().iter() {
        let source = Reference::new(
            source.node,
            "",
            &generator.namespace,
            generator.object.span(),
        );
        if source.is_unknown() {
            continue;
        }
        let resource = assembly.resource(generator.cluster, source.resource());
        let need = Need::new(
            generator.phase,
            resource,
            events.started,
            events.applied,
            retry_policy.clone(),
            source.span,
        );
        let needer = format!("ArtifactGenerator {}", generator.object.name());
        assembly.graph.insert_need(need.by(needer));
    }
    for output in outputs.iter().map(OutputArtifact::of) {
        assembly.place(step, external_artifact(spec, output), Placing::default());
    }
}

/// The object that stands for one of a generator's outputs. Unlike a real one, it has the generator's
/// `sources` and the output's `copy` as its spec, so that [`origin`] can trace its files.
fn external_artifact(generator: ArtifactGenerator<'_>, output: OutputArtifact<'_>) -> Object {
    let span = output.name().span;
    let metadata = [("name", output.name().clone())];
    let spec = [
        ("sources", generator.sources().node.clone()),
        ("copy", output.copies().node.clone()),
    ];
    let fields = [
        (
            "apiVersion",
            Node::string("source.toolkit.fluxcd.io/v1", span),
        ),
        ("kind", Node::string("ExternalArtifact", span)),
        ("metadata", Node::mapping(metadata, span)),
        ("spec", Node::mapping(spec, span)),
    ];
    Object::new(Node::mapping(fields, span))
}

/// Where a path of an artifact was copied from.
pub(super) struct CopiedFrom {
    pub(super) source: Reference,
    pub(super) path: String,
    /// Relative paths lead to the same files in the source as in the artifact.
    pub(super) keeps_layout: bool,
}

/// A directory of the source called `alias` that appears in the artifact at `to`.
struct CopiedDirectory<'a> {
    alias: &'a str,
    from: String,
    to: String,
}

impl<'a> CopiedDirectory<'a> {
    /// `None` for a copy of single files, or of whatever a pattern picks.
    fn of(copy: CopyOperation<'a>) -> Option<CopiedDirectory<'a>> {
        let (alias, pattern) = copy.from().strip_prefix('@')?.split_once('/')?;
        let mut to = path::join("", copy.to().strip_prefix("@artifact/")?)?;
        // `dir/**` copies what is in the directory, and `dir/` copies the directory itself.
        let contents_of = pattern.strip_suffix("**");
        let from = path::join("", contents_of.unwrap_or(pattern))?;
        let is_file =
            contents_of.is_none() && !pattern.ends_with('/') && !path::extension(&from).is_empty();
        if is_file || from.contains(['*', '?', '[', '{']) {
            return None;
        }
        if contents_of.is_none() {
            to = path::join(&to, path::file_name(&from))?;
        }
        Some(CopiedDirectory { alias, from, to })
    }

    /// The source's directory that stands for the artifact's top, if the copy renames nothing.
    fn source_top(&self) -> Option<&str> {
        let top = self.from.strip_suffix(&self.to)?;
        let ends_at_separator = top.is_empty() || self.to.is_empty() || top.ends_with('/');
        ends_at_separator.then(|| top.trim_end_matches('/'))
    }

    /// Whether the two lie to each other in the artifact as they do in one source.
    fn keeps_layout_with(&self, other: &CopiedDirectory<'_>) -> bool {
        let top = self.source_top();
        self.alias == other.alias && top.is_some() && top == other.source_top()
    }
}

/// Traces the path `inside` an artifact back to a source; `None` if no copied directory holds it.
pub(super) fn origin(artifact: &Placed, inside: &str) -> Option<CopiedFrom> {
    let inside = paths::clamped(inside);
    let spec = artifact.object.spec();
    let copies = OutputArtifact::of(spec).copies();
    let directories: Vec<_> = copies.iter().filter_map(CopiedDirectory::of).collect();
    // A later copy overwrites an earlier one.
    let last_holder = directories
        .iter()
        .rev()
        .find_map(|directory| Some((directory, path::within(&directory.to, &inside)?)));
    let (directory, rest) = match (last_holder, directories.as_slice()) {
        (Some(holder), _) => holder,
        // Flux scans a path without a kustomization, and so finds the only directory below it.
        (None, [only]) if copies.len() == 1 && path::within(&inside, &only.to).is_some() => {
            (only, "")
        }
        (None, _) => return None,
    };
    let sources = ArtifactGenerator::of(spec).sources();
    let source = sources
        .iter()
        .find(|source| source.alias() == directory.alias)?;
    let keeps_layout = directories.len() == copies.len()
        && copies.iter().all(|copy| copy.exclude().is_null())
        && directories
            .iter()
            .all(|other| directory.keeps_layout_with(other));
    Some(CopiedFrom {
        source: Reference::new(source.node, "", &artifact.namespace, artifact.object.span()),
        path: path::join(&directory.from, rest)?,
        keeps_layout,
    })
}
