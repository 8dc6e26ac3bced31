//! The values that a source gives its chart (`helmTemplate` and `getResolvedValueFiles` in
//! `reposerver/repository/repository.go`).

use wavegraph_render::helm::{self, ChartSource};
use wavegraph_render::repositories::is_main_line;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, ReadError, Sources, path, yaml};

use super::secrets::{self, Reference};
use super::{Request, is_placeholder};
use crate::engines::argocd::model::{ApplicationSpec, HelmParameter, Source};
use crate::engines::argocd::pattern::{Pattern, check_lengths};

/// How the variables of Argo CD's build environment start.
const VARIABLE_PREFIX: &str = "ARGOCD_APP_";

/// Layers of values, of which later ones win: files, then inline values, then parameters.
/// `rendered` gets what could not be read.
pub(super) fn of(request: Request<'_>, chart: &ChartSource, rendered: &mut Rendered) -> Vec<Node> {
    let options = request.source.helm();
    let mut reader = Reader {
        request,
        chart,
        rendered,
    };
    let mut values = reader.read_files(options.value_files());
    let inline = options.inline_values();
    if inline.as_str().is_none() {
        values.push(inline.clone());
    } else {
        match yaml::parse_embedded(request.context.sources(), inline).merged() {
            Ok(parsed) => values.push(parsed),
            Err(error) => reader.rendered.problems.push(error.into()),
        }
    }
    values.retain(Node::is_mapping);
    for parameter in options.parameters().iter() {
        let value = parameter_value(request, parameter);
        helm::set_over(
            &mut values,
            parameter.name(),
            &value,
            parameter.force_string(),
        );
    }
    for parameter in options.file_parameters().iter() {
        match reader.escaped_text(parameter.path()) {
            Ok(text) => helm::set_over(&mut values, parameter.name(), &text, true),
            Err(problem) => reader.rendered.problems.push(problem),
        }
    }
    values
}

fn parameter_value(request: Request<'_>, parameter: HelmParameter<'_>) -> Node {
    let value = parameter.value();
    if value.str().contains(VARIABLE_PREFIX) {
        Node::string(expand_variables(request, value.str()), value.span)
    } else {
        value.clone()
    }
}

/// Fills in the variables of the build environment (`newEnv`) that are known without a commit.
fn expand_variables(request: Request<'_>, text: &str) -> String {
    let mut text = text.to_owned();
    if !text.contains(VARIABLE_PREFIX) {
        return text;
    }
    let Request {
        application,
        source,
        ..
    } = request;
    let spec = ApplicationSpec::of_object(application);
    // NAMESPACE must be replaced before NAME, which would match its first letters.
    let variables = [
        ("NAMESPACE", spec.destination().namespace().str()),
        ("NAME", application.name()),
        ("PROJECT_NAME", spec.written_project().str()),
        ("SOURCE_PATH", source.path().str()),
        ("SOURCE_REPO_URL", source.repo_url().str()),
        ("SOURCE_TARGET_REVISION", source.target_revision().str()),
    ];
    for (name, value) in variables {
        text = text
            .replace(&format!("${{{VARIABLE_PREFIX}{name}}}"), value)
            .replace(&format!("${VARIABLE_PREFIX}{name}"), value);
    }
    text
}

struct Reader<'a> {
    request: Request<'a>,
    chart: &'a ChartSource,
    rendered: &'a mut Rendered,
}

/// The file or glob that an entry of `valueFiles` or `fileParameters` names.
struct Located<'a> {
    path: String,
    entry: &'a Node,
    /// The revision that Argo CD reads it at, if that is not the work tree's.
    other_revision: Option<String>,
    absence: Absence,
}

/// What it means if a values file does not exist.
#[derive(Clone, Copy, PartialEq)]
enum Absence {
    Fails,
    Ignored,
    /// `ignoreMissingValueFiles` does not reach into a URL, but helm-secrets has a variable for the same.
    UpToThePlugin,
}

/// An entry of the form `$name/path`, which lies in the repository of the source with that `ref`.
struct Borrowed<'a> {
    lender: Source<'a>,
    path: &'a str,
}

impl<'a> Borrowed<'a> {
    fn parse(spec: ApplicationSpec<'a>, entry: &'a str) -> Option<Borrowed<'a>> {
        let (name, path) = entry.strip_prefix('$')?.split_once('/')?;
        let lender = spec.sources().find(|source| source.reference() == name)?;
        Some(Borrowed { lender, path })
    }
}

