//! What a resource puts into a cluster: objects, a Helm release, or Flux itself.

use wavegraph_hcl::{Kind, Sketch, UNKNOWN_TEXT, Value, documents, resolve_path, to_node};
use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Rendered};
use wavegraph_source::{Node, Span, path};

use crate::engines::Context;
use crate::engines::handover::GitOps;
use crate::engines::terraform::knowledge::KUBERNETES;
use crate::engines::terraform::state::{ItemId, State};

/// One instance of a resource that talks to a cluster.
pub(in crate::engines::terraform) struct Action {
    pub(in crate::engines::terraform) item: ItemId,
    pub(super) settings: Value,
    pub(super) is_certain: bool,
    pub(super) release: Option<Release>,
    pub(super) rendered: Rendered,
    /// The engine that it starts, and the path that it points it at.
    pub(in crate::engines::terraform) starts: Option<(GitOps, Option<String>)>,
}

/// The resources of `state` that talk to a cluster, each after those that it needs. Charts are not rendered yet.
pub(super) fn actions(context: &Context, state: &State) -> Vec<Action> {
    let mut actions = Vec::new();
    for &item in &state.outline.order {
        let declaration = state.outline.declaration(item);
        let (type_name, span) = (declaration.type_name.as_str(), declaration.header);
        for (number, instance) in state.values.instances[item]
            .iter()
            .enumerate()
            .filter(|_| declaration.kind == Kind::Resource)
        {
            let (settings, is_certain) = (instance.settings.clone(), instance.is_certain);
            let mut action = Action {
                item,
                settings,
                is_certain,
                release: None,
                rendered: Rendered::default(),
                starts: None,
            };
            match type_name {
                "helm_release" => action.read_release(context, state, span),
                "flux_bootstrap_git" => {
                    action.starts = Some((
                        GitOps::Flux,
                        action.settings.at("path").as_str().map(str::to_owned),
                    ))
                }
                "kubernetes_manifest" => action.add_objects(
                    Some(vec![to_node(action.settings.at("manifest"), span)]),
                    span,
                ),
                "kubectl_manifest" => match downloaded(context, state, &action, number) {
                    Some(rendered) => action.rendered = rendered,
                    None => action.read_yaml(context, span),
                },
                _ => match typed_object(type_name, &action.settings, span) {
                    Some(object) => action.rendered.objects.push(object),
                    None => break,
                },
            }
            actions.push(action);
        }
    }
    actions
}

impl Action {
    /// The namespaces that it makes, or that must be there for it to start an engine.
    pub(super) fn namespaces(&self) -> impl Iterator<Item = &str> {
        let makes_own =
            self.starts.is_some() || self.settings.at("create_namespace").to_bool() == Some(true);
        let own = self
            .release
            .as_ref()
            .map(|release| release.namespace.as_str());
        let own = own
            .or(self.settings.at("namespace").as_str())
            .unwrap_or("flux-system");
        let objects =
            self.rendered
                .objects
                .iter()
                .filter_map(|object| match object.is("", "Namespace") {
                    true => Some(object.name()),
                    false => object.namespace().filter(|_| self.starts.is_some()),
                });
        objects.chain(makes_own.then_some(own))
    }

    fn read_yaml(&mut self, context: &Context, span: Span) {
        let parsed = documents(context.sources(), self.settings.at("yaml_body"), span)
            .filter(|it| it.error.is_none());
        // The provider applies only the first document.
        let mut first =
            parsed.map(|parsed| parsed.documents.into_iter().take(1).collect::<Vec<_>>());
        if let (Some([node]), Some(namespace)) = (
            first.as_deref_mut(),
            self.settings
                .get("override_namespace")
                .filter(|it| !it.is_null()),
        ) {
            node.slot("metadata")
                .set("namespace", to_node(namespace, span));
        }
        self.add_objects(first, span);
    }

