//! The Kubernetes objects that a repository's phases apply.

use rustc_hash::FxHashSet;
use serde::Serialize;
use wavegraph_source::{Location, Node};

use super::Platform;
use crate::analysis::Analysis;
use crate::engines::Placed;

/// A Kubernetes object, as the phase that applies it renders it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Object {
    /// The id of the phase that applies it.
    pub phase: String,
    /// Its `apiVersion`.
    pub api_version: String,
    /// Its kind.
    pub kind: String,
    /// The namespace that it ends up in. None if it has none, or if that is unknown.
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
    /// The chart or manifest that was not read, if its catalog entry stands in with this object.
    pub stands_in_for: Option<String>,
    /// Where it is written, or else where its phase is declared.
    pub location: Location,
    #[serde(skip)]
    document: Node,
}

impl Object {
    /// The whole object as JSON. For a Secret, that includes its values.
    pub fn manifest(&self) -> String {
        serde_json::json!(self.document).to_string()
    }
}

impl Platform {
    /// Every object that a phase applies or that its controllers are known to make.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        // A phase that environments share has its objects as the first of them renders it.
        let mut seen = FxHashSet::default();
        self.analyses.iter().flat_map(move |analysis| {
            let mut own = analysis.own_phases();
            own.retain(|phase| seen.insert(&analysis.phases[phase.index()].id));
            let all = analysis.assembly.objects().map(|(_, placed)| placed);
            all.filter(move |placed| own.binary_search(&placed.phase).is_ok())
                .map(|placed| Object::of(analysis, placed))
        })
    }
}

impl Object {
    fn of(analysis: &Analysis, placed: &Placed) -> Object {
        let object = &placed.object;
        let has_namespace = !placed.namespace.is_empty();
        Object {
            phase: analysis.graph().phase(placed.phase).id.clone(),
            api_version: object.api_version().to_owned(),
            kind: object.kind().to_owned(),
            namespace: has_namespace.then(|| placed.namespace.to_string()),
            name: object.name().to_owned(),
            stands_in_for: object.cataloged.as_deref().map(str::to_owned),
            location: analysis.location(object.span(), Some(placed.phase)),
            document: object.node.clone(),
        }
    }
}
