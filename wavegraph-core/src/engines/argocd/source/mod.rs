//! An Application's sources, rendered as the repo server would.

mod directory;
mod helm;
mod kustomize;
mod values;

pub(super) use directory::render as render_directory;
use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_render as render;
use wavegraph_render::repositories::{is_main_line, normalize};
use wavegraph_source::manifest::{Object, Problem, ProblemKind, Rendered};
use wavegraph_source::{Node, Span, path};

use crate::engines::{Context, DiagnosticKind};

#[derive(Default)]
pub(super) struct Render {
    pub(super) rendered: Rendered,
    /// Each message completes "APPLICATION …", except a note's.
    pub(super) diagnostics: Vec<(DiagnosticKind, String, Span)>,
    pub(super) unquoted: Vec<(SmolStr, Node)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Helm,
    Kustomize,
    Directory,
    Plugin,
}

/// Whether text still holds a token that something else fills in.
pub(super) fn is_placeholder(text: &str) -> bool {
    text.contains(['<', '$']) || text.contains("{{")
}

/// A URL as Argo CD compares it, with ssh and https apart.
pub(super) fn spelled(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let url = if url.contains("://") || !url.contains('@') {
        url
    } else {
        url.replacen(':', "/", 1)
    };
    url.trim_end_matches(".git")
        .trim_start_matches("ssh://")
        .to_owned()
}

/// `sources` wins over `source`.
pub(super) fn sources_of(spec: &Node) -> &[Node] {
    match (
        spec.field("sources").items(),
        spec.get("source")
            .or(spec.at("sourceHydrator").get("drySource")),
    ) {
        ([], Some(single)) => std::slice::from_ref(single),
        (several, _) => several,
    }
}

/// The tool that a directory calls for when the source names none.
pub(super) fn tool_for(context: &Context, directory: &str) -> Tool {
    if render::kustomize::file_in(context.sources(), directory).is_some() {
        Tool::Kustomize
    } else if context
        .sources()
        .is_file(&path::child(directory, "Chart.yaml"))
    {
        Tool::Helm
    } else {
        Tool::Directory
    }
}

/// Takes the URLs that a root uses with something that exists here for this checkout.
pub(super) fn adopt_urls(context: &Context, definition: &Object) {
    let exists = |written: &str| {
        path::join("", written)
            .is_some_and(|inside| !inside.is_empty() && context.sources().resolve(&inside).is_ok())
    };
    let sources = sources_of(definition.spec());
    let value_files = || {
        sources
            .iter()
            .flat_map(|source| source.at("helm.valueFiles").strings())
    };
    for source in sources
        .iter()
        .filter(|source| source.field("chart").is_null())
    {
        let directory = source.field("path").non_empty();
        let prefix = format!("${}/", source.field("ref").str());
        // Every repository has a top, so that path counts only where the top holds the root itself.
        let reads_itself = directory
            .and_then(|top| path::join("", top))
            .is_some_and(|top| top.is_empty())
            && (source.at("directory.recurse").is_true()
                || context
                    .sources()
                    .file_of(definition.span())
                    .is_some_and(|file| !file.path.contains('/'))
                || tool_for(context, "") != Tool::Directory);
        if reads_itself
            || directory.is_some_and(exists)
            || value_files()
                .filter_map(|file| file.strip_prefix(&prefix))
                .any(exists)
        {
            context.repositories.adopt(source.field("repoURL").str());
        }
    }
    super::application_set::adopt_urls(context, definition.spec().field("generators"));
}

pub(super) fn render(context: &Context, application: &Object) -> Render {
    let mut render = Render::default();
    let sources = sources_of(application.spec());
    for source in sources {
        Source {
            context,
            application,
            settings: source.clone(),
        }
        .render_into(&mut render);
    }
    if sources.len() > 1 {
        // Of two sources' copies of an object, the last stands.
        let key = |object: &Object| {
            [
                object.group(),
                object.kind(),
                object.namespace().unwrap_or_default(),
                object.name(),
            ]
            .join("/")
        };
        let mut seen = FxHashSet::default();
        render.rendered.objects.reverse();
        render
            .rendered
            .objects
            .retain(|object| object.name().is_empty() || seen.insert(key(object)));
        render.rendered.objects.reverse();
    }
    render
}

struct Source<'a> {
    context: &'a Context,
    application: &'a Object,
    settings: Node,
}

