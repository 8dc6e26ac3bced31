//! Terraform's JSON syntax. Without providers' schemas, only the nested blocks that Terraform itself
//! defines, and a few that wavegraph reads, can be told from attributes.
//!
//! Follows `json/structure.go` of hashicorp/hcl.

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Entry, Node, SourceFile, Span};

use super::cursor::{Parsed, Parser, Place};
use super::json_text;
use crate::syntax::{Attribute, Block, Body, Expr, ExprKind};
use crate::{Value, nodes, schema};

/// Attributes whose strings are expressions, not templates.
const BARE_EXPRESSIONS: [&str; 5] = ["depends_on", "replace_triggered_by", "from", "to", "type"];

/// What the strings of a value are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Strings {
    Plain,
    Templates,
    Expressions,
}

pub(super) fn body(file: &SourceFile) -> Result<Body, Problem> {
    let document = json_text::document(file)?;
    if document.is_null() {
        return Err(invalid("expected an object", document.span));
    }
    body_of(&document, "")
}

/// A file of variables, whose strings are plain text.
pub(super) fn values(file: &SourceFile) -> Parsed<Body> {
    let document = json_text::document(file)?;
    if !document.is_mapping() {
        return Err(invalid("expected an object", document.span));
    }
    let mut body = Body::default();
    let mut names = FxHashSet::default();
    for entry in document.entries().iter().filter(|entry| entry.key != "//") {
        if !names.insert(&entry.key) {
            return Err(set_twice(entry));
        }
        let span = entry.value.span;
        body.attributes.push(Attribute {
            name: entry.key.clone(),
            value: expr(&entry.value, Strings::Plain)?,
            span,
        });
    }
    Ok(body)
}

fn invalid(reason: &str, span: Span) -> Problem {
    Problem::refused(format!("invalid JSON: {reason}"), span)
}

fn set_twice(entry: &Entry) -> Problem {
    invalid(&format!("`{}` is set twice", entry.key), entry.value.span)
}

/// How many labels `keyword` takes inside a block called `holder`, if it is a block there.
fn label_count(holder: &str, keyword: &str, value: &Node) -> Option<usize> {
    match (holder, keyword) {
        ("", _) => Some(schema::label_count(keyword).unwrap_or(0)),
        ("terraform", "backend") => Some(1),
        ("terraform", "cloud" | "required_providers") => Some(0),
        // A provider may have an attribute of the same name as one of the blocks below.
        _ if !value.is_mapping() && !value.items().iter().any(Node::is_mapping) => None,
        ("resource" | "data" | "provider" | "content", "dynamic") => Some(1),
        ("cloud" | "backend", "workspaces")
        | ("resource" | "data", "lifecycle" | "metadata")
        | ("dynamic", "content") => Some(0),
        _ => None,
    }
}

/// The entries of an object, or of each object in an array.
fn entries_of(node: &Node) -> Parsed<Vec<&Entry>> {
    let objects = match node {
        _ if node.is_null() => &[],
        _ if node.is_sequence() => node.items(),
        _ => std::slice::from_ref(node),
    };
    match objects.iter().find(|object| !object.is_mapping()) {
        Some(other) => Err(invalid("expected an object", other.span)),
        None => Ok(objects.iter().flat_map(Node::entries).collect()),
    }
}

fn body_of(node: &Node, holder: &str) -> Parsed<Body> {
    let mut body = Body::default();
    let mut names = FxHashSet::default();
    for entry in entries_of(node)? {
        if entry.key == "//" {
            continue;
        }
        if let Some(labels) = label_count(holder, &entry.key, &entry.value) {
            add_blocks(&mut body, &entry.key, &entry.value, Vec::new(), labels)?;
            continue;
        }
        // A repeated object may be a provider's nested block.
        let is_attribute = holder == "locals" || entry.value.text().is_some();
        if is_attribute && !names.insert(&entry.key) {
            return Err(set_twice(entry));
        }
        let is_bare = match entry.key.as_str() {
            "type" => holder == "variable",
            "from" | "to" => matches!(holder, "moved" | "import" | "removed"),
            name => BARE_EXPRESSIONS.contains(&name),
        };
        let strings = if is_bare {
            Strings::Expressions
        } else {
            Strings::Templates
        };
        let value = expr(&entry.value, strings)?;
        body.attributes.push(Attribute {
            name: entry.key.clone(),
            span: value.span,
            value,
        });
    }
    Ok(body)
}

fn add_blocks(
    body: &mut Body,
    keyword: &SmolStr,
    node: &Node,
    labels: Vec<SmolStr>,
    wanted: usize,
) -> Parsed<()> {
    if labels.len() < wanted {
        let entries = entries_of(node)?;
        if entries.is_empty() {
            let reason = format!("`{keyword}` needs at least one name here");
            return Err(invalid(&reason, node.span));
        }
        for entry in entries {
            let labels = labels.iter().chain([&entry.key]).cloned().collect();
            add_blocks(body, keyword, &entry.value, labels, wanted)?;
        }
    } else if !node.is_null() {
        let single = (!node.is_sequence()).then_some(node);
        for block in node.items().iter().chain(single) {
            body.blocks.push(Block {
                keyword: keyword.clone(),
                labels: labels.clone(),
                body: body_of(block, keyword)?,
                span: block.span,
                header: block.span,
            });
        }
    }
    Ok(())
}

fn expr(node: &Node, strings: Strings) -> Parsed<Expr> {
    let span = node.span;
    let kind = if node.is_sequence() {
        let mut items = Vec::with_capacity(node.items().len());
        for item in node.items() {
            items.push(expr(item, strings)?);
        }
        ExprKind::Tuple(items)
    } else if node.is_mapping() {
        let inner = if strings == Strings::Plain {
            strings
        } else {
            Strings::Templates
        };
        let mut pairs = Vec::with_capacity(node.entries().len());
        for entry in node.entries() {
            // Keys are templates too.
            let key = expr(&Node::string(entry.key.clone(), span), inner)?;
            pairs.push((key, expr(&entry.value, inner)?));
        }
        ExprKind::Object(pairs)
    } else if let Some(text) = node.as_str()
        && (strings == Strings::Expressions || strings == Strings::Templates && text.contains('{'))
    {
        return string_expr(text, span, strings == Strings::Expressions);
    } else {
        ExprKind::Literal(nodes::from_node(node, &[]))
    };
    Ok(Expr { kind, span })
}

/// A string as an expression if `is_bare`, or else as a template. If it is neither, its value is
/// unknown: in some places, such as a description, Terraform takes it as plain text.
fn string_expr(text: &str, span: Span, is_bare: bool) -> Parsed<Expr> {
    let mut parser = Parser::new(text, Place::Computed(span));
    if is_bare
        && let Ok(bare) = parser.expression()
        && parser.peek().is_empty()
    {
        return Ok(bare);
    }
    match Parser::new(text, Place::Computed(span)).bare_template() {
        Err(problem) if problem.kind == ProblemKind::Refused => {
            Ok(Expr::literal(Value::opaque(), span))
        }
        parsed => parsed,
    }
}
