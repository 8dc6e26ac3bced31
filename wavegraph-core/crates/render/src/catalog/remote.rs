//! Stand-ins for well-known remote manifests and directories of CRDs.

use wavegraph_graph::matches_pattern;
use wavegraph_source::manifest::{Object, Rendered};
use wavegraph_source::{GitUrl, Node, Span};

use super::chart::stand_ins;
use super::format::ManifestEntry;
use super::subject::Subject;
use super::version::Choice;
use super::{Catalog, files};

impl Catalog {
    /// Stand-ins for a well-known remote manifest, or for a path in a well-known Git repository
    /// (`url` is then `REPOSITORY//PATH?ref=REVISION`).
    pub fn manifest(&self, url: &str, span: Span) -> Option<Rendered> {
        let place = Place::of(url)?;
        let built_in = files::find(&files::MANIFESTS, &place.repository.replace('/', "+"));
        let entries = self.own().chain(built_in).flat_map(|file| &file.manifests);
        let mut entries =
            entries.filter(|entry| entry.repository.eq_ignore_ascii_case(&place.repository));
        let objects = entries.find_map(|entry| objects_at(entry, &place, span))?;
        Some(Rendered {
            objects,
            ..Rendered::default()
        })
    }
}

fn objects_at(entry: &ManifestEntry, place: &Place<'_>, span: Span) -> Option<Vec<Object>> {
    let (directory, file) = place.path.rsplit_once('/').unwrap_or(("", &place.path));
    let is_whole = entry
        .paths
        .iter()
        .any(|path| matches_pattern(path, &place.path));
    if !is_whole
        && !entry
            .crd_files
            .iter()
            .any(|path| matches_pattern(path, directory))
    {
        return None;
    }
    // A tag may start with the product's name.
    let choice = Choice::among(
        &entry.checked,
        place
            .revision
            .trim_start_matches(|letter: char| !letter.is_ascii_digit()),
    );
    let made = stand_ins(
        &entry.rules,
        choice,
        Subject::new(&Node::default(), &[("path", &place.path)]),
        span,
    );
    let mut objects = made.finish(&entry.repository, choice.assumed);
    let plural = file.trim_end_matches(".yaml").rsplit(['_', '-']).next();
    objects.retain(|object| is_whole || object.spec().at("names.plural").as_str() == plural);
    Some(objects).filter(|objects| !objects.is_empty())
}

/// What a URL names, whichever way it is spelled. The host does not count, since people mirror.
#[derive(Debug, PartialEq, Eq)]
struct Place<'a> {
    repository: String,
    revision: &'a str,
    path: String,
}

impl Place<'_> {
    fn of(url: &str) -> Option<Place<'_>> {
        let url = GitUrl::new(url);
        let parts: Vec<&str> = url
            .path()
            .split('/')
            .filter(|part| !matches!(*part, "" | "."))
            .collect();
        let [owner, name, inside @ ..] = parts.as_slice() else {
            return None;
        };
        let is_raw = url.host().starts_with("raw.");
        let (revision, path) = match inside {
            ["releases", "download", revision, path @ ..]
            | ["releases", revision @ "latest", "download", path @ ..]
            | ["refs", "tags" | "heads", revision, path @ ..]
            | ["raw", "refs", "tags" | "heads", revision, path @ ..]
            | ["raw" | "blob" | "tree", revision, path @ ..] => (*revision, path),
            [revision, path @ ..] if is_raw => (*revision, path),
            path => {
                let revision = url.parameter("ref").or(url.parameter("version"));
                (revision.unwrap_or_default(), path)
            }
        };
        let repository = format!("{owner}/{}", name.trim_end_matches(".git")).to_lowercase();
        Some(Place {
            repository,
            revision,
            path: path.join("/"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_names_the_same_place() {
        for url in [
            "https://github.com/Acme/widgets/releases/download/v1.2.3/config/crd",
            "https://raw.githubusercontent.com/acme/widgets/v1.2.3/config/crd",
            "https://raw.githubusercontent.com/acme/widgets/refs/tags/v1.2.3/config/crd",
            "https://github.com/acme/widgets.git//./config/crd/?timeout=9&ref=v1.2.3",
            "github.com/acme/widgets/config/crd?ref=v1.2.3",
            "git@github.com:acme/widgets.git//config/crd?ref=v1.2.3",
            "ssh://git@mirror.example:22/acme/widgets//config/crd?ref=v1.2.3",
        ] {
            let wanted = Place {
                repository: "acme/widgets".into(),
                revision: "v1.2.3",
                path: "config/crd".into(),
            };
            assert_eq!(Place::of(url), Some(wanted), "{url}");
        }
    }
}