impl Source<'_> {
    fn render_into(mut self, render: &mut Render) {
        let (tool, rendered) = if let Some(chart) = helm::remote_chart(&self.settings) {
            (Tool::Helm, helm::render(&self, chart))
        } else {
            let Some(directory) = self.find_directory(render) else {
                return;
            };
            self.apply_overrides(&directory);
            self.render_directory(&directory)
        };
        // Kustomize turns every annotation into a string.
        if matches!(tool, Tool::Helm | Tool::Directory) {
            let objects = rendered
                .objects
                .iter()
                .filter(|object| !object.is_crd() && object.cataloged.is_none());
            let annotations =
                objects.flat_map(|object| object.metadata().field("annotations").entries());
            let unquoted = annotations.filter(|entry| {
                !entry.value.is_null()
                    && (entry.value.as_str().is_none() || entry.value.as_bool().is_some())
            });
            render
                .unquoted
                .extend(unquoted.map(|entry| (entry.key.clone(), entry.value.clone())));
        }
        render.rendered.absorb(rendered);
    }

    /// The directory that the source names, or `None` once `render` says why there is none.
    fn find_directory(&self, render: &mut Render) -> Option<String> {
        let [url, written, revision] =
            ["repoURL", "path", "targetRevision"].map(|key| self.settings.field(key));
        if written.non_empty().is_none() && self.settings.field("ref").non_empty().is_some() {
            return None;
        }
        let revision_text = revision.text().unwrap_or_default();
        let top =
            match self
                .context
                .repositories
                .find(&self.context.renderer, url.str(), &revision_text)
            {
                Ok(top) => top,
                Err(remote) => {
                    let address = format!("{}//{}?ref={revision_text}", url.str(), written.str());
                    let unread = || {
                        Rendered::failed(Problem::unread(
                            format!("its source is another repository, {}", normalize(url.str())),
                            url.span,
                        ))
                    };
                    render.rendered.absorb(
                        self.context
                            .catalog()
                            .manifest(&address, url.span)
                            .unwrap_or_else(unread),
                    );
                    render
                        .rendered
                        .remotes
                        .extend(Some(remote).filter(|_| !is_placeholder(url.str())));
                    return None;
                }
            };
        let is_other_revision = top.is_empty() && !is_main_line(&revision_text);
        if is_other_revision {
            render.diagnostics.push((
                DiagnosticKind::Note,
                format!("read from the work tree, not from {revision_text}"),
                revision.span,
            ));
        }
        let directory = path::join(&top, &written.text().unwrap_or_default())
            .filter(|directory| self.context.sources().absent_submodule(directory).is_none())
            .filter(|directory| self.context.sources().is_directory(directory));
        let span = written.span.or(url.span);
        if directory.is_some() {
        } else if is_placeholder(written.str()) {
            render.rendered.problems.push(Problem::unread(
                format!("its path {} holds a placeholder", written.str()),
                span,
            ));
        } else if path::join(&top, written.str())
            .is_some_and(|at| self.context.sources().absent_submodule(&at).is_some())
        {
            let reason = format!(
                "its path {} is in a submodule that is not checked out",
                written.str()
            );
            render.rendered.problems.push(Problem::unread(reason, span));
        } else if is_other_revision {
            render.rendered.problems.push(Problem::unread(
                format!(
                    "its path {} is not here, but may be at {revision_text}",
                    written.str()
                ),
                span,
            ));
        } else {
            render.diagnostics.push((
                DiagnosticKind::Missing,
                format!(
                    "reads the directory {}, which does not exist",
                    written.str()
                ),
                span,
            ));
        }
        directory
    }

    fn apply_overrides(&mut self, directory: &str) {
        for name in [
            ".argocd-source.yaml".into(),
            format!(".argocd-source-{}.yaml", self.application.name()),
        ] {
            let file = self
                .context
                .sources()
                .file(&path::child(directory, &name))
                .ok();
            if let Some(overrides) = file
                .and_then(|file| file.yaml().single().ok())
                .filter(Node::is_mapping)
            {
                self.settings.merge(&overrides);
            }
        }
    }

    fn render_directory(&self, directory: &str) -> (Tool, Rendered) {
        let span = self.settings.field("path").span.or(self.settings.span);
        let found = tool_for(self.context, directory);
        let tool = match self.named_tools().as_slice() {
            [] => found,
            [tool] => *tool,
            _ => {
                return (
                    found,
                    Rendered::failed(Problem::refused(
                        "its source sets more than one of helm, kustomize, directory and plugin",
                        span,
                    )),
                );
            }
        };
        let render_with = |tool| match tool {
            Tool::Helm => helm::render(self, render::helm::ChartSource::Local(directory.into())),
            Tool::Kustomize => kustomize::render(
                self.context,
                directory,
                self.settings.field("kustomize"),
                span,
            ),
            _ => directory::render(self.context, directory, self.settings.field("directory")),
        };
        if tool != Tool::Plugin {
            return (tool, render_with(tool));
        }
        let plugin = self.settings.at("plugin.name");
        if found == Tool::Kustomize && self.runs_kustomize(plugin.str()) {
            let mut rendered = render_with(found);
            rendered
                .problems
                .iter_mut()
                .for_each(|problem| problem.kind = ProblemKind::Unread);
            return (found, rendered);
        }
        let reason = format!(
            "the plugin {} renders it, and wavegraph runs nothing",
            plugin.non_empty().unwrap_or("that Argo CD discovers")
        );
        (
            tool,
            Rendered::failed(Problem::unread(reason, plugin.span.or(span))),
        )
    }

    /// The tools that have a block. Argo CD drops a block that sets nothing, except a plugin's.
    fn named_tools(&self) -> Vec<Tool> {
        fn sets_nothing(node: &Node) -> bool {
            node.items().is_empty()
                && node
                    .entries()
                    .iter()
                    .all(|entry| sets_nothing(&entry.value))
                && matches!(node.text().as_deref(), None | Some("" | "false"))
        }
        let blocks = [
            ("helm", Tool::Helm),
            ("kustomize", Tool::Kustomize),
            ("directory", Tool::Directory),
            ("plugin", Tool::Plugin),
        ];
        let is_named = |(key, tool): &(&str, Tool)| {
            !sets_nothing(self.settings.field(key))
                || *tool == Tool::Plugin && self.settings.field(key).is_mapping()
        };
        blocks
            .into_iter()
            .filter(is_named)
            .map(|(_, tool)| tool)
            .collect()
    }

    /// Whether the repository defines this plugin as a run of `kustomize build`.
    fn runs_kustomize(&self, plugin: &str) -> bool {
        !plugin.is_empty()
            && self
                .context
                .sources()
                .manifests_mentioning("generate:")
                .iter()
                .any(|file| {
                    let definitions = file
                        .text
                        .match_indices(plugin)
                        .map(|(at, _)| &file.text[at..]);
                    definitions
                        .filter_map(|rest| rest.split_once("generate:"))
                        .any(|(_, command)| {
                            command.lines().take(8).any(|line| {
                                line.contains("kustomize build")
                                    || line.contains("kubectl kustomize")
                            })
                        })
                })
    }
}
