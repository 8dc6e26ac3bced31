//! The values that a source gives its chart.

use wavegraph_render::helm::{self, ChartSource};
use wavegraph_render::repositories::is_main_line;
use wavegraph_source::manifest::{Problem, Rendered};
use wavegraph_source::{Node, ReadError, path, yaml};

use super::{Source, is_placeholder, sources_of};
use crate::engines::argocd::pattern::Pattern;

/// Files, then inline values, then parameters. `rendered` gets what could not be read.
pub(super) fn of(source: &Source<'_>, chart: &ChartSource, rendered: &mut Rendered) -> Vec<Node> {
    let options = source.settings.field("helm");
    let mut reader = Reader {
        source,
        chart,
        rendered,
    };
    let mut values = reader.files(options.field("valueFiles").items());
    let inline = options
        .get("valuesObject")
        .filter(|object| object.is_mapping())
        .unwrap_or(options.field("values"));
    match inline
        .as_str()
        .map(|_| yaml::parse_embedded(source.context.sources(), inline).merged())
    {
        Some(Ok(parsed)) => values.push(parsed),
        Some(Err(error)) => reader.rendered.problems.push(error.into()),
        None => values.push(inline.clone()),
    }
    values.retain(Node::is_mapping);
    let [parameters, from_files] =
        ["parameters", "fileParameters"].map(|key| options.field(key).items());
    for parameter in parameters {
        let [name, value, as_string] =
            ["name", "value", "forceString"].map(|key| parameter.field(key));
        let filled = value
            .str()
            .contains(ENVIRONMENT)
            .then(|| Node::string(reader.expand(value.str()), value.span));
        helm::set_over(
            &mut values,
            name.str(),
            filled.as_ref().unwrap_or(value),
            as_string.is_true(),
        );
    }
    for parameter in from_files {
        match reader.content(parameter.field("path")) {
            Ok(text) => helm::set_over(&mut values, parameter.field("name").str(), &text, true),
            Err(problem) => reader.rendered.problems.push(problem),
        }
    }
    values
}

/// How the variables of Argo CD's build environment start.
const ENVIRONMENT: &str = "ARGOCD_APP_";

struct Reader<'a> {
    source: &'a Source<'a>,
    chart: &'a ChartSource,
    rendered: &'a mut Rendered,
}

/// A file or glob that an entry names.
struct Named<'a> {
    path: String,
    entry: &'a Node,
    /// The revision that it is read at, if that is not the work tree's.
    other_revision: Option<String>,
}

fn unread(entry: &Node, why: &str) -> Problem {
    Problem::unread(format!("the values file {} {why}", entry.str()), entry.span)
}

