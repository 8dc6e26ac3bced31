//! An ArtifactGenerator's `pathPattern`, which repeats its artifacts for each directory that matches.
//!
//! It follows `buildArtifactRequests` in source-watcher's
//! `internal/controller/artifactgenerator_pathpattern.go`.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;
use wavegraph_render::substitute::{is_unknown, placeholder};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{EntryKind, Node, Sources, path};

use super::ignore::{self, Ignored};
use super::model::{ArtifactGenerator, OutputArtifact};
use super::sources::{self, Checkout, Located, Reference};
use crate::engines::{Assembly, Context, Placed};

/// The most artifacts that one pattern makes.
const MOST_ARTIFACTS: usize = 10_000;

static CAPTURE: LazyLock<Regex> = LazyLock::new(|| regex(r"\{([A-Za-z_][A-Za-z0-9_]*)\}"));
static LABEL_VALUE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[a-z0-9]([-a-z0-9_.]{0,61}[a-z0-9])?$"));
static OBJECT_NAME: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"));

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// The name of each capture, and the text that it stands for.
type Captures = Vec<(String, String)>;

pub(super) enum Expansion {
    /// Entries like those of `artifacts`, with the captures filled in.
    Artifacts(Vec<Node>),
    /// Its source has not been placed, so far.
    NoSource,
    /// The source cannot be read, which the readers of the artifacts report.
    Unknown,
    Failed(Problem),
}

pub(super) fn expand(
    context: &Context,
    assembly: &Assembly,
    ignores: &ignore::Cache,
    generator: &Placed,
) -> Expansion {
    let spec = ArtifactGenerator::of(generator.object.spec());
    let written = spec.path_pattern();
    if is_unknown(written.str()) {
        return Expansion::Unknown;
    }
    let parts = written
        .str()
        .strip_prefix('@')
        .and_then(|rest| rest.split_once('/'));
    let aliased = parts.and_then(|(alias, _)| spec.sources().iter().find(|it| it.alias() == alias));
    let (Some((_, pattern)), Some(aliased)) = (parts, aliased) else {
        let message = "its pathPattern does not start with `@ALIAS/` for one of its sources";
        return Expansion::Failed(Problem::refused(message, written.span));
    };
    let source = Reference::new(aliased.node, "", &generator.namespace, written.span);
    // The parts before the first capture are an ordinary path. The last part is always matched.
    let before_captures = pattern.split('{').next().unwrap_or(pattern);
    let (fixed, rest) = match before_captures.rfind('/') {
        Some(slash) => (&pattern[..slash], &pattern[slash + 1..]),
        None => ("", pattern),
    };
    let checkout =
        match sources::locate_placed(context, assembly, generator.cluster, &source, fixed) {
            Located::Here(checkout) => checkout,
            Located::Missing(_) | Located::LeftOut(_) => return Expansion::Artifacts(Vec::new()),
            Located::NoSource => return Expansion::NoSource,
            Located::Remote { .. } | Located::Unread(_) => return Expansion::Unknown,
        };
    let artifacts = matches(context.sources(), ignores, &checkout, rest).and_then(|found| {
        if found.len().saturating_mul(spec.artifacts().len()) > MOST_ARTIFACTS {
            return Ok(None);
        }
        fill_all(spec, &found).map(Some)
    });
    match artifacts {
        Ok(Some(artifacts)) => Expansion::Artifacts(artifacts),
        Ok(None) => {
            let reason =
                format!("a pathPattern makes more than {MOST_ARTIFACTS} artifacts, the limit");
            Expansion::Failed(Problem::unread(reason, written.span))
        }
        Err(_) if checkout.caveat.is_some() => Expansion::Unknown,
        Err(message) => Expansion::Failed(Problem::refused(message, written.span)),
    }
}

/// The artifacts with unknown text for each capture, so that they stand for all that they could be.
pub(super) fn with_unknown_names(spec: ArtifactGenerator<'_>) -> Vec<Node> {
    let unknown = |output: OutputArtifact<'_>| {
        let name = CAPTURE.replace_all(output.name().str(), |found: &regex::Captures<'_>| {
            placeholder(&found[1])
        });
        let name = Node::string(name.as_ref(), output.name().span);
        Node::mapping([("name", name)], output.node.span)
    };
    spec.artifacts().iter().map(unknown).collect()
}

