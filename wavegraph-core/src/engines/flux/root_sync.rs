//! How a bootstrap path is itself synced: by which Kustomization, and from which source.
//!
//! `flux bootstrap` commits both objects to the path. The Flux operator creates them from a
//! FluxInstance instead (flux-operator's `internal/builder/templates.go`), and a script may create them
//! without leaving a trace. What no file shows is made up here with Flux's default names.

use serde_json::json;
use wavegraph_render::kustomize;
use wavegraph_render::substitute::{Variables, substitute};
use wavegraph_source::manifest::{Object, Rendered};
use wavegraph_source::{Node, Sources, Span, path};

use super::model::{FluxInstance, Kustomization, UnitSpec};
use super::roots::{Entry, first_line};
use super::sources::{Reference, THIS_CHECKOUT};
use super::{HOME_NAMESPACE, KUSTOMIZE_GROUP, OPERATOR_GROUP, data, is_kustomization, paths};
use crate::engines::Context;

pub(super) struct RootSync<'a> {
    pub(super) entry: &'a Entry,
    /// Null unless a FluxInstance syncs the path or lies in it.
    pub(super) instance: FluxInstance<'a>,
    /// The Kustomization in the path that builds the path itself.
    pub(super) own: Option<&'a Object>,
    pub(super) source: Reference,
    /// The directory that a tool packs as the source, if not the repository's top.
    packed_directory: Option<String>,
    pub(super) span: Span,
}

impl<'a> RootSync<'a> {
    pub(super) fn of(context: &Context, entry: &'a Entry) -> RootSync<'a> {
        let sources = context.sources();
        let instance = instance_of(entry);
        let sync = instance.sync();
        let objects = entry.rendered.objects.iter();
        let mut others: Vec<_> = objects.filter(|object| is_kustomization(object)).collect();
        let own =
            position_of_builder(context, &others, &entry.path).map(|index| others.remove(index));
        let path_span = sync.path().span.or(first_line(sources, &entry.path));
        let span = own.map_or(path_span, Object::name_span);

        let mut default_source = Reference::new(sync.node, "GitRepository", HOME_NAMESPACE, span);
        if default_source.name.is_empty() {
            default_source.name = HOME_NAMESPACE.into();
        }
        let mut packed_directory = None;
        let source = if let Some(own) = own {
            source_of(own)
        } else if !sync.node.is_null() {
            default_source
        } else {
            // Nothing says how the path is synced, so the Kustomizations in it are the only clue.
            packed_directory = find_packed_directory(sources, entry, &others, &default_source);
            match packed_directory {
                Some(_) => source_of(others[0]),
                None => likely_source(sources, path::top(&entry.path), &others, default_source),
            }
        };
        RootSync {
            entry,
            instance,
            own,
            source,
            packed_directory,
            span,
        }
    }

    /// The source, if the path defines it.
    pub(super) fn written_source(&self) -> Option<&'a Object> {
        let mut objects = self.entry.rendered.objects.iter();
        objects
            .find(|object| object.kind() == self.source.kind && object.name() == self.source.name)
    }

    /// The source as the path defines it, or else as bootstrapping would.
    pub(super) fn source_object(&self) -> Object {
        if let Some(written) = self.written_source() {
            return written.clone();
        }
        let sync = self.instance.sync();
        let top = self.top_of_source();
        let url = match sync.url() {
            Some(url) if top.is_empty() => url.to_owned(),
            _ => format!("{THIS_CHECKOUT}{top}"),
        };
        let source = json!({
            "apiVersion": "source.toolkit.fluxcd.io/v1",
            "kind": self.source.kind,
            "metadata": {"name": self.source.name, "namespace": self.source.namespace},
            "spec": {"url": url, "ref": {"name": sync.revision()}},
        });
        Object::new(Node::from_json(&source, self.span))
    }

    /// The directory of this repository at which the source's paths start.
    pub(super) fn top_of_source(&self) -> &str {
        let synced = paths::clamped(self.instance.sync().path().str());
        if !synced.is_empty()
            && let Some(top) = self.entry.path.strip_suffix(&synced)
        {
            return top;
        }
        let packed = self.packed_directory.as_deref();
        packed.unwrap_or(path::top(&self.entry.path))
    }

    /// The Kustomization that syncs the path from the start; `None` if a person applies the path.
    pub(super) fn kustomization(&self, context: &Context) -> Option<Object> {
        if let Some(own) = self.own {
            // Whatever it depends on lies in its own path, so it could never start by itself.
            let can_start = UnitSpec::of(own.spec()).depends_on().is_empty();
            return can_start.then(|| own.clone());
        }
        let sources = context.sources();
        let name = self.instance.sync().name().unwrap_or(HOME_NAMESPACE);
        let mut objects = self.entry.rendered.objects.iter();
        let is_name_taken = objects.any(|object| is_kustomization(object) && object.name() == name);
        let is_chart = sources.is_file(&path::child(&self.entry.path, "Chart.yaml"));
        if is_name_taken || is_chart || !sources.is_directory(&self.entry.path) {
            return None;
        }
        Some(self.generated_kustomization(context, name))
    }

