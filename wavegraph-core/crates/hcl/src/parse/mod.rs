//! Text to syntax. Only this module calls the parser.

mod cost;
mod json;
mod lower;
mod repair;
mod template;

use cost::{Mode, is_affordable};
use hcl_edit::parser;
pub use json::body as json_body;
use lower::{Lowering, Place};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{SourceFile, Span};

use super::{Body, Expr, Value, limits, nodes};

/// What other template languages leave in a file that is not meant to be read as it stands.
const TEMPLATE_MARKS: [&str; 4] = ["{{", "{%", "<%", "{#"];

/// A file of native HCL.
pub fn body(file: &SourceFile) -> Result<Body, Problem> {
    lowered_body(&Lowering {
        text: &file.text,
        place: Place::File(file.id),
        holes: &[],
    })
}

/// HCL that another tool generates from the text at `span`. Unknown parts of it stay unknown.
pub fn generated(text: &Value, span: Span) -> Result<Body, Problem> {
    let mut holes = Vec::new();
    let text = nodes::with_holes(text, &mut holes);
    lowered_body(&Lowering {
        text: &text,
        place: Place::Computed(span),
        holes: &holes,
    })
    .map_err(|problem| Problem::unread(problem.message, problem.span))
}

/// A file for `templatefile`.
pub(super) fn template_file(file: &SourceFile) -> Option<Expr> {
    let lowering = Lowering {
        text: &file.text,
        place: Place::File(file.id),
        holes: &[],
    };
    let template = parse_template(&file.text)?;
    Some(lowering.template(
        &template,
        template::Style::Lines,
        lowering.span(Some(0..file.text.len())),
    ))
}

/// `None` if it is invalid or would take too long to parse. Callers make its value unknown.
fn parse_template(text: &str) -> Option<hcl_edit::template::Template> {
    if !is_affordable(text, Mode::Text(None)) {
        return None;
    }
    parser::parse_template(text).ok()
}

fn lowered_body(lowering: &Lowering) -> Result<Body, Problem> {
    if !is_affordable(lowering.text, Mode::Code) {
        let reason = "its chains of operators nest past the limit for parsing";
        return Err(Problem::unread(reason, lowering.span(Some(0..0))));
    }
    match repair::parse_body(lowering.text) {
        Some(Ok(body)) => Ok(lowering.body(&body)),
        Some(Err(error)) => Err(syntax_problem(lowering, &error)),
        None => {
            let message = format!(
                "it has more than {} repeated keys and broken lines, the limit",
                limits::REPAIRS
            );
            Err(Problem::unread(message, lowering.span(Some(0..0))))
        }
    }
}

fn syntax_problem(lowering: &Lowering, error: &parser::Error) -> Problem {
    let start = lowering.text.floor_char_boundary(error.location().offset());
    let length = lowering.text[start..].lines().next().map_or(0, str::len);
    let span = lowering.span(Some(start..start + length));
    if TEMPLATE_MARKS
        .iter()
        .any(|mark| error.line().contains(mark))
    {
        Problem::unread("the file is a template for another tool, not HCL", span)
    } else {
        Problem::refused(format!("invalid HCL: {}", error.message()), span)
    }
}
