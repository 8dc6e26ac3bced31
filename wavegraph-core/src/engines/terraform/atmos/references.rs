//! Where a component names another that must come first.
//!
//! Follows `dependency_parser.go` and `getComponentDependencies` in `internal/exec`, and
//! `ParseTerraform` and `ParseStore` in `pkg/function/parser`.

use wavegraph_source::{Node, Span};

use super::documents::APPEND;
use super::instances::{CONTEXT, Instance};
use super::values::rendered;

/// The sections whose functions and templates Atmos evaluates before it runs Terraform.
const EVALUATED: [&str; 5] = ["vars", "settings", "env", "providers", "backend"];
const TEMPLATE_CALL: &str = "atmos.Component";

pub(super) struct Reference {
    /// None if the component or its stack is computed from what is not known here.
    pub(super) target: Option<Target>,
    pub(super) kind: Kind,
    pub(super) span: Span,
}

pub(super) struct Target {
    pub(super) component: String,
    pub(super) stack: InStack,
}

pub(super) enum InStack {
    Named(String),
    /// The stack with these values of the context's variables.
    With([String; 4]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Declared,
    /// It takes an output, and has nothing in its place.
    Read,
    /// It can do without, or not every release of Atmos heeds it.
    Likely,
    /// A `${…}`, which means nothing to Atmos.
    Placeholder,
}

impl Instance<'_> {
    pub(super) fn references(&self) -> Vec<Reference> {
        let mut references = Vec::new();
        let lists = [
            ("dependencies.components", Kind::Declared),
            ("settings.depends_on", Kind::Declared),
            ("depends_on", Kind::Likely),
        ];
        let lists = lists.map(|(key, kind)| (self.settings.at(key), kind));
        // The newest form that has any entry hides the older ones.
        for (list, kind) in lists {
            if list.as_str().is_some() {
                references.push(Reference {
                    target: None,
                    kind,
                    span: list.span,
                });
            }
            for entry in list.children().filter(|it| names_component(it)) {
                let target = self.declared(entry);
                references.push(Reference {
                    target,
                    kind,
                    span: entry.span,
                });
            }
            if !references.is_empty() {
                break;
            }
        }
        let mut pending = EVALUATED.map(|it| self.settings.field(it)).to_vec();
        while let Some(node) = pending.pop() {
            pending.extend(node.children());
            let found = self
                .in_function(node.str())
                .into_iter()
                .chain(self.in_templates(node.str()))
                .chain(self.in_placeholders(node.str()));
            references.extend(found.map(|(target, kind)| Reference {
                target,
                kind,
                span: node.span,
            }));
        }
        references
    }

    /// `component` in `stack`, or in its own if that is empty. Either may be a template.
    fn target(&self, component: &str, stack: &str) -> Option<Target> {
        let known = |text| rendered(text, &self.settings).filter(|it| !it.starts_with('!'));
        Some(Target {
            component: known(component)?,
            stack: InStack::Named(known(if stack.is_empty() { &self.stack } else { stack })?),
        })
    }

    fn declared(&self, entry: &Node) -> Option<Target> {
        let named = entry
            .get("component")
            .or(entry.get("name"))
            .unwrap_or(entry);
        let mut target = self.target(named.non_empty()?, entry.field("stack").str())?;
        if entry.get("stack").is_none() && CONTEXT.iter().any(|key| entry.get(key).is_some()) {
            let mut context = self.context();
            for (value, key) in context.iter_mut().zip(CONTEXT) {
                if let Some(written) = entry.field(key).non_empty() {
                    *value = rendered(written, &self.settings)?;
                }
            }
            target.stack = InStack::With(context);
        }
        Some(target)
    }

    /// The values of the variables that tell its stack from others.
    pub(super) fn context(&self) -> [String; 4] {
        let vars = self.settings.field("vars");
        CONTEXT.map(|key| rendered(vars.field(key).str(), &self.settings).unwrap_or_default())
    }

