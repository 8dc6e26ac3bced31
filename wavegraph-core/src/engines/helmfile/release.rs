//! One entry of `releases`, with what it inherits and its templates filled in.

use wavegraph_render::helm::{self, ChartSource, Release};
use wavegraph_render::kustomize;
use wavegraph_render::substitute::{is_unknown, placeholder};
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, Span, path};

use super::template::Scope;
use crate::engines::Context;
use crate::engines::flux::sources::soften;

/// The most templates that one release inherits, directly or not.
const INHERITED: usize = 100;

#[derive(Debug)]
pub(super) struct ReleaseSpec {
    pub(super) entry: Node,
    defaults: Node,
    directory: String,
    chart: ChartSource,
    pub(super) values: Vec<Node>,
    problems: Vec<Problem>,
}

/// `None` for a release that is switched off.
pub(super) fn read(
    scope: Scope<'_>,
    settings: &Node,
    written: &Node,
    dot: &Node,
) -> Option<ReleaseSpec> {
    let mut entry = Node::mapping::<&str>([], written.span);
    let by_default = settings.field("defaultInherit");
    let mut count = 0;
    for name in by_default.strings().chain(by_default.non_empty()) {
        inherit(
            &mut entry,
            settings.field("templates").field(name),
            settings,
            &[],
            &mut count,
        );
    }
    inherit(&mut entry, written, settings, &[], &mut count);
    if settings.field("namespace").non_empty().is_some() {
        entry.set("namespace", settings.field("namespace").clone());
    }
    let mut problems = Vec::new();
    if count > INHERITED {
        problems.push(Problem::unread(
            format!("it inherits more than {INHERITED} templates, the limit"),
            written.span,
        ));
    }
    let mut dot = dot.clone();
    // The other fields may use the name and namespace, so those are filled in first.
    for key in [
        "name",
        "namespace",
        "chart",
        "version",
        "values",
        "valuesTemplate",
        "set",
        "setTemplate",
        "needs",
        "hooks",
        "conditionTemplate",
        "installedTemplate",
        "waitTemplate",
    ] {
        dot.set("Release", identity(&entry));
        match entry.get(key).map(|field| scope.fill(field, &dot)) {
            Some(Ok(filled)) => entry.set(key, filled),
            Some(Err(problem)) if key != "hooks" => problems.push(problem),
            _ => {}
        }
    }
    if is_switched_off(&entry, dot.field("Values")) {
        return None;
    }
    if let Some(key) = [
        "dependencies",
        "strategicMergePatches",
        "jsonPatches",
        "transformers",
    ]
    .into_iter()
    .find(|key| !entry.field(key).items().is_empty())
    {
        problems.push(Problem::unread(
            format!("its {key} are not read"),
            entry.field(key).span,
        ));
    }
    let hooks = settings
        .field("hooks")
        .items()
        .iter()
        .chain(entry.field("hooks").items())
        .cloned();
    entry.set(
        "hooks",
        Node::sequence(hooks.collect::<Vec<_>>(), written.span),
    );
    let values = values(scope, &entry, &dot, &mut problems);
    let (chart, defaults) = (
        chart(scope, settings, &entry),
        settings.field("helmDefaults").clone(),
    );
    Some(ReleaseSpec {
        entry,
        defaults,
        directory: scope.directory.to_owned(),
        chart,
        values,
        problems,
    })
}

const SWITCHES: [&str; 4] = [
    "installed",
    "installedTemplate",
    "condition",
    "conditionTemplate",
];

fn is_switched_off(entry: &Node, values: &Node) -> bool {
    let is_off = |switch: &Node| switch.as_bool() == Some(false) || switch.str() == "false";
    let holder = entry
        .field("condition")
        .str()
        .strip_suffix(".enabled")
        .map(|dotted| values.at(dotted));
    SWITCHES.iter().any(|key| is_off(entry.field(key)))
        || holder
            .is_some_and(|holder| holder.is_mapping() && holder.get("enabled").is_none_or(is_off))
}

