//! What Helm refuses in `Chart.yaml`, `requirements.yaml` and lock files.
//!
//! Its counterparts are Helm's `pkg/chart/v2/metadata.go` and `dependency.go`. Helm reads these files
//! by way of JSON into Go's structs, so a key may be in any case, and any scalar passes for a string.

use rustc_hash::FxHashSet;
use wavegraph_gotemplate::version;
use wavegraph_graph::holds_variable;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, SourceFile, Span, path};

pub(super) enum Shape {
    Text,
    Flag,
    Any,
    List(&'static Shape),
    /// A mapping with any keys.
    Table(&'static Shape),
    /// A mapping in which other keys are ignored.
    Record(&'static [(&'static str, Shape)]),
}

use Shape::{Any, Flag, List, Record, Table, Text};

const MAINTAINER: Shape = Record(&[("name", Text), ("email", Text), ("url", Text)]);

const DEPENDENCY: Shape = Record(&[
    ("name", Text),
    ("version", Text),
    ("repository", Text),
    ("condition", Text),
    ("tags", List(&Text)),
    ("enabled", Flag),
    ("import-values", List(&Any)),
    ("alias", Text),
]);

pub(super) const METADATA: Shape = Record(&[
    ("name", Text),
    ("home", Text),
    ("sources", List(&Text)),
    ("version", Text),
    ("description", Text),
    ("keywords", List(&Text)),
    ("maintainers", List(&MAINTAINER)),
    ("icon", Text),
    ("apiVersion", Text),
    ("condition", Text),
    ("tags", Text),
    ("appVersion", Text),
    ("deprecated", Flag),
    ("annotations", Table(&Text)),
    ("kubeVersion", Text),
    ("dependencies", List(&DEPENDENCY)),
    ("type", Text),
]);

pub(super) const LOCK: Shape = Record(&[
    ("generated", Text),
    ("digest", Text),
    ("dependencies", List(&DEPENDENCY)),
]);

/// The first document of `file`, with each key spelt as in `shape`. Helm never reads past it.
pub(super) fn read(file: &SourceFile, shape: &Shape) -> Result<Node, Problem> {
    let parsed = file.yaml();
    let mut node = parsed.documents.first().cloned().unwrap_or_default();
    if let Err(error) = parsed.single() {
        let between = file
            .text
            .get(node.span.range().start..error.span.range().start);
        if node.is_null() || !between.is_some_and(|text| text.contains("\n---")) {
            return Err(error.into());
        }
    }
    conform(&mut node, shape, path::file_name(&file.path))?;
    Ok(node)
}

fn conform(node: &mut Node, shape: &Shape, name: &str) -> Result<(), Problem> {
    let (fits, wanted) = match shape {
        Any => return Ok(()),
        Text => (node.text().is_some(), "text"),
        Flag => (node.as_bool().is_some(), "true or false"),
        List(_) => (node.is_sequence(), "a list"),
        Table(_) | Record(_) => (node.is_mapping(), "a mapping"),
    };
    if !fits && !node.is_null() {
        return Err(Problem::refused(
            format!("{name} must be {wanted}"),
            node.span,
        ));
    }
    match shape {
        Text | Flag | Any => {}
        List(inner) => {
            for item in node.items_mut().into_iter().flatten() {
                conform(item, inner, &format!("each item of {name}"))?;
            }
        }
        Table(inner) => {
            for entry in node.entries_mut().into_iter().flatten() {
                conform(&mut entry.value, inner, &format!("each value of {name}"))?;
            }
        }
        Record(fields) => {
            for entry in node.entries_mut().into_iter().flatten() {
                let known = fields
                    .iter()
                    .find(|(key, _)| key.eq_ignore_ascii_case(&entry.key));
                if let Some((key, inner)) = known {
                    entry.key = (*key).into();
                    conform(&mut entry.value, inner, &format!("`{key}`"))?;
                }
            }
        }
    }
    Ok(())
}

/// `Metadata.Validate`. `head` is the start of `Chart.yaml`.
pub(super) fn validate(chart: &Node, dependencies: &[Node], head: Span) -> Result<(), Problem> {
    let text = |key| chart.field(key).text().unwrap_or_default();
    let refuse = |key: &str, rule: &str| {
        let message = format!("the chart's `{key}` must be {rule}");
        let written = chart.field(key);
        // A pipeline may fill it in before the engine sees the chart.
        Err(if holds_variable(written.str()) {
            Problem::unread(format!("{message}, and holds a placeholder"), written.span)
        } else {
            Problem::refused(message, written.span)
        })
    };
    if let Some(key) = ["name", "version"]
        .into_iter()
        .find(|key| text(key).is_empty())
    {
        return Err(Problem::refused(format!("Chart.yaml has no {key}"), head));
    }
    if text("name").contains('/') || matches!(&*text("name"), "." | "..") {
        return refuse("name", "a name, not a path");
    }
    if version::parse(&text("version")).is_none()
        || text("version").ends_with('+')
        || is_cut(&text("version"))
    {
        return refuse("version", "a version such as 1.2.3");
    }
    if !matches!(&*text("type"), "" | "application" | "library") {
        return refuse("type", "application or library");
    }
    let mut listed = chart
        .field("maintainers")
        .items()
        .iter()
        .chain(dependencies);
    if let Some(empty) = listed.find(|item| item.is_null()) {
        let message = "a list of maintainers or dependencies must have no empty item";
        return Err(Problem::refused(message, empty.span.or(head)));
    }
    validate_dependencies(dependencies)?;
    if !matches!(&*text("apiVersion"), "" | "v1" | "v2") {
        let message = "Helm 4 refuses a chart whose `apiVersion` is neither v1 nor v2, though Helm 3 reads it";
        return Err(Problem::unread(message, chart.field("apiVersion").span));
    }
    Ok(())
}

/// Whether a version has the dash of a pre-release, and nothing after it.
fn is_cut(version: &str) -> bool {
    version
        .split_once('-')
        .is_some_and(|(_, rest)| rest.is_empty())
}

fn validate_dependencies(dependencies: &[Node]) -> Result<(), Problem> {
    let mut seen = FxHashSet::default();
    for dependency in dependencies {
        let alias = dependency.field("alias");
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
        if !alias.str().chars().all(is_allowed) {
            let message = "an alias may hold only letters, digits, `_` and `-`";
            return Err(Problem::refused(message, alias.span));
        }
        let has_alias = alias.text().is_some_and(|text| !text.is_empty());
        let key = if has_alias {
            alias
        } else {
            dependency.field("name")
        };
        let name = key.text().unwrap_or_default();
        if !seen.insert(name.clone()) {
            let message = format!("more than one dependency is called {name}; give one an `alias`");
            return Err(Problem::refused(message, key.span));
        }
    }
    Ok(())
}