    fn add_objects(&mut self, nodes: Option<Vec<Node>>, span: Span) {
        let objects: Vec<Object> = nodes.iter().flatten().flat_map(Object::all_in).collect();
        let is_readable = |it: &Object| {
            [it.kind(), it.api_version()]
                .iter()
                .all(|it| !it.is_empty() && !it.contains(UNKNOWN_TEXT))
        };
        if objects.is_empty() || !objects.iter().all(is_readable) {
            self.rendered.problems.push(Problem::unread(
                "a manifest comes from a value that is not known here",
                span,
            ));
            return;
        }
        let instance = objects
            .iter()
            .find(|object| object.is("fluxcd.controlplane.io", "FluxInstance"));
        self.starts = instance.map(|it| {
            (
                GitOps::Flux,
                it.spec().at("sync.path").non_empty().map(str::to_owned),
            )
        });
        self.rendered.objects = objects;
    }

    fn read_release(&mut self, context: &Context, state: &State, span: Span) {
        let settings = &self.settings;
        let text = |name: &str| {
            Some(to_node(settings.at(name), span))
                .filter(|it| !it.is_null())
                .map(|it| it.text().unwrap_or_default().into_owned())
        };
        let body = &state.outline.declaration(self.item).body;
        let span = body.expr("chart").map_or(span, |chart| chart.span);
        let Some(chart) = chart_source(context, state, settings) else {
            self.rendered
                .problems
                .push(Problem::unread("a release's chart is not known here", span));
            return;
        };
        let values = release_values(context, settings, span, &mut self.rendered.problems);
        let (ChartSource::Remote { name, .. } | ChartSource::Local(name)) = &chart;
        let engine = KUBERNETES.engines.get(path::file_name(name));
        let path = values.iter().rev().find_map(|it| {
            ["instance.sync.path", "kustomization.spec.path"]
                .iter()
                .find_map(|at| it.at(at).non_empty())
        });
        self.starts = engine.map(|it| {
            (
                if it == "flux" {
                    GitOps::Flux
                } else {
                    GitOps::ArgoCd
                },
                path.map(str::to_owned),
            )
        });
        let name = text("name").filter(|name| !name.contains(UNKNOWN_TEXT));
        let name =
            name.unwrap_or_else(|| state.outline.declaration(self.item).name.replace('_', "-"));
        let namespace = text("namespace").unwrap_or_else(|| "default".into());
        self.release = Some(Release {
            chart,
            name,
            namespace,
            values,
            span,
        });
    }

    pub(super) fn render(&mut self, context: &Context) {
        let Some(release) = &self.release else { return };
        let mut rendered = helm::render(&context.renderer, release);
        // A chart may refuse a placeholder, or miss a value that could not be read.
        if !self.is_certain
            || !self
                .settings
                .entries()
                .iter()
                .all(|(_, value)| value.is_readable())
        {
            for problem in rendered
                .problems
                .iter_mut()
                .filter(|it| it.kind == ProblemKind::Refused)
            {
                *problem = Problem::unread(
                    format!(
                        "without the values that are unknown here, {}",
                        problem.message
                    ),
                    problem.span,
                );
            }
        }
        self.rendered.absorb(rendered);
    }
}

/// The catalog's stand-ins for a manifest that an `http` data source downloads. Instances of the two go in step.
fn downloaded(
    context: &Context,
    state: &State,
    action: &Action,
    number: usize,
) -> Option<Rendered> {
    let body = action
        .settings
        .at("yaml_body")
        .as_unknown()
        .filter(|it| matches!(it.sketch, Sketch::None))?;
    let mut origins = body
        .origins
        .iter()
        .filter(|origin| origin.state == state.number);
    let data = origins.find(|origin| state.outline.declaration(origin.item).type_name == "http")?;
    let url = state.values.instances[data.item]
        .get(number)?
        .settings
        .at("url")
        .as_str()?;
    context
        .catalog()
        .manifest(url, state.outline.declaration(action.item).header)
}