/// Lays `over` on `entry`, after the templates that it inherits. Lists of values add up.
fn inherit(entry: &mut Node, over: &Node, settings: &Node, except: &[&str], count: &mut usize) {
    for parent in over.field("inherit").items() {
        *count += 1;
        if *count > INHERITED {
            break;
        }
        let except: Vec<_> = except
            .iter()
            .copied()
            .chain(parent.field("except").strings())
            .collect();
        inherit(
            entry,
            settings
                .field("templates")
                .field(parent.field("template").str()),
            settings,
            &except,
            count,
        );
    }
    for field in over
        .entries()
        .iter()
        .filter(|field| !except.contains(&field.key.as_str()))
    {
        let slot = entry.slot(&field.key);
        match slot.items_mut() {
            Some(items) => items.extend_from_slice(field.value.items()),
            None => slot.merge(&field.value),
        }
    }
}

fn identity(entry: &Node) -> Node {
    let text = |key| Node::string(entry.field(key).str(), entry.field(key).span);
    let labels = entry
        .get("labels")
        .cloned()
        .unwrap_or_else(|| Node::mapping::<&str>([], entry.span));
    let fields = [
        ("Name", text("name")),
        ("Namespace", text("namespace")),
        ("Chart", text("chart")),
        ("KubeContext", text("kubeContext")),
        ("Labels", labels),
    ];
    Node::mapping(fields, entry.span)
}

fn values(scope: Scope<'_>, entry: &Node, dot: &Node, problems: &mut Vec<Problem>) -> Vec<Node> {
    let may_lack_files = entry
        .field("missingFileHandler")
        .non_empty()
        .is_some_and(|handler| handler != "Error");
    let is_absent = |name: &Node| {
        scope
            .resolve(name.str())
            .is_some_and(|at| !scope.context.sources().is_file(&at))
    };
    let mut layers = Vec::new();
    for item in ["valuesTemplate", "values"]
        .into_iter()
        .flat_map(|key| entry.field(key).items())
    {
        if item.is_mapping() {
            layers.push(item.clone());
        } else if !(may_lack_files && is_absent(item)) {
            scope
                .values_file(item, dot)
                .map_or_else(|problem| problems.push(problem), |layer| layers.push(layer));
        }
    }
    layers.retain(|layer| !layer.entries().is_empty());
    for item in ["setTemplate", "set", "setString"]
        .into_iter()
        .flat_map(|key| entry.field(key).items())
    {
        let value = item.get("value").or(item.get("values")).cloned();
        let value = value.unwrap_or_else(|| Node::string(placeholder("value"), item.span));
        helm::set_over(
            &mut layers,
            item.field("name").str(),
            &value,
            is_unknown(value.str()),
        );
    }
    layers
}

fn chart(scope: Scope<'_>, settings: &Node, entry: &Node) -> ChartSource {
    let chart = entry.field("chart").str();
    let local = scope
        .resolve(chart)
        .filter(|at| !chart.is_empty() && scope.context.sources().resolve(at).is_ok());
    if let Some(at) = local {
        return ChartSource::Local(at);
    }
    let (prefix, name) = chart.rsplit_once('/').unwrap_or(("", chart));
    let (name, tag) = name.split_once(':').unwrap_or((name, ""));
    let listed = settings
        .field("repositories")
        .items()
        .iter()
        .find(|repository| repository.field("name").str() == prefix);
    let repository = listed.map_or_else(
        || prefix.to_owned(),
        |repository| {
            let url = repository.field("url").str().trim_end_matches('/');
            if repository.field("oci").is_true() && !url.contains("://") {
                format!("oci://{url}")
            } else {
                url.to_owned()
            }
        },
    );
    let version = entry
        .field("version")
        .text()
        .filter(|version| !is_unknown(version))
        .unwrap_or(tag.into());
    ChartSource::Remote {
        repository,
        name: name.to_owned(),
        version: version.into_owned(),
    }
}

impl ReleaseSpec {
    pub(super) fn name(&self) -> &str {
        self.entry.field("name").str()
    }

    pub(super) fn namespace(&self) -> &str {
        self.entry
            .field("namespace")
            .non_empty()
            .unwrap_or("default")
    }

    pub(super) fn span(&self) -> Span {
        self.entry.field("name").span.or(self.entry.span)
    }

    pub(super) fn chart_name(&self) -> &str {
        match &self.chart {
            ChartSource::Local(at) => path::file_name(at),
            ChartSource::Remote { name, .. } => name,
        }
    }

