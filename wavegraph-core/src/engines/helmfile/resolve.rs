//! From an entry of `releases` to a whole release: what it inherits, its templates, values and chart.
//!
//! It follows `ExecuteTemplates` in helmfile's `pkg/state/state_exec_tmpl.go`.

use wavegraph_graph::holds_ciphertext;
use wavegraph_render::helm::{self, ChartSource};
use wavegraph_render::substitute::{is_unknown, placeholder};
use wavegraph_source::Node;
use wavegraph_source::manifest::Problem;

use super::model::{EnvironmentSpec, ReleaseSpec, Repository, StateSpec};
use super::release::ResolvedRelease;
use super::template::Scope;

/// The most templates that one release inherits, directly or not.
const MOST_INHERITED: usize = 100;

/// What the releases of one helmfile share.
pub(super) struct Surroundings<'a> {
    pub(super) scope: Scope<'a>,
    pub(super) state: StateSpec<'a>,
    pub(super) environment: EnvironmentSpec<'a>,
    /// The data that the helmfile's templates see.
    pub(super) dot: &'a Node,
    /// The state values that are encrypted.
    pub(super) encrypted: &'a Node,
}

pub(super) enum Resolved {
    Installed(Box<ResolvedRelease>),
    SwitchedOff(Node),
}

pub(super) fn release(surroundings: &Surroundings<'_>, written: ReleaseSpec<'_>) -> Resolved {
    let Surroundings { scope, state, .. } = *surroundings;
    let mut problems = Vec::new();
    let mut entry = with_inherited(state, written, &mut problems);
    let mut dot = surroundings.dot.clone();
    fill_templates(scope, &mut entry, &mut dot, &mut problems);
    let condition = ReleaseSpec::of(&entry).condition();
    let encrypted = surroundings.encrypted.at(condition.str());
    if holds_ciphertext(encrypted.str()) {
        let unknown = Node::string(placeholder("secret"), condition.span);
        entry.set("condition", unknown);
    }
    let filled = ReleaseSpec::of(&entry);
    if is_switched_off(filled, dot.field("Values")) {
        return Resolved::SwitchedOff(entry);
    }
    let context = filled.kube_context().non_empty();
    let context = context
        .unwrap_or(surroundings.environment.kube_context())
        .to_owned();
    if let Some((key, list)) = filled.chart_rewrite() {
        problems.push(Problem::unread(
            format!("its {key} are not read"),
            list.span,
        ));
    }
    let values = values(scope, filled, &dot, &mut problems);
    let chart = chart(scope, state, filled);
    // The helmfile's own hooks are counted among those of each release.
    let hooks = [state.hooks(), filled.hooks().node.items()].concat();
    entry.set("hooks", Node::sequence(hooks, written.node.span));
    Resolved::Installed(Box::new(ResolvedRelease {
        entry,
        context,
        defaults: state.helm_defaults().node.clone(),
        directory: scope.directory.to_owned(),
        chart,
        values,
        problems,
    }))
}

/// The entry laid over all that it inherits, as in `releaseWithInheritedTemplate`.
fn with_inherited(
    state: StateSpec<'_>,
    written: ReleaseSpec<'_>,
    problems: &mut Vec<Problem>,
) -> Node {
    let span = written.node.span;
    let mut inheritance = Inheritance {
        state,
        entry: Node::mapping::<&str>([], span),
        templates_read: 0,
    };
    for name in state.default_inherit() {
        inheritance.add(state.template(name), &[]);
    }
    inheritance.add(written, &[]);
    if inheritance.templates_read > MOST_INHERITED {
        let reason = format!("it inherits more than {MOST_INHERITED} templates, the limit");
        problems.push(Problem::unread(reason, span));
    }
    let mut entry = inheritance.entry;
    if state.namespace().non_empty().is_some() {
        entry.set("namespace", state.namespace().clone());
    }
    let own_context = ReleaseSpec::of(&entry).kube_context();
    let contexts = [
        state.kube_context(),
        own_context,
        state.helm_defaults().kube_context(),
    ];
    let context = contexts.into_iter().find(|it| it.non_empty().is_some());
    if let Some(context) = context.cloned() {
        entry.set("kubeContext", context);
    }
    entry
}

/// A release's entry, while templates are merged into it.
struct Inheritance<'a> {
    state: StateSpec<'a>,
    entry: Node,
    /// Counted, since templates may inherit one another in a cycle.
    templates_read: usize,
}

impl Inheritance<'_> {
    /// Merges in the templates that `layer` inherits and then `layer` itself, without the fields in
    /// `except`. Lists add up.
    fn add(&mut self, layer: ReleaseSpec<'_>, except: &[&str]) {
        for parent in layer.inherit().iter() {
            self.templates_read += 1;
            if self.templates_read > MOST_INHERITED {
                break;
            }
            let mut except = except.to_vec();
            except.extend(parent.except().strings());
            self.add(self.state.template(parent.template()), &except);
        }
        for field in layer.node.entries() {
            if except.contains(&field.key.as_str()) {
                continue;
            }
            let slot = self.entry.slot(&field.key);
            match slot.items_mut() {
                Some(items) => items.extend_from_slice(field.value.items()),
                None => slot.merge(&field.value),
            }
        }
    }
}

