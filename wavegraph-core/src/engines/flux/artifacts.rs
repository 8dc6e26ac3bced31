//! ArtifactGenerators, which make new sources from parts of others.

use wavegraph_graph::events::{Need, ObjectId};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, path};

use super::sources::Reference;
use crate::engines::{Assembly, Placed, Placing, StepRules, retries};

pub(super) const GROUP: &str = "source.extensions.fluxcd.io";

/// Places the ExternalArtifacts that a generator makes once it has its sources. Each keeps the
/// generator's `sources` and its own `copy` as its spec.
pub(super) fn generate(assembly: &mut Assembly, id: ObjectId) {
    let generator = assembly.object(id).clone();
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
    let sources = generator.object.spec().field("sources");
    for source in sources.items() {
        let source = Reference::new(source, "", &generator.namespace, generator.object.span());
        if !source.is_unknown() {
            let resource = assembly.resource(generator.cluster, source.resource());
            let need = Need::new(
                generator.phase,
                resource,
                events.started,
                events.applied,
                retry_policy.clone(),
                source.span,
            );
            assembly
                .graph
                .insert_need(need.by(format!("ArtifactGenerator {}", generator.object.name())));
        }
    }
    for artifact in generator.object.spec().field("artifacts").items() {
        let span = artifact.field("name").span;
        let fields = [
            (
                "apiVersion",
                Node::string("source.toolkit.fluxcd.io/v1", span),
            ),
            ("kind", Node::string("ExternalArtifact", span)),
            (
                "metadata",
                Node::mapping([("name", artifact.field("name").clone())], span),
            ),
            (
                "spec",
                Node::mapping(
                    [
                        ("sources", sources.clone()),
                        ("copy", artifact.field("copy").clone()),
                    ],
                    span,
                ),
            ),
        ];
        let object = Object::new(Node::mapping(fields, span));
        assembly.place(step, object, Placing::default());
    }
}

/// Where a path of an artifact was copied from.
pub(super) struct Origin {
    pub(super) source: Reference,
    pub(super) path: String,
    /// Relative paths lead to the same files in the source as in the artifact.
    pub(super) keeps_layout: bool,
}

/// A directory of the source called `alias` that appears in the artifact at `to`.
struct Graft<'a> {
    alias: &'a str,
    from: String,
    to: String,
}

impl<'a> Graft<'a> {
    /// `None` for a copy of single files, or of whatever a pattern picks.
    fn of(copy: &'a Node) -> Option<Graft<'a>> {
        let (alias, pattern) = copy
            .field("from")
            .str()
            .strip_prefix('@')?
            .split_once('/')?;
        let to = path::join("", copy.field("to").str().strip_prefix("@artifact/")?)?;
        let contents_of = pattern.strip_suffix("**");
        let from = path::join("", contents_of.unwrap_or(pattern))?;
        let is_file =
            contents_of.is_none() && !pattern.ends_with('/') && !path::extension(&from).is_empty();
        if is_file || from.contains(['*', '?', '[', '{']) {
            return None;
        }
        let to = if contents_of.is_some() {
            to
        } else {
            path::join(&to, path::file_name(&from))?
        };
        Some(Graft { alias, from, to })
    }

    /// The source's directory that stands for the artifact's top, if the graft renames nothing.
    fn top(&self) -> Option<(&str, &str)> {
        let top = self.from.strip_suffix(&self.to)?;
        (top.is_empty() || self.to.is_empty() || top.ends_with('/'))
            .then(|| (self.alias, top.trim_end_matches('/')))
    }
}

pub(super) fn origin(artifact: &Placed, inside: &str) -> Option<Origin> {
    let inside = path::join("", inside)?;
    let copies = artifact.object.spec().field("copy").items();
    let grafts: Vec<_> = copies.iter().filter_map(Graft::of).collect();
    let holder = grafts
        .iter()
        .rev()
        .find_map(|graft| Some((graft, path::within(&graft.to, &inside)?)));
    // Flux scans a path without a kustomization, and so finds the only directory below it.
    let below = grafts
        .first()
        .filter(|only| copies.len() == 1 && path::within(&inside, &only.to).is_some());
    let (graft, rest) = holder.or(below.map(|only| (only, "")))?;
    let sources = artifact.object.spec().field("sources").items();
    let source = sources
        .iter()
        .find(|source| source.field("alias").str() == graft.alias)?;
    let keeps_layout = grafts.len() == copies.len()
        && copies.iter().all(|copy| copy.field("exclude").is_null())
        && graft
            .top()
            .is_some_and(|top| grafts.iter().all(|other| other.top() == Some(top)));
    Some(Origin {
        source: Reference::new(source, "", &artifact.namespace, artifact.object.span()),
        path: path::join(&graft.from, rest)?,
        keeps_layout,
    })
}
