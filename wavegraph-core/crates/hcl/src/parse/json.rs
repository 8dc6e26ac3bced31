//! Terraform's JSON syntax. Without providers' schemas, only the nested blocks that Terraform itself
//! defines, and a few that wavegraph reads, can be told from attributes.
//!
//! Follows `json/structure.go` of hashicorp/hcl.

use hcl_edit::parser;
use smol_str::SmolStr;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, SourceFile, Span};

use super::cost::{Mode, is_affordable};
use super::lower::{Lowering, Place};
use super::template::Style;
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind};
use crate::{Value, nodes};

/// Attributes whose strings are expressions, not templates.
const BARE_EXPRESSIONS: [&str; 5] = ["depends_on", "replace_triggered_by", "from", "to", "type"];

pub fn body(file: &SourceFile) -> Result<Body, Problem> {
    let document = file.yaml().single();
    let document = document.map_err(|error| {
        Problem::refused(format!("invalid JSON: {}", error.message), error.span)
    })?;
    Ok(body_of(&document, ""))
}

/// How many labels `keyword` takes inside a block called `holder`, if it is a block there.
fn label_count(holder: &str, keyword: &str) -> Option<usize> {
    match (holder, keyword) {
        ("", "resource" | "data" | "ephemeral") => Some(2),
        ("", "variable" | "output" | "module" | "provider" | "check")
        | ("terraform", "backend") => Some(1),
        ("resource" | "data" | "provider" | "content", "dynamic") => Some(1),
        ("", "locals" | "terraform" | "moved" | "import" | "removed")
        | ("terraform", "cloud" | "required_providers")
        | ("cloud" | "backend", "workspaces")
        | ("resource" | "data", "lifecycle" | "metadata")
        | ("dynamic", "content") => Some(0),
        _ => None,
    }
}

fn body_of(node: &Node, holder: &str) -> Body {
    let mut body = Body::default();
    for entry in node.entries().iter().filter(|entry| entry.key != "//") {
        if let Some(labels) = label_count(holder, &entry.key) {
            add_blocks(&mut body, &entry.key, &entry.value, Vec::new(), labels);
            continue;
        }
        let is_bare = match entry.key.as_str() {
            "type" => holder == "variable",
            "from" | "to" => matches!(holder, "moved" | "import" | "removed"),
            name => BARE_EXPRESSIONS.contains(&name),
        };
        let value = expr(&entry.value, is_bare);
        body.attributes.push(Attribute {
            name: entry.key.clone(),
            span: value.span,
            value,
        });
    }
    body
}

fn add_blocks(
    body: &mut Body,
    keyword: &SmolStr,
    node: &Node,
    labels: Vec<SmolStr>,
    wanted: usize,
) {
    if node.is_sequence() {
        node.items()
            .iter()
            .for_each(|item| add_blocks(body, keyword, item, labels.clone(), wanted));
    } else if labels.len() < wanted {
        for entry in node.entries() {
            let labels = labels.iter().chain([&entry.key]).cloned().collect();
            add_blocks(body, keyword, &entry.value, labels, wanted);
        }
    } else {
        let span = node.span;
        body.blocks.push(Block {
            keyword: keyword.clone(),
            labels,
            body: body_of(node, keyword),
            span,
            header: span,
        });
    }
}

fn expr(node: &Node, is_bare: bool) -> Expr {
    let span = node.span;
    let kind = if node.is_sequence() {
        ExprKind::Tuple(
            node.items()
                .iter()
                .map(|item| expr(item, is_bare))
                .collect(),
        )
    } else if node.is_mapping() {
        let mut pairs = Vec::with_capacity(node.entries().len());
        for entry in node.entries() {
            // Keys are templates too.
            let key = expr(&Node::string(entry.key.clone(), span), false);
            pairs.push((key, expr(&entry.value, false)));
        }
        ExprKind::Object(pairs)
    } else if let Some(text) = node.as_str().filter(|text| is_bare || text.contains('{')) {
        return string_expr(text, span, is_bare);
    } else {
        ExprKind::Literal(nodes::from_node(node, &[]))
    };
    Expr { kind, span }
}

/// A string as an expression if `is_bare`, or else as a template. If it is neither, its value is
/// unknown, and the rest of the file can still be read.
fn string_expr(text: &str, span: Span, is_bare: bool) -> Expr {
    let lowering = Lowering {
        text,
        place: Place::Computed(span),
        holes: &[],
    };
    if is_bare
        && is_affordable(text, Mode::Code)
        && let Ok(bare) = parser::parse_expr(text)
    {
        return lowering.expr(&bare);
    }
    match super::parse_template(text) {
        Some(template) => lowering.template(&template, Style::Lines, span),
        None => Expr::literal(Value::opaque(), span),
    }
}
