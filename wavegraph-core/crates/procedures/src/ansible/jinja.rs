//! Jinja expressions and templates over values that may have holes.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use minijinja::{Environment, UndefinedBehavior, Value};
use wavegraph_source::Node;

use super::lookups::Lookups;
use super::values::{to_node, to_value, weight};
use super::{Ansible, as_list, filters, text_node, unknown};
use crate::{holes, limits, manifests, shell};

/// The most instructions that one template runs.
const FUEL: u64 = 20_000;
/// A template may do much work of its own, so it counts as so many steps.
const TEMPLATE_STEPS: usize = 100;
/// The most `set` statements in a template. Each can double a text.
const ASSIGNMENTS: usize = 8;
/// The most lookups in one expression or template.
const LOOKUPS: usize = 16;
const FUNCTIONS: [&str; 6] = ["lookup", "query", "q", "range", "dict", "namespace"];

static JINJA: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Chainable);
    jinja.set_fuel(Some(FUEL));
    jinja.set_recursion_limit(limits::NESTING);
    jinja.set_formatter(|output, _, value| {
        let text = to_node(value).map_or_else(|| holes::UNKNOWN.to_owned(), |node| printed(&node));
        Ok(output.write_str(&text)?)
    });
    jinja.remove_global("namespace");
    filters::add_to(&mut jinja);
    jinja
});

pub(super) fn printed(node: &Node) -> String {
    match node.text() {
        Some(text) => text.into_owned(),
        None if node.is_null() => String::new(),
        None => serde_json::to_string(node).unwrap_or_default(),
    }
}

fn is_template(text: &str) -> bool {
    text.contains("{{") || text.contains("{%")
}

/// The expression in `{{ … }}`, if that is all of `text`.
pub(super) fn only_expression(text: &str) -> Option<&str> {
    let inner = text.trim().strip_prefix("{{")?.strip_suffix("}}")?;
    (!is_template(inner)).then(|| inner.trim_matches('-').trim())
}

/// Whether an expression is short and flat enough to hand to MiniJinja, and repeats no text.
fn is_modest(expression: &str) -> bool {
    let mut code = expression.split(['"', '\'']).step_by(2);
    let operators = expression
        .matches(['|', '+', '~', '-', '.', '[', '('])
        .count();
    expression.len() <= limits::SHORT_TEXT
        && operators <= 4 * limits::NESTING
        && !code.any(|part| part.contains('*'))
}

/// The variables of one expression or template.
struct Context {
    values: Vec<(String, Value)>,
    /// Something that it reads is not known.
    has_unknown: bool,
}

impl Ansible<'_, '_> {
    /// A value with every template in it rendered.
    pub(super) fn resolve(&mut self, node: &Node) -> Node {
        if node.text().is_some() && !is_template(node.str()) {
            return node.clone();
        }
        let has_template = |text: &&str| is_template(text);
        let Some(size) = weight(node) else {
            return unknown();
        };
        let has_templated_key = node.entries().iter().any(|entry| is_template(&entry.key));
        if !self.reader.spend(size / 64)
            || !has_templated_key && !node.strings_within().iter().any(has_template)
        {
            return node.clone();
        }
        let resolved = self.nested(|ansible| ansible.resolve_parts(node));
        resolved
            .filter(|node| weight(node).is_some())
            .unwrap_or_else(unknown)
    }

    fn resolve_parts(&mut self, node: &Node) -> Node {
        if let Some(template) = node.as_str() {
            let mut value = match only_expression(template) {
                Some(expression) => self.evaluate(expression),
                None => text_node(&self.render(template)),
            };
            value.span = value.span.or(node.span);
            return value;
        }
        let mut node = node.clone();
        for item in node.items_mut().into_iter().flatten() {
            *item = self.resolve(item);
        }
        for entry in node.entries_mut().into_iter().flatten() {
            entry.key = self.render(&entry.key).into();
            entry.value = self.resolve(&entry.value);
        }
        node
    }

    pub(super) fn text(&mut self, node: &Node) -> String {
        printed(&self.resolve(node))
    }

    pub(super) fn render(&mut self, template: &str) -> String {
        if !is_template(template) || !self.reader.spend_text(template.len()) {
            return template.to_owned();
        }
        let whole = if template.contains("{%") {
            self.render_whole(template)
        } else {
            None
        };
        let text = whole.unwrap_or_else(|| self.render_each(template));
        self.reader.afford(text)
    }

    /// Renders each expression by itself, so that one that fails is one hole. Statements are left out.
    fn render_each(&mut self, mut rest: &str) -> String {
        let mut text = String::new();
        while let Some((before, after)) =
            rest.split_once("{{").filter(|_| text.len() <= limits::TEXT)
        {
            let (expression, after) = after.split_once("}}").unwrap_or((after, ""));
            text.push_str(&manifests::template_with_holes(before));
            text.push_str(&printed(
                &self.evaluate(expression.trim_matches('-').trim()),
            ));
            rest = after;
        }
        text + &manifests::template_with_holes(rest)
    }

