//! The interactive page: one file that needs nothing else. This gathers its data, and `script` draws it.

mod answer;
mod changes;
mod document;
mod impacts;
mod orders;
mod pack;

use std::collections::BTreeMap;

pub(crate) use answer::Answer;
use impacts::Impacts;
pub(crate) use orders::Orders;
use pack::{Packed, Packer};
use wavegraph_graph::drawing::theme;
use wavegraph_graph::{Graph, Phase};

use crate::check::Rule;

pub(crate) struct Page<'a> {
    title: String,
    graph: &'a Graph,
    /// The phase that `--around` names.
    centre: Option<&'a Phase>,
    packer: Packer,
    /// By name.
    environments: BTreeMap<String, Packed>,
}

impl<'a> Page<'a> {
    pub(crate) fn new(title: String, graph: &'a Graph, centre: Option<&'a Phase>) -> Page<'a> {
        Page {
            title,
            graph,
            centre,
            packer: Packer::default(),
            environments: BTreeMap::new(),
        }
    }

    /// Adds the environments of one analysis.
    pub(crate) fn add<'b>(
        &mut self,
        orders: &Orders<'_>,
        answers: impl Iterator<Item = Answer<'b>>,
    ) {
        let centre = self.centre.map(|phase| phase.id.as_str());
        let fixed_impacts = self.packer.add(&orders.fixed_impacts());
        for answer in answers {
            let Some(own) = orders.of_environment(answer.name, centre) else {
                continue;
            };
            let fields = [
                ("answer", self.packer.add(&answer)),
                ("orders", self.packer.add(&own)),
                ("fixed_impacts", fixed_impacts),
            ];
            let environment = self.packer.record(&fields);
            self.environments.insert(answer.name.into(), environment);
        }
    }

    pub(crate) fn render(mut self) -> String {
        let packer = &mut self.packer;
        let fields = [
            ("centre", packer.add(&self.centre.map(|phase| &phase.name))),
            ("environments", packer.list(self.environments.into_values())),
            ("impacts", packer.add(&Impacts::of(self.graph))),
            ("emblems", packer.add(&theme::emblems(self.graph.phases()))),
            ("rules", packer.add(&rule_summaries())),
        ];
        let root = packer.record(&fields);
        document::render(&self.title, &self.packer.finish(root))
    }
}

fn rule_summaries() -> BTreeMap<&'static str, &'static str> {
    let rules = Rule::ALL.iter();
    rules.map(|rule| (rule.id, rule.summary)).collect()
}