/// The name in an entry `$name/path` that no source lends to. Argo CD takes it for an unset variable.
/// One in capitals is left for a tool such as `envsubst`.
fn misspelt_reference<'e>(spec: ApplicationSpec<'_>, entry: &'e str) -> Option<&'e str> {
    let (name, _) = entry.strip_prefix('$')?.split_once('/')?;
    let is_word = name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || "-_".contains(it));
    let is_variable = name == name.to_uppercase();
    let references_are_known = spec
        .sources()
        .all(|source| !is_placeholder(source.reference()));
    (is_word && !is_variable && references_are_known).then_some(name)
}

impl<'a> Reader<'a> {
    fn may_be_missing(&self) -> bool {
        self.request.source.helm().ignore_missing_value_files()
    }

    fn read_files(&mut self, entries: &[Node]) -> Vec<Node> {
        let mut all = Vec::new();
        for entry in entries {
            match self.locate(entry) {
                Ok(located) => all.extend(located),
                Err(problem) => self.rendered.problems.push(problem),
            }
        }
        let sources = self.request.context.sources();
        let mut values = Vec::new();
        for located in &all {
            let files = match located.files(sources, &all) {
                Ok(files) => files,
                Err(problem) => {
                    self.rendered.problems.push(problem);
                    continue;
                }
            };
            for file in files {
                let read = match sources.file(&file) {
                    Ok(found) => secrets::values_in(&found, located.entry),
                    Err(ReadError::Missing) if located.absence == Absence::Ignored => continue,
                    Err(error) => Err(located.unreadable(sources, &file, &error)),
                };
                match read {
                    Ok(layer) => values.push(layer),
                    Err(problem) => self.rendered.problems.push(problem),
                }
            }
        }
        values
    }

    /// A file's text, escaped so that `helm::set_over` takes it literally.
    fn escaped_text(&mut self, entry: &Node) -> Result<Node, Problem> {
        let secret = Reference::parse(entry.str());
        if secret == Some(Reference::Literal) {
            return Ok(Node::string(secrets::UNKNOWN_VALUE, entry.span));
        }
        let located = self
            .locate(entry)?
            .ok_or_else(|| unread(entry, "cannot be found"))?;
        let sources = self.request.context.sources();
        let file = match sources.file(&located.path) {
            Ok(file) => file,
            Err(ReadError::Missing) if secret.is_some() && located.absence == Absence::Ignored => {
                return Ok(Node::string("", entry.span));
            }
            Err(error) => return Err(located.unreadable(sources, &located.path, &error)),
        };
        let escaped = file.text.replace('\\', "\\\\").replace('{', "\\{");
        Ok(Node::string(escaped, entry.span))
    }

