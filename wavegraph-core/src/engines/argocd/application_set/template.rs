//! The two syntaxes of an ApplicationSet's templates. Each string is filled on its own, as in
//! `applicationset/utils/utils.go`.

use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_gotemplate::{self as gotemplate, HostFunction, MissingKey, Options};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Entry, Node, Span, Value, yaml};

use crate::engines::argocd::model::ApplicationSetSpec;

#[derive(Clone, Copy)]
pub(super) struct Dialect {
    /// Go templates over nested parameters, in place of `{{name}}` over flat ones.
    pub(super) is_go: bool,
    missing_key: MissingKey,
}

impl Dialect {
    pub(super) fn of(spec: ApplicationSetSpec<'_>) -> Dialect {
        let missing_key = match spec.go_template_options().strings().last() {
            Some("missingkey=error") => MissingKey::Error,
            Some("missingkey=zero") => MissingKey::Zero,
            _ => MissingKey::Invalid,
        };
        Dialect {
            is_go: spec.go_template(),
            missing_key,
        }
    }

    /// The same, but a parameter that is absent is an error.
    pub(super) fn strict(&self) -> Dialect {
        Dialect {
            missing_key: MissingKey::Error,
            ..*self
        }
    }

    /// `node` with every key and string filled in.
    pub(super) fn fill(&self, node: &Node, parameters: &Node) -> Result<Node, Problem> {
        let value = match &node.value {
            Value::Str(text) if text.contains("{{") => {
                let filled = self.fill_text(text, node.span, parameters)?;
                return Ok(Node::string(filled, node.span));
            }
            Value::Seq(items) => {
                let filled = items.iter().map(|item| self.fill(item, parameters));
                Value::Seq(Arc::new(filled.collect::<Result<_, _>>()?))
            }
            Value::Map(entries) => {
                // Argo CD's copy of a template leaves nulls out.
                let kept = entries.iter().filter(|entry| !entry.value.is_null());
                let filled = kept.map(|entry| self.fill_entry(entry, node.span, parameters));
                Value::Map(Arc::new(filled.collect::<Result<_, _>>()?))
            }
            other => other.clone(),
        };
        // One template stands for many Applications, so a fix for one of them must not edit its text.
        Ok(Node {
            value,
            shared: true,
            ..*node
        })
    }

    fn fill_entry(
        &self,
        entry: &Entry,
        mapping: Span,
        parameters: &Node,
    ) -> Result<Entry, Problem> {
        let key = if entry.key.contains("{{") {
            self.fill_text(&entry.key, mapping, parameters)?.into()
        } else {
            entry.key.clone()
        };
        Ok(Entry {
            key,
            key_start: entry.key_start,
            value: self.fill(&entry.value, parameters)?,
        })
    }

    /// The YAML that a string holds once it is filled in.
    pub(super) fn fill_document(&self, string: &Node, parameters: &Node) -> Result<Node, Problem> {
        let text = self.fill_text(string.str(), string.span, parameters)?;
        Ok(yaml::parse_computed(&text, |_| (string.span, false)).single()?)
    }

    fn fill_text(&self, text: &str, span: Span, parameters: &Node) -> Result<String, Problem> {
        if self.is_go {
            self.fill_go(text, span, parameters)
        } else {
            Ok(fill_tags(text, parameters))
        }
    }

