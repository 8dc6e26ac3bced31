//! A new Kustomization beside an existing one, with a directory beside its directory.

use serde_json::{Value as Json, json};
use wavegraph_graph::PhaseKind;
use wavegraph_render::kustomize;
use wavegraph_source::{Node, ReadError, path};

use super::timing::{RETRY_INTERVAL, TIMEOUT, checks_for_long, retries_slowly};
use super::written::{agrees, can_be_copied, document_of, span_of, to_json};
use crate::analysis::Analysis;
use crate::edit::to_yaml;
use crate::engines::flux::{Flux, Unit};
use crate::fix::Proposal;

/// Which keys of its model's spec a companion takes over.
pub(super) type Inherits = fn(&str) -> bool;

/// What the model's parents patch in may reach the companion by the same patches, or not at all.
/// Only a trial can tell which.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Copying {
    AsWritten,
    AsPatched,
}

impl Copying {
    pub(super) const IN_TURN: [Copying; 2] = [Copying::AsWritten, Copying::AsPatched];
}

pub(super) struct Companion<'a> {
    model: &'a Unit,
    inherits: Inherits,
    copying: Copying,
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
        inherits: Inherits,
        copying: Copying,
    ) -> Result<Companion<'a>, &'static str> {
        let written = document_of(analysis, &model.object)
            .filter(|_| model.placed.is_some() && model.kind == PhaseKind::Kustomization);
        let written =
            written.ok_or("the Kustomization that applies it is a root, or is generated")?;
        let directory = directory_beside(analysis, model, suffix)?;
        let copy = |section: &str, key: &str| {
            let (own, effective) = (
                written.field(section).field(key),
                model.object.node.field(section).field(key),
            );
            setting(analysis, own, effective, copying)
        };

        let mut metadata =
            json!({"name": format!("{}-{suffix}", written.at("metadata.name").str())});
        if let Some(namespace) = written.field("metadata").get("namespace") {
            metadata["namespace"] = to_json(namespace);
        }
        for key in ["labels", "annotations"] {
            if let Some(value) = copy("metadata", key)? {
                metadata[key] = value;
            }
        }
        let own_path = written
            .at("spec.path")
            .non_empty()
            .unwrap_or(model.spec().field("path").str());
        let mut spec = json!({"path": format!("{}-{suffix}", own_path.trim_end_matches('/'))});
        for entry in model
            .spec()
            .entries()
            .iter()
            .filter(|entry| inherits(&entry.key))
        {
            if let Some(value) = copy("spec", &entry.key)? {
                spec[entry.key.as_str()] = value;
            }
        }
        // Others will wait for it.
        if retries_slowly(model) {
            spec["retryInterval"] = json!(RETRY_INTERVAL);
        }
        if checks_for_long(model) {
            spec["timeout"] = json!(TIMEOUT);
        }
        let api_version = model.object.api_version();
        let document = json!({"apiVersion": api_version, "kind": "Kustomization", "metadata": metadata, "spec": spec});
        Ok(Companion {
            model,
            inherits,
            copying,
            name: format!("{}-{suffix}", model.name()),
            directory,
            document,
        })
    }

    /// Adds the Kustomization, and the kustomization file that lists `files`.
    pub(super) fn add_to(
        &self,
        proposal: &mut Proposal<'a>,
        mut summary: String,
        files: &[String],
    ) {
        let (model, text) = (self.model, to_yaml(&self.document));
        let index = to_yaml(
            &json!({"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": files}),
        );
        let index_file = path::child(&self.directory, "kustomization.yaml");
        if self.copying == Copying::AsPatched {
            summary += &format!(", with the settings that patches give {}", model.name());
        }
        proposal.act(summary, span_of(model), move |editor| {
            editor.add_document_after(&model.object.node, &text)?;
            editor.create(&index_file, index.clone())
        });
        let (name, inherits) = (self.name.clone(), self.inherits);
        proposal
            .require(move |after| has_its_models_settings(after, &name, model.name(), inherits));
    }
}

fn directory_beside(
    analysis: &Analysis,
    model: &Unit,
    suffix: &str,
) -> Result<String, &'static str> {
    let beside = model
        .directory
        .as_ref()
        .filter(|directory| !directory.is_empty() && path::top(directory).is_empty());
    let directory = format!(
        "{}-{suffix}",
        beside.ok_or("there is no room for a directory beside its own")?
    );
    if analysis.sources().resolve(&directory) != Err(ReadError::Missing) {
        return Err("the directory for it exists already");
    }
    if is_scanned(analysis, &directory) {
        return Err(
            "another Kustomization would apply the new directory too, since it has no kustomization file",
        );
    }
    Ok(directory)
}

/// What to write for one of the model's settings, given its text and its value once rendered.
fn setting(
    analysis: &Analysis,
    written: &Node,
    effective: &Node,
    copying: Copying,
) -> Result<Option<Json>, &'static str> {
    let is_patched = copying == Copying::AsPatched && !agrees(written, effective);
    if is_patched && !can_be_copied(analysis, effective) {
        return Err(
            "a patch gives its Kustomization a setting with a variable or a secret, which cannot be copied",
        );
    }
    let value = if is_patched { effective } else { written };
    Ok((!value.is_null()).then(|| to_json(value)))
}

/// Holds in every cluster that reads the file, each with its own patches.
fn has_its_models_settings(
    after: &Analysis,
    name: &str,
    model: &str,
    inherits: Inherits,
) -> Result<(), String> {
    let kustomizations = || {
        after
            .engine::<Flux>()
            .units
            .iter()
            .filter(|unit| unit.kind == PhaseKind::Kustomization)
    };
    for new in kustomizations().filter(|unit| unit.name() == name) {
        let is_model = |unit: &&Unit| {
            unit.name() == model && (unit.cluster, &unit.namespace) == (new.cluster, &new.namespace)
        };
        let Some(old) = kustomizations().find(is_model) else {
            continue;
        };
        let keys = old
            .spec()
            .entries()
            .iter()
            .chain(new.spec().entries())
            .map(|entry| entry.key.as_str());
        // The companion may have shorter waits than its model.
        let mut compared =
            keys.filter(|key| inherits(key) && !matches!(*key, "retryInterval" | "timeout"));
        if let Some(key) = compared.find(|key| old.spec().field(key) != new.spec().field(key)) {
            return Err(format!(
                "patches would leave {name} with another `{key}` than {model} has"
            ));
        }
        // A label may choose the controller, as `sharding.fluxcd.io/key` does.
        if old.object.metadata().field("labels") != new.object.metadata().field("labels") {
            return Err(format!(
                "patches would leave {name} with other labels than {model} has"
            ));
        }
    }
    Ok(())
}

/// Whether some Kustomization takes everything in the directories around this one.
fn is_scanned(analysis: &Analysis, directory: &str) -> bool {
    let outward = path::ancestors(path::parent(directory));
    let open: Vec<_> = outward
        .take_while(|outer| kustomize::file_in(analysis.sources(), outer).is_none())
        .collect();
    analysis.engine::<Flux>().units.iter().any(|unit| {
        unit.directory
            .as_deref()
            .is_some_and(|scanned| open.contains(&scanned))
    })
}
