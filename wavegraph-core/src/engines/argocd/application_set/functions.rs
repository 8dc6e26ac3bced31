//! Go templates with the functions that Argo CD gives them (`init` in `applicationset/utils/utils.go`).

use smol_str::SmolStr;
use wavegraph_gotemplate::{self as gotemplate, HostFunction, MissingKey, Options, Series, Source};
use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{Node, Span};

use super::syntax::LONGEST_NAME;

/// Functions that wavegraph has for Helm's sake, or that Argo CD takes out of Sprig.
const ABSENT_FUNCTIONS: [&str; 8] = [
    "include",
    "tpl",
    "required",
    "lookup",
    "toToml",
    "toYamlPretty",
    "fromJsonArray",
    "getHostByName",
];

pub(super) fn fill_go(
    text: &str,
    span: Span,
    parameters: &Node,
    missing_key: MissingKey,
    series: &Series,
) -> Result<String, Problem> {
    let normalize = |arguments: &[Node]| Ok(Node::string(normalized(last_text(arguments)), span));
    let slugify = |arguments: &[Node]| Ok(Node::string(slugify(arguments), span));
    let index = |arguments: &[Node]| Ok(index_labels(arguments, span));
    let absent = |_: &[Node]| {
        Err(Problem::refused(
            "Argo CD's templates have no such function",
            span,
        ))
    };
    let mut functions: Vec<(&str, HostFunction<'_>)> =
        vec![("normalize", &normalize), ("slugify", &slugify)];
    for name in ABSENT_FUNCTIONS {
        functions.push((name, &absent));
    }
    // Go's own `index` is replaced only where a template looks into a cluster's metadata.
    if text.contains("index .metadata.") || text.contains("index $.metadata.") {
        functions.push(("index", &index));
    }
    let options = Options {
        missing_key,
        functions: &functions,
        series: Some(series),
        ..Options::default()
    };
    match gotemplate::render_string(&Node::string(text, span), parameters, &options) {
        Ok(filled) => Ok(filled.str().to_owned()),
        Err(problem) if problem.kind == ProblemKind::Unread && calls_undefined_function(text) => {
            let message = "the template calls a function that Argo CD does not have \
                (with goTemplate, a parameter starts with a dot: `{{.name}}`)";
            Err(Problem::refused(message, span))
        }
        Err(problem) => Err(problem),
    }
}

/// Whether a template names a function that is neither Go's, Sprig's nor Argo CD's own.
fn calls_undefined_function(text: &str) -> bool {
    // The parser does not know Argo CD's own, so one that it knows takes their place.
    let text = text
        .replace("normalize", "print")
        .replace("slugify", "print");
    let source = Source {
        name: SmolStr::default(),
        text: text.into(),
    };
    gotemplate::parse(source, Options::default().delimiters)
        .is_ok_and(|program| program.unknown_function().is_some())
}

/// The text that a pipeline passes to a function, which is its last argument.
fn last_text(arguments: &[Node]) -> &str {
    arguments.last().map_or("", Node::str)
}

/// `SlugifyName`, whose first argument may be the greatest length.
fn slugify(arguments: &[Node]) -> String {
    const DEFAULT_LIMIT: usize = 50;
    let limit = match arguments.first().and_then(Node::as_int) {
        Some(limit) => usize::try_from(limit).unwrap_or(DEFAULT_LIMIT),
        None => DEFAULT_LIMIT,
    };
    slug(last_text(arguments), limit)
}

/// `index` as it works on a cluster's labels. They are a map of strings, so an absent one is empty.
fn index_labels(arguments: &[Node], span: Span) -> Node {
    match look_up(arguments) {
        Some(found) => found.clone(),
        None => Node::string("", span),
    }
}

/// What the other arguments, as keys and positions, lead to within the first.
fn look_up(arguments: &[Node]) -> Option<&Node> {
    let (mut found, keys) = arguments.split_first()?;
    for key in keys {
        found = match key.as_int() {
            Some(position) => found.items().get(usize::try_from(position).ok()?)?,
            None => found.get(key.str())?,
        };
    }
    Some(found)
}

/// A name made fit for Kubernetes (`SanitizeName` in `applicationset/utils/template_functions.go`).
pub(super) fn normalized(name: &str) -> String {
    let letters: String = name.chars().map(dns_letter).take(LONGEST_NAME).collect();
    letters.trim_matches(['-', '.']).to_owned()
}

fn dns_letter(letter: char) -> char {
    if letter.is_ascii_alphanumeric() || letter == '.' {
        letter.to_ascii_lowercase()
    } else {
        '-'
    }
}

/// The words of `text` joined by `-`, as many as fit in `limit` bytes.
fn slug(text: &str, limit: usize) -> String {
    let mut slug = String::new();
    for word in text
        .split(|letter: char| !letter.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        if !slug.is_empty() && slug.len() + 1 + word.len() > limit {
            break;
        }
        if !slug.is_empty() {
            slug.push('-');
        }
        slug.push_str(word);
    }
    slug.truncate(limit);
    slug.to_lowercase()
}