    /// `None` for an entry that adds nothing.
    fn locate<'e>(&mut self, entry: &'e Node) -> Result<Option<Located<'e>>, Problem> {
        let written = entry.str();
        let source = self.request.source;
        if let Some(reference) = Reference::parse(written) {
            return self.locate_secret(entry, reference);
        }
        let absence = if self.may_be_missing() {
            Absence::Ignored
        } else {
            Absence::Fails
        };
        if let Some(Borrowed { lender, path }) = Borrowed::parse(self.spec(), written) {
            let top = self.top_of(lender, entry)?;
            return self.locate_below(&top, path, lender, entry, absence);
        }
        if let Some(name) = misspelt_reference(self.spec(), written)
            && matches!(self.chart, ChartSource::Remote { .. })
            && absence == Absence::Fails
        {
            let message = format!(
                "the values file {written} needs a source with `ref: {name}`, and there is none"
            );
            return Err(Problem::refused(message, entry.span));
        }
        let base = match self.chart {
            _ if written.contains("://") => return Err(unread(entry, "is behind a URL")),
            ChartSource::Local(directory) if written.starts_with('/') => path::top(directory),
            ChartSource::Local(directory) => directory,
            // These are the remote chart's defaults, which apply anyway.
            _ if written == "values.yaml" => return Ok(None),
            _ => return Err(unread(entry, "is inside the remote chart")),
        };
        self.locate_below(base, written, source, entry, absence)
    }

    fn spec(&self) -> ApplicationSpec<'a> {
        ApplicationSpec::of_object(self.request.application)
    }

    /// Argo CD hands a URL to Helm as it is, with only its variables filled in.
    fn locate_secret<'e>(
        &self,
        entry: &'e Node,
        reference: Reference<'_>,
    ) -> Result<Option<Located<'e>>, Problem> {
        let refuse = |why: &str| {
            Err(Problem::refused(
                format!("the values file {} {why}", entry.str()),
                entry.span,
            ))
        };
        let (path, may_be_missing) = match reference {
            Reference::File {
                path,
                may_be_missing,
            } => (path, may_be_missing),
            Reference::Literal => return Err(unread(entry, "is in a secret store")),
            Reference::Incomplete => return refuse("needs the form KEY?FILE"),
        };
        let absence = match (may_be_missing, self.may_be_missing()) {
            (true, _) => Absence::Ignored,
            (false, true) => Absence::UpToThePlugin,
            (false, false) => Absence::Fails,
        };
        if absence == Absence::Fails && Borrowed::parse(self.spec(), path).is_some() {
            return refuse(
                "names a source inside a URL, where Argo CD does not resolve it (drop the scheme, and use helm-secrets' wrapper)",
            );
        }
        match self.chart {
            _ if path.contains("://") => Err(unread(entry, "is behind a URL")),
            _ if path.starts_with('/') => Err(unread(entry, "is on the repo server's disk")),
            ChartSource::Local(directory) => {
                self.locate_below(directory, path, self.request.source, entry, absence)
            }
            _ => Err(unread(entry, "is inside the remote chart")),
        }
    }

    /// `base` is a directory in the repository of `source`.
    fn locate_below<'e>(
        &self,
        base: &str,
        relative: &str,
        source: Source<'_>,
        entry: &'e Node,
        absence: Absence,
    ) -> Result<Option<Located<'e>>, Problem> {
        let relative = expand_variables(self.request, relative);
        if is_placeholder(&relative) {
            return match absence {
                Absence::Ignored => Ok(None),
                _ => Err(unread(entry, "holds a placeholder")),
            };
        }
        let Some(path) = path::join(base, &relative) else {
            let reason = format!(
                "the values file {} lies outside the repository",
                entry.str()
            );
            return Err(Problem::refused(reason, entry.span));
        };
        let revision = source.revision();
        let is_other_revision = path::top(base).is_empty() && !is_main_line(&revision);
        Ok(Some(Located {
            path,
            entry,
            other_revision: is_other_revision.then(|| revision.into_owned()),
            absence,
        }))
    }

    /// The directory that holds the repository from which `entry` borrows a file.
    fn top_of(&mut self, lender: Source<'_>, entry: &Node) -> Result<String, Problem> {
        let context = self.request.context;
        match context.repositories.find(
            &context.renderer,
            lender.repo_url().str(),
            &lender.revision(),
        ) {
            Ok(top) => Ok(top),
            Err(remote) => {
                self.rendered.remotes.push(remote);
                Err(unread(entry, "is in another repository"))
            }
        }
    }
}

impl Located<'_> {
    /// The file itself, or what the glob matches. A file that `all` also lists by name is read at that
    /// place in the order, and not here.
    fn files(&self, sources: &Sources, all: &[Located<'_>]) -> Result<Vec<String>, Problem> {
        let Some(wildcard) = self.path.find(['*', '?', '[']) else {
            return Ok(vec![self.path.clone()]);
        };
        check_lengths([self.path.as_str()], self.entry.span)?;
        let pattern = Pattern::by_part(&self.path);
        let mut files = sources.walk(path::parent(&self.path[..=wildcard]));
        files.retain(|file| pattern.matches(file));
        if files.is_empty() && self.absence != Absence::Ignored {
            return Err(self.unreadable(sources, &self.path, &ReadError::Missing));
        }
        files.retain(|file| all.iter().all(|other| other.path != *file));
        Ok(files)
    }

    fn unreadable(&self, sources: &Sources, file: &str, error: &ReadError) -> Problem {
        if let Some(revision) = &self.other_revision
            && *error == ReadError::Missing
        {
            return unread(
                self.entry,
                &format!("is not here, but may be at {revision}"),
            );
        }
        if self.absence == Absence::UpToThePlugin && *error == ReadError::Missing {
            return unread(
                self.entry,
                "does not exist, which fails unless HELM_SECRETS_IGNORE_MISSING_VALUES is set",
            );
        }
        let what = format!("the values file {}", sources.shown(file));
        Problem::unreadable(&what, error, self.entry.span)
    }
}

fn unread(entry: &Node, why: &str) -> Problem {
    Problem::unread(format!("the values file {} {why}", entry.str()), entry.span)
}
