//! `Chart.yaml`.
//!
//! Its counterpart is Helm's `pkg/chart/v2/metadata.go`.

use wavegraph_gotemplate::{Value, version};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, SourceFile, Span};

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
        let node = file.yaml().single()?;
        if let Some(key) = ["name", "version"]
            .into_iter()
            .find(|key| text(&node, key).is_empty())
        {
            return Err(Problem::refused(
                format!("Chart.yaml has no {key}"),
                file.head(),
            ));
        }
        let listed = requirements
            .get("dependencies")
            .unwrap_or(node.field("dependencies"));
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

    /// The first condition that is a boolean in `values` decides, and else the tags.
    pub(super) fn is_enabled(&self, values: &Node, tags: &Node) -> bool {
        let mut conditions = self.node.field("condition").str().trim().split(',');
        conditions
            .find_map(|path| values.at(path).as_bool())
            .unwrap_or_else(|| {
                self.node
                    .field("tags")
                    .strings()
                    .filter_map(|tag| tags.field(tag).as_bool())
                    .max()
                    .unwrap_or(true)
            })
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
