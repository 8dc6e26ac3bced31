//! From a `sourceRef` and a path to a directory that can be read.

use smol_str::SmolStr;
use wavegraph_graph::Resource;
use wavegraph_graph::events::ClusterId;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::{Problem, ProblemKind, Remote, Rendered};
use wavegraph_source::{Node, ReadError, Span, path};

use super::{Unit, artifacts};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, Placed};

/// The URL of a root's source where no file gives one, before the directory at its top.
pub(super) const THIS_CHECKOUT: &str = "file://this-checkout/";
/// The most artifacts that are generated from one another.
const ARTIFACT_HOPS: usize = 8;

/// A named object that a unit refers to.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) kind: SmolStr,
    pub(crate) namespace: SmolStr,
    pub(crate) name: SmolStr,
    pub(crate) span: Span,
}

impl Reference {
    pub(super) fn new(node: &Node, kind: &str, namespace: &str, fallback: Span) -> Reference {
        Reference {
            kind: node.field("kind").non_empty().unwrap_or(kind).into(),
            namespace: node
                .field("namespace")
                .non_empty()
                .unwrap_or(namespace)
                .into(),
            name: node.field("name").text().unwrap_or_default().into(),
            span: node.field("name").span.or(node.span).or(fallback),
        }
    }

    pub(crate) fn resource(&self) -> Resource {
        Resource::object(&self.kind, Some(&self.namespace), &self.name)
    }

    pub(crate) fn is_unknown(&self) -> bool {
        [&self.name, &self.namespace]
            .iter()
            .any(|part| part.is_empty() || is_unknown(part))
    }

    /// The first such object that has been placed.
    pub(crate) fn find<'a>(
        &self,
        assembly: &'a Assembly,
        cluster: ClusterId,
    ) -> Option<&'a Placed> {
        assembly
            .find(cluster, &self.kind, Some(&self.namespace), &self.name)
            .next()
            .map(|id| assembly.object(id))
    }
}

/// A path in a tree that can be read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checkout {
    pub(crate) path: String,
    /// The source's `ignore` patterns.
    pub(super) ignore: String,
    /// Why the engine may see other files than these. If so, no fault in them is certain.
    pub(super) doubt: Option<String>,
}

impl Checkout {
    /// Turns refusals into blind spots, unless these are the very files that the engine sees.
    pub(super) fn soften(&self, rendered: &mut Rendered) {
        if let Some(doubt) = &self.doubt {
            soften(rendered, doubt);
        }
    }
}

