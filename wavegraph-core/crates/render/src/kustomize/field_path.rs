//! The dotted paths of replacements and variables, such as `spec.containers.[name=app].image`.
//!
//! Its counterpart is kustomize's `kyaml/utils/pathsplitter.go`.

use smol_str::SmolStr;
use wavegraph_source::manifest::Problem;
use wavegraph_source::yaml::{self, plain_value};
use wavegraph_source::{Node, Span, Value};

use super::fields::split_path;
use super::limits::{Budget, Cost};
use super::selector::{STEPS_TO_COMPILE, compile};

#[derive(Debug)]
pub(super) enum Step {
    Field(SmolStr),
    Index(usize),
    /// The items whose field has a value. Without a field, the items that are that value.
    Where(SmolStr, SmolStr),
    Every,
}

pub(super) fn parse(path: &str) -> Vec<Step> {
    let mut parts = split_path(path, '.').into_iter();
    let mut steps = Vec::new();
    while let Some(part) = parts.next() {
        let mut part = String::from(part);
        while part.starts_with('[') && !part.ends_with(']') {
            let Some(more) = parts.next() else { break };
            part = [&part, more.as_str()].join(".");
        }
        steps.push(
            match part
                .strip_prefix('[')
                .and_then(|inner| inner.strip_suffix(']'))
            {
                Some(inner) => match inner.split_once('=') {
                    Some((field, value)) => Step::Where(field.into(), value.into()),
                    None => Step::Field(inner.into()),
                },
                None if part == "*" => Step::Every,
                None => part
                    .parse()
                    .map_or_else(|_| Step::Field(part.into()), Step::Index),
            },
        );
    }
    steps
}

fn compared<'a>(item: &'a Node, field: &str) -> &'a Node {
    if field.is_empty() {
        item
    } else {
        item.field(field)
    }
}

/// The first value at `path`.
pub(super) fn lookup<'a>(node: &'a Node, path: &[Step]) -> Option<&'a Node> {
    path.iter().try_fold(node, |node, step| match step {
        Step::Field(name) if name == "-" => node.items().last(),
        Step::Field(name) => node.get(name),
        Step::Index(index) => node.items().get(*index),
        Step::Where(field, value) => node.items().iter().find(|item| {
            compared(item, field)
                .text()
                .is_some_and(|text| text == value.as_str())
        }),
        Step::Every => None,
    })
}

/// A change to every value at a path.
pub(super) struct Update<'a> {
    /// Whether what is absent is created. It starts as null.
    pub(super) create: bool,
    pub(super) change: &'a dyn Fn(&mut Node, &mut Budget) -> Result<(), Problem>,
    pub(super) budget: &'a mut Budget,
    /// Where the path is written.
    pub(super) span: Span,
}

impl Update<'_> {
    /// Returns how many values it has changed.
    pub(super) fn apply(&mut self, node: &mut Node, path: &[Step]) -> Result<usize, Problem> {
        let Some((step, rest)) = path.split_first() else {
            (self.change)(node, self.budget)?;
            return Ok(1);
        };
        let size = 1 + node.entries().len() / 8 + node.items().len();
        self.budget.spend(Cost::Steps, size, self.span)?;
        if node.as_str().is_some() {
            return self.apply_inside_text(node, path);
        }
        if let Step::Field(name) = step {
            let creates = self.create && (node.is_mapping() || node.is_null());
            let field = if creates {
                Some(node.slot(name))
            } else {
                node.get_mut(name)
            };
            return field.map_or(Ok(0), |field| self.apply(field, rest));
        }
        let span = node.span;
        if self.create && node.is_null() {
            *node = Node::sequence([], span);
        }
        let Some(items) = node.items_mut() else {
            return Ok(0);
        };
        let mut chosen = self.choose(items, step)?;
        if self.create && chosen.is_empty() {
            chosen.push(items.len());
            items.push(match step {
                Step::Index(index) if *index == items.len() => Node::new(Value::Null, span),
                Step::Where(field, value) if field.is_empty() => {
                    Node::new(plain_value(value), span)
                }
                Step::Where(field, value) => {
                    Node::mapping([(field.clone(), Node::new(plain_value(value), span))], span)
                }
                _ => return Ok(0),
            });
        }
        chosen
            .into_iter()
            .map(|index| self.apply(&mut items[index], rest))
            .sum()
    }

    /// The positions of the items that `step` means.
    fn choose(&mut self, items: &[Node], step: &Step) -> Result<Vec<usize>, Problem> {
        let all = 0..items.len();
        Ok(match step {
            Step::Index(index) => all.contains(index).then_some(*index).into_iter().collect(),
            Step::Where(field, pattern) => {
                self.budget
                    .spend(Cost::Steps, STEPS_TO_COMPILE, self.span)?;
                let regex = compile(pattern);
                let fits = |text: &str| regex.as_ref().is_some_and(|regex| regex.is_match(text));
                all.filter(|&at| {
                    compared(&items[at], field)
                        .text()
                        .is_some_and(|it| fits(&it))
                })
                .collect()
            }
            _ => all.collect(),
        })
    }

    /// A path may go on into a string that holds JSON or YAML.
    fn apply_inside_text(&mut self, node: &mut Node, path: &[Step]) -> Result<usize, Problem> {
        self.budget
            .spend(Cost::Steps, 4 * node.str().len(), self.span)?;
        let parsed = yaml::parse_computed(node.str(), |_| (node.span, false)).single();
        let Some(mut inner) = parsed
            .ok()
            .filter(|inner| inner.is_mapping() || inner.is_sequence())
        else {
            return Ok(0);
        };
        let count = self.apply(&mut inner, path)?;
        self.budget.write(&inner, 0, self.span)?;
        let text = if node.str().trim_start().starts_with(['{', '[']) {
            serde_json::to_value(&inner).ok().map(|mut json| {
                json.sort_all_objects();
                if node.str().contains('\n') && node.str().contains("  ") {
                    format!("{json:#}")
                } else {
                    json.to_string()
                }
            })
        } else {
            serde_yaml::to_string(&inner).ok()
        };
        if let Some(text) = text {
            *node = Node::string(text.trim(), node.span);
        }
        Ok(count)
    }
}
