//! From a `sourceRef` and a path to a directory that can be read.

use smol_str::SmolStr;
use wavegraph_graph::Resource;
use wavegraph_graph::events::ClusterId;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Remote, Rendered};
use wavegraph_source::{GitUrl, Node, ReadError, Span, path};

use super::model::{Include, ObjectRef, Source};
use super::paths::{self, Sparse};
use super::{Unit, artifacts, own_source};
use crate::engines::{Assembly, Context, Diagnostic, DiagnosticKind, Placed};

/// The URL of a root's source where no file gives one, before the directory at its top.
pub(super) const THIS_CHECKOUT: &str = "file://this-checkout/";
/// The most artifacts that are generated from one another, or include one another.
const ARTIFACT_HOPS: usize = 8;
const INCLUDES_OTHERS: &str = "its source includes other repositories";

/// A named object that a unit refers to.
#[derive(Clone, Debug)]
pub(crate) struct Reference {
    pub(crate) kind: SmolStr,
    pub(crate) namespace: SmolStr,
    pub(crate) name: SmolStr,
    pub(crate) span: Span,
}

impl Reference {
    /// Reads the reference in `node`. The other arguments stand in for what it leaves out.
    pub(super) fn new(node: &Node, kind: &str, namespace: &str, fallback: Span) -> Reference {
        let written = ObjectRef::of(node);
        let name = written.name();
        Reference {
            kind: written.kind().unwrap_or(kind).into(),
            namespace: written.namespace().unwrap_or(namespace).into(),
            name: name.text().unwrap_or_default().into(),
            span: name.span.or(node.span).or(fallback),
        }
    }

    /// The GitRepository that an entry of `source`'s `include` names.
    pub(super) fn included(include: Include<'_>, source: &Placed) -> Reference {
        Reference::new(
            include.repository().node,
            "GitRepository",
            &source.namespace,
            source.object.span(),
        )
    }

    /// Whether it names this object, which must state its namespace.
    pub(super) fn names(&self, object: &Object) -> bool {
        object.kind() == self.kind
            && object.name() == self.name
            && object.namespace() == Some(&self.namespace)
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
    pub(super) sparse: Sparse,
    /// A directory below the path that the source fills from another repository.
    pub(super) included: Option<String>,
    /// Why the engine may see other files than these. If so, no fault in them is certain.
    pub(super) caveat: Option<String>,
}

impl Checkout {
    /// Whether these are the very files that the controller sees.
    pub(crate) fn is_exact(&self) -> bool {
        self.caveat.is_none()
    }