    fn fill_go(&self, text: &str, span: Span, parameters: &Node) -> Result<String, Problem> {
        let functions: [(_, HostFunction<'_>); 3] = [
            ("normalize", &|arguments| {
                Ok(Node::string(normalized(last_text(arguments)), span))
            }),
            ("slugify", &|arguments| {
                Ok(Node::string(slugify(arguments), span))
            }),
            ("index", &|arguments| Ok(index_labels(arguments, span))),
        ];
        // Go's own `index` is replaced only where a template looks into a cluster's metadata.
        let reads_labels = text.contains("index .metadata.") || text.contains("index $.metadata.");
        let options = Options {
            missing_key: self.missing_key,
            functions: if reads_labels {
                &functions
            } else {
                &functions[..2]
            },
            ..Options::default()
        };
        let filled = gotemplate::render_string(&Node::string(text, span), parameters, &options)?;
        Ok(filled.str().to_owned())
    }

    /// Nested parameters in this dialect's shape.
    pub(super) fn shape(&self, nested: Node) -> Node {
        if self.is_go { nested } else { flatten(&nested) }
    }
}

/// Replaces each `{{name}}` by its parameter. A tag that names none stays as it is.
fn fill_tags(text: &str, parameters: &Node) -> String {
    let mut filled = String::new();
    let mut rest = text;
    while let Some((before, opened)) = rest.split_once("{{")
        && let Some((tag, after)) = opened.split_once("}}")
    {
        filled.push_str(before);
        match parameters.field(tag.trim()).text() {
            Some(value) => filled.push_str(&value),
            None => filled.extend(["{{", tag, "}}"]),
        }
        rest = after;
    }
    filled + rest
}

/// The text that a pipeline passes to a function, which is its last argument.
fn last_text(arguments: &[Node]) -> &str {
    arguments.last().map_or("", Node::str)
}

/// `SlugifyName`, whose first argument may be the greatest length.
fn slugify(arguments: &[Node]) -> String {
    const DEFAULT_LIMIT: usize = 50;
    let limit = match arguments.first().and_then(Node::as_int) {
        Some(limit) => usize::try_from(limit).unwrap_or(DEFAULT_LIMIT),
        None => DEFAULT_LIMIT,
    };
    slug(last_text(arguments), limit)
}

/// `index` as it works on a cluster's labels. They are a map of strings, so an absent one is empty.
fn index_labels(arguments: &[Node], span: Span) -> Node {
    match look_up(arguments) {
        Some(found) => found.clone(),
        None => Node::string("", span),
    }
}

/// What the other arguments, as keys and positions, lead to within the first.
fn look_up(arguments: &[Node]) -> Option<&Node> {
    let (mut found, keys) = arguments.split_first()?;
    for key in keys {
        found = match key.as_int() {
            Some(position) => found.items().get(usize::try_from(position).ok()?)?,
            None => found.get(key.str())?,
        };
    }
    Some(found)
}

/// A mapping of every scalar in `nested`, by its dotted path.
pub(super) fn flatten(nested: &Node) -> Node {
    let mut flat = Vec::new();
    collect_scalars("", nested, &mut flat);
    Node::mapping(flat, nested.span)
}

fn collect_scalars(path: &str, node: &Node, flat: &mut Vec<(SmolStr, Node)>) {
    for entry in node.entries() {
        collect_scalars(&dotted(path, &entry.key), &entry.value, flat);
    }
    for (index, item) in node.items().iter().enumerate() {
        collect_scalars(&dotted(path, &index.to_string()), item, flat);
    }
    if let Some(text) = node.text() {
        flat.push((path.into(), Node::string(&*text, node.span)));
    }
}

fn dotted(path: &str, key: &str) -> String {
    if path.is_empty() {
        key.to_owned()
    } else {
        format!("{path}.{key}")
    }
}

/// Lays a generator's own template over the set's. An empty value overrides nothing
/// (`mergeGeneratorTemplate` in `applicationset/generators/generator_spec_processor.go`).
pub(super) fn overlay(template: &mut Node, own: &Node) {
    if own.is_mapping() {
        for entry in own.entries() {
            overlay(template.slot(&entry.key), &entry.value);
        }
    } else if own.non_empty().is_some() || !own.items().is_empty() || own.is_true() {
        *template = own.clone();
    }
}

/// A merge patch: mappings merge, null deletes, and anything else replaces.
pub(super) fn patch(target: &mut Node, changes: &Node) {
    for Entry { key, value, .. } in changes.entries() {
        if value.is_null() {
            target.remove(key);
        } else if value.is_mapping() && target.field(key).is_mapping() {
            patch(target.slot(key), value);
        } else {
            target.set(key, value.clone());
        }
    }
}

/// A name made fit for Kubernetes (`SanitizeName` in `applicationset/utils/template_functions.go`).
pub(super) fn normalized(name: &str) -> String {
    const LONGEST_DNS_NAME: usize = 253;
    let letters: String = name
        .chars()
        .map(dns_letter)
        .take(LONGEST_DNS_NAME)
        .collect();
    letters.trim_matches(['-', '.']).to_owned()
}

fn dns_letter(letter: char) -> char {
    if letter.is_ascii_alphanumeric() || letter == '.' {
        letter.to_ascii_lowercase()
    } else {
        '-'
    }
}

/// The words of `text` joined by `-`, as many as fit in `limit` bytes.
fn slug(text: &str, limit: usize) -> String {
    let mut slug = String::new();
    for word in text
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        if !slug.is_empty() && slug.len() + 1 + word.len() > limit {
            break;
        }
        if !slug.is_empty() {
            slug.push('-');
        }
        slug.push_str(word);
    }
    slug.truncate(limit);
    slug.to_lowercase()
}
