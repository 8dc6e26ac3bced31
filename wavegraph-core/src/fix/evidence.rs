//! What an analysis tells the planner.

use wavegraph_source::manifest::Delivery;
use wavegraph_source::{Location, Span};

use crate::check::Analysis;
use crate::graph::{Need, PhaseId, Provision, Verdicts};
use crate::plan::{Evidence, Plan};

impl Analysis {
    pub(crate) fn plan(&self) -> Plan {
        Plan::new(self.graph(), self)
    }
}

impl Evidence for Analysis {
    fn verdicts(&self) -> &Verdicts {
        &self.verdicts
    }

    fn locate(&self, span: Span, phase: PhaseId) -> Option<Location> {
        self.sources().locate(self.local_span(span, Some(phase)))
    }

    fn can_split(&self, provision: &Provision) -> bool {
        provision
            .object
            .map(|object| &self.assembly.object(object).object)
            .is_none_or(|object| object.is_crd() && object.delivery != Delivery::RunTime)
    }

    fn can_move(&self, need: &Need) -> bool {
        need.object
            .map(|object| &self.assembly.object(object).object)
            .is_some_and(|object| {
                let is_custom = !self
                    .context
                    .catalog()
                    .is_built_in(object.group(), object.kind());
                is_custom && object.cataloged.is_none() && self.sources().is_local(object.span())
            })
    }
}
