//! The two syntaxes of an ApplicationSet's templates. Each string is filled on its own.

use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_gotemplate::{self as gotemplate, HostFunction, MissingKey, Options};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Entry, Node, Value, yaml};

pub(super) struct Dialect {
    /// Go templates over nested parameters, in place of `{{name}}` over flat ones.
    pub(super) is_go: bool,
    missing_key: MissingKey,
}

impl Dialect {
    pub(super) fn of(spec: &Node) -> Dialect {
        let missing_key = match spec.field("goTemplateOptions").strings().last() {
            Some("missingkey=error") => MissingKey::Error,
            Some("missingkey=zero") => MissingKey::Zero,
            _ => MissingKey::Invalid,
        };
        Dialect {
            is_go: spec.field("goTemplate").is_true(),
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
                return Ok(Node::string(
                    self.fill_text(text, node, parameters)?,
                    node.span,
                ));
            }
            Value::Seq(items) => Value::Seq(Arc::new(
                items
                    .iter()
                    .map(|item| self.fill(item, parameters))
                    .collect::<Result<_, _>>()?,
            )),
            Value::Map(entries) => {
                let fill = |entry: &Entry| {
                    let key = if entry.key.contains("{{") {
                        self.fill_text(&entry.key, node, parameters)?.into()
                    } else {
                        entry.key.clone()
                    };
                    Ok(Entry {
                        key,
                        key_start: entry.key_start,
                        value: self.fill(&entry.value, parameters)?,
                    })
                };
                // Argo CD's copy of a template leaves nulls out.
                let entries = entries.iter().filter(|entry| !entry.value.is_null());
                Value::Map(Arc::new(entries.map(fill).collect::<Result<_, Problem>>()?))
            }
            other => other.clone(),
        };
        // One template stands for many Applications, so none of them may edit it.
        Ok(Node {
            value,
            shared: true,
            ..*node
        })
    }

    /// The YAML that a string holds once it is filled in.
    pub(super) fn fill_document(&self, holder: &Node, parameters: &Node) -> Result<Node, Problem> {
        let text = self.fill_text(holder.str(), holder, parameters)?;
        Ok(yaml::parse_computed(&text, |_| (holder.span, false)).single()?)
    }

    fn fill_text(&self, text: &str, holder: &Node, parameters: &Node) -> Result<String, Problem> {
        if self.is_go {
            return self.fill_go(text, holder, parameters);
        }
        let mut filled = String::new();
        let mut rest = text;
        while let Some((before, (tag, after))) = rest
            .split_once("{{")
            .and_then(|(before, open)| Some((before, open.split_once("}}")?)))
        {
            filled.push_str(before);
            match parameters.field(tag.trim()).text() {
                Some(value) => filled.push_str(&value),
                None => filled.extend(["{{", tag, "}}"]),
            }
            rest = after;
        }
        Ok(filled + rest)
    }

    fn fill_go(&self, text: &str, holder: &Node, parameters: &Node) -> Result<String, Problem> {
        let last = |arguments: &[Node]| {
            arguments
                .last()
                .map(|name| name.str().to_owned())
                .unwrap_or_default()
        };
        let normalize =
            |arguments: &[Node]| Ok(Node::string(normalized(&last(arguments)), holder.span));
        let slugify = |arguments: &[Node]| {
            let limit = arguments
                .first()
                .and_then(Node::as_int)
                .and_then(|limit| usize::try_from(limit).ok());
            Ok(Node::string(
                slug(&last(arguments), limit.unwrap_or(50)),
                holder.span,
            ))
        };
        let index = |arguments: &[Node]| Ok(index_labels(arguments, holder));
        let functions: [(_, HostFunction<'_>); 3] = [
            ("normalize", &normalize),
            ("slugify", &slugify),
            ("index", &index),
        ];
        let reads_labels = ["index .metadata.", "index $.metadata."]
            .iter()
            .any(|call| text.contains(call));
        let functions = &functions[..if reads_labels { 3 } else { 2 }];
        let options = Options {
            missing_key: self.missing_key,
            functions,
            ..Options::default()
        };
        Ok(
            gotemplate::render_string(&Node::string(text, holder.span), parameters, &options)?
                .str()
                .to_owned(),
        )
    }

    /// Nested parameters in this dialect's shape.
    pub(super) fn shape(&self, nested: Node) -> Node {
        if self.is_go { nested } else { flatten(&nested) }
    }
}

/// `index` as it works on a cluster's labels. They are a map of strings, so an absent one is empty.
fn index_labels(arguments: &[Node], holder: &Node) -> Node {
    let found = arguments.split_first().and_then(|(first, keys)| {
        keys.iter()
            .try_fold(first, |within, key| match key.as_int() {
                Some(at) => within.items().get(usize::try_from(at).ok()?),
                None => within.get(key.str()),
            })
    });
    found
        .cloned()
        .unwrap_or_else(|| Node::string("", holder.span))
}

/// A mapping of every scalar in `nested`, by its dotted path.
pub(super) fn flatten(nested: &Node) -> Node {
    fn collect(prefix: &str, node: &Node, flat: &mut Vec<(SmolStr, Node)>) {
        let below = |key: &str| {
            if prefix.is_empty() {
                key.to_owned()
            } else {
                format!("{prefix}.{key}")
            }
        };
        node.entries()
            .iter()
            .for_each(|entry| collect(&below(&entry.key), &entry.value, flat));
        node.items()
            .iter()
            .enumerate()
            .for_each(|(index, item)| collect(&below(&index.to_string()), item, flat));
        flat.extend(
            node.text()
                .map(|text| (prefix.into(), Node::string(&*text, node.span))),
        );
    }
    let mut flat = Vec::new();
    collect("", nested, &mut flat);
    Node::mapping(flat, nested.span)
}

/// Lays a generator's own template over the set's. What it leaves empty, it does not set.
pub(super) fn overlay(template: &mut Node, own: &Node) {
    if own.is_mapping() {
        own.entries()
            .iter()
            .for_each(|entry| overlay(template.slot(&entry.key), &entry.value));
    } else if own.non_empty().is_some() || !own.items().is_empty() || own.is_true() {
        *template = own.clone();
    }
}

/// A merge patch, in which null deletes.
pub(super) fn patch(target: &mut Node, changes: &Node) {
    for entry in changes.entries() {
        match &entry.value {
            deleted if deleted.is_null() => _ = target.remove(&entry.key),
            inner if inner.is_mapping() && target.field(&entry.key).is_mapping() => {
                patch(target.slot(&entry.key), inner)
            }
            replacement => target.set(&entry.key, replacement.clone()),
        }
    }
}

/// A name made fit for Kubernetes, as `nameNormalized` is.
pub(super) fn normalized(name: &str) -> String {
    let fit = |letter: char| {
        if letter.is_ascii_alphanumeric() || letter == '.' {
            letter.to_ascii_lowercase()
        } else {
            '-'
        }
    };
    name.chars()
        .map(fit)
        .take(253)
        .collect::<String>()
        .trim_matches(['-', '.'])
        .to_owned()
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
        slug.extend([if slug.is_empty() { "" } else { "-" }, word]);
    }
    slug.truncate(limit);
    slug.to_lowercase()
}
