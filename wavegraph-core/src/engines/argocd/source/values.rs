//! The values that a source gives its chart (`helmTemplate` and `getResolvedValueFiles` in
//! `reposerver/repository/repository.go`).

use wavegraph_render::helm::{self, ChartSource};
use wavegraph_render::repositories::is_main_line;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, ReadError, Sources, path, yaml};

use super::{Request, is_placeholder};
use crate::engines::argocd::model::{ApplicationSpec, HelmParameter, Source};
use crate::engines::argocd::pattern::Pattern;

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

impl Reader<'_> {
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
            for file in located.files(sources, &all) {
                let read = match sources.file(&file) {
                    Ok(found) => found.yaml().merged().map_err(Problem::from),
                    Err(ReadError::Missing) if self.may_be_missing() => continue,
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
        let located = self
            .locate(entry)?
            .ok_or_else(|| unread(entry, "cannot be found"))?;
        let sources = self.request.context.sources();
        let file = sources
            .file(&located.path)
            .map_err(|error| located.unreadable(sources, &located.path, &error))?;
        let escaped = file.text.replace('\\', "\\\\").replace('{', "\\{");
        Ok(Node::string(escaped, entry.span))
    }

    /// `None` for an entry that adds nothing.
    fn locate<'e>(&mut self, entry: &'e Node) -> Result<Option<Located<'e>>, Problem> {
        let written = entry.str();
        let borrowed = Borrowed::parse(
            ApplicationSpec::of_object(self.request.application),
            written,
        );
        let (source, relative) = match &borrowed {
            Some(borrowed) => (borrowed.lender, borrowed.path),
            None => (self.request.source, written),
        };
        let base = match self.chart {
            _ if borrowed.is_some() => self.top_of(source, entry)?,
            _ if written.contains("://") => return Err(unread(entry, "is behind a URL")),
            ChartSource::Local(directory) if written.starts_with('/') => {
                path::top(directory).to_owned()
            }
            ChartSource::Local(directory) => directory.clone(),
            // These are the remote chart's defaults, which apply anyway.
            _ if written == "values.yaml" => return Ok(None),
            _ => return Err(unread(entry, "is inside the remote chart")),
        };
        let relative = expand_variables(self.request, relative);
        if is_placeholder(&relative) {
            return if self.may_be_missing() {
                Ok(None)
            } else {
                Err(unread(entry, "holds a placeholder"))
            };
        }
        let Some(path) = path::join(&base, &relative) else {
            let reason = format!("the values file {written} lies outside the repository");
            return Err(Problem::refused(reason, entry.span));
        };
        let revision = source.revision();
        let is_other_revision = path::top(&base).is_empty() && !is_main_line(&revision);
        Ok(Some(Located {
            path,
            entry,
            other_revision: is_other_revision.then(|| revision.into_owned()),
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
    fn files(&self, sources: &Sources, all: &[Located<'_>]) -> Vec<String> {
        let Some(wildcard) = self.path.find(['*', '?', '[']) else {
            return vec![self.path.clone()];
        };
        let pattern = Pattern::by_part(&self.path);
        let mut files = sources.walk(path::parent(&self.path[..=wildcard]));
        files.retain(|file| pattern.matches(file) && all.iter().all(|other| other.path != *file));
        files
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
        let what = format!("the values file {}", sources.shown(file));
        Problem::unreadable(&what, error, self.entry.span)
    }
}

fn unread(entry: &Node, why: &str) -> Problem {
    Problem::unread(format!("the values file {} {why}", entry.str()), entry.span)
}
