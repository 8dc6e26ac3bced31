//! The first phase of a cluster, and what is there because Flux is running.

use serde_json::json;
use wavegraph_graph::events::{Assumption, ClusterId, NewPhase, PhaseIndex};
use wavegraph_graph::{PhaseKind, Resource};
use wavegraph_render::kustomize;
use wavegraph_render::substitute::{Variables, substitute};
use wavegraph_source::manifest::{Object, Rendered};
use wavegraph_source::{Node, Sources, Span, path};

use super::installation::Installation;
use super::kustomization::Waiting;
use super::roots::{Entry, first_line};
use super::sources::{self, Checkout, Reference, THIS_CHECKOUT};
use super::stages::Apply;
use super::{
    Flux, HOME_NAMESPACE, KUSTOMIZE_GROUP, OPERATOR_GROUP, Unit, artifacts, build, is_kustomization,
};
use crate::engines::{Assembly, Context, retries};

/// Where one cluster starts.
#[derive(Clone, Debug)]
pub(crate) struct FluxRoot {
    pub(crate) phase: PhaseIndex,
    pub(crate) cluster: ClusterId,
    /// The bootstrap path, or the file or chart that a person applies.
    pub(crate) path: String,
    /// The path holds what `flux bootstrap` writes.
    pub(crate) bootstrapped: bool,
    /// The spec of the FluxInstance that syncs the path, or null.
    pub(crate) instance: Node,
    /// The source's URL, its branch and the name of its Secret; empty where no file gives them.
    pub(crate) url: String,
    pub(crate) branch: String,
    pub(crate) secret: String,
}

/// What a bootstrap path says about how it is itself synced.
struct Origin<'a> {
    entry: &'a Entry,
    instance: &'a Node,
    /// The Kustomization whose path this is.
    own: Option<Object>,
    source: Reference,
    /// The directory that a tool packs as the source, if not the repository's top.
    packed: Option<String>,
    span: Span,
}

