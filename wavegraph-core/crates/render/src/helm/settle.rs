//! Which subcharts are switched on, and what values the release then has.
//!
//! Its counterpart is Helm's `pkg/chart/v2/util/dependencies.go`.

use wavegraph_gotemplate::Unknowns;
use wavegraph_source::Node;
use wavegraph_source::manifest::Problem;

use super::limits::IMPORT_DEPTH;
use super::metadata::Switch;
use super::tree::Instance;
use super::values::{self, Merging, Nulls};

impl Instance {
    /// Drops the subcharts that are switched off, and returns the release's values.
    pub(super) fn settle(&mut self, given: &Node, unknowns: &Unknowns) -> Result<Node, Problem> {
        if self.chart().is_none() {
            return Ok(given.clone());
        }
        let merging = Merging::new(unknowns);
        if !self.children.is_empty() {
            let values = values::coalesce(self, given.clone(), Nulls::Delete, &merging)?;
            self.prune(&values, values.field("tags"), unknowns);
            self.import_values(&merging)?;
        }
        values::coalesce(self, given.clone(), Nulls::Delete, &merging)
    }

    /// A subchart that an unknown value switches stays, since its parent may use its values and helpers.
    fn prune(&mut self, values: &Node, tags: &Node, unknowns: &Unknowns) {
        for dependency in std::mem::take(&mut self.dependencies) {
            let is_it = |child: &Instance| child.name == dependency.alias();
            match dependency.switch(values, tags, unknowns) {
                Switch::Off => {
                    self.children.retain(|child| !is_it(child));
                    continue;
                }
                Switch::Unknown(span) => {
                    for child in self.children.iter_mut().filter(|child| is_it(child)) {
                        child.undecided = Some(span);
                    }
                }
                Switch::On => {}
            }
            self.dependencies.push(dependency);
        }
        for child in &mut self.children {
            child.undecided = child.undecided.or(self.undecided);
            let inner = values.field(&child.name);
            let mut tags = tags.clone();
            values::fill(&mut tags, child.defaults.field("tags"), Nulls::Keep);
            let tags = if tags.is_mapping() {
                &tags
            } else {
                inner.field("tags")
            };
            child.prune(inner, tags, unknowns);
        }
    }

    /// A chart's own defaults beat what it imports, and an earlier import beats a later one.
    fn import_values(&mut self, merging: &Merging<'_>) -> Result<(), Problem> {
        for child in &mut self.children {
            child.import_values(merging)?;
        }
        if self.dependencies.is_empty() {
            return Ok(());
        }
        let merged = values::coalesce(self, values::empty(), Nulls::Keep, merging)?;
        self.defaults = merged.clone();
        for dependency in &self.dependencies {
            let exported = merged.field(dependency.alias());
            for import in dependency.node.field("import-values").items() {
                if let Some(imported) = imported(exported, import)? {
                    merging.steps.spend(self.defaults.entries().len())?;
                    merging.steps.spend_on(&imported)?;
                    values::fill(&mut self.defaults, &imported, Nulls::Keep);
                }
            }
        }
        Ok(())
    }
}

/// The table that one item of `import-values` takes from a subchart, under the keys that it goes to.
fn imported(exported: &Node, import: &Node) -> Result<Option<Node>, Problem> {
    let (table, destination) = match import.as_str() {
        Some(name) => (exported.field("exports").at(name), "."),
        None => (
            exported.at(import.field("child").str()),
            import.field("parent").str(),
        ),
    };
    let keys = destination.rsplit('.').filter(|key| !key.is_empty());
    if keys.clone().count() > IMPORT_DEPTH {
        let message =
            format!("`import-values` names a path of more than {IMPORT_DEPTH} keys, the limit");
        return Err(Problem::unread(message, import.span));
    }
    let nest = |inner, key| Node::mapping([(key, inner)], import.span);
    Ok(table.is_mapping().then(|| keys.fold(table.clone(), nest)))
}
