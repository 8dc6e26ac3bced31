//! New Applications, taken out of one that cannot be given a workable wave as a whole.

use indexmap::IndexSet;
use serde_json::{Value as Json, json};
use wavegraph_graph::events::{Mobility, ObjectId};
use wavegraph_graph::plan::name_suffix;
use wavegraph_graph::{RemedyKind, ResourceKind};
use wavegraph_source::Node;
use wavegraph_source::manifest::Object;

use super::demands::Demand;
use super::parent::Parent;
use super::{crds, relocation};
use crate::edit::to_yaml;
use crate::engines::argocd::{ArgoCd, WAVE};
use crate::fix::Proposal;
use crate::fix::requests::Request;

/// The annotation that limits which changed paths make Argo CD render again. The new path is not among them.
const GENERATE_PATHS: &str = "argocd.argoproj.io/manifest-generate-paths";

/// Each names Applications by their objects in the parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Offshoot {
    /// The CRDs `of` an Application, to come before it.
    Crds { of: ObjectId },
    /// The custom resources `of` an Application whose kinds `provider` serves, to come after both.
    Resources { of: ObjectId, provider: ObjectId },
}

impl Offshoot {
    /// The offshoots that would take over one end of a demand.
    pub(super) fn for_demand(
        parent: &Parent,
        demand: &Demand,
    ) -> impl Iterator<Item = Offshoot> + use<> {
        let moved = Offshoot::Resources {
            of: demand.then,
            provider: demand.first,
        };
        Offshoot::split_for(parent, demand)
            .into_iter()
            .chain(moved.uses(parent, demand).then_some(moved))
    }

    pub(super) fn split_for(parent: &Parent, demand: &Demand) -> Option<Offshoot> {
        Some(Offshoot::Crds { of: demand.first }).filter(|split| split.provides(parent, demand))
    }

    pub(super) fn of(&self) -> ObjectId {
        let (Offshoot::Crds { of } | Offshoot::Resources { of, .. }) = *self;
        of
    }

    pub(super) fn is_split(&self) -> bool {
        matches!(self, Offshoot::Crds { .. })
    }

    /// Whether `object` is applied by the very Application that this comes out of.
    fn may_take(&self, parent: &Parent, object: ObjectId) -> bool {
        parent.children.get(&self.of()) == Some(&parent.analysis.assembly.object(object).phase)
    }

    fn takes(&self, parent: &Parent, object: ObjectId) -> bool {
        self.may_take(parent, object) && self.resources(parent).contains(&object)
    }

    /// The custom resources that it takes.
    fn resources(&self, parent: &Parent) -> IndexSet<ObjectId> {
        let Offshoot::Resources { of, provider } = *self else {
            return IndexSet::new();
        };
        let graph = parent.analysis.graph();
        let between = parent
            .demands
            .iter()
            .filter(|demand| (demand.first, demand.then) == (provider, of));
        let needs = between.map(|demand| graph.need(demand.need));
        let movable =
            needs.filter(|need| graph.resource(need.resource).kind() == ResourceKind::Api);
        movable
            .filter_map(|need| need.object)
            .filter(|&object| {
                graph.mobility(object) == Mobility::Later && self.may_take(parent, object)
            })
            .collect()
    }

    /// Whether it takes the demand's provider.
    pub(super) fn provides(&self, parent: &Parent, demand: &Demand) -> bool {
        demand.first == self.of()
            && demand.provision.object.is_some_and(|object| match self {
                Offshoot::Crds { .. } => {
                    self.may_take(parent, object)
                        && parent.analysis.graph().mobility(object) == Mobility::Earlier
                }
                Offshoot::Resources { .. } => self.takes(parent, object),
            })
    }

    /// Whether it takes the demand's user.
    pub(super) fn uses(&self, parent: &Parent, demand: &Demand) -> bool {
        demand.then == self.of()
            && parent
                .analysis
                .graph()
                .need(demand.need)
                .object
                .is_some_and(|object| self.takes(parent, object))
    }

