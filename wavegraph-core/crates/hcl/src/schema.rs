//! What Terraform asks of a top-level block, whatever its providers and its version.
//!
//! Follows `parser_config.go`, `named_values.go`, `resource.go` and `module_call.go` in OpenTofu's
//! `internal/configs`.

use wavegraph_source::Span;
use wavegraph_source::manifest::Problem;

use super::{Block, parse};

/// The top-level blocks of Terraform and OpenTofu, each with its number of labels.
const BLOCKS: [(&str, usize); 15] = [
    ("action", 2),
    ("check", 1),
    ("data", 2),
    ("ephemeral", 2),
    ("import", 0),
    ("language", 0),
    ("locals", 0),
    ("module", 1),
    ("moved", 0),
    ("output", 1),
    ("provider", 1),
    ("removed", 0),
    ("resource", 2),
    ("terraform", 0),
    ("variable", 1),
];

/// Blocks that belong inside another.
const NESTED_BLOCKS: [&str; 7] = [
    "backend",
    "cloud",
    "connection",
    "dynamic",
    "lifecycle",
    "provisioner",
    "required_providers",
];

/// The arguments of a module call, which no variable may be named after.
const RESERVED_VARIABLES: [&str; 8] = [
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "locals",
    "providers",
    "source",
    "version",
];

pub(crate) fn label_count(keyword: &str) -> Option<usize> {
    let (_, labels) = BLOCKS.iter().find(|(known, _)| *known == keyword)?;
    Some(*labels)
}

/// Why Terraform refuses `block`, or why that cannot be told.
pub(crate) fn check(block: &Block, is_override: bool) -> Result<(), Problem> {
    check_header(block)?;
    if is_override {
        check_override(block)?;
    } else {
        check_required(block)?;
    }
    check_body(block)
}

fn refuse(message: impl Into<String>, span: Span) -> Result<(), Problem> {
    Err(Problem::refused(message, span))
}

fn check_header(block: &Block) -> Result<(), Problem> {
    let keyword = block.keyword.as_str();
    let Some(labels) = label_count(keyword) else {
        return Err(unknown_block(block));
    };
    if block.labels.len() != labels {
        let wanted = ["no label", "a name", "a type and a name"][labels];
        return refuse(format!("a `{keyword}` block takes {wanted}"), block.header);
    }
    if let Some(label) = block.labels.iter().find(|label| !parse::is_name(label)) {
        let rule = "a name is a letter or `_`, and then letters, digits, `_` and `-`";
        return refuse(format!("{label:?} is no valid name: {rule}"), block.header);
    }
    if keyword == "variable" && RESERVED_VARIABLES.contains(&block.label(0)) {
        let message = format!("no variable may be called `{}`", block.label(0));
        return refuse(message, block.header);
    }
    Ok(())
}

/// The `known` word that `written` is one slip of the hand away from, unless it is known itself.
pub fn misspelt<'a>(written: &str, known: &[&'a str]) -> Option<&'a str> {
    let meant = known
        .iter()
        .find(|word| strsim::osa_distance(word, written) == 1)?;
    (!known.contains(&written)).then_some(meant)
}

/// A later release may bring new blocks, so only a slip is surely a fault.
fn unknown_block(block: &Block) -> Problem {
    let keyword = block.keyword.as_str();
    if let Some(meant) = misspelt(keyword, &BLOCKS.map(|(known, _)| known)) {
        let message = format!("there is no `{keyword}` block; did you mean `{meant}`?");
        Problem::refused(message, block.header)
    } else if NESTED_BLOCKS.contains(&keyword) {
        let message = format!("a `{keyword}` block belongs inside another block");
        Problem::refused(message, block.header)
    } else {
        Problem::unread(format!("`{keyword}` blocks are not known"), block.header)
    }
}

fn check_override(block: &Block) -> Result<(), Problem> {
    let keyword = block.keyword.as_str();
    if matches!(keyword, "check" | "import" | "moved") {
        let message = format!("an override file cannot hold a `{keyword}` block");
        return refuse(message, block.header);
    }
    match block.body.attribute("depends_on") {
        Some(setting) if keyword != "locals" && !setting.value.items().is_empty() => {
            refuse("an override file cannot set `depends_on`", setting.span)
        }
        _ => Ok(()),
    }
}

fn check_required(block: &Block) -> Result<(), Problem> {
    let required = match block.keyword.as_str() {
        "module" => "source",
        "output" => "value",
        _ => return Ok(()),
    };
    if block.body.attribute(required).is_none() {
        let message = format!(
            "the {} {} has no `{required}`",
            block.keyword,
            block.label(0)
        );
        return refuse(message, block.header);
    }
    Ok(())
}

fn check_body(block: &Block) -> Result<(), Problem> {
    let body = &block.body;
    match block.keyword.as_str() {
        "locals" => {
            if let Some(inner) = body.blocks.first() {
                let message = format!("the local value {} needs an `=`", inner.keyword);
                return refuse(message, inner.header);
            }
        }
        "terraform" => {
            if let Some(backend) = body.blocks_named("backend").find(|it| it.labels.len() != 1) {
                return refuse("a `backend` block takes a type", backend.header);
            }
        }
        "resource" | "data" | "ephemeral" | "module" => {
            let is_local = |source: &str| source.starts_with("./") || source.starts_with("../");
            if block.keyword == "module"
                && body.literal("source").is_some_and(is_local)
                && let Some(version) = body.attribute("version")
                && version.value.as_str().is_some()
            {
                return refuse("a module with a local path has no `version`", version.span);
            }
            if let (Some(_), Some(second)) = (body.attribute("count"), body.attribute("for_each")) {
                return refuse("a block has `count` or `for_each`, not both", second.span);
            }
            if let Some(second) = body.blocks_named("lifecycle").nth(1) {
                return refuse("a block has only one `lifecycle`", second.header);
            }
        }
        _ => {}
    }
    Ok(())
}
