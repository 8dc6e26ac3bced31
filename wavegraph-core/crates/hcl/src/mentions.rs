//! The names that expressions refer to, found without evaluating them.
//!
//! Follows `hclsyntax/variables.go` of hashicorp/hcl.

use smol_str::SmolStr;
use wavegraph_source::Span;

use super::syntax::{Body, Expr, ExprKind, Loop, Part, Step};

/// A name and the steps after it, such as `aws_vpc.main[0].id`.
#[derive(Clone, Debug)]
pub struct Mention {
    /// The first name, and then every step.
    pub steps: Vec<MentionStep>,
    /// All of it. In JSON and generated text, the string or block that holds it.
    pub span: Span,
    /// The attribute or nested block of the top-level body that holds it, such as `depends_on`.
    pub setting: SmolStr,
}

#[derive(Clone, Debug)]
pub struct MentionStep {
    /// A name, or an index that is a literal. `None` for a splat or a computed index.
    pub key: Option<SmolStr>,
    /// Written as `.name`, not in brackets.
    pub is_name: bool,
    /// The offset at which it ends.
    pub end: u32,
}

impl Mention {
    /// The key of step `index`, or `""`.
    pub fn key(&self, index: usize) -> &str {
        self.steps
            .get(index)
            .and_then(|step| step.key.as_deref())
            .unwrap_or_default()
    }

    /// The mention that all of `expr` is.
    pub fn of(expr: &Expr) -> Option<Mention> {
        let mut finder = Finder::default();
        finder.expr(expr);
        finder.found.into_iter().find(|mention| {
            mention.span == expr.span && matches!(expr.kind, ExprKind::Traversal(..))
        })
    }

    /// Every mention in `body`, in the order written: attributes, then blocks.
    pub fn all_in(body: &Body) -> Vec<Mention> {
        let mut finder = Finder::default();
        for attribute in &body.attributes {
            finder.setting = attribute.name.clone();
            finder.expr(&attribute.value);
        }
        for block in &body.blocks {
            finder.setting = if block.keyword == "dynamic" {
                block.label(0).into()
            } else {
                block.keyword.clone()
            };
            finder.body(&block.body);
        }
        finder.found
    }
}

#[derive(Default)]
struct Finder<'a> {
    found: Vec<Mention>,
    setting: SmolStr,
    bound: Vec<&'a str>,
}

impl<'a> Finder<'a> {
    fn body(&mut self, body: &'a Body) {
        let attributes = body
            .attributes
            .iter()
            .filter(|attribute| attribute.name != "ignore_changes");
        attributes.for_each(|attribute| self.expr(&attribute.value));
        body.blocks.iter().for_each(|block| self.body(&block.body));
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Literal(_) => {}
            ExprKind::Variable(_) => self.mention(expr, &[], expr.span),
            ExprKind::Traversal(start, steps) => {
                self.mention(start, steps, expr.span);
                for (step, _) in steps {
                    if let Step::Index(index) = step {
                        self.expr(index);
                    }
                }
            }
            ExprKind::Template(parts) => self.parts(parts),
            ExprKind::Tuple(inner)
            | ExprKind::Call {
                arguments: inner, ..
            } => self.all(inner),
            ExprKind::Object(pairs) => self.all(pairs.iter().flat_map(|(key, value)| [key, value])),
            ExprKind::Unary(_, operand) => self.expr(operand),
            ExprKind::Binary(_, operands) => self.all(operands.iter()),
            ExprKind::Conditional(parts) => self.all(parts.iter()),
            ExprKind::For(written) => self.inside(&written.over, |finder| {
                finder.all(
                    written
                        .key
                        .iter()
                        .chain([&written.value])
                        .chain(&written.condition),
                );
            }),
        }
    }

    fn all(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn parts(&mut self, parts: &'a [Part]) {
        for part in parts {
            match part {
                Part::Text(_) => {}
                Part::Interpolation(expr) => self.expr(expr),
                Part::If(condition, yes, no) => {
                    self.expr(condition);
                    self.parts(yes);
                    self.parts(no);
                }
                Part::For(over, body) => self.inside(over, |finder| finder.parts(body)),
            }
        }
    }

    fn inside(&mut self, over: &'a Loop, visit: impl FnOnce(&mut Self)) {
        self.expr(&over.collection);
        let before = self.bound.len();
        self.bound
            .extend(over.key.iter().chain([&over.value]).map(SmolStr::as_str));
        visit(self);
        self.bound.truncate(before);
    }

    fn mention(&mut self, start: &'a Expr, steps: &[(Step, u32)], span: Span) {
        let ExprKind::Variable(name) = &start.kind else {
            return self.expr(start);
        };
        if self.bound.contains(&name.as_str()) {
            return;
        }
        let first = MentionStep {
            key: Some(name.clone()),
            is_name: true,
            end: start.span.end,
        };
        let rest = steps.iter().map(|(step, end)| {
            let key = match step {
                Step::Attribute(name) => Some(name.clone()),
                Step::Index(Expr {
                    kind: ExprKind::Literal(key),
                    ..
                }) => key.to_text().map(SmolStr::from),
                _ => None,
            };
            MentionStep {
                key,
                is_name: matches!(step, Step::Attribute(_)),
                end: *end,
            }
        });
        let steps = std::iter::once(first).chain(rest).collect();
        self.found.push(Mention {
            steps,
            span,
            setting: self.setting.clone(),
        });
    }
}