    /// Turns refusals into blind spots, unless these are the very files that the engine sees.
    pub(super) fn soften(&self, rendered: &mut Rendered) {
        if let Some(caveat) = &self.caveat {
            soften(rendered, caveat);
        }
    }
}

/// Turns refusals into blind spots, because of `caveat`.
pub(crate) fn soften(rendered: &mut Rendered, caveat: &str) {
    for problem in rendered
        .problems
        .iter_mut()
        .filter(|problem| problem.kind == ProblemKind::Refused)
    {
        *problem = Problem::unread(format!("{}, but {caveat}", problem.message), problem.span);
    }
}

/// What was found at a path of a source.
#[derive(Clone, Debug)]
pub(crate) enum Located {
    Here(Checkout),
    /// The source can be read, and has nothing at this path.
    Missing(String),
    /// The source's `sparseCheckout` leaves this path out.
    LeftOut(String),
    /// The source is not at hand. `address` is how the catalog would know the content.
    Remote {
        url: String,
        address: String,
        remote: Option<Remote>,
    },
    /// Why it cannot be read.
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
            Located::LeftOut(path) => {
                let message = format!(
                    "{} reads {path}, which its source does not check out",
                    unit.name()
                );
                let diagnostic =
                    Diagnostic::new(DiagnosticKind::Missing, unit.phase, message, span);
                let help = format!("add it to the `sparseCheckout` of {}", source.resource());
                assembly.diagnostic(diagnostic.help(help));
            }
            Located::Remote { url, remote, .. } => {
                assembly.remotes.extend(remote.clone());
                assembly
                    .absent
                    .extend(remote.clone().map(|remote| (unit.phase, remote)));
                let url = GitUrl::new(url).without_password();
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

/// Finds the path `inside` a source, for a unit that waits no longer for the source to be placed.
pub(crate) fn locate(
    context: &Context,
    assembly: &Assembly,
    cluster: ClusterId,
    source: &Reference,
    inside: &str,
) -> Located {
    if source.find(assembly, cluster).is_none()
        && let Some(own) = own_source::definition(context, source, &paths::clamped(inside))
    {
        return in_source(context, &own, false, inside, None);
    }
    locate_placed(context, assembly, cluster, source, inside)
}

/// Finds the path `inside` a source that has been placed. What an artifact copies, or a repository
/// includes, is traced back to where it comes from.
pub(super) fn locate_placed(
    context: &Context,
    assembly: &Assembly,
    cluster: ClusterId,
    source: &Reference,
    inside: &str,
) -> Located {
    let mut source = source.clone();
    let mut inside = inside.to_owned();
    let mut caveat = None;
    for _ in 0..=ARTIFACT_HOPS {
        let Some(placed) = source.find(assembly, cluster) else {
            return Located::NoSource;
        };
        if is_unknown(&inside) {
            return Located::Unread(format!(
                "its path, {inside}, holds a variable whose value is not known here"
            ));
        }
        let spec = Source::of(placed.object.spec());
        if let Some((include, path)) = paths::in_include(spec, &paths::clamped(&inside)) {
            caveat = Some(format!(
                "{} arranges the files differently",
                source.resource()
            ));
            source = Reference::included(include, placed);
            inside = path;
            continue;
        }
        if source.kind != "ExternalArtifact" {
            let is_root = is_root_source(assembly, placed);
            return in_source(context, &placed.object, is_root, &inside, caveat);
        }
        let Some(origin) = artifacts::origin(placed, &inside) else {
            return Located::Unread(format!(
                "it is not clear which files {} holds at {inside}",
                source.resource()
            ));
        };
        if !origin.keeps_layout {
            caveat = Some(format!(
                "{} arranges the files differently",
                source.resource()
            ));
        }
        source = origin.source;
        inside = origin.path;
    }
    Located::Unread(format!(
        "artifacts are made from one another more than {ARTIFACT_HOPS} deep, the limit"
    ))
}

fn in_source(
    context: &Context,
    source: &Object,
    is_root_source: bool,
    inside: &str,
    mut caveat: Option<String>,
) -> Located {
    let spec = Source::of(source.spec());
    let url = spec.url();
    let revision = spec.revision();
    let is_git = source.kind() == "GitRepository";
    let inside = paths::clamped(inside);
    // The error is what could be fetched to read the source, if anything.
    let found = if let Some(top) = url.strip_prefix(THIS_CHECKOUT) {
        // A root may lie in another checkout, whose top then starts the path.
        path::join(path::top(top), path::in_tree(top)).ok_or(None)
    } else if url.is_empty() {
        return Located::Unread(format!("a {} cannot be read from here", source.kind()));
    } else if is_git && !is_unknown(url) {
        context
            .repositories
            .find(&context.renderer, url, &revision)
            .map_err(Some)
    } else {
        context.repositories.checkout(url).ok_or(None)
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
    let places: Vec<String> = spec.includes().iter().map(paths::place_of).collect();
    let included = places.iter().find(|place| {
        place.is_empty() || is_unknown(place) || path::within(&inside, place).is_some()
    });
    let follows_usual_branch = matches!(revision.as_str(), "" | "main" | "master");
    if !is_git {
        caveat = Some("the artifact may be packed from other files".to_owned());
    } else if spec.recurses_submodules() || included.is_some() {
        caveat = Some(INCLUDES_OTHERS.to_owned());
    } else if top.is_empty() && !follows_usual_branch && !is_root_source {
        let other = format!("its source follows {revision}, which may not be what is checked out");
        if inside.is_empty() {
            return Located::Unread(other);
        }
        caveat = Some(other);
    }
    let sparse = Sparse::of(spec, &top);
    let path = path::join(&top, &inside).unwrap_or(top);
    if included.is_none() && !sparse.reaches(&path) {
        return Located::LeftOut(inside);
    }
    // A kustomization may refer to what is included anywhere.
    let includes_others = (!places.is_empty()).then(|| INCLUDES_OTHERS.to_owned());
    match (context.sources().resolve(&path), caveat) {
        (Ok(_), caveat) => Located::Here(Checkout {
            path,
            ignore: spec.ignore().to_owned(),
            sparse,
            included: included.cloned(),
            caveat: caveat.or(includes_others),
        }),
        (Err(ReadError::Missing), None) => Located::Missing(inside),
        (Err(ReadError::Missing), Some(caveat)) => {
            Located::Unread(format!("{inside} is not here, but {caveat}"))
        }
        (Err(error), _) => Located::Unread(format!("{inside} {error}")),
    }
}

/// Whether Flux is bootstrapped from this source, whose revision is then taken to be the one that is
/// checked out. No other source is there from the start.
fn is_root_source(assembly: &Assembly, source: &Placed) -> bool {
    let object = &source.object;
    let name = Resource::object(object.kind(), Some(&source.namespace), object.name());
    let resource = assembly.graph.find_resource(Some(source.cluster), name);
    resource.is_some_and(|id| assembly.graph.is_granted(id))
}
