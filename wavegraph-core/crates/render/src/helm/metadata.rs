//! `Chart.yaml`.
//!
//! Its counterpart is Helm's `pkg/chart/v2/metadata.go`.

use wavegraph_gotemplate::{Unknowns, Value, version};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, SourceFile, Span};

use super::{limits, schema};

pub(super) struct Metadata {
    pub(super) node: Node,
    pub(super) name: String,
    pub(super) version: String,
    pub(super) is_library: bool,
    pub(super) dependencies: Vec<Dependency>,
}

#[derive(Clone)]
pub(super) struct Dependency {
    pub(super) node: Node,
    pub(super) name: String,
    pub(super) version: String,
    pub(super) repository: String,
}

/// What a dependency's condition and tags come to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Switch {
    On,
    Off,
    /// It rests on the unknown value that is written here.
    Unknown(Span),
}

fn text(holder: &Node, key: &str) -> String {
    holder.field(key).text().unwrap_or_default().into_owned()
}

impl Metadata {
    /// `requirements` and `lock` are the chart's `requirements.yaml` and lock file, or nulls.
    pub(super) fn read(
        file: &SourceFile,
        requirements: &Node,
        lock: &Node,
    ) -> Result<Metadata, Problem> {
        let node = schema::read(file, &schema::METADATA)?;
        let listed = requirements
            .get("dependencies")
            .unwrap_or(node.field("dependencies"));
        if listed
            .items()
            .len()
            .max(lock.field("dependencies").items().len())
            > limits::CHARTS
        {
            return Err(limits::too_many_charts(file.head()));
        }
        schema::validate(&node, listed.items(), file.head())?;
        Ok(Metadata {
            name: text(&node, "name"),
            version: text(&node, "version"),
            is_library: node.field("type").str() == "library",
            dependencies: listed
                .items()
                .iter()
                .map(|listed| Dependency::read(listed, lock))
                .collect(),
            node,
        })
    }

    /// `.Chart`, for a copy of the chart that goes by `name`.
    pub(super) fn value(&self, name: &str, is_root: bool, dependencies: &[Dependency]) -> Value {
        let strings = [
            "apiVersion",
            "appVersion",
            "condition",
            "description",
            "home",
            "icon",
            "kubeVersion",
            "tags",
            "type",
            "version",
        ];
        let maintainer = |node| Value::dict(string_fields(node, &["email", "name", "url"]));
        let mut fields = string_fields(&self.node, &strings);
        fields.extend([
            ("Name".to_owned(), name.into()),
            ("IsRoot".to_owned(), is_root.into()),
            (
                "Deprecated".to_owned(),
                self.node.field("deprecated").is_true().into(),
            ),
            (
                "Keywords".to_owned(),
                Value::list(self.node.field("keywords").strings()),
            ),
            (
                "Sources".to_owned(),
                Value::list(self.node.field("sources").strings()),
            ),
            (
                "Maintainers".to_owned(),
                Value::list(
                    self.node
                        .field("maintainers")
                        .items()
                        .iter()
                        .map(maintainer),
                ),
            ),
            (
                "Dependencies".to_owned(),
                Value::list(dependencies.iter().map(Dependency::value)),
            ),
            ("Annotations".to_owned(), self.annotations()),
        ]);
        Value::dict(fields)
    }

    fn annotations(&self) -> Value {
        let annotations = self.node.field("annotations");
        Value::dict(
            annotations
                .entries()
                .iter()
                .map(|entry| (entry.key.clone(), text(annotations, &entry.key).into())),
        )
    }
}

/// These keys of `node` as strings, under the names of Go's fields.
fn string_fields(node: &Node, keys: &[&str]) -> Vec<(String, Value)> {
    let field = |key: &str| match key {
        "apiVersion" => "APIVersion".to_owned(),
        "url" => "URL".to_owned(),
        _ => key[..1].to_uppercase() + &key[1..],
    };
    keys.iter()
        .map(|key| (field(key), text(node, key).into()))
        .collect()
}

impl Dependency {
    /// A range gives way to the version that the lock file chose within it.
    fn read(node: &Node, lock: &Node) -> Dependency {
        let name = text(node, "name");
        let range = text(node, "version");
        let locks = lock
            .field("dependencies")
            .items()
            .iter()
            .filter(|locked| text(locked, "name") == name);
        let locked = locks
            .map(|locked| text(locked, "version"))
            .find(|version| version::satisfies(version, &range));
        Dependency {
            node: node.clone(),
            version: locked.unwrap_or(range),
            repository: text(node, "repository"),
            name,
        }
    }

    /// The name that its values go under.
    pub(super) fn alias(&self) -> &str {
        self.node.field("alias").non_empty().unwrap_or(&self.name)
    }

    pub(super) fn span(&self) -> Span {
        self.node.field("name").span
    }

    /// The first condition that is a boolean in `values` decides, and else the tags, of which one that
    /// is true suffices. An unknown value may turn out to be a boolean.
    pub(super) fn switch(&self, values: &Node, tags: &Node, unknowns: &Unknowns) -> Switch {
        let read = |value: &Node| match value.as_bool() {
            Some(true) => Some(Switch::On),
            Some(false) => Some(Switch::Off),
            None => unknowns
                .is_all_of(value.str())
                .then_some(Switch::Unknown(value.span)),
        };
        let mut conditions = self.node.field("condition").str().trim().split(',');
        if let Some(switch) = conditions.find_map(|path| read(values.at(path))) {
            return switch;
        }
        let own_tags = self.node.field("tags").strings();
        let precedence = |switch: &Switch| match switch {
            Switch::On => 0,
            Switch::Unknown(_) => 1,
            Switch::Off => 2,
        };
        own_tags
            .filter_map(|tag| read(tags.field(tag)))
            .min_by_key(precedence)
            .unwrap_or(Switch::On)
    }

    fn value(&self) -> Value {
        let mut fields =
            string_fields(&self.node, &["alias", "condition", "repository", "version"]);
        fields.extend([
            ("Name".to_owned(), self.alias().into()),
            ("Enabled".to_owned(), true.into()),
            (
                "Tags".to_owned(),
                Value::list(self.node.field("tags").strings()),
            ),
        ]);
        Value::dict(fields)
    }
}