/// Turns refusals into blind spots, because of `doubt`.
pub(crate) fn soften(rendered: &mut Rendered, doubt: &str) {
    for problem in rendered
        .problems
        .iter_mut()
        .filter(|problem| problem.kind == ProblemKind::Refused)
    {
        *problem = Problem::unread(format!("{}, but {doubt}", problem.message), problem.span);
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Located {
    Here(Checkout),
    /// The source can be read, and has nothing at this path.
    Missing(String),
    /// `address` is how the catalog would know the content.
    Remote {
        url: String,
        address: String,
        remote: Option<Remote>,
    },
    Unread(String),
    /// No such source has been placed, so far.
    NoSource,
}

impl Located {
    /// Records why nothing could be read at `span`.
    pub(crate) fn report(
        &self,
        assembly: &mut Assembly,
        unit: &Unit,
        source: &Reference,
        span: Span,
    ) {
        match self {
            Located::Here(_) => {}
            Located::Missing(path) => {
                let message = format!("{} reads {path}, which is not in its source", unit.name());
                let diagnostic =
                    Diagnostic::new(DiagnosticKind::Missing, unit.phase, message, span);
                assembly.diagnostic(
                    diagnostic.help("correct the path, which starts at the top of the source"),
                );
            }
            Located::Remote { url, remote, .. } => {
                assembly.remotes.extend(remote.clone());
                assembly
                    .absent
                    .extend(remote.clone().map(|remote| (unit.phase, remote)));
                let url = without_password(url);
                let reason = format!("{url} is not checked out here");
                assembly.diagnostic(
                    Diagnostic::new(DiagnosticKind::Unread, unit.phase, reason, source.span)
                        .content(url),
                );
            }
            Located::Unread(reason) => assembly.blind_spot(unit.phase, reason, span),
            Located::NoSource => {
                let reason = format!(
                    "nothing that was read defines its source, {}",
                    source.resource()
                );
                assembly.diagnostic(
                    Diagnostic::new(DiagnosticKind::Unread, unit.phase, reason, source.span)
                        .content(source.resource().to_string()),
                );
            }
        }
    }
}

fn without_password(url: &str) -> String {
    match url.split_once("://").zip(url.rsplit_once('@')) {
        Some(((scheme, _), (user, rest)))
            if user.matches(':').count() > 1 && user.matches('/').count() == 2 =>
        {
            format!("{scheme}://{rest}")
        }
        _ => url.to_owned(),
    }
}

/// The branch, tag, range or commit that a source follows; empty for the default.
pub(super) fn revision(source: &Node) -> String {
    let named = ["commit", "name", "semver", "tag", "branch"]
        .iter()
        .find_map(|key| source.field("ref").field(key).text());
    let named = named.unwrap_or_default();
    named
        .trim_start_matches("refs/heads/")
        .trim_start_matches("refs/tags/")
        .to_owned()
}

/// Finds `inside` in a source.
pub(crate) fn locate(
    context: &Context,
    assembly: &Assembly,
    cluster: ClusterId,
    source: &Reference,
    inside: &str,
) -> Located {
    let (mut source, mut inside, mut doubt) = (source.clone(), inside.to_owned(), None);
    for _ in 0..=ARTIFACT_HOPS {
        let Some(placed) = source.find(assembly, cluster) else {
            return Located::NoSource;
        };
        if is_unknown(&inside) {
            return Located::Unread(format!(
                "its path, {inside}, holds a variable whose value is not known here"
            ));
        }
        if source.kind != "ExternalArtifact" {
            return in_source(context, assembly, placed, &inside, doubt);
        }
        let Some(origin) = artifacts::origin(placed, &inside) else {
            return Located::Unread(format!(
                "it is not clear which files {} holds at {inside}",
                source.resource()
            ));
        };
        if !origin.keeps_layout {
            doubt = Some(format!(
                "{} arranges the files differently",
                source.resource()
            ));
        }
        (source, inside) = (origin.source, origin.path);
    }
    Located::Unread(format!(
        "artifacts are made from one another more than {ARTIFACT_HOPS} deep, the limit"
    ))
}

fn in_source(
    context: &Context,
    assembly: &Assembly,
    source: &Placed,
    inside: &str,
    mut doubt: Option<String>,
) -> Located {
    let spec = source.object.spec();
    let (url, revision) = (spec.field("url").str(), revision(spec));
    let is_git = source.object.kind() == "GitRepository";
    // Flux keeps a path inside its source, however many `..` it has.
    let inside = path::join("", inside).unwrap_or_default();
    let found = match url {
        _ if url.starts_with(THIS_CHECKOUT) => {
            path::join("", &url[THIS_CHECKOUT.len()..]).ok_or(None)
        }
        "" => {
            return Located::Unread(format!(
                "a {} cannot be read from here",
                source.object.kind()
            ));
        }
        _ if is_git && !is_unknown(url) => context
            .repositories
            .find(&context.renderer, url, &revision)
            .map_err(Some),
        _ => context.repositories.checkout(url).ok_or(None),
    };
    let top = match found {
        Ok(top) => top,
        Err(remote) => {
            return Located::Remote {
                url: url.into(),
                address: format!("{url}//{inside}?ref={revision}"),
                remote,
            };
        }
    };
    // Only a root's own source exists from the start, and that is what is checked out.
    let name = Resource::object(
        source.object.kind(),
        Some(&source.namespace),
        source.object.name(),
    );
    let starts_flux = assembly
        .graph
        .find_resource(Some(source.cluster), name)
        .is_some_and(|id| assembly.graph.is_granted(id));
    if !is_git {
        doubt = Some("the artifact may be packed from other files".to_owned());
    } else if !spec.field("include").items().is_empty() || spec.field("recurseSubmodules").is_true()
    {
        doubt = Some("its source includes other repositories".to_owned());
    } else if top.is_empty() && !starts_flux && !matches!(revision.as_str(), "" | "main" | "master")
    {
        let other = format!("its source follows {revision}, which may not be what is checked out");
        if inside.is_empty() {
            return Located::Unread(other);
        }
        doubt = Some(other);
    }
    let path = path::join(&top, &inside).unwrap_or(top);
    match (context.sources().resolve(&path), doubt) {
        (Ok(_), doubt) => Located::Here(Checkout {
            path,
            ignore: spec.field("ignore").str().to_owned(),
            doubt,
        }),
        (Err(ReadError::Missing), None) => Located::Missing(inside),
        (Err(ReadError::Missing), Some(doubt)) => {
            Located::Unread(format!("{inside} is not here, but {doubt}"))
        }
        (Err(error), _) => Located::Unread(format!("{inside} {error}")),
    }
}