    /// Whether the need is the Application's own, such as its project, which the copy has too.
    pub(super) fn shares(&self, parent: &Parent, demand: &Demand) -> bool {
        demand.then == self.of() && parent.analysis.graph().need(demand.need).object.is_none()
    }

    pub(super) fn proposal<'a>(&self, parent: &Parent<'a>, wave: i64) -> Proposal<'a> {
        let kind = if self.is_split() {
            RemedyKind::SplitCrds
        } else {
            RemedyKind::MoveResources
        };
        let (analysis, origin) = (parent.analysis, parent.object(self.of()));
        let mut name = format!("{}{}", origin.name(), name_suffix(kind));
        while analysis
            .graph()
            .phases()
            .iter()
            .any(|phase| phase.name == name)
        {
            name.push_str(name_suffix(kind));
        }
        let phase = parent.children[&self.of()];
        let engine = analysis.engine::<ArgoCd>();
        let application = engine.application(phase);
        let new = NewApplication {
            origin,
            sources: application.map_or(&[][..], |application| application.sources()),
            name,
            wave,
            kind,
            is_fresh: parent.is_fresh,
            tracks_by_label: application
                .is_some_and(|known| !engine.settings[&known.home].tracks_by_annotation),
        };
        match self {
            Offshoot::Crds { .. } => crds::split(analysis, phase, new),
            Offshoot::Resources { .. } => {
                let objects = self
                    .resources(parent)
                    .into_iter()
                    .map(|id| parent.object(id))
                    .collect();
                relocation::relocate(analysis, objects, new)
            }
        }
    }
}

/// An Application to be written beside the one that it comes out of.
pub(super) struct NewApplication<'a> {
    pub(super) origin: &'a Object,
    /// The origin's.
    pub(super) sources: &'a [Node],
    pub(super) name: String,
    wave: i64,
    pub(super) kind: RemedyKind,
    /// No cluster runs yet.
    is_fresh: bool,
    tracks_by_label: bool,
}

impl<'a> NewApplication<'a> {
    /// What it holds, as summaries say it.
    pub(super) fn cargo(&self) -> String {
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
        self.origin
            .spec()
            .at("syncPolicy.syncOptions")
            .strings()
            .any(|option| option == "FailOnSharedResource=true")
    }

    /// Writes it with this source.
    pub(super) fn add_to(&self, proposal: &mut Proposal<'a>, source: Json) {
        let origin = self.origin;
        let text = format!(
            "# Applies {}, which cannot share its wave.\n{}",
            self.cargo(),
            to_yaml(&self.manifest(source))
        );
        let summary = format!(
            "add the Application {} in wave {}, for {}",
            self.name,
            self.wave,
            self.cargo()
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
            self.cargo(),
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
        let annotations = self.origin.metadata().field("annotations").entries();
        for annotation in annotations
            .iter()
            .filter(|annotation| annotation.key != GENERATE_PATHS)
        {
            metadata["annotations"][annotation.key.as_str()] = json!(annotation.value);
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
        let old = self.origin.spec().field("syncPolicy");
        let mut policy = json!({});
        for key in ["automated", "retry"]
            .into_iter()
            .filter(|key| old.field(key).is_mapping())
        {
            policy[key] = json!(old.field(key));
        }
        if let Some(automated) = policy.get_mut("automated").and_then(Json::as_object_mut) {
            automated.shift_remove("prune");
        }
        // Without this, a sync would overwrite what the inherited `ignoreDifferences` leaves to others.
        let respect = old
            .field("syncOptions")
            .strings()
            .find(|&option| option == "RespectIgnoreDifferences=true");
        policy["syncOptions"] = json!(
            ["ServerSideApply=true"]
                .into_iter()
                .chain(respect)
                .collect::<Vec<_>>()
        );
        policy
    }
}