fn chart_source(context: &Context, state: &State, settings: &Value) -> Option<ChartSource> {
    let chart = settings.at("chart").as_str()?;
    let repository = settings
        .at("repository")
        .as_str()
        .unwrap_or_default()
        .trim_end_matches('/');
    let version = settings
        .at("version")
        .as_str()
        .unwrap_or_default()
        .to_owned();
    let written = if repository.is_empty() {
        chart.to_owned()
    } else {
        format!("{repository}/{chart}")
    };
    let local = resolve_path(&state.outline.root().directory, &written)
        .filter(|_| !written.contains("://"));
    if let Some(local) =
        local.filter(|it| context.sources().resolve(it).is_ok() || written.starts_with('.'))
    {
        return Some(ChartSource::Local(local));
    }
    let (repository, name) = written.rsplit_once('/').unwrap_or(("", &written));
    let repository = if repository.contains("://") {
        repository.to_owned()
    } else {
        String::new()
    };
    Some(ChartSource::Remote {
        repository,
        name: name.to_owned(),
        version,
    })
}

/// `values`, with `set` and its kin applied to the last.
fn release_values(
    context: &Context,
    settings: &Value,
    span: Span,
    problems: &mut Vec<Problem>,
) -> Vec<Node> {
    let mut values = Vec::new();
    let mut is_complete = settings.at("values").as_unknown().is_none();
    for text in settings.at("values").items() {
        let node = documents(context.sources(), text, span).and_then(|parsed| parsed.single().ok());
        let node = node.filter(|node| node.is_mapping() || node.is_null());
        is_complete &= node.is_some();
        values.extend(node.filter(Node::is_mapping));
    }
    let mut set = Node::mapping::<&str>([], span);
    for list in ["set", "set_list", "set_sensitive", "set_wo"].map(|name| settings.at(name)) {
        is_complete &= list.as_unknown().is_none();
        for entry in list.items() {
            let (name, value) = (
                entry.at("name"),
                to_node(entry.at("value"), entry.at("name").span().or(span)),
            );
            match name.as_str() {
                Some(name) => helm::set(
                    &mut set,
                    name,
                    &value,
                    entry.at("type").as_str() == Some("string"),
                ),
                None => is_complete = false,
            }
        }
    }
    if !is_complete {
        problems.push(Problem::unread(
            "some of a release's values are not known here",
            span,
        ));
    }
    values.push(set);
    values
}

/// The object that a resource such as `kubernetes_secret_v1` makes.
fn typed_object(type_name: &str, settings: &Value, span: Span) -> Option<Object> {
    let name = type_name.strip_prefix("kubernetes_")?;
    let is_version = |it: &str| {
        it.strip_prefix('v')
            .is_some_and(|rest| rest.starts_with(char::is_numeric))
    };
    let name = name
        .rsplit_once('_')
        .filter(|(_, last)| is_version(last))
        .map_or(name, |(name, _)| name);
    let (api_version, kind) = KUBERNETES.kinds.get(name)?.split_once(' ')?;
    let mut node = api_form(settings, span);
    node.set("apiVersion", Node::string(api_version, span));
    node.set("kind", Node::string(kind, span));
    if kind == "Secret"
        && let Some(data) = node.remove("data")
    {
        node.set("stringData", data);
    }
    Some(Object::new(node))
}

/// Arguments as the API spells them: camel case, and one object for a block that occurs once.
fn api_form(settings: &Value, span: Span) -> Node {
    if !settings.is_object() {
        return to_node(settings, span);
    }
    let entries = settings
        .entries()
        .iter()
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| {
            let (name, blocks) = (name.as_str(), value.items());
            let is_block = blocks.first().is_some_and(Value::is_object);
            match KUBERNETES.lists.get(name) {
                Some(plural) if is_block => (
                    plural.clone(),
                    Node::sequence(blocks.iter().map(|it| api_form(it, span)), span),
                ),
                _ if is_block => (camel_case(name), api_form(&blocks[0], span)),
                _ => (camel_case(name), to_node(value, span)),
            }
        });
    Node::mapping(entries, span)
}

fn camel_case(name: &str) -> String {
    let mut words = KUBERNETES
        .renamed
        .get(name)
        .map_or(name, String::as_str)
        .split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |text, word| {
        let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
        text + &initial.to_uppercase() + rest
    })
}
