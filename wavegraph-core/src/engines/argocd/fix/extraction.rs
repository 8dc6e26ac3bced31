//! New Applications, taken out of one that cannot be given a workable wave as a whole.

use indexmap::IndexSet;
use wavegraph_graph::events::{Mobility, ObjectId};
use wavegraph_graph::{RemedyKind, ResourceKind};

use super::constraints::WaveConstraint;
use super::new_application::NewApplication;
use super::parent::Parent;
use super::{crds, relocation};
use crate::fix::Proposal;

/// Part of an Application that gets an Application of its own. `origin` and `provider` are
/// Application objects that the parent applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ExtractedApplication {
    /// The CRDs of `origin`, to come before it.
    Crds { origin: ObjectId },
    /// The custom resources of `origin` whose kinds `provider` serves, to come after both.
    Resources {
        origin: ObjectId,
        provider: ObjectId,
    },
}

impl ExtractedApplication {
    /// The extractions that would take over one end of a constraint.
    pub(super) fn for_constraint(
        parent: &Parent,
        constraint: &WaveConstraint,
    ) -> impl Iterator<Item = ExtractedApplication> + use<> {
        let moved = Self::Resources {
            origin: constraint.then,
            provider: constraint.first,
        };
        Self::split_for(parent, constraint)
            .into_iter()
            .chain(moved.takes_user(parent, constraint).then_some(moved))
    }

    pub(super) fn split_for(
        parent: &Parent,
        constraint: &WaveConstraint,
    ) -> Option<ExtractedApplication> {
        Some(Self::Crds {
            origin: constraint.first,
        })
        .filter(|split| split.takes_provider(parent, constraint))
    }

    /// The Application that this comes out of.
    pub(super) fn origin(&self) -> ObjectId {
        match *self {
            Self::Crds { origin } | Self::Resources { origin, .. } => origin,
        }
    }

    pub(super) fn is_split(&self) -> bool {
        matches!(self, Self::Crds { .. })
    }

    /// Whether `object` is applied by the very Application that this comes out of.
    fn may_take(&self, parent: &Parent, object: ObjectId) -> bool {
        parent.children.get(&self.origin()) == Some(&parent.analysis.assembly.object(object).phase)
    }

    fn takes(&self, parent: &Parent, object: ObjectId) -> bool {
        self.may_take(parent, object) && self.resources(parent).contains(&object)
    }

    /// The custom resources that it takes.
    fn resources(&self, parent: &Parent) -> IndexSet<ObjectId> {
        let Self::Resources { origin, provider } = *self else {
            return IndexSet::new();
        };
        let graph = parent.analysis.graph();
        let mut resources = IndexSet::new();
        for &index in parent.constraints_between(provider, origin) {
            let need = graph.need(parent.constraints[index].need);
            if graph.resource(need.resource).kind() == ResourceKind::Api
                && let Some(object) = need.object
                && graph.mobility(object) == Mobility::Later
                && self.may_take(parent, object)
            {
                resources.insert(object);
            }
        }
        resources
    }

    /// Whether it takes the constraint's provider.
    pub(super) fn takes_provider(&self, parent: &Parent, constraint: &WaveConstraint) -> bool {
        constraint.first == self.origin()
            && constraint
                .provision
                .object
                .is_some_and(|object| match self {
                    Self::Crds { .. } => {
                        self.may_take(parent, object)
                            && parent.analysis.graph().mobility(object) == Mobility::Earlier
                    }
                    Self::Resources { .. } => self.takes(parent, object),
                })
    }

    /// Whether it takes the constraint's user.
    pub(super) fn takes_user(&self, parent: &Parent, constraint: &WaveConstraint) -> bool {
        constraint.then == self.origin()
            && parent
                .analysis
                .graph()
                .need(constraint.need)
                .object
                .is_some_and(|object| self.takes(parent, object))
    }

    /// Whether the need is the Application's own, such as its project, which the copy has too.
    pub(super) fn shares_need(&self, parent: &Parent, constraint: &WaveConstraint) -> bool {
        constraint.then == self.origin()
            && parent
                .analysis
                .graph()
                .need(constraint.need)
                .object
                .is_none()
    }

    pub(super) fn proposal<'a>(&self, parent: &Parent<'a>, wave: i64) -> Proposal<'a> {
        let kind = if self.is_split() {
            RemedyKind::SplitCrds
        } else {
            RemedyKind::MoveResources
        };
        let analysis = parent.analysis;
        let phase = parent.children[&self.origin()];
        let new = NewApplication::beside(parent, self.origin(), kind, wave);
        match self {
            Self::Crds { .. } => crds::split(analysis, phase, new),
            Self::Resources { .. } => {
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