impl<'a> Origin<'a> {
    fn of(context: &Context, entry: &'a Entry) -> Origin<'a> {
        let objects = &entry.rendered.objects;
        let written = objects
            .iter()
            .find(|object| object.is(OPERATOR_GROUP, "FluxInstance"));
        let instance = written
            .map(Object::spec)
            .filter(|_| entry.instance.is_null())
            .unwrap_or(&entry.instance);
        let mut kustomizations: Vec<_> = objects
            .iter()
            .filter(|object| is_kustomization(object))
            .cloned()
            .collect();
        let mut variables = Variables::default();
        variables.open();
        context
            .config
            .variables
            .iter()
            .for_each(|(name, value)| variables.define(name, Some(value)));
        let is_own = |object: &Object| {
            let mut copy = [object.clone()];
            substitute(&mut copy, &variables);
            target(context.sources(), &copy[0]).as_ref() == Some(&entry.path)
        };
        let own = kustomizations
            .iter()
            .position(is_own)
            .map(|index| kustomizations.remove(index));
        let span = instance
            .at("sync.path")
            .span
            .or(first_line(context.sources(), &entry.path));
        let span = own.as_ref().map_or(span, Object::name_span);
        let home = Reference::new(
            instance.field("sync"),
            "GitRepository",
            HOME_NAMESPACE,
            span,
        );
        let home = Reference {
            name: if home.name.is_empty() {
                HOME_NAMESPACE.into()
            } else {
                home.name.clone()
            },
            ..home
        };
        let mut readers = kustomizations
            .iter()
            .filter(|object| reads_here(context.sources(), object))
            .map(source_of);
        let is_packed = |object: &Object| {
            let source = source_of(object);
            source.kind == "OCIRepository" && source.name == home.name
        };
        let holds_paths = |top: &&str| {
            let mut paths = kustomizations
                .iter()
                .map(|it| path::join(top, it.spec().field("path").str()));
            paths.all(|inner| inner.is_some_and(|inner| context.sources().is_directory(&inner)))
        };
        let has_only_packed = own.is_none()
            && instance.field("sync").is_null()
            && !kustomizations.is_empty()
            && kustomizations.iter().all(is_packed);
        let packed = path::ancestors(&entry.path)
            .filter(|top| has_only_packed && holds_paths(top))
            .last()
            .map(str::to_owned);
        let source = match &own {
            Some(own) => source_of(own),
            None if packed.is_some() => source_of(&kustomizations[0]),
            None if !instance.field("sync").is_null()
                || readers.clone().any(|source| source.name == home.name) =>
            {
                home
            }
            None => readers
                .find(|source| source.kind == "GitRepository")
                .unwrap_or(home),
        };
        Origin {
            entry,
            instance,
            own,
            source,
            packed,
            span,
        }
    }

    fn written_source(&self) -> Option<&Object> {
        let is_it = |object: &&Object| {
            object.kind() == self.source.kind && object.name() == self.source.name
        };
        self.entry.rendered.objects.iter().find(is_it)
    }

    /// The source as the path defines it, or else as bootstrapping would.
    fn source_object(&self) -> Object {
        self.written_source().cloned().unwrap_or_else(|| {
            let sync = self.instance.field("sync");
            let inside = path::join("", sync.field("path").str()).unwrap_or_default();
            let top = self
                .entry
                .path
                .strip_suffix(&inside)
                .filter(|_| !inside.is_empty())
                .or(self.packed.as_deref())
                .unwrap_or_default();
            let url = sync
                .field("url")
                .non_empty()
                .filter(|_| top.is_empty())
                .map_or_else(|| format!("{THIS_CHECKOUT}{top}"), str::to_owned);
            let source = json!({
                "apiVersion": "source.toolkit.fluxcd.io/v1",
                "kind": self.source.kind,
                "metadata": {"name": self.source.name, "namespace": self.source.namespace},
                "spec": {"url": url, "ref": {"name": sync.field("ref")}},
            });
            Object::new(Node::from_json(&source, self.span))
        })
    }

    /// The Kustomization that syncs the path from the start, unless a person applies the path.
    fn kustomization(&self, context: &Context) -> Option<Object> {
        if let Some(own) = &self.own {
            // What it depends on lies in its own path, so someone must apply both.
            return own
                .spec()
                .field("dependsOn")
                .items()
                .is_empty()
                .then(|| own.clone());
        }
        let name = self
            .instance
            .at("sync.name")
            .non_empty()
            .unwrap_or(HOME_NAMESPACE);
        let is_taken = self
            .entry
            .rendered
            .objects
            .iter()
            .any(|object| is_kustomization(object) && object.name() == name);
        let is_chart = context
            .sources()
            .is_file(&path::child(&self.entry.path, "Chart.yaml"));
        if is_taken || is_chart || !context.sources().is_directory(&self.entry.path) {
            return None;
        }
        let source = json!({"kind": self.source.kind, "name": self.source.name, "namespace": self.source.namespace});
        let generated = json!({
            "apiVersion": format!("{KUSTOMIZE_GROUP}/v1"),
            "kind": "Kustomization",
            "metadata": {"name": name, "namespace": HOME_NAMESPACE},
            "spec": {"interval": "10m", "path": self.entry.path, "prune": true, "sourceRef": source},
        });
        let generated = Object::new(Node::from_json(&generated, self.span));
        let patches = self.instance.at("kustomize.patches").items().iter();
        let patches = patches
            .filter(|patch| patch.at("target.kind").str() == "Kustomization")
            .cloned();
        let overlay = Node::mapping([("patches", Node::sequence(patches, self.span))], self.span);
        let patched = kustomize::transform(&context.renderer, vec![generated.clone()], &overlay);
        Some(patched.objects.into_iter().next().unwrap_or(generated))
    }

    /// What a person applies: all of the path, or only what lies beside its own Kustomization.
    fn applied_by_hand(&self, sources: &Sources) -> Rendered {
        let Some(own) = &self.own else {
            return self.entry.rendered.clone();
        };
        let directory = |object: &Object| {
            sources
                .file_of(object.span())
                .map(|file| path::parent(&file.path).to_owned())
        };
        let beside = self
            .entry
            .rendered
            .objects
            .iter()
            .filter(|object| directory(object) == directory(own));
        Rendered {
            objects: beside.cloned().collect(),
            ..Rendered::default()
        }
    }
}

fn target(sources: &Sources, kustomization: &Object) -> Option<String> {
    path::join("", kustomization.spec().field("path").as_str()?)
        .filter(|directory| sources.is_directory(directory))
}

/// Any repository has a top, so only a longer path says which one is meant.
fn reads_here(sources: &Sources, kustomization: &Object) -> bool {
    kustomization.name() == HOME_NAMESPACE
        || target(sources, kustomization).is_some_and(|directory| !directory.is_empty())
}

fn source_of(kustomization: &Object) -> Reference {
    let namespace = kustomization.namespace().unwrap_or(HOME_NAMESPACE);
    Reference::new(
        kustomization.spec().field("sourceRef"),
        "GitRepository",
        namespace,
        kustomization.span(),
    )
}

impl Flux {
    pub(super) fn bootstrap(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        entry: &Entry,
        cluster: ClusterId,
    ) {
        let origin = Origin::of(context, entry);
        let source = origin.source_object();
        let url = source.spec().field("url").str();
        context.repositories.adopt(url);
        self.installations.insert(
            cluster,
            Installation::detect(context, origin.instance, &entry.rendered.objects),
        );
        let sync_file = path::child(&entry.path, "flux-system/gotk-sync.yaml");
        let bootstrapped = context.sources().is_file(&sync_file);
        let phase = match origin.kustomization(context) {
            Some(object) => {
                self.start_kustomization(context, assembly, &origin, object, cluster, bootstrapped)
            }
            None => start_by_hand(context, assembly, &origin, cluster),
        };
        let secret = source
            .spec()
            .at("secretRef.name")
            .non_empty()
            .unwrap_or(origin.instance.at("sync.pullSecret").str());
        let root = FluxRoot {
            phase,
            cluster,
            path: entry.path.clone(),
            bootstrapped,
            instance: origin.instance.clone(),
            url: if url.starts_with(THIS_CHECKOUT) {
                origin.instance.at("sync.url").str()
            } else {
                url
            }
            .to_owned(),
            branch: sources::revision(source.spec()),
            secret: secret.to_owned(),
        };
        grant_what_flux_brings(assembly, &root, &origin.source);
        if origin.written_source().is_none() {
            place_by_hand(context, assembly, phase, cluster, vec![source]);
        }
        self.roots.push(root);
    }

