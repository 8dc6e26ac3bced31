//! A repository's phases in columns, with their findings.

mod build;
pub(crate) mod page;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use wavegraph_graph::drawing::Drawing;
use wavegraph_graph::text::pretty_json;

use crate::check::Finding;

const VERSION: u32 = 1;

/// Phases in columns, with the edges between them.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Picture {
    /// The version of this format.
    version: u32,
    #[serde(flatten)]
    drawing: Drawing,
    findings: Vec<Finding>,
}

impl Picture {
    /// A standalone SVG image, with a legend.
    pub fn to_svg(&self) -> String {
        self.drawing.to_svg()
    }

    /// A graph for Graphviz's `dot`.
    pub fn to_dot(&self) -> String {
        self.drawing.to_dot()
    }

    /// A Mermaid flowchart. What exceeds Mermaid's default limits is left out, and the chart says so.
    pub fn to_mermaid(&self) -> String {
        self.drawing.to_mermaid()
    }

    /// The picture's data, in a versioned format.
    pub fn to_json(&self) -> String {
        pretty_json(self)
    }

    /// Only the phase with this id, all that it comes after and all that comes after it.
    pub(crate) fn around(mut self, id: &str) -> Picture {
        self.drawing.keep_around(id);
        let ids: FxHashSet<&String> = self.drawing.phases.iter().map(|card| &card.id).collect();
        self.findings.retain(|finding| {
            finding
                .phase
                .as_ref()
                .is_some_and(|phase| ids.contains(phase))
        });
        self
    }
}
