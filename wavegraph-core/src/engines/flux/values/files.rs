//! `valuesFiles`, which take the place of a chart's `values.yaml`.
//!
//! It follows `mergeFileValues` in source-controller's `internal/helm/chart/builder_local.go`, and
//! `OverwriteChartDefaultValues` in `metadata.go` beside it.

use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, Sources, Span, Value, path};

use super::UnreadValues;
use crate::engines::flux::model::HelmChart;
use crate::engines::flux::sources::{Checkout, Located};

#[derive(Default)]
pub(in crate::engines::flux) struct ValuesFiles {
    pub(super) layers: Vec<Node>,
    pub(super) unread: Vec<UnreadValues>,
    pub(super) problems: Vec<Problem>,
    /// The chart's own defaults, if the files replace them.
    pub(super) replaced_defaults: Node,
}

impl ValuesFiles {
    /// For a chart that is not in a checkout. `defaults` is how the list would name its `values.yaml`.
    pub(in crate::engines::flux) fn not_at_hand(template: HelmChart<'_>, defaults: &str) -> Self {
        let mut files = ValuesFiles::default();
        for file in template.values_files() {
            if path::join("", file) != path::join("", defaults) {
                files.leave_unread(file, template.values_file_span(file));
            }
        }
        files
    }

    /// `locate` finds a path in the source that holds `chart`.
    pub(in crate::engines::flux) fn read(
        sources: &Sources,
        template: HelmChart<'_>,
        chart: &Checkout,
        locate: impl Fn(&str) -> Located,
    ) -> Self {
        let mut files = ValuesFiles::default();
        let mut outcome = Rendered::default();
        for file in template.values_files() {
            let span = template.values_file_span(file);
            match locate(file) {
                Located::Here(found) => match read_file(sources, &found.path, span) {
                    Ok(layer) => files.layers.push(layer),
                    Err(problem) => outcome.problems.push(problem),
                },
                Located::Missing(_) | Located::LeftOut(_)
                    if template.ignores_missing_values_files() => {}
                Located::Missing(_) | Located::LeftOut(_) => {
                    let message = format!(
                        "the values file {file} is not in its source, at whose top the path starts"
                    );
                    outcome.problems.push(Problem::refused(message, span));
                }
                _ => files.leave_unread(file, span),
            }
        }
        if outcome.problems.is_empty() && template.values_files().next().is_some() {
            files.replaced_defaults = own_defaults(sources, &chart.path);
        }
        chart.soften(&mut outcome);
        files.problems = outcome.problems;
        files
    }

    fn leave_unread(&mut self, file: &str, span: Span) {
        let place = file.to_owned();
        self.unread.push(UnreadValues { place, span });
    }
}

fn read_file(sources: &Sources, file: &str, named_at: Span) -> Result<Node, Problem> {
    let source = sources
        .file(file)
        .map_err(|error| Problem::unreadable(file, &error, named_at))?;
    let values = source.yaml().single()?;
    if !values.is_mapping() && !values.is_null() {
        let message = format!("the values file {file} holds no mapping");
        return Err(Problem::refused(message, named_at));
    }
    Ok(values)
}

/// A chart's `values.yaml`, without the keys under which a null would delete a subchart's defaults too.
/// Null for an archive, and for a file whose fault the render reports.
fn own_defaults(sources: &Sources, chart: &str) -> Node {
    let read = |name| read_file(sources, &path::child(chart, name), Span::NONE);
    let (Ok(mut defaults), Ok(metadata)) = (read("values.yaml"), read("Chart.yaml")) else {
        return Node::default();
    };
    defaults.remove("global");
    for dependency in metadata.field("dependencies").items() {
        let alias = dependency.field("alias").non_empty();
        defaults.remove(alias.unwrap_or(dependency.field("name").str()));
    }
    for subchart in sources.list(&path::child(chart, "charts")).iter() {
        defaults.remove(&subchart.name);
    }
    defaults
}

/// Puts a layer beneath the others that deletes each default which none of them sets.
pub(super) fn delete_defaults(layers: &mut Vec<Node>, defaults: &Node) {
    if defaults.entries().is_empty() {
        return;
    }
    let mut given = Node::mapping::<&str>([], defaults.span);
    for layer in layers.iter() {
        given.merge(layer);
    }
    layers.insert(0, nulls_for(defaults, &given));
}

fn nulls_for(defaults: &Node, given: &Node) -> Node {
    let mut nulls = Vec::new();
    for default in defaults.entries() {
        let key = default.key.clone();
        match given.get(&key) {
            None => nulls.push((key, Node::new(Value::Null, default.value.span))),
            Some(own) if own.is_mapping() && default.value.is_mapping() => {
                nulls.push((key, nulls_for(&default.value, own)));
            }
            Some(_) => {}
        }
    }
    Node::mapping(nulls, defaults.span)
}