/// The captures of each directory below the checkout's path that `pattern` matches.
fn matches(
    sources: &Sources,
    ignores: &ignore::Cache,
    checkout: &Checkout,
    pattern: &str,
) -> Result<Vec<Captures>, String> {
    let top = Ignored::of(sources, ignores, checkout, &checkout.path);
    let mut found = vec![(checkout.path.clone(), top, Captures::new())];
    for part in pattern.split('/') {
        let matcher = matcher_of(part)?;
        let mut deeper = Vec::new();
        for (directory, ignored, captures) in &found {
            for entry in sources.list(directory).iter() {
                let inner = path::child(directory, &entry.name);
                if entry.kind == EntryKind::Directory
                    && !ignore::is_never_packed(&entry.name)
                    && let Some(matched) = matcher.captures(&entry.name)
                    && let ignored = ignored.clone().enter(&inner)
                    && ignored.packs_directory(&inner)
                {
                    let names = matcher.capture_names().flatten();
                    let own = names.map(|name| (name.to_owned(), matched[name].to_owned()));
                    deeper.push((
                        inner,
                        ignored,
                        captures.iter().cloned().chain(own).collect(),
                    ));
                }
            }
        }
        found = deeper;
    }
    Ok(found.into_iter().map(|(_, _, captures)| captures).collect())
}

/// What matches one part of a pattern. Only captures are special, so a `*` stands for itself.
fn matcher_of(part: &str) -> Result<Regex, String> {
    let invalid = || format!("`{part}` in its pathPattern has a capture that is not valid");
    if CAPTURE.replace_all(part, "").contains(['{', '}']) {
        return Err(invalid());
    }
    let escaped = regex::escape(part)
        .replace(r"\{", "(?P<")
        .replace(r"\}", ">.+)");
    Regex::new(&format!("^{escaped}$")).map_err(|_| invalid())
}

fn fill_all(spec: ArtifactGenerator<'_>, found: &[Captures]) -> Result<Vec<Node>, String> {
    let mut names = FxHashSet::default();
    let mut artifacts = Vec::new();
    for captures in found {
        // Names take a capture in lower case, and paths take it as it is.
        let mut lowered = captures.clone();
        for (_, value) in &mut lowered {
            if !LABEL_VALUE.is_match(&value.to_lowercase()) {
                return Err(format!(
                    "its pathPattern captures `{value}`, which is no valid label value"
                ));
            }
            value.make_ascii_lowercase();
        }
        for output in spec.artifacts().iter() {
            let name = fill(output.name(), &lowered)?;
            if !is_unknown(name.str()) && !OBJECT_NAME.is_match(name.str()) {
                return Err(format!("`{}` is no valid name for an artifact", name.str()));
            }
            if !names.insert(name.str().to_owned()) {
                return Err(format!(
                    "its pathPattern gives two artifacts the name {}",
                    name.str()
                ));
            }
            let mut copies = Vec::new();
            for copy in output.copies().iter() {
                let mut copy = copy.node.clone();
                for key in ["from", "to"] {
                    copy.set(key, fill(copy.field(key), captures)?);
                }
                copies.push(copy);
            }
            let copies = Node::sequence(copies, output.copies().node.span);
            artifacts.push(Node::mapping(
                [("name", name), ("copy", copies)],
                output.node.span,
            ));
        }
    }
    Ok(artifacts)
}

fn fill(template: &Node, captures: &Captures) -> Result<Node, String> {
    let mut text = template.str().to_owned();
    for (name, value) in captures {
        text = text.replace(&format!("{{{name}}}"), value);
    }
    if text.contains(['{', '}']) && !is_unknown(&text) {
        return Err(format!(
            "`{}` uses a capture that its pathPattern lacks",
            template.str()
        ));
    }
    Ok(Node::string(text, template.span))
}
