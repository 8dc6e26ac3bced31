//! Text to syntax, in one pass and without backtracking.
//!
//! The parser is our own because a refusal here is a finding, so it must accept just what Terraform
//! does. `hcl-edit` refuses repeated keys, long conditions and some line breaks, and takes quadratic
//! time on a large map.

mod cursor;
mod expression;
mod json;
mod json_text;
mod structure;
mod template;

pub(crate) use cursor::is_name;
use cursor::{Parser, Place};
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Encoding, SourceFile, Span, encrypted_with};

use super::{Body, Expr, Value, nodes};

/// What other template languages leave in a file that is not meant to be read as it stands.
const TEMPLATE_MARKS: [&str; 5] = ["{{", "{%", "<%", "{#", "#{"];

/// How files begin that transcrypt and Strongbox have encrypted, which `encrypted_with` does not tell.
const FILTERED_STARTS: [&str; 2] = ["U2FsdGVkX1", "# STRONGBOX ENCRYPTED"];

/// How a file's bytes become a body.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    Native,
    /// A `.tf.json` file.
    Json,
    /// Any other JSON, such as a `.tfvars.json` file. It has no blocks and no templates.
    JsonValues,
}

impl Syntax {
    pub(crate) fn of(name: &str) -> Syntax {
        match name.strip_suffix(".json") {
            None => Syntax::Native,
            Some(stem) if stem.ends_with(".tf") || stem.ends_with(".tofu") => Syntax::Json,
            Some(_) => Syntax::JsonValues,
        }
    }
}

/// The text of a file of native HCL, however it is encoded.
pub fn body(file: &SourceFile) -> Result<Body, Problem> {
    Parser::new(&file.text, Place::File(file.id)).file()
}

/// The text of a file of JSON, however it is encoded. Its name tells whether it holds blocks.
pub fn json_body(file: &SourceFile) -> Result<Body, Problem> {
    match Syntax::of(&file.path) {
        Syntax::JsonValues => json::values(file),
        _ => json::body(file),
    }
}

/// A file as Terraform loads it.
pub(crate) fn load(file: &SourceFile, syntax: Syntax) -> Result<Body, Problem> {
    strictly(file, syntax).map_err(|problem| match other_format(file, &problem) {
        Some(reason) => Problem::unread(reason, problem.span),
        None => problem,
    })
}

fn strictly(file: &SourceFile, syntax: Syntax) -> Result<Body, Problem> {
    let refused = |message| Err(Problem::refused(message, file.head()));
    match (file.encoding, syntax) {
        (Encoding::Utf16LittleEndian | Encoding::Utf16BigEndian, _) => {
            refused("the file is UTF-16, and must be saved as UTF-8")
        }
        (Encoding::Utf8WithMark, Syntax::Json | Syntax::JsonValues) => {
            refused("invalid JSON: the file must be saved without a byte-order mark")
        }
        (_, Syntax::Json) => json::body(file),
        (_, Syntax::JsonValues) => json::values(file),
        (encoding, Syntax::Native) => {
            let mut parser = Parser::new(&file.text, Place::File(file.id));
            parser.is_damaged = encoding == Encoding::Damaged;
            parser.file()
        }
    }
}

/// Why a file that does not parse is not what Terraform will be given.
fn other_format(file: &SourceFile, problem: &Problem) -> Option<&'static str> {
    if problem.kind != ProblemKind::Refused {
        return None;
    }
    let (before, after) = file.text.split_at_checked(problem.span.start as usize)?;
    let line_start = before.rfind('\n').map_or(0, |at| at + 1);
    let line = file.text[line_start..].lines().next().unwrap_or_default();
    let is_control = |letter: char| letter.is_control() && !letter.is_whitespace();
    let is_binary = file.encoding == Encoding::Damaged && file.text.contains(is_control);
    let is_filtered = FILTERED_STARTS.iter().any(|it| file.text.starts_with(it));
    if is_binary || is_filtered || encrypted_with(&file.text).is_some() {
        Some("the file is encrypted, or is not text")
    } else if after.starts_with("${") || TEMPLATE_MARKS.iter().any(|mark| line.contains(mark)) {
        Some("the file is a template for another tool, not HCL")
    } else {
        None
    }
}

/// HCL that another tool generates from the text at `span`. Unknown parts of it stay unknown, and
/// text that has any is never refused.
pub fn generated(text: &Value, span: Span) -> Result<Body, Problem> {
    let mut holes = Vec::new();
    let text = nodes::with_holes(text, &mut holes);
    let mut parser = Parser::new(&text, Place::Computed(span));
    parser.holes = &holes;
    parser.file().map_err(|problem| {
        if holes.is_empty() {
            problem
        } else {
            Problem::unread("parts of its text are not known here", span)
        }
    })
}

/// A file for `templatefile`.
pub(super) fn template_file(file: &SourceFile) -> Result<Expr, Problem> {
    Parser::new(&file.text, Place::File(file.id)).bare_template()
}