    /// `!terraform.output COMPONENT [STACK] OUTPUT`, its twin, and `!store STORE [STACK] COMPONENT KEY`.
    fn in_function(&self, text: &str) -> Option<(Option<Target>, Kind)> {
        let (tag, rest) = text.split_once(' ').filter(|_| text.starts_with('!'))?;
        let words = words(rest);
        let bare = |at: usize| words.get(at).map_or("", |it| it.trim_matches(['"', '\'']));
        match tag {
            "!terraform.output" | "!terraform.state" => {
                let is_expression = |word: &str| {
                    !word.starts_with("{{") && word.starts_with(['.', '[', '{', '|', '"', '\''])
                };
                let has_stack = words.len() > 2 && !is_expression(words[1]) && words[2] != "//";
                let target = self.target(bare(0), if has_stack { bare(1) } else { "" });
                // In the expression, `//` gives what to take while there is no state.
                Some((
                    target,
                    if rest.contains("//") {
                        Kind::Likely
                    } else {
                        Kind::Read
                    },
                ))
            }
            "!store" => {
                let has_stack = words.iter().take_while(|it| **it != "|").count() > 3;
                let (component, stack) = if has_stack {
                    (bare(2), bare(1))
                } else {
                    (bare(1), "")
                };
                Some((self.target(component, stack), Kind::Likely))
            }
            _ => None,
        }
    }

    /// Each `atmos.Component COMPONENT STACK`, in a text that takes outputs.
    fn in_templates(&self, text: &str) -> Vec<(Option<Target>, Kind)> {
        if !text.contains("outputs") {
            return Vec::new();
        }
        let has_fallback = ["default", "if ", "with "]
            .iter()
            .any(|it| text.contains(it));
        let kind = if has_fallback {
            Kind::Likely
        } else {
            Kind::Read
        };
        let target = |call: &str| {
            let [component, stack, ..] = words(call)[..] else {
                return None;
            };
            self.target(
                &format!("{{{{ {component} }}}}"),
                &format!("{{{{ {stack} }}}}"),
            )
        };
        text.split(TEMPLATE_CALL)
            .skip(1)
            .map(|call| (target(call), kind))
            .collect()
    }

    /// Each `${output.COMPONENT.NAME}`. It shows what is meant, whatever is to fill it in.
    fn in_placeholders(&self, text: &str) -> Vec<(Option<Target>, Kind)> {
        let mut found = Vec::new();
        for placeholder in text.split("${").skip(1) {
            let parts: Vec<&str> = placeholder
                .split('}')
                .next()
                .unwrap_or_default()
                .split('.')
                .collect();
            if let ["output" | "outputs", component, _, ..]
            | [.., component, "output" | "outputs", _] = parts[..]
            {
                found.push((self.target(component, ""), Kind::Placeholder));
            }
        }
        found
    }
}

/// The entries for files and folders only say when a component counts as changed.
fn names_component(entry: &Node) -> bool {
    let is_path = matches!(entry.field("kind").str(), "file" | "folder")
        || entry.get("component").is_none()
            && (entry.get("file").is_some() || entry.get("folder").is_some());
    !is_path && !entry.is_null() && entry.str() != APPEND
}

/// The words of `text`, up to a bracket that closes what began before it. Quotes and brackets hold a word together.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let (mut start, mut end) = (0, text.len());
    let mut depth = 0usize;
    let mut quote = None;
    for (at, letter) in text.char_indices() {
        match letter {
            _ if quote.is_some() => quote = quote.filter(|it| *it != letter),
            '"' | '\'' | '`' => quote = Some(letter),
            '(' | '{' => depth += 1,
            ')' | '}' if depth == 0 => {
                end = at;
                break;
            }
            ')' | '}' => depth -= 1,
            ' ' | '\t' | '\n' if depth == 0 => {
                words.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    words.push(&text[start..end]);
    words.retain(|word| !word.is_empty());
    words
}
