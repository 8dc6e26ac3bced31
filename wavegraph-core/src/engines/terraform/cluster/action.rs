//! What a resource puts into a cluster: objects, a Helm release, or Flux itself.

use wavegraph_hcl::{Kind, Sketch, UNKNOWN_TEXT, Value, documents, to_node};
use wavegraph_render::helm::Release;
use wavegraph_source::manifest::{Object, Problem, Rendered};
use wavegraph_source::{Node, Span};

use super::objects::typed_object;
use crate::engines::Context;
use crate::engines::handover::GitOps;
use crate::engines::terraform::model::{
    FluxBootstrapGit, HelmRelease, KubectlManifest, KubernetesManifest,
};
use crate::engines::terraform::state::{ItemId, State};

/// One instance of a resource that talks to a cluster.
pub(super) struct Action {
    pub(super) item: ItemId,
    pub(super) settings: Value,
    /// Terraform surely tries to make it.
    pub(super) is_certain: bool,
    pub(super) release: Option<Release>,
    pub(super) rendered: Rendered,
    pub(super) starts: Option<Start>,
}

/// A GitOps engine that an action starts.
pub(super) struct Start {
    pub(super) engine: GitOps,
    /// The path that the engine is pointed at, as written.
    pub(super) path: Option<String>,
}

impl Start {
    pub(super) fn new(engine: GitOps, path: Option<&str>) -> Start {
        Start {
            engine,
            path: path.map(str::to_owned),
        }
    }
}

impl Action {
    /// The actions of `state`, each after those that it needs. Charts are not rendered yet.
    pub(super) fn all_in(context: &Context, state: &State) -> Vec<Action> {
        let mut actions = Vec::new();
        for &item in &state.outline.order {
            if state.outline.declaration(item).kind == Kind::Resource {
                let numbers = 0..state.values.instances[item].len();
                actions
                    .extend(numbers.map_while(|number| Action::of(context, state, item, number)));
            }
        }
        actions
    }

    /// None if resources of this type do not talk to a cluster.
    fn of(context: &Context, state: &State, item: ItemId, number: usize) -> Option<Action> {
        let declaration = state.outline.declaration(item);
        let span = declaration.header;
        let instance = &state.values.instances[item][number];
        let settings = &instance.settings;
        let mut action = Action {
            item,
            settings: settings.clone(),
            is_certain: instance.is_certain && !state.is_refused,
            release: None,
            rendered: Rendered::default(),
            starts: None,
        };
        match declaration.type_name.as_str() {
            HelmRelease::TYPE => action.read_release(context, state),
            FluxBootstrapGit::TYPE => {
                action.starts = Some(Start::new(GitOps::Flux, FluxBootstrapGit(settings).path()));
            }
            KubernetesManifest::TYPE => {
                let node = to_node(KubernetesManifest(settings).manifest(), span);
                action.add_manifest(Some(node), span);
            }
            KubectlManifest::TYPE => {
                let manifest = KubectlManifest(settings);
                match download_url(state, manifest, number)
                    .and_then(|url| context.catalog().manifest(url, span))
                {
                    Some(stand_ins) => action.rendered = stand_ins,
                    None => action.add_manifest(first_document(context, manifest, span), span),
                }
            }
            type_name => action
                .rendered
                .objects
                .push(typed_object(type_name, settings, span)?),
        }
        Some(action)
    }

    /// The namespaces that it makes, or that must be there for it to start an engine.
    pub(super) fn namespaces(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for object in &self.rendered.objects {
            if object.is("", "Namespace") {
                names.push(object.name());
            } else if self.starts.is_some() {
                names.extend(object.namespace());
            }
        }
        if self.starts.is_some() || HelmRelease(&self.settings).surely_creates_namespace() {
            names.push(match &self.release {
                Some(release) => &release.namespace,
                None => FluxBootstrapGit(&self.settings).namespace(),
            });
        }
        names
    }

    /// Whether it applies something of which nothing could be read.
    pub(super) fn is_unread(&self) -> bool {
        self.release.is_none()
            && self.rendered.objects.is_empty()
            && !self.rendered.problems.is_empty()
    }

    /// Adds the objects of `manifest`, or a problem if it is missing or their kinds are unknown.
    fn add_manifest(&mut self, manifest: Option<Node>, span: Span) {
        let objects: Vec<Object> = manifest.iter().flat_map(Object::all_in).collect();
        if objects.is_empty() || !objects.iter().all(has_known_kind) {
            self.rendered.problems.push(Problem::unread(
                "a manifest comes from a value that is not known here",
                span,
            ));
            return;
        }
        self.starts = objects
            .iter()
            .find(|object| object.is("fluxcd.controlplane.io", "FluxInstance"))
            .map(|instance| Start::new(GitOps::Flux, instance.spec().at("sync.path").non_empty()));
        self.rendered.objects = objects;
    }
}

fn has_known_kind(object: &Object) -> bool {
    [object.kind(), object.api_version()]
        .iter()
        .all(|text| !text.is_empty() && !text.contains(UNKNOWN_TEXT))
}

/// The kubectl provider applies only the first document of its text.
fn first_document(context: &Context, manifest: KubectlManifest, span: Span) -> Option<Node> {
    let parsed = documents(context.sources(), manifest.yaml_body(), span)
        .filter(|parsed| parsed.error.is_none())?;
    let mut node = parsed.documents.into_iter().next()?;
    if let Some(namespace) = manifest.override_namespace() {
        node.slot("metadata")
            .set("namespace", to_node(namespace, span));
    }
    Some(node)
}

/// The URL of a manifest that an `http` data source downloads. Instance `number` of the manifest is
/// taken to use the same instance of the data source.
fn download_url<'a>(state: &'a State, manifest: KubectlManifest, number: usize) -> Option<&'a str> {
    let body = manifest
        .yaml_body()
        .as_unknown()
        .filter(|body| matches!(body.sketch, Sketch::None))?;
    let download = body.origins.iter().find(|origin| {
        origin.state == state.number && state.outline.declaration(origin.item).type_name == "http"
    })?;
    let instance = state.values.instances[download.item].get(number)?;
    instance.settings.at("url").as_str()
}
