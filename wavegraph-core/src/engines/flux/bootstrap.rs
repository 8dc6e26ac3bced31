//! The first phase of a cluster, and what is there because Flux is running.

use wavegraph_graph::events::{Assumption, ClusterId, NewPhase, PhaseIndex};
use wavegraph_graph::{PhaseKind, Resource};
use wavegraph_source::manifest::Object;
use wavegraph_source::{Node, path};

use super::installation::Installation;
use super::kustomization::Waiting;
use super::model::{Kustomization, Source, UnitSpec};
use super::paths::Sparse;
use super::root_sync::RootSync;
use super::roots::{Entry, SYNC_FILE};
use super::sources::{Checkout, Reference, THIS_CHECKOUT};
use super::stages::Apply;
use super::{
    Flux, HOME_NAMESPACE, OPERATOR_GROUP, Unit, artifacts, build, ignore, is_kustomization,
};
use crate::engines::entry::{ReadRoot, RootKind};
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
    /// The path holds the Kustomization that syncs it.
    pub(super) is_written: bool,
    /// The spec of the FluxInstance that syncs the path, or null.
    pub(crate) instance: Node,
    /// The source's URL, its branch and the name of its Secret; empty where no file gives them.
    pub(crate) url: String,
    pub(crate) branch: String,
    pub(crate) secret: String,
}

impl Flux {
    /// Adds the first phase of a cluster: a Kustomization, or manifests that a person applies.
    pub(super) fn bootstrap(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        entry: &Entry,
        cluster: ClusterId,
    ) {
        let sync = RootSync::of(context, entry);
        let source_object = sync.source_object();
        let source = Source::of(source_object.spec());
        context.repositories.adopt(source.url());
        let installation = Installation::detect(context, sync.instance, &entry.rendered.objects);
        self.installations.insert(cluster, installation);
        let bootstrapped = context
            .sources()
            .is_file(&path::child(&entry.path, SYNC_FILE));
        let phase = match sync.kustomization(context) {
            Some(object) => {
                self.start_kustomization(context, assembly, &sync, object, cluster, bootstrapped)
            }
            None => start_by_hand(context, assembly, &sync, cluster),
        };
        let settings = sync.instance.sync();
        let url = if source.url().starts_with(THIS_CHECKOUT) {
            settings.url().unwrap_or("")
        } else {
            source.url()
        };
        let root = FluxRoot {
            phase,
            cluster,
            path: entry.path.clone(),
            bootstrapped,
            is_written: sync.own.is_some(),
            instance: sync.instance.node.clone(),
            url: url.to_owned(),
            branch: source.revision(),
            secret: source
                .secret_name()
                .unwrap_or(settings.pull_secret())
                .to_owned(),
        };
        grant_what_flux_brings(assembly, &root, &sync.source);
        if sync.written_source().is_none() {
            place_by_hand(context, assembly, phase, cluster, vec![source_object]);
        }
        assembly.roots.read.push(ReadRoot {
            root: entry.root.clone(),
            cluster: Some(cluster),
            ..ReadRoot::new(RootKind::GitOps, "", vec![phase])
        });
        self.roots.push(root);
    }

    fn start_kustomization(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        sync: &RootSync<'_>,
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
            span: sync.span,
            ..NewPhase::default()
        });
        let source_object = sync.source_object();
        let source = Source::of(source_object.spec());
        let checkout = Checkout {
            path: sync.entry.path.clone(),
            ignore: source.ignore().to_owned(),
            sparse: Sparse::of(source, sync.top_of_source()),
            ..Checkout::default()
        };
        let spec = Kustomization::of(object.spec());
        // Discovery has built the path already, without the source's or the Kustomization's settings.
        let is_whole = checkout.ignore.is_empty() && checkout.sparse.keeps_all();
        let rendered = if is_whole && !changes_build(spec) {
            sync.entry.rendered.clone()
        } else {
            build::build(&context.renderer, &self.ignores, &checkout, spec, sync.span)
        };
        // Otherwise neither `flux bootstrap` nor the operator creates it, so a person must.
        let is_created_by_tool = if sync.own.is_some() {
            bootstrapped
        } else {
            !sync.entry.instance.is_null()
        };
        let unit = Unit {
            by_hand: !is_created_by_tool,
            starts_without_decryption: bootstrapped
                && sync.own.is_some()
                && sync.instance.node.is_null()
                && !spec.decryption().is_null()
                && is_bootstrapped_without_decryption(context, &self.ignores, sync),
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

/// `flux bootstrap` applies only `flux-system`, so the root starts without the patches around that.
fn is_bootstrapped_without_decryption(
    context: &Context,
    ignores: &ignore::Cache,
    sync: &RootSync<'_>,
) -> bool {
    let checkout = Checkout {
        path: path::child(&sync.entry.path, HOME_NAMESPACE),
        ..Checkout::default()
    };
    let no_spec = Node::default();
    let applied = build::build(
        &context.renderer,
        ignores,
        &checkout,
        Kustomization::of(&no_spec),
        sync.span,
    );
    let name = sync.own.map(Object::name);
    let mut objects = applied.objects.iter();
    let first = objects.find(|object| is_kustomization(object) && Some(object.name()) == name);
    applied.problems.is_empty()
        && first.is_some_and(|first| Kustomization::of(first.spec()).decryption().is_null())
}

fn changes_build(spec: Kustomization<'_>) -> bool {
    let settings = [
        spec.patches(),
        spec.patches_strategic_merge(),
        spec.patches_json_6902(),
        spec.components(),
        spec.images(),
        spec.common().target_namespace(),
        spec.name_prefix(),
        spec.name_suffix(),
    ];
    settings.iter().any(|setting| !setting.is_null())
}

fn start_by_hand(
    context: &Context,
    assembly: &mut Assembly,
    sync: &RootSync<'_>,
    cluster: ClusterId,
) -> PhaseIndex {
    let name = path::labelled(&sync.entry.path);
    let new = NewPhase {
        kind: PhaseKind::Manifests,
        name,
        cluster: Some(cluster),
        span: sync.span,
        ..NewPhase::default()
    };
    let phase = assembly.graph.insert_phase(new);
    let objects = assembly.accept(phase, sync.applied_by_hand(context.sources()));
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
    let no_spec = Node::default();
    let apply = Apply {
        phase,
        cluster,
        namespace: HOME_NAMESPACE,
        spec: UnitSpec::of(&no_spec),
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
    // Unless `flux bootstrap` wrote the path, the operator may be what installed Flux.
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
