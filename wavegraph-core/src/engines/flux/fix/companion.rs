//! A new Kustomization beside an existing one, with a directory beside its directory.
//!
//! The new one is called the companion. The existing one, whose settings it copies, is the original.

use serde_json::{Value as Json, json};
use wavegraph_graph::PhaseKind;
use wavegraph_render::kustomize;
use wavegraph_source::{Node, ReadError, path};

use super::timing::{RETRY_INTERVAL, TIMEOUT, checks_for_long, retries_slowly};
use super::written::{agrees, can_be_copied, document_of, span_of};
use crate::analysis::Analysis;
use crate::edit::to_yaml;
use crate::engines::flux::model::{ObjectHeader, UnitSpec};
use crate::engines::flux::{Flux, Unit};
use crate::fix::Proposal;

/// Which keys of its original's spec a companion takes over.
pub(super) type Inherits = fn(&str) -> bool;

/// Which settings of the original are copied. The patches that change the original may reach the companion
/// too, or may not, and only a trial can tell. So both ways are tried in turn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Copying {
    AsWritten,
    AsPatched,
}

impl Copying {
    pub(super) const IN_TURN: [Copying; 2] = [Copying::AsWritten, Copying::AsPatched];
}

pub(super) struct Companion<'a> {
    original: &'a Unit,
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
        original: &'a Unit,
        suffix: &str,
        inherits: Inherits,
        copying: Copying,
    ) -> Result<Companion<'a>, &'static str> {
        let is_editable = original.placed.is_some() && original.kind == PhaseKind::Kustomization;
        let document = document_of(analysis, &original.object)
            .filter(|_| is_editable)
            .ok_or("the Kustomization that applies it is a root, or is generated")?;
        let written = ObjectHeader::of(&document);
        let rendered = ObjectHeader::of(&original.object.node);
        let directory = directory_beside(analysis, original, suffix)?;

        let mut metadata = json!({"name": format!("{}-{suffix}", written.name())});
        if let Some(namespace) = written.namespace() {
            metadata["namespace"] = json!(namespace);
        }
        if let Some(labels) = setting(analysis, written.labels(), rendered.labels(), copying)? {
            metadata["labels"] = labels;
        }
        if let Some(annotations) = setting(
            analysis,
            written.annotations(),
            rendered.annotations(),
            copying,
        )? {
            metadata["annotations"] = annotations;
        }

        let written_path = UnitSpec::of(written.spec()).path().non_empty();
        let own_path = written_path.unwrap_or(original.common().path().str());
        let mut spec = json!({"path": format!("{}-{suffix}", own_path.trim_end_matches('/'))});
        for entry in original.spec().entries() {
            let key = entry.key.as_str();
            if inherits(key)
                && let Some(value) =
                    setting(analysis, written.spec().field(key), &entry.value, copying)?
            {
                spec[key] = value;
            }
        }
        // Others will wait for the companion, so one failure must not hold them up for long.
        if retries_slowly(original) {
            spec["retryInterval"] = json!(RETRY_INTERVAL);
        }
        if checks_for_long(original) {
            spec["timeout"] = json!(TIMEOUT);
        }
        let api_version = original.object.api_version();
        let document = json!({"apiVersion": api_version, "kind": "Kustomization", "metadata": metadata, "spec": spec});
        Ok(Companion {
            original,
            inherits,
            copying,
            name: format!("{}-{suffix}", original.name()),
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
        let original = self.original;
        let text = to_yaml(&self.document);
        let index = to_yaml(
            &json!({"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization", "resources": files}),
        );
        let index_file = path::child(&self.directory, "kustomization.yaml");
        if self.copying == Copying::AsPatched {
            summary += &format!(", with the settings that patches give {}", original.name());
        }
        proposal.act(summary, span_of(original), move |editor| {
            editor.add_document_after(&original.object.node, &text)?;
            editor.create(&index_file, index.clone())
        });
        let name = self.name.clone();
        let inherits = self.inherits;
        proposal
            .require(move |after| has_original_settings(after, &name, original.name(), inherits));
    }
}

fn directory_beside(
    analysis: &Analysis,
    original: &Unit,
    suffix: &str,
) -> Result<String, &'static str> {
    let beside = original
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

/// What to write for one of the original's settings, given its text and its value once rendered.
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
    Ok((!value.is_null()).then(|| json!(value)))
}

/// Checks, after the edit, that the companion has the settings of the original. Each cluster that reads
/// the file is checked, since each has its own patches.
fn has_original_settings(
    after: &Analysis,
    name: &str,
    original: &str,
    inherits: Inherits,
) -> Result<(), String> {
    let units = &after.engine::<Flux>().units;
    let kustomizations = |name| {
        let namesakes = units.called(name);
        namesakes.filter(|unit| unit.kind == PhaseKind::Kustomization)
    };
    for new in kustomizations(name) {
        let old = kustomizations(original)
            .find(|unit| unit.cluster == new.cluster && unit.namespace == new.namespace);
        let Some(old) = old else {
            continue;
        };
        for entry in old.spec().entries().iter().chain(new.spec().entries()) {
            let key = entry.key.as_str();
            // The companion may have shorter waits than the original.
            let must_match = inherits(key) && !matches!(key, "retryInterval" | "timeout");
            if must_match && old.spec().field(key) != new.spec().field(key) {
                return Err(format!(
                    "patches would leave {name} with another `{key}` than {original} has"
                ));
            }
        }
        // A label may choose the controller, as `sharding.fluxcd.io/key` does.
        if ObjectHeader::of(&old.object.node).labels()
            != ObjectHeader::of(&new.object.node).labels()
        {
            return Err(format!(
                "patches would leave {name} with other labels than {original} has"
            ));
        }
    }
    Ok(())
}

/// Whether some Kustomization would apply this directory unasked. Flux takes every manifest below a
/// path that has no kustomization file.
fn is_scanned(analysis: &Analysis, directory: &str) -> bool {
    let units = &analysis.engine::<Flux>().units;
    path::ancestors(path::parent(directory))
        .take_while(|outer| kustomize::file_in(analysis.sources(), outer).is_none())
        .any(|outer| units.building(outer).next().is_some())
}