    fn generated_kustomization(&self, context: &Context, name: &str) -> Object {
        let source = json!({
            "kind": self.source.kind,
            "name": self.source.name,
            "namespace": self.source.namespace,
        });
        let synced = path::in_tree(&self.entry.path);
        let generated = json!({
            "apiVersion": format!("{KUSTOMIZE_GROUP}/v1"),
            "kind": "Kustomization",
            "metadata": {"name": name, "namespace": HOME_NAMESPACE},
            "spec": {"interval": "10m", "path": synced, "prune": true, "sourceRef": source},
        });
        let generated = Object::new(Node::from_json(&generated, self.span));
        // A FluxInstance's patches are how people give the root decryption or variables.
        let patches = self
            .instance
            .patches()
            .iter()
            .filter(|patch| patch.target_kind() == "Kustomization")
            .map(|patch| patch.node.clone());
        let overlay = Node::mapping([("patches", Node::sequence(patches, self.span))], self.span);
        let patched = kustomize::transform(&context.renderer, vec![generated.clone()], &overlay);
        patched.objects.into_iter().next().unwrap_or(generated)
    }

    /// What a person applies: all of the path, or only what lies beside its own Kustomization.
    pub(super) fn applied_by_hand(&self, sources: &Sources) -> Rendered {
        let Some(own) = self.own else {
            return self.entry.rendered.clone();
        };
        let own_directory = directory_of_file(sources, own);
        let objects = self.entry.rendered.objects.iter();
        let beside = objects.filter(|object| directory_of_file(sources, object) == own_directory);
        Rendered {
            objects: beside.cloned().collect(),
            ..Rendered::default()
        }
    }
}

/// The FluxInstance that syncs the path, or else the first one in it.
fn instance_of(entry: &Entry) -> FluxInstance<'_> {
    let mut objects = entry.rendered.objects.iter();
    if entry.instance.is_null()
        && let Some(written) = objects.find(|object| object.is(OPERATOR_GROUP, "FluxInstance"))
    {
        return FluxInstance::of(written.spec());
    }
    FluxInstance::of(&entry.instance)
}

/// The first Kustomization whose path, with the configured variables filled in, is `directory`.
fn position_of_builder(
    context: &Context,
    kustomizations: &[&Object],
    directory: &str,
) -> Option<usize> {
    let mut variables = Variables::default();
    variables.open();
    data::define_configured(&mut variables, context);
    kustomizations.iter().position(|&kustomization| {
        let mut copy = [kustomization.clone()];
        substitute(&mut copy, &variables);
        built_directory(context.sources(), path::top(directory), &copy[0]).as_deref()
            == Some(directory)
    })
}

/// If all Kustomizations read one OCI artifact with the default source's name, it is packed from this
/// repository. Its top is taken to be the outermost directory around the root that has all their paths.
fn find_packed_directory(
    sources: &Sources,
    entry: &Entry,
    kustomizations: &[&Object],
    default_source: &Reference,
) -> Option<String> {
    let all_read_artifact = kustomizations.iter().all(|kustomization| {
        let source = source_of(kustomization);
        source.kind == "OCIRepository" && source.name == default_source.name
    });
    if kustomizations.is_empty() || !all_read_artifact {
        return None;
    }
    path::ancestors(&entry.path)
        .filter(|top| has_all_paths(sources, top, kustomizations))
        .last()
        .map(str::to_owned)
}

fn has_all_paths(sources: &Sources, top: &str, kustomizations: &[&Object]) -> bool {
    kustomizations.iter().all(|kustomization| {
        let inside = UnitSpec::of(kustomization.spec()).path().str();
        path::join(top, &paths::clamped(inside))
            .is_some_and(|directory| sources.is_directory(&directory))
    })
}

/// The source by which the Kustomizations read this repository: the default one if any of them uses its
/// name, or else the first GitRepository.
fn likely_source(
    sources: &Sources,
    top: &str,
    kustomizations: &[&Object],
    default: Reference,
) -> Reference {
    let used: Vec<_> = kustomizations
        .iter()
        .filter(|kustomization| reads_this_repository(sources, top, kustomization))
        .map(|kustomization| source_of(kustomization))
        .collect();
    if used.iter().any(|source| source.name == default.name) {
        return default;
    }
    let first_git = used
        .into_iter()
        .find(|source| source.kind == "GitRepository");
    first_git.unwrap_or(default)
}

/// A path that exists here is evidence, unless it is `./`, which exists in every repository.
fn reads_this_repository(sources: &Sources, top: &str, kustomization: &Object) -> bool {
    kustomization.name() == HOME_NAMESPACE
        || built_directory(sources, top, kustomization).is_some_and(|directory| directory != top)
}

/// A Kustomization's path, if that is a directory of the repository at `top`.
fn built_directory(sources: &Sources, top: &str, kustomization: &Object) -> Option<String> {
    let inside = UnitSpec::of(kustomization.spec()).path().as_str()?;
    path::join(top, &paths::clamped(inside)).filter(|directory| sources.is_directory(directory))
}

fn source_of(kustomization: &Object) -> Reference {
    let namespace = kustomization.namespace().unwrap_or(HOME_NAMESPACE);
    let field = Kustomization::of(kustomization.spec()).source_ref();
    Reference::new(
        field.node,
        field.default_kind,
        namespace,
        kustomization.span(),
    )
}

fn directory_of_file(sources: &Sources, object: &Object) -> Option<String> {
    let file = sources.file_of(object.span())?;
    Some(path::parent(&file.path).to_owned())
}
