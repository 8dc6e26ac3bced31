//! Secrets in Terraform's and Terragrunt's files. Only what is written out is hidden, never a reference.

use smol_str::SmolStr;
use wavegraph_hcl::{Block, Body, Expr, ExprKind, Part, Value};

use super::{Names, Ranges, text};

/// The settings that make a variable or an output secret.
pub(super) const MARKS: [&str; 2] = ["sensitive", "ephemeral"];

/// Functions whose first argument says where a value is, and is not the value.
const READERS: [&str; 6] = [
    "file",
    "filebase64",
    "get_env",
    "run_cmd",
    "sops_decrypt_file",
    "templatefile",
];

fn is_marked(block: &Block) -> bool {
    let is_off = |setting: &Expr| matches!(setting.kind, ExprKind::Literal(Value::Bool(false)));
    MARKS
        .iter()
        .filter_map(|mark| block.body.expr(mark))
        .any(|setting| !is_off(setting))
}

pub(super) fn sensitive_variables(body: &Body) -> impl Iterator<Item = SmolStr> {
    body.blocks_named("variable")
        .filter(|block| is_marked(block))
        .map(|block| block.label(0).into())
}

pub(super) fn secrets(body: &Body, sensitive_variables: &Names) -> Ranges {
    let mut search = Search {
        sensitive_variables,
        secret_locals: Vec::new(),
        found: Ranges::new(),
    };
    search.visit_body(body, &[]);
    let mut seen = Names::default();
    while let Some(name) = search.secret_locals.pop() {
        if seen.insert(name.clone()) {
            let values = body
                .blocks_named("locals")
                .filter_map(|locals| locals.body.expr(&name));
            values.for_each(|value| search.visit(value, true));
        }
    }
    search.found
}

/// The settings of a block that are secret whatever they are called.
fn secret_settings(block: &Block) -> &'static [&'static str] {
    let names_a_credential = block
        .body
        .literal("name")
        .is_some_and(text::names_a_credential);
    match (block.keyword.as_str(), block.label(0)) {
        ("variable", name) if is_marked(block) || text::names_a_credential(name) => &["default"],
        ("output", _) if is_marked(block) => &["value"],
        ("set_sensitive", _) => &["value"],
        ("set" | "env", _) if names_a_credential => &["value"],
        ("key_provider", _) => &["key"],
        (
            "resource",
            "kubernetes_secret" | "kubernetes_secret_v1" | "kubernetes_secret_v1_data",
        ) => &["data", "data_wo", "binary_data", "binary_data_wo"],
        _ => &[],
    }
}

struct Search<'a> {
    sensitive_variables: &'a Names,
    /// Local values that a secret is made from.
    secret_locals: Vec<SmolStr>,
    found: Ranges,
}

impl Search<'_> {
    fn is_secret_name(&self, name: &str) -> bool {
        self.sensitive_variables.contains(name)
            || text::names_a_credential(name)
            || matches!(name, "credentials" | "stringData" | "set_sensitive")
    }

    fn visit_body(&mut self, body: &Body, secret: &[&str]) {
        for attribute in &body.attributes {
            let name = attribute.name.as_str();
            self.visit(
                &attribute.value,
                secret.contains(&name) || self.is_secret_name(name),
            );
        }
        for block in &body.blocks {
            self.visit_body(&block.body, secret_settings(block));
        }
    }

    fn visit(&mut self, expr: &Expr, is_secret: bool) {
        let is_text = |part: &Part| !matches!(part, Part::Interpolation(_));
        match &expr.kind {
            ExprKind::Literal(Value::Null | Value::Bool(_)) | ExprKind::Variable(_) => {}
            ExprKind::Literal(_) if is_secret && expr.as_str() != Some("") => {
                self.found.push(expr.span.range())
            }
            ExprKind::Literal(_) => {}
            ExprKind::Template(parts) if is_secret && parts.iter().any(is_text) => {
                self.found.push(expr.span.range());
                self.visit_interpolations(parts, true);
            }
            ExprKind::Template(parts) => self.visit_interpolations(parts, is_secret),
            ExprKind::Tuple(items) => items.iter().for_each(|item| self.visit(item, is_secret)),
            ExprKind::Object(pairs) => self.visit_object(pairs, is_secret),
            ExprKind::Traversal(start, _) => {
                let name = expr.dotted_name().filter(|_| is_secret).unwrap_or_default();
                let local = name
                    .strip_prefix("local.")
                    .and_then(|rest| rest.split('.').next());
                self.secret_locals.extend(local.map(SmolStr::from));
                self.visit(start, is_secret);
            }
            ExprKind::Call {
                name, arguments, ..
            } => {
                let values = arguments
                    .iter()
                    .skip(usize::from(READERS.contains(&name.as_str())));
                values.for_each(|value| self.visit(value, is_secret || name == "sensitive"));
            }
            ExprKind::Unary(_, operand) => self.visit(operand, is_secret),
            ExprKind::Binary(_, operands) => {
                operands.iter().for_each(|it| self.visit(it, is_secret))
            }
            ExprKind::Conditional(parts) => {
                parts[1..].iter().for_each(|it| self.visit(it, is_secret))
            }
            ExprKind::For(comprehension) => {
                self.visit(&comprehension.over.collection, is_secret);
                self.visit(&comprehension.value, is_secret);
            }
        }
    }

    fn visit_interpolations(&mut self, parts: &[Part], is_secret: bool) {
        for part in parts {
            if let Part::Interpolation(inner) = part {
                self.visit(inner, is_secret);
            }
        }
    }

    fn visit_object(&mut self, pairs: &[(Expr, Expr)], is_secret: bool) {
        let name_of = |key: &Expr| key.dotted_name().unwrap_or_default();
        let text_of = |wanted: &str| {
            let pair = pairs.iter().find(|(key, _)| name_of(key) == wanted);
            pair.and_then(|(_, value)| value.as_str())
                .unwrap_or_default()
        };
        for (key, value) in pairs {
            let holds_secret = match name_of(key).as_str() {
                "data" if text_of("kind") == "Secret" => true,
                "value" if text::names_a_credential(text_of("name")) => true,
                name => self.is_secret_name(name),
            };
            self.visit(value, is_secret || holds_secret);
        }
    }
}
