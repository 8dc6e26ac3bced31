//! A new Kustomization beside an existing one, with a directory beside its directory.

use serde_json::{Value as Json, json};

use super::written::{document_of, span_of, to_json};
use crate::check::Analysis;
use crate::edit::to_yaml;
use crate::engine::flux::Unit;
use crate::fix::Proposal;
use crate::graph::PhaseKind;
use crate::render::kustomize;
use crate::source::{Node, ReadError, path};

/// The settings that say how a Kustomization reaches its source and its cluster.
const INHERITED: [&str; 7] =
    ["interval", "retryInterval", "timeout", "prune", "sourceRef", "serviceAccountName", "kubeConfig"];

pub(super) struct Companion<'a> {
    model: &'a Unit,
    written: Node,
    /// Its name once rendered.
    pub(super) name: String,
    pub(super) directory: String,
    pub(super) document: Json,
}

impl<'a> Companion<'a> {
    /// The error says why there can be none.
    pub(super) fn of(
        analysis: &Analysis,
        model: &'a Unit,
        suffix: &str,
    ) -> Result<Companion<'a>, &'static str> {
        let written = document_of(analysis, &model.object)
            .filter(|_| model.placed.is_some() && model.kind == PhaseKind::Kustomization);
        let written = written.ok_or("the Kustomization that applies it is a root, or is generated")?;
        let beside = model
            .directory
            .as_ref()
            .filter(|directory| !directory.is_empty() && path::top(directory).is_empty());
        let directory =
            format!("{}-{suffix}", beside.ok_or("there is no room for a directory beside its own")?);
        if analysis.sources().resolve(&directory) != Err(ReadError::Missing) {
            return Err("the directory for it exists already");
        }
        if is_scanned(analysis, &directory) {
            return Err(
                "another Kustomization would apply the new directory too, since it has no kustomization file",
            );
        }
        let mut metadata = json!({"name": format!("{}-{suffix}", written.at("metadata.name").str())});
        for key in
            ["namespace", "labels"].into_iter().filter(|key| !written.field("metadata").field(key).is_null())
        {
            metadata[key] = to_json(written.field("metadata").field(key));
        }
        let own_path = written.at("spec.path").filled().unwrap_or(model.spec().field("path").str());
        let spec = json!({"path": format!("{}-{suffix}", own_path.trim_end_matches('/'))});
        let document = json!({"apiVersion": model.object.api_version(), "kind": "Kustomization", "metadata": metadata, "spec": spec});
        let mut companion =
            Companion { model, written, name: format!("{}-{suffix}", model.name()), directory, document };
        companion.inherit(&INHERITED);
        Ok(companion)
    }

    /// Copies settings as the model's file has them, or else as its overlays leave them.
    pub(super) fn inherit(&mut self, keys: &[&str]) {
        for &key in keys {
            if let Some(value) = self.written.field("spec").get(key).or(self.model.spec().get(key)) {
                self.document["spec"][key] = to_json(value);
            }
        }
    }

    /// Adds the Kustomization, and the kustomization file that lists `files`.
    pub(super) fn add_to(&self, proposal: &mut Proposal<'a>, summary: String, files: &[String]) {
        let (model, text) = (self.model, to_yaml(&self.document));
        let index = to_yaml(
            &json!({"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": files}),
        );
        let index_file = path::child(&self.directory, "kustomization.yaml");
        proposal.act(summary, span_of(model), move |editor| {
            editor.add_document_after(&model.object.node, &text)?;
            editor.create(&index_file, index.clone())
        });
    }
}

/// Whether some Kustomization takes everything in the directories around this one.
fn is_scanned(analysis: &Analysis, directory: &str) -> bool {
    let outward = path::ancestors(path::parent(directory));
    let open: Vec<_> =
        outward.take_while(|outer| kustomize::file_in(analysis.sources(), outer).is_none()).collect();
    analysis
        .engines
        .flux
        .units
        .iter()
        .any(|unit| unit.directory.as_deref().is_some_and(|scanned| open.contains(&scanned)))
}
