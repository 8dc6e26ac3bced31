//! The Git generator: parameters from a repository's directories or files
//! (`applicationset/generators/git.go`).

use std::cell::OnceCell;

use wavegraph_source::manifest::{Problem, ProblemKind};
use wavegraph_source::{EntryKind, Node, Sources, Span, path};

use super::functions::normalized;
use super::template::Dialect;
use crate::engines::Context;
use crate::engines::argocd::model::{ApplicationSetSpec, Generator, GitGenerator, GitPaths};
use crate::engines::argocd::pattern::{Pattern, check_lengths};

/// About how many values describe one path.
const PATH_PARAMETERS: usize = 10;

/// Takes the URL of a root's Git generator for this checkout, if the generator finds something here.
pub(in crate::engines::argocd) fn adopt_urls(context: &Context, spec: ApplicationSetSpec<'_>) {
    for generator in spec.all_generators().into_iter().filter_map(Generator::git) {
        if finds_something_here(context.sources(), generator) {
            context.repositories.adopt(generator.repo_url().str());
        }
    }
}

/// Whether the start of one of its patterns exists in this checkout, or a directory matches.
fn finds_something_here(sources: &Sources, generator: GitGenerator<'_>) -> bool {
    all_patterns(generator)
        .map(fixed_start)
        .any(|start| !start.is_empty() && sources.resolve(start).is_ok())
        || !directories(sources, "", generator.directories()).is_empty()
}

fn all_patterns(generator: GitGenerator<'_>) -> impl Iterator<Item = &str> {
    generator.directories().all().chain(generator.files().all())
}

/// The parts of a pattern before the first with a wildcard or a template in it.
fn fixed_start(pattern: &str) -> &str {
    match pattern.find(['*', '?', '[', '{']) {
        Some(wildcard) => path::parent(&pattern[..=wildcard]),
        None => pattern,
    }
}

/// The repository that a generator reads.
pub(super) struct Repository<'a> {
    pub(super) sources: &'a Sources,
    /// The directory that holds it.
    pub(super) top: &'a str,
    pub(super) dialect: Dialect<'a>,
    /// Found out when it first matters.
    pub(super) has_new_globbing: &'a OnceCell<bool>,
}

impl Repository<'_> {
    /// `files` counts only where there are no `directories`. `blind_spots` gets the files that
    /// wavegraph cannot read.
    pub(super) fn parameters(
        &self,
        generator: GitGenerator<'_>,
        blind_spots: &mut Vec<Problem>,
    ) -> Result<Vec<Node>, Problem> {
        let Repository {
            sources,
            top,
            dialect,
            ..
        } = *self;
        let prefix = generator.path_param_prefix();
        let span = generator.node.span;
        check_lengths(all_patterns(generator), span)?;
        let mut parameter_sets = Vec::new();
        if generator.directories().all().next().is_some() {
            for directory in directories(sources, top, generator.directories()) {
                dialect.budget.spend(PATH_PARAMETERS, span)?;
                let found = Match {
                    directory: &directory,
                    file_name: None,
                    span,
                };
                parameter_sets.push(found.parameters(dialect, prefix));
            }
            return Ok(parameter_sets);
        }
        for name in self.files(generator.files())? {
            let (head, items) = match self.read(&name, span) {
                Ok(read) => read,
                Err(problem) if problem.kind == ProblemKind::Unread => {
                    blind_spots.push(problem);
                    continue;
                }
                Err(problem) => return Err(problem),
            };
            let found = Match {
                directory: path::shown(path::parent(&name)),
                file_name: Some(path::file_name(&name)),
                span: head,
            };
            let of_path = found.parameters(dialect, prefix);
            for item in items {
                dialect.budget.spend(PATH_PARAMETERS, span)?;
                let mut parameters = dialect.shape(item)?;
                for entry in of_path.entries() {
                    parameters.set(&entry.key, entry.value.clone());
                }
                parameter_sets.push(parameters);
            }
        }
        Ok(parameter_sets)
    }

    /// A file's first line, and what it holds for each Application: one mapping, or a list of them.
    fn read(&self, name: &str, reference: Span) -> Result<(Span, Vec<Node>), Problem> {
        let file = self
            .sources
            .file(&path::child(self.top, name))
            .map_err(|error| Problem::unreadable(name, &error, reference))?;
        let content = file.yaml().single()?;
        let items = if content.is_sequence() {
            content.items().to_vec()
        } else {
            vec![content]
        };
        if let Some(other) = items
            .iter()
            .find(|item| !item.is_mapping() && !item.is_null())
        {
            let message = format!(
                "its generator reads {name}, which must hold a mapping or a list of mappings"
            );
            return Err(Problem::refused(message, other.span));
        }
        Ok((file.head(), items))
    }

    /// By default these patterns are Git's pathspecs, so `*` crosses `/` (`LsFiles` in `util/git/client.go`).
    fn files(&self, patterns: GitPaths<'_>) -> Result<Vec<String>, Problem> {
        let Repository { sources, top, .. } = *self;
        let has_star = patterns.included().any(|pattern| pattern.contains('*'));
        let compile = if has_star
            && *self
                .has_new_globbing
                .get_or_init(|| has_new_globbing(sources))
        {
            Pattern::by_part
        } else {
            Pattern::loose
        };
        let mut found = Vec::new();
        for pattern in patterns.included() {
            let Some(start) = path::join(top, fixed_start(pattern)) else {
                continue;
            };
            let candidates = if sources.is_file(&start) {
                vec![start]
            } else {
                sources.walk(&start)
            };
            self.dialect
                .budget
                .spend(1 + candidates.len() / 4, patterns.node.span)?;
            let included = compile(pattern.trim_start_matches("./"));
            for candidate in &candidates {
                if let Some(file) = path::within(top, candidate)
                    && included.matches(file)
                {
                    found.push(file.to_owned());
                }
            }
        }
        for pattern in patterns.excluded() {
            let excluded = compile(pattern.trim_start_matches("./"));
            found.retain(|file| !excluded.matches(file));
        }
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }
}

