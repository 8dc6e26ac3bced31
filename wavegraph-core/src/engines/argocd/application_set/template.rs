//! The two syntaxes of an ApplicationSet's templates. Each string is filled on its own, as in
//! `applicationset/utils/utils.go`.

use std::sync::Arc;

use smol_str::SmolStr;
use wavegraph_gotemplate::MissingKey;
use wavegraph_graph::holds_variable;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Entry, Node, Span, Value, yaml};

use super::budget::Budget;
use super::functions::fill_go;
use crate::engines::argocd::model::ApplicationSetSpec;

/// What parsing and running one Go template is taken to cost, in values.
const RENDER_COST: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Dialect<'a> {
    /// Go templates over nested parameters, in place of `{{name}}` over flat ones.
    pub(super) is_go: bool,
    missing_key: MissingKey,
    pub(super) budget: &'a Budget,
}

/// `None` for an option that Go does not know.
fn missing_key_option(option: &str) -> Option<MissingKey> {
    match option.strip_prefix("missingkey=")? {
        "error" => Some(MissingKey::Error),
        "zero" => Some(MissingKey::Zero),
        "invalid" | "default" => Some(MissingKey::Invalid),
        _ => None,
    }
}

/// Go panics on an option that it does not know, which ends the controller's turn.
pub(super) fn check_options(spec: ApplicationSetSpec<'_>) -> Result<(), Problem> {
    for option in spec.go_template_options().items() {
        if spec.go_template()
            && missing_key_option(option.str()).is_none()
            && !holds_variable(option.str())
        {
            let message = format!(
                "Go has no template option `{}` (use missingkey=error, zero or default)",
                option.str()
            );
            return Err(Problem::refused(message, option.span));
        }
    }
    Ok(())
}

impl<'a> Dialect<'a> {
    pub(super) fn of(spec: ApplicationSetSpec<'_>, budget: &'a Budget) -> Dialect<'a> {
        let option = spec.go_template_options().strings().last();
        Dialect {
            is_go: spec.go_template(),
            missing_key: option.and_then(missing_key_option).unwrap_or_default(),
            budget,
        }
    }

    /// The same, but a parameter that is absent is an error.
    pub(super) fn strict(&self) -> Dialect<'a> {
        Dialect {
            missing_key: MissingKey::Error,
            ..*self
        }
    }

    /// `RenderTemplateParams`, which leaves the template as it is if there are no parameters.
    pub(super) fn fill_template(
        &self,
        template: &Node,
        parameters: &Node,
    ) -> Result<Node, Problem> {
        let dialect = Dialect {
            is_go: self.is_go && !parameters.entries().is_empty(),
            ..*self
        };
        dialect.fill(template, parameters)
    }

    /// `node` with every key and string filled in.
    pub(super) fn fill(&self, node: &Node, parameters: &Node) -> Result<Node, Problem> {
        self.budget.spend(1, node.span)?;
        let value = match &node.value {
            Value::Str(text) if text.contains("{{") => {
                let filled = self.fill_text(text, node.span, parameters)?;
                return Ok(Node::string(filled, node.span));
            }
            Value::Seq(items) => {
                let mut filled = Vec::with_capacity(items.len());
                for item in items.iter() {
                    filled.push(self.fill(item, parameters)?);
                }
                Value::Seq(Arc::new(filled))
            }
            Value::Map(entries) => {
                let mut filled = Vec::with_capacity(entries.len());
                // Argo CD's copy of a template leaves nulls out.
                for entry in entries.iter().filter(|entry| !entry.value.is_null()) {
                    filled.push(self.fill_entry(entry, node.span, parameters)?);
                }
                Value::Map(Arc::new(filled))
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

    /// What a `templatePatch` holds once it is filled in (`ConvertYAMLToJSON`).
    pub(super) fn fill_patch(&self, patch: &Node, parameters: &Node) -> Result<Node, Problem> {
        let text = self.fill_text(patch.str(), patch.span, parameters)?;
        self.budget.spend(text.len() / 8, patch.span)?;
        if text.trim_start().starts_with('{')
            && serde_json::from_str::<serde_json::Value>(&text).is_err()
        {
            let message = "a templatePatch that starts with `{` once it is filled in must be JSON, and this is not";
            return Err(Problem::refused(message, patch.span));
        }
        Ok(yaml::parse_computed(&text, |_| (patch.span, false)).single()?)
    }

    fn fill_text(&self, text: &str, span: Span, parameters: &Node) -> Result<String, Problem> {
        self.budget.spend_on_text(text, span)?;
        if !self.is_go {
            return self.fill_tags(text, span, parameters);
        }
        self.budget.spend(RENDER_COST, span)?;
        let filled = fill_go(
            text,
            span,
            parameters,
            self.missing_key,
            &self.budget.renders,
        )?;
        self.budget.spend_on_text(&filled, span)?;
        Ok(filled)
    }

    /// Replaces each `{{name}}` by its parameter. A tag that names no string stays as it is.
    fn fill_tags(&self, text: &str, span: Span, parameters: &Node) -> Result<String, Problem> {
        let mut filled = String::new();
        let mut rest = text;
        while let Some((before, opened)) = rest.split_once("{{")
            && let Some((tag, after)) = opened.split_once("}}")
        {
            filled.push_str(before);
            match parameters.field(tag.trim()).as_str() {
                Some(value) => {
                    self.budget.spend_on_text(value, span)?;
                    filled.push_str(value);
                }
                None => filled.extend(["{{", tag, "}}"]),
            }
            rest = after;
        }
        // Argo CD takes text for a template only if one of its lines has a whole tag.
        let has_tag = |line: &str| {
            line.split_once("{{")
                .is_some_and(|(_, after)| after.contains("}}"))
        };
        if rest.contains("{{") && text.lines().any(has_tag) {
            return Err(Problem::refused(
                "a `{{` in this template is never closed",
                span,
            ));
        }
        Ok(filled + rest)
    }

    /// Nested parameters in this dialect's shape.
    pub(super) fn shape(&self, nested: Node) -> Result<Node, Problem> {
        let shaped = if self.is_go { nested } else { flatten(&nested) };
        self.budget.spend(shaped.entries().len(), shaped.span)?;
        Ok(shaped)
    }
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