impl Reader<'_> {
    fn expand(&self, text: &str) -> String {
        let Source {
            application,
            settings,
            ..
        } = self.source;
        // NAMESPACE goes before NAME, which is its start.
        let variables = [
            (
                "NAMESPACE",
                application.spec().at("destination.namespace").str(),
            ),
            ("NAME", application.name()),
            ("PROJECT_NAME", application.spec().field("project").str()),
            ("SOURCE_PATH", settings.field("path").str()),
            ("SOURCE_REPO_URL", settings.field("repoURL").str()),
            (
                "SOURCE_TARGET_REVISION",
                settings.field("targetRevision").str(),
            ),
        ];
        variables
            .iter()
            .filter(|_| text.contains(ENVIRONMENT))
            .fold(text.to_owned(), |text, (key, value)| {
                text.replace(&format!("${{{ENVIRONMENT}{key}}}"), value)
                    .replace(&format!("${ENVIRONMENT}{key}"), value)
            })
    }

    fn may_be_missing(&self) -> bool {
        self.source
            .settings
            .at("helm.ignoreMissingValueFiles")
            .is_true()
    }

    fn files(&mut self, entries: &[Node]) -> Vec<Node> {
        let (sources, mut named, mut values) =
            (self.source.context.sources(), Vec::new(), Vec::new());
        for entry in entries {
            match self.locate(entry) {
                Ok(found) => named.extend(found),
                Err(problem) => self.rendered.problems.push(problem),
            }
        }
        for one in &named {
            let mut files = vec![one.path.clone()];
            if let Some(wildcard) = one.path.find(['*', '?', '[']) {
                let pattern = Pattern::by_part(&one.path);
                files = sources.walk(path::parent(&one.path[..=wildcard]));
                // A file that is also listed by name keeps that place.
                files.retain(|file| {
                    pattern.matches(file) && named.iter().all(|other| other.path != *file)
                });
            }
            for file in files {
                let read = match sources.file(&file) {
                    Ok(found) => found.yaml().merged().map_err(Problem::from),
                    Err(ReadError::Missing) if self.may_be_missing() => continue,
                    Err(error) => Err(self.unreadable(one, &file, &error)),
                };
                values.extend(read.map_err(|problem| self.rendered.problems.push(problem)));
            }
        }
        values
    }

    /// A file's text, escaped for `helm::set_over`.
    fn content(&mut self, entry: &Node) -> Result<Node, Problem> {
        let named = self
            .locate(entry)?
            .ok_or_else(|| unread(entry, "cannot be found"))?;
        let file = self.source.context.sources().file(&named.path);
        let file = file.map_err(|error| self.unreadable(&named, &named.path, &error))?;
        Ok(Node::string(
            file.text.replace('\\', "\\\\").replace('{', "\\{"),
            entry.span,
        ))
    }

    fn unreadable(&self, named: &Named<'_>, file: &str, error: &ReadError) -> Problem {
        match &named.other_revision {
            Some(revision) if *error == ReadError::Missing => unread(
                named.entry,
                &format!("is not here, but may be at {revision}"),
            ),
            _ => {
                let what = format!(
                    "the values file {}",
                    self.source.context.sources().shown(file)
                );
                Problem::unreadable(&what, error, named.entry.span)
            }
        }
    }

    /// `None` for an entry that adds nothing.
    fn locate<'e>(&mut self, entry: &'e Node) -> Result<Option<Named<'e>>, Problem> {
        let (
            Source {
                context,
                application,
                settings,
            },
            written,
        ) = (self.source, entry.str());
        let by_reference = written
            .strip_prefix('$')
            .and_then(|rest| rest.split_once('/'))
            .and_then(|(name, inside)| {
                let mut sources = sources_of(application.spec()).iter();
                Some((
                    sources.find(|other| other.field("ref").str() == name)?,
                    inside,
                ))
            });
        let revision = by_reference
            .map_or(settings, |(other, _)| other)
            .field("targetRevision");
        let revision = revision.text().unwrap_or_default();
        let (base, inside) = match (by_reference, self.chart) {
            (Some((other, inside)), _) => {
                let top = context.repositories.find(
                    &context.renderer,
                    other.field("repoURL").str(),
                    &revision,
                );
                let top = top.map_err(|remote| self.rendered.remotes.push(remote));
                (
                    top.map_err(|()| unread(entry, "is in another repository"))?,
                    inside,
                )
            }
            _ if written.contains("://") => return Err(unread(entry, "is behind a URL")),
            (None, ChartSource::Local(directory)) if written.starts_with('/') => {
                (path::top(directory).to_owned(), written)
            }
            (None, ChartSource::Local(directory)) => (directory.clone(), written),
            (None, _) if written == "values.yaml" => return Ok(None),
            (None, _) => return Err(unread(entry, "is inside the remote chart")),
        };
        let inside = self.expand(inside);
        if is_placeholder(&inside) {
            return if self.may_be_missing() {
                Ok(None)
            } else {
                Err(unread(entry, "holds a placeholder"))
            };
        }
        let path = path::join(&base, &inside).ok_or_else(|| {
            Problem::refused(
                format!("the values file {written} lies outside the repository"),
                entry.span,
            )
        })?;
        let is_other_revision = path::top(&base).is_empty() && !is_main_line(&revision);
        Ok(Some(Named {
            path,
            entry,
            other_revision: is_other_revision.then(|| revision.into_owned()),
        }))
    }
}
