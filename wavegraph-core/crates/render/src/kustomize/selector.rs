//! The `target` of a patch, and the `select` and `reject` of a replacement.
//!
//! Its counterpart is kustomize's `api/types/selector.go`.

use regex::Regex;
use wavegraph_source::Node;
use wavegraph_source::manifest::{Object, Problem};

use super::build::Build;
use super::limits::Cost;
use super::resource::{Id, Resource};

/// What compiling a regular expression is taken to cost.
pub(super) const STEPS_TO_COMPILE: usize = 1_000;

/// A regular expression that must match a whole text.
enum Pattern<'a> {
    Any,
    /// Letters, digits, `-` and `.`: nearly every pattern, and far cheaper than compiling one.
    Simple(&'a str),
    Compiled(Regex),
}

impl<'a> Pattern<'a> {
    fn read(node: &'a Node) -> Result<Pattern<'a>, Problem> {
        match node.str() {
            "" | ".*" => Ok(Pattern::Any),
            text if is_simple(text) => Ok(Pattern::Simple(text)),
            text => compile(&format!("^(?:{text})$"))
                .map(Pattern::Compiled)
                .ok_or_else(|| {
                    Problem::refused(format!("`{text}` is not a regular expression"), node.span)
                }),
        }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Pattern::Any => true,
            Pattern::Simple(pattern) => {
                let same = |(wanted, found)| wanted == b'.' || wanted == found;
                pattern.len() == text.len() && pattern.bytes().zip(text.bytes()).all(same)
            }
            Pattern::Compiled(regex) => regex.is_match(text),
        }
    }
}

fn is_simple(pattern: &str) -> bool {
    pattern
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"-._:/".contains(&byte))
}

/// Go reads a brace that starts no repetition, as in `${NAME}`, as itself.
pub(super) fn compile(pattern: &str) -> Option<Regex> {
    Regex::new(pattern)
        .or_else(|_| Regex::new(&pattern.replace('{', r"\{").replace('}', r"\}")))
        .ok()
}

/// One clause of a label selector.
struct Requirement<'a> {
    key: &'a str,
    /// `None` asks only whether the key is there.
    values: Option<Vec<&'a str>>,
    negated: bool,
}

impl<'a> Requirement<'a> {
    fn read_all(node: &'a Node) -> Vec<Requirement<'a>> {
        let mut in_set = false;
        let clauses = node.str().split(|character| {
            in_set = (in_set || character == '(') && character != ')';
            character == ',' && !in_set
        });
        clauses
            .map(str::trim)
            .filter(|clause| !clause.is_empty())
            .map(Requirement::read)
            .collect()
    }

    fn read(clause: &'a str) -> Requirement<'a> {
        if let Some((head, set)) = clause.split_once('(') {
            let mut words = head.split_whitespace();
            let values = Some(
                set.trim_end_matches(')')
                    .split(',')
                    .map(str::trim)
                    .collect(),
            );
            Requirement {
                key: words.next().unwrap_or_default(),
                values,
                negated: words.next() == Some("notin"),
            }
        } else if let Some((key, value)) = clause.split_once('=') {
            let values = Some(vec![value.trim_start_matches('=').trim()]);
            Requirement {
                key: key.trim_end_matches('!').trim(),
                values,
                negated: key.ends_with('!'),
            }
        } else {
            Requirement {
                key: clause.trim_start_matches('!').trim(),
                values: None,
                negated: clause.starts_with('!'),
            }
        }
    }

    fn holds(&self, pairs: &Node) -> bool {
        let allowed = |found: &Node| {
            self.values
                .as_ref()
                .is_none_or(|values| values.contains(&&*found.text().unwrap_or_default()))
        };
        pairs.get(self.key).is_some_and(allowed) != self.negated
    }
}

pub(super) struct Selector<'a> {
    group: Pattern<'a>,
    version: Pattern<'a>,
    kind: Pattern<'a>,
    name: Pattern<'a>,
    namespace: Pattern<'a>,
    labels: Vec<Requirement<'a>>,
    annotations: Vec<Requirement<'a>>,
    tests_id: bool,
}

impl<'a> Selector<'a> {
    /// Reads a selector, and pays for trying it on every object of `build`.
    pub(super) fn for_build(build: &mut Build, node: &'a Node) -> Result<Selector<'a>, Problem> {
        let selector = Selector::read(node)?;
        let Selector {
            group,
            version,
            kind,
            name,
            namespace,
            ..
        } = &selector;
        let compiled = [group, version, kind, name, namespace]
            .into_iter()
            .filter(|pattern| matches!(pattern, Pattern::Compiled(_)))
            .count();
        build
            .budget
            .spend(Cost::Steps, compiled * STEPS_TO_COMPILE, node.span)?;
        build.scan(
            8 + selector.labels.len() + selector.annotations.len(),
            node.span,
        )?;
        Ok(selector)
    }

    fn read(node: &'a Node) -> Result<Selector<'a>, Problem> {
        let parts = ["group", "version", "kind", "name", "namespace"].map(|key| node.field(key));
        let [group, version, kind, name, namespace] = parts.map(Pattern::read);
        Ok(Selector {
            group: group?,
            version: version?,
            kind: kind?,
            name: name?,
            namespace: namespace?,
            labels: Requirement::read_all(node.field("labelSelector")),
            annotations: Requirement::read_all(node.field("annotationSelector")),
            tests_id: parts.iter().any(|part| part.non_empty().is_some()),
        })
    }

    /// As a patch's target: by the name and namespace that it has now, or had at first.
    pub(super) fn targets(&self, resource: &Resource) -> bool {
        let object = &resource.object;
        if !self.matches_kind(object, object.kind()) {
            return false;
        }
        let ids = [resource.id(), resource.original_id()];
        ids.iter().any(|id| self.name.matches(&id.name))
            && ids.iter().any(|id| self.namespace.matches(&id.namespace))
            && self.matches_metadata(object)
    }

    /// As a replacement's `select`: by any id that it ever had.
    pub(super) fn selects(&self, resource: &Resource) -> bool {
        self.matches_any_id(resource) && self.matches_metadata(&resource.object)
    }

    /// As a replacement's `reject`, where either half is enough.
    pub(super) fn rejects(&self, resource: &Resource) -> bool {
        let tests_metadata = !self.labels.is_empty() || !self.annotations.is_empty();
        (self.tests_id && self.matches_any_id(resource))
            || (tests_metadata && self.matches_metadata(&resource.object))
    }

    fn matches_kind(&self, object: &Object, kind: &str) -> bool {
        self.kind.matches(kind)
            && self.group.matches(object.group())
            && self.version.matches(object.version())
    }

    fn matches_any_id(&self, resource: &Resource) -> bool {
        resource.any_id(|id: &Id| {
            self.matches_kind(&resource.object, &id.kind)
                && self.name.matches(&id.name)
                && self.namespace.matches(&id.namespace)
        })
    }

    fn matches_metadata(&self, object: &Object) -> bool {
        let metadata = object.metadata();
        self.labels
            .iter()
            .all(|clause| clause.holds(metadata.field("labels")))
            && self
                .annotations
                .iter()
                .all(|clause| clause.holds(metadata.field("annotations")))
    }
}