    /// One of Helm's switches, from the release or else from `helmDefaults`.
    pub(super) fn option(&self, key: &str) -> Option<bool> {
        let templated = self
            .entry
            .field(&format!("{key}Template"))
            .str()
            .parse()
            .ok();
        self.entry
            .field(key)
            .as_bool()
            .or(templated)
            .or(self.defaults.field(key).as_bool())
    }

    pub(super) fn has_argument(&self, wanted: &str) -> bool {
        self.defaults
            .field("args")
            .strings()
            .any(|argument| argument == wanted)
    }

    pub(super) fn render(&self, context: &Context) -> Rendered {
        let (renderer, sources, span) = (&context.renderer, context.sources(), self.span());
        if SWITCHES
            .iter()
            .any(|key| is_unknown(self.entry.field(key).str()))
        {
            return Rendered::failed(Problem::unread(
                "whether it is installed is not known here",
                span,
            ));
        }
        let mut rendered = match &self.chart {
            // helmfile makes a chart of a kustomization, or of plain manifests.
            ChartSource::Local(at) if kustomize::file_in(sources, at).is_some() => {
                kustomize::build(renderer, at, span)
            }
            ChartSource::Local(at)
                if sources.is_directory(at) && !sources.is_file(&path::child(at, "Chart.yaml")) =>
            {
                let mut all = Rendered::default();
                let manifests = sources
                    .walk(at)
                    .into_iter()
                    .filter(|file| matches!(path::extension(file), "yaml" | "yml"));
                manifests.for_each(|file| all.absorb(renderer.manifest_file(&file, span)));
                all
            }
            chart => {
                let (name, namespace) = (self.name().to_owned(), self.namespace().to_owned());
                helm::render(
                    renderer,
                    &Release {
                        chart: chart.clone(),
                        name,
                        namespace,
                        values: self.values.clone(),
                        span,
                    },
                )
            }
        };
        rendered.problems.extend(self.problems.iter().cloned());
        if !self.problems.is_empty() || !self.entry.field("secrets").is_null() {
            soften(&mut rendered, "some of its values are not known here");
            // Those values may be the ones that switch its CRDs on.
            let switched_off = std::mem::take(&mut rendered.switched_off).into_iter();
            rendered.objects.extend(
                switched_off
                    .map(|(object, _)| object)
                    .filter(|object| object.is_crd()),
            );
            rendered
                .objects
                .iter_mut()
                .for_each(|object| object.assumed = true);
        }
        rendered
    }

    /// The files and kustomizations that its hooks for `events` give to `kubectl apply`.
    pub(super) fn applied_by_hooks(&self, context: &Context, events: &[&str]) -> Rendered {
        let scope = Scope {
            context,
            directory: &self.directory,
        };
        let mut rendered = Rendered::default();
        for hook in self.entry.field("hooks").items() {
            if !hook
                .field("events")
                .strings()
                .any(|event| events.contains(&event))
            {
                continue;
            }
            for (flag, at) in applied_by(hook)
                .into_iter()
                .filter_map(|(flag, at)| Some((flag, scope.resolve(at)?)))
            {
                match flag {
                    "-f" | "--filename" if context.sources().is_file(&at) => {
                        rendered.absorb(context.renderer.manifest_file(&at, hook.span))
                    }
                    "-k" | "--kustomize" => {
                        rendered.absorb(kustomize::build(&context.renderer, &at, hook.span))
                    }
                    _ => {}
                }
            }
        }
        soften(&mut rendered, "a hook may run elsewhere");
        rendered
    }
}

/// The flags of a hook's `kubectl apply`, each with the word after it.
fn applied_by(hook: &Node) -> Vec<(&str, &str)> {
    let words: Vec<_> = hook
        .field("args")
        .strings()
        .flat_map(|argument| argument.splitn(2, '='))
        .collect();
    if hook.field("command").str() == "kubectl" && words.contains(&"apply") {
        return words.windows(2).map(|pair| (pair[0], pair[1])).collect();
    }
    let short = |(flag, key)| Some((flag, hook.field("kubectlApply").field(key).non_empty()?));
    [("-f", "filename"), ("-k", "kustomize")]
        .into_iter()
        .filter_map(short)
        .collect()
}