/// Fills in one field after another, and keeps `.Release` in `dot` up to date for the next.
fn fill_templates(scope: Scope<'_>, entry: &mut Node, dot: &mut Node, problems: &mut Vec<Problem>) {
    for key in ReleaseSpec::TEMPLATED_FIELDS {
        dot.set("Release", release_data(ReleaseSpec::of(entry)));
        let Some(field) = entry.get(key) else {
            continue;
        };
        match scope.fill(field, dot) {
            Ok(filled) => entry.set(key, filled),
            // A hook's template may use `.Event`, which only exists once the hook runs.
            Err(_) if key == "hooks" => {}
            Err(problem) => problems.push(problem),
        }
    }
}

/// What templates see as `.Release`: `releaseTemplateDataRelease` in `pkg/state/types.go`.
fn release_data(release: ReleaseSpec<'_>) -> Node {
    let span = release.node.span;
    let labels = match release.labels() {
        Some(labels) => labels.clone(),
        None => Node::mapping::<&str>([], span),
    };
    let fields = [
        ("Name", as_string(release.name())),
        ("Namespace", as_string(release.namespace())),
        ("Chart", as_string(release.chart())),
        ("KubeContext", as_string(release.kube_context())),
        ("Labels", labels),
    ];
    Node::mapping(fields, span)
}

/// A field that is unset is an empty string to a template, and no missing key.
fn as_string(field: &Node) -> Node {
    Node::string(field.str(), field.span)
}

/// See `ConditionEnabled` in `pkg/state/state.go`.
fn is_switched_off(release: ReleaseSpec<'_>, state_values: &Node) -> bool {
    if release.switches().into_iter().any(is_false) {
        return true;
    }
    let Some(dotted) = release.condition().str().strip_suffix(".enabled") else {
        return false;
    };
    // If the whole section is absent, it may be among values that could not be read.
    let section = state_values.at(dotted);
    section.is_mapping() && section.get("enabled").is_none_or(is_false)
}

fn is_false(switch: &Node) -> bool {
    switch.as_bool() == Some(false) || switch.str() == "false"
}

/// The layers of a release's Helm values, of which a later one beats an earlier one.
fn values(
    scope: Scope<'_>,
    release: ReleaseSpec<'_>,
    dot: &Node,
    problems: &mut Vec<Problem>,
) -> Vec<Node> {
    let mut layers = Vec::new();
    let mut add = |item: &Node, read: &dyn Fn() -> Result<Node, Problem>| {
        if item.is_mapping() {
            layers.push(item.clone());
        } else if !(release.may_lack_files() && is_absent(scope, item.str())) {
            match read() {
                Ok(layer) => layers.push(layer),
                Err(problem) => problems.push(problem),
            }
        }
    };
    for item in release.values() {
        add(item, &|| scope.values_file(item, dot));
    }
    for item in release.secrets() {
        add(item, &|| scope.secrets_file(item, dot));
    }
    layers.retain(|layer| !layer.entries().is_empty());
    for setting in release.set_values() {
        let value = match setting.value() {
            Some(value) => value.clone(),
            None => Node::string(placeholder("value"), setting.node.span),
        };
        helm::set_over(&mut layers, setting.name(), &value, is_unknown(value.str()));
    }
    layers
}

/// Of a file outside the repository, that is not known.
fn is_absent(scope: Scope<'_>, file: &str) -> bool {
    let at = scope.resolve(file);
    at.is_some_and(|at| !scope.context.sources().is_file(&at))
}

fn chart(scope: Scope<'_>, state: StateSpec<'_>, release: ReleaseSpec<'_>) -> ChartSource {
    let chart = release.chart().str();
    if !chart.is_empty()
        && let Some(at) = scope.resolve(chart)
        && scope.context.sources().resolve(&at).is_ok()
    {
        return ChartSource::Local(at);
    }
    // The prefix is the name of one of `repositories`, or else the start of an OCI address.
    let (prefix, name) = chart.rsplit_once('/').unwrap_or(("", chart));
    let (name, digest) = name.split_at(name.find('@').unwrap_or(name.len()));
    let (name, tag) = name.split_once(':').unwrap_or((name, ""));
    let repository = match state
        .repositories()
        .iter()
        .find(|listed| listed.name() == prefix)
    {
        Some(listed) => full_url(listed),
        None => prefix.to_owned(),
    };
    let version = match release.version() {
        Some(version) if !is_unknown(&version) => version.into_owned(),
        _ => tag.to_owned(),
    };
    ChartSource::Remote {
        repository,
        name: name.to_owned(),
        version: version + digest,
    }
}

fn full_url(repository: Repository<'_>) -> String {
    let url = repository.url().trim_end_matches('/');
    if repository.is_oci() && !url.contains("://") {
        format!("oci://{url}")
    } else {
        url.to_owned()
    }
}