    fn render_whole(&mut self, source: &str) -> Option<String> {
        let mut tags = source
            .split('{')
            .filter(|tag| tag.starts_with('%'))
            .chain(source.split("{{").skip(1));
        let is_tame = tags.all(|tag| {
            is_modest(
                tag.split("%}")
                    .next()
                    .unwrap_or(tag)
                    .split("}}")
                    .next()
                    .unwrap_or(tag),
            )
        });
        if !is_tame
            || source.matches("set ").count() > ASSIGNMENTS
            || source.matches("elif").count() > limits::NESTING
        {
            return None;
        }
        // MiniJinja drops the last line break.
        let mut source = source.replace("\r\n", "\n") + "\n";
        if self.trims_blocks {
            source = source.replace("%}\n", "%}");
        }
        self.reader.spend(TEMPLATE_STEPS);
        let jinja: &Environment = &JINJA;
        let template = jinja.template_from_str(&source).ok()?;
        let context = self.context(template.undeclared_variables(true), true);
        self.with_lookups(context, |context| {
            let mut buffer = vec![0; limits::TEXT];
            let mut free = buffer.as_mut_slice();
            template.render_captured_to(context, &mut free).ok()?;
            let length = limits::TEXT - free.len();
            buffer.truncate(length);
            String::from_utf8(buffer).ok()
        })
    }

    /// The value of an expression, or a hole.
    pub(super) fn evaluate(&mut self, expression: &str) -> Node {
        if shell::is_name(expression)
            && !matches!(
                expression.to_lowercase().as_str(),
                "true" | "false" | "none"
            )
        {
            return self
                .variable(expression)
                .unwrap_or_else(|| text_node(&holes::named(expression)));
        }
        let decides = [" if ", "==", "!=", " in ", " is ", "not "]
            .iter()
            .any(|word| expression.contains(word));
        match self.compute(expression) {
            Some((value, has_unknown)) if !(decides && has_unknown) => value,
            _ => unknown(),
        }
    }

    /// The value of an expression, and whether it has read something that is not known.
    fn compute(&mut self, source: &str) -> Option<(Node, bool)> {
        if !is_modest(source) || !self.reader.spend(2) {
            return None;
        }
        let expression = JINJA.compile_expression_owned(source.to_owned()).ok()?;
        let expects_undefined = ["default", "defined", "d("]
            .iter()
            .any(|word| source.contains(word));
        let context = self.context(expression.undeclared_variables(true), expects_undefined);
        let has_unknown = context.has_unknown;
        let (value, has_looked_in_vain) = self.with_lookups(context, |context| {
            let lookups = context.get_attr("lookup").ok()?;
            let value = to_node(&expression.eval(context).ok()?)?;
            Some((
                value,
                lookups
                    .downcast_object_ref()
                    .is_some_and(Lookups::has_unknown),
            ))
        })?;
        self.reader.spend(weight(&value)? / 64);
        Some((value, has_unknown || has_looked_in_vain))
    }

    /// `paths` are such as `app.name`. Without `keeps_undefined`, a variable that is not defined is a hole.
    fn context(
        &mut self,
        paths: impl IntoIterator<Item = String>,
        keeps_undefined: bool,
    ) -> Context {
        let mut context = Context {
            values: Vec::new(),
            has_unknown: false,
        };
        let mut variables = BTreeMap::new();
        for path in BTreeSet::from_iter(paths) {
            let mut keys = path.split('.');
            let name = keys.next().unwrap_or_default();
            if FUNCTIONS.contains(&name) {
                continue;
            }
            let known = variables
                .entry(name.to_owned())
                .or_insert_with(|| self.variable(name))
                .clone();
            let Some(value) =
                known.or_else(|| (!keeps_undefined).then(|| text_node(&holes::named(name))))
            else {
                continue;
            };
            let read = keys.fold(&value, |node, key| {
                if node.is_mapping() {
                    node.field(key)
                } else {
                    node
                }
            });
            context.has_unknown |= holes::has_hole(read.str());
            context.values.push((name.to_owned(), to_value(&value)));
        }
        context
    }

    /// A lookup reads the repository, which MiniJinja cannot borrow. So a run stops at each new lookup, and
    /// starts again with the answer.
    fn with_lookups<T>(&mut self, context: Context, run: impl Fn(Value) -> Option<T>) -> Option<T> {
        let lookups = Lookups::default();
        let context = Value::from_pairs(context.values.into_iter().chain(lookups.functions()));
        for _ in 0..=LOOKUPS {
            let result = run(context.clone());
            let Some(question) = lookups.take_question() else {
                return result;
            };
            let answer = self.nested(|ansible| ansible.look_up(&question))?;
            lookups.answer(question, answer);
        }
        None
    }

    /// Whether the conditions of a `when` hold, if that can be known.
    pub(super) fn holds(&mut self, conditions: &Node) -> Option<bool> {
        let mut answer = Some(true);
        for condition in as_list(conditions) {
            let source = condition.str();
            let one = match condition.as_bool() {
                Some(flag) => Some(flag),
                // It picks the host on which the task runs.
                None if source
                    .trim_start_matches('(')
                    .starts_with("inventory_hostname ==")
                    && !source.contains(" and ") =>
                {
                    Some(true)
                }
                None => match self.compute(only_expression(source).unwrap_or(source)) {
                    Some((value, false)) if !holes::has_hole(value.str()) => {
                        Some(to_value(&value).is_true())
                    }
                    _ => None,
                },
            };
            if one == Some(false) {
                return one;
            }
            answer = answer.and(one);
        }
        answer
    }
}