    fn start_kustomization(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        origin: &Origin<'_>,
        object: Object,
        cluster: ClusterId,
        bootstrapped: bool,
    ) -> PhaseIndex {
        let namespace = object.namespace().unwrap_or(HOME_NAMESPACE).to_owned();
        let phase = assembly.graph.insert_phase(NewPhase {
            kind: PhaseKind::Kustomization,
            name: object.name().to_owned(),
            namespace: Some(namespace.clone()),
            cluster: Some(cluster),
            span: origin.span,
            ..NewPhase::default()
        });
        let ignore = origin
            .source_object()
            .spec()
            .field("ignore")
            .str()
            .to_owned();
        let checkout = Checkout {
            path: origin.entry.path.clone(),
            ignore,
            doubt: None,
        };
        let changes_build = [
            "patches",
            "components",
            "images",
            "targetNamespace",
            "namePrefix",
            "nameSuffix",
        ];
        let rendered = if checkout.ignore.is_empty()
            && changes_build
                .iter()
                .all(|key| object.spec().field(key).is_null())
        {
            origin.entry.rendered.clone()
        } else {
            build::build(
                &context.renderer,
                &self.ignores,
                &checkout,
                object.spec(),
                origin.span,
            )
        };
        let is_defined = if origin.own.is_some() {
            bootstrapped
        } else {
            !origin.entry.instance.is_null()
        };
        let unit = Unit {
            by_hand: !is_defined,
            ..Unit::new(
                &mut assembly.graph,
                phase,
                PhaseKind::Kustomization,
                cluster,
                namespace.into(),
                object,
            )
        };
        let unit = self.units.insert(unit);
        self.kustomizations
            .push(Waiting::built(unit, checkout, rendered));
        phase
    }
}

fn start_by_hand(
    context: &Context,
    assembly: &mut Assembly,
    origin: &Origin<'_>,
    cluster: ClusterId,
) -> PhaseIndex {
    let name = path::shown(&origin.entry.path).to_owned();
    let new = NewPhase {
        kind: PhaseKind::Manifests,
        name,
        cluster: Some(cluster),
        span: origin.span,
        ..NewPhase::default()
    };
    let phase = assembly.graph.insert_phase(new);
    let objects = assembly.accept(phase, origin.applied_by_hand(context.sources()));
    place_by_hand(context, assembly, phase, cluster, objects);
    phase
}

fn place_by_hand(
    context: &Context,
    assembly: &mut Assembly,
    phase: PhaseIndex,
    cluster: ClusterId,
    objects: Vec<Object>,
) {
    let spec = &Node::default();
    let apply = Apply {
        phase,
        cluster,
        namespace: HOME_NAMESPACE,
        spec,
        retry_policy: retries::in_order("a person who sees an object refused applies it again"),
        atomic: false,
    };
    apply.run(
        context.catalog(),
        assembly,
        assembly.graph.events(phase).started,
        objects,
    );
}

fn grant_what_flux_brings(assembly: &mut Assembly, root: &FluxRoot, source: &Reference) {
    let mut granted = vec![
        Resource::namespace(HOME_NAMESPACE),
        Resource::namespace(&source.namespace),
        Resource::api("*.toolkit.fluxcd.io", "*"),
        Resource::api(artifacts::GROUP, "*"),
        Resource::object("Secret", Some(HOME_NAMESPACE), HOME_NAMESPACE),
        source.resource(),
    ];
    if !root.bootstrapped || !root.instance.is_null() {
        granted.push(Resource::api(OPERATOR_GROUP, "*"));
    }
    let span = assembly.graph.phase(root.phase).span;
    for resource in granted {
        assembly.grant(
            root.cluster,
            resource,
            Assumption::granted("bootstrapping Flux brings it", span),
        );
    }
}
