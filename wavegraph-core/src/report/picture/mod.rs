//! A repository's phases in columns, with their findings.

mod build;
pub(crate) mod page;

use rustc_hash::FxHashSet;
use schemars::JsonSchema;
use serde::Serialize;
use wavegraph_graph::drawing::Drawing;
use wavegraph_graph::text::pretty_json;

use crate::analysis::Part;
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
    pub(crate) fn around(&self, id: &str) -> Picture {
        self.reduced_to(self.drawing.around(id), false)
    }

    /// Only one environment of the analysis that was drawn.
    fn of_environment(&self, part: &Part) -> Picture {
        let phases = part.phases.iter().map(|phase| phase.index());
        self.reduced_to(self.drawing.among(phases), true)
    }

    /// `with_config` keeps the findings that are of no phase.
    fn reduced_to(&self, drawing: Drawing, with_config: bool) -> Picture {
        let ids: FxHashSet<&String> = drawing.phases.iter().map(|card| &card.id).collect();
        let is_kept = |finding: &&Finding| match &finding.phase {
            Some(phase) => ids.contains(phase),
            None => with_config,
        };
        Picture {
            version: VERSION,
            findings: self.findings.iter().filter(is_kept).cloned().collect(),
            drawing,
        }
    }
}
