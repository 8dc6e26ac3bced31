//! Writes the manifest of an extracted Application.

use serde_json::{Value as Json, json};
use wavegraph_graph::RemedyKind;
use wavegraph_graph::events::ObjectId;
use wavegraph_graph::plan::name_suffix;
use wavegraph_source::manifest::Object;

use super::parent::Parent;
use crate::edit::to_yaml;
use crate::engines::argocd::model::{ApplicationSpec, ObjectMeta, Source};
use crate::engines::argocd::{ArgoCd, WAVE};
use crate::fix::Proposal;
use crate::fix::requests::Request;

/// The annotation that limits which changed paths make Argo CD render again. The new path is not among them.
const GENERATE_PATHS: &str = "argocd.argoproj.io/manifest-generate-paths";

/// An Application to be written beside the one that it comes out of.
pub(super) struct NewApplication<'a> {
    pub(super) origin: &'a Object,
    /// The origin's.
    pub(super) sources: Vec<Source<'a>>,
    pub(super) name: String,
    wave: i64,
    pub(super) kind: RemedyKind,
    /// No cluster runs yet.
    is_fresh: bool,
    tracks_by_label: bool,
}

impl<'a> NewApplication<'a> {
    /// It is named after the Application that it comes out of, which `parent` applies as `declaration`.
    pub(super) fn beside(
        parent: &Parent<'a>,
        declaration: ObjectId,
        kind: RemedyKind,
        wave: i64,
    ) -> Self {
        let origin = parent.object(declaration);
        let mut name = format!("{}{}", origin.name(), name_suffix(kind));
        while parent.taken_names.contains(name.as_str()) {
            name.push_str(name_suffix(kind));
        }
        let engine = parent.analysis.engine::<ArgoCd>();
        let application = engine.application(parent.children[&declaration]);
        NewApplication {
            origin,
            sources: application
                .iter()
                .flat_map(|known| known.spec().sources())
                .collect(),
            name,
            wave,
            kind,
            is_fresh: parent.is_fresh,
            tracks_by_label: application
                .is_some_and(|known| !engine.settings.of(known.phase).tracks_by_annotation),
        }
    }

    /// What it holds, as summaries say it.
    pub(super) fn description(&self) -> String {
        let what = if self.kind == RemedyKind::SplitCrds {
            "the CRDs"
        } else {
            "custom resources"
        };
        format!("{what} of {}", self.origin.name())
    }

    /// Whether the origin may own a live copy of `object`, which it would prune once that has moved.
    /// Argo CD marks no CRD as its own (`reposerver/repository/repository.go`), but where it tracks by
    /// label, a chart's own label does the same.
    pub(super) fn is_tracked(&self, object: &Object) -> bool {
        let may_be_labelled =
            object.cataloged.is_some() || !object.label("app.kubernetes.io/instance").is_null();
        !self.is_fresh && (!object.is_crd() || (self.tracks_by_label && may_be_labelled))
    }

    pub(super) fn fails_on_shared_objects(&self) -> bool {
        ApplicationSpec::of_object(self.origin)
            .sync_policy()
            .fails_on_shared_resource()
    }

    /// Writes it with this source.
    pub(super) fn add_to(&self, proposal: &mut Proposal<'a>, source: Json) {
        let origin = self.origin;
        let text = format!(
            "# Applies {}, which cannot share its wave.\n{}",
            self.description(),
            to_yaml(&self.manifest(source))
        );
        let summary = format!(
            "add the Application {} in wave {}, for {}",
            self.name,
            self.wave,
            self.description()
        );
        proposal.act(summary, origin.name_span(), move |editor| {
            editor.add_document_after(&origin.node, &text)
        });
        if self.kind == RemedyKind::SplitCrds {
            proposal
                .honours
                .push(Request::SplitCrds(origin.name().to_owned()));
        }
    }

    pub(super) fn by_hand(&self, obstacle: String) -> Proposal<'a> {
        let summary = format!(
            "give {} an Application of their own, in wave {}",
            self.description(),
            self.wave
        );
        Proposal::impossible(summary, self.origin.name_span(), obstacle)
    }

    /// It has every setting of the origin but its source and wave. It has no finalizer, so deleting it
    /// deletes nothing else.
    fn manifest(&self, source: Json) -> Json {
        let mut metadata = json!({"name": self.name});
        for key in ["namespace", "labels"] {
            if let Some(value) = self.origin.metadata().get(key) {
                metadata[key] = json!(value);
            }
        }
        for annotation in ObjectMeta::of_object(self.origin).annotations().entries() {
            if annotation.key != GENERATE_PATHS {
                metadata["annotations"][annotation.key.as_str()] = json!(annotation.value);
            }
        }
        metadata["annotations"][WAVE] = json!(self.wave.to_string());
        let mut spec = json!({});
        for setting in self.origin.spec().entries() {
            match setting.key.as_str() {
                "source" | "sources" | "sourceHydrator" => spec["source"] = source.clone(),
                key => spec[key] = json!(setting.value),
            }
        }
        if self.kind == RemedyKind::SplitCrds {
            spec["syncPolicy"] = self.policy_for_crds();
        }
        json!({"apiVersion": self.origin.api_version(), "kind": "Application", "metadata": metadata, "spec": spec})
    }

    /// It never prunes, since a CRD takes its resources with it. Large CRDs need server-side apply.
    fn policy_for_crds(&self) -> Json {
        let old = ApplicationSpec::of_object(self.origin).sync_policy();
        let mut policy = json!({});
        if let Json::Object(mut automated) = json!(old.automated().node) {
            automated.shift_remove("prune");
            policy["automated"] = Json::Object(automated);
        }
        if old.retry().node.is_mapping() {
            policy["retry"] = json!(old.retry().node);
        }
        let mut options = vec!["ServerSideApply=true"];
        // Without this, a sync would overwrite what the inherited `ignoreDifferences` leaves to others.
        options.extend(old.respect_ignore_differences().map(|option| option.str()));
        policy["syncOptions"] = json!(options);
        policy
    }
}