/// These patterns are those of Go's `path.Match`, so even `**` stays within one part of a path.
fn directories(sources: &Sources, top: &str, patterns: GitPaths<'_>) -> Vec<String> {
    let mut found = Vec::new();
    for pattern in patterns.included() {
        let mut level = vec![String::new()];
        for part in pattern.split('/').map(Pattern::loose) {
            level = level
                .iter()
                .flat_map(|directory| subdirectories(sources, top, directory, &part))
                .collect();
        }
        found.extend(level);
    }
    for pattern in patterns.excluded() {
        let excluded = Pattern::by_part(&pattern.replace("**", "*"));
        found.retain(|directory| !excluded.matches(directory));
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// The directories in `directory` whose names match and are not hidden, as paths from `top`.
fn subdirectories(sources: &Sources, top: &str, directory: &str, name: &Pattern) -> Vec<String> {
    let mut found = Vec::new();
    for entry in sources
        .list(&path::join(top, directory).unwrap_or_default())
        .iter()
    {
        if entry.kind == EntryKind::Directory
            && !entry.name.starts_with('.')
            && name.matches(&entry.name)
        {
            found.push(path::child(directory, &entry.name));
        }
    }
    found
}

/// Whether anything here switches on the globs in which `*` stays within one part of a path. This
/// searches text, because generators run before the phase that configures Argo CD may be rendered.
fn has_new_globbing(sources: &Sources) -> bool {
    const SWITCH: &str = "enable.new.git.file.globbing";
    let files = sources.manifests_mentioning(SWITCH);
    let mut lines = files.iter().flat_map(|file| file.text.lines());
    lines.any(|line| {
        line.contains(SWITCH) && line.contains("true") && !line.trim_start().starts_with('#')
    })
}

/// A directory that a pattern matches, or a file in it.
struct Match<'a> {
    directory: &'a str,
    file_name: Option<&'a str>,
    span: Span,
}

impl Match<'_> {
    /// The parameters under `path`, or under `PREFIX.path`.
    fn parameters(&self, dialect: Dialect<'_>, prefix: Option<&str>) -> Node {
        if dialect.is_go {
            self.nested_parameters(prefix)
        } else {
            self.flat_parameters(prefix)
        }
    }

    fn nested_parameters(&self, prefix: Option<&str>) -> Node {
        let segments = self.directory.split('/').map(|segment| self.text(segment));
        let mut entries = self.names();
        entries.push(("path", self.text(self.directory)));
        entries.push(("segments", Node::sequence(segments, self.span)));
        let parameters = Node::mapping([("path", Node::mapping(entries, self.span))], self.span);
        match prefix {
            Some(prefix) => Node::mapping([(prefix, parameters)], self.span),
            None => parameters,
        }
    }

    fn flat_parameters(&self, prefix: Option<&str>) -> Node {
        let stem = match prefix {
            Some(prefix) => format!("{prefix}.path"),
            None => "path".to_owned(),
        };
        let mut entries = Vec::new();
        for (key, name) in self.names() {
            entries.push((format!("{stem}.{key}"), name));
        }
        for (index, segment) in self.directory.split('/').enumerate() {
            entries.push((format!("{stem}[{index}]"), self.text(segment)));
        }
        entries.push((stem, self.text(self.directory)));
        Node::mapping(entries, self.span)
    }

    /// The entries that both dialects have.
    fn names(&self) -> Vec<(&'static str, Node)> {
        let basename = path::file_name(self.directory);
        let mut entries = vec![
            ("basename", self.text(basename)),
            ("basenameNormalized", self.text(&normalized(basename))),
        ];
        if let Some(name) = self.file_name {
            entries.push(("filename", self.text(name)));
            entries.push(("filenameNormalized", self.text(&normalized(name))));
        }
        entries
    }

    fn text(&self, text: &str) -> Node {
        Node::string(text, self.span)
    }
}
