//! Resources named by URL: from the cache, else from the catalog, else unread.

use wavegraph_source::manifest::{Problem, Remote};
use wavegraph_source::{Node, ReadError, path};

use super::build::Build;
use super::resource::Resource;
use crate::Renderer;

const FORGES: [&str; 4] = ["github.com", "gitlab.com", "bitbucket.org", "dev.azure.com"];

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Address {
    remote: Remote,
    /// The directory in a Git repository.
    inside: String,
}

/// Reads a file's URL, or any of the spellings that kustomize accepts for a directory in Git.
pub(super) fn parse(text: &str) -> Option<Address> {
    let (location, query) = text.split_once('?').unwrap_or((text, ""));
    let location = location.strip_prefix("git::").unwrap_or(location);
    let location = match location
        .strip_prefix("github.com")
        .filter(|rest| rest.starts_with(['/', ':']))
    {
        Some(rest) => format!("https://github.com/{}", &rest[1..]),
        None => location.to_owned(),
    };
    let path_start = match location.find("://") {
        Some(scheme) => location[scheme + 3..]
            .find('/')
            .map_or(location.len(), |slash| scheme + slash + 4),
        None => {
            location
                .find([':', '/'])
                .filter(|&end| location[..end].contains('@'))?
                + 1
        }
    };
    let (host, rest) = location.split_at(path_start);
    let parameter = |name| query.split('&').find_map(|pair| pair.strip_prefix(name));
    let revision = parameter("ref=").or_else(|| parameter("version="));
    let is_download = matches!(path::extension(rest), "yaml" | "yml" | "json")
        || ["/releases/download/", "/releases/latest/", "/raw/"]
            .iter()
            .any(|part| rest.contains(part));
    let is_git = parameter("ref=").is_some()
        || rest.contains("//")
        || rest.contains(".git")
        || FORGES
            .iter()
            .any(|forge| host.ends_with(&format!("/{forge}/")));
    if text.starts_with("http") && (is_download || !is_git) {
        return Some(Address {
            remote: Remote::File {
                url: text.to_owned(),
            },
            inside: String::new(),
        });
    }
    let after_parts = |start: usize, count: usize| {
        rest[start..]
            .match_indices('/')
            .nth(count - 1)
            .map(|(at, _)| start + at)
    };
    let end = match rest.find("_git/") {
        Some(marker) => after_parts(marker, 2),
        None => rest
            .find("//")
            .or_else(|| Some(rest.find(".git/")? + 4))
            .or_else(|| after_parts(0, 2).filter(|_| !rest.ends_with(".git"))),
    };
    let (repository, inside) = rest.split_at(end.unwrap_or(rest.len()));
    let remote = Remote::Git {
        url: [host, repository].concat(),
        revision: revision.unwrap_or_default().to_owned(),
    };
    Some(Address {
        remote,
        inside: inside.trim_matches('/').to_owned(),
    })
}

/// Where the cache has it, and whether that is a directory. `None` if the catalog stood in.
pub(super) fn find(
    renderer: &Renderer,
    build: &mut Build,
    address: &Address,
    entry: &Node,
) -> Result<Option<(String, bool)>, Problem> {
    let Address { remote, inside } = address;
    if let Some(top) = renderer.find_remote(remote) {
        let cause = match path::join(&top, inside).map(|path| renderer.sources.resolve(&path)) {
            Some(Ok(found)) => return Ok(Some(found)),
            None | Some(Err(ReadError::Missing)) => {
                format!("the cached repository has no {inside}")
            }
            Some(Err(error)) => format!("in the cached repository, {inside} {error}"),
        };
        return Err(Problem::unread(cause, entry.span));
    }
    build.notes.remotes.push(remote.clone());
    let url = match remote {
        Remote::Git { url, revision } => format!("{url}//{inside}?ref={revision}"),
        _ => entry.str().to_owned(),
    };
    let unread = || {
        Problem::unread(
            format!(
                "{} is remote, and has not been fetched",
                without_secrets(entry.str())
            ),
            entry.span,
        )
    };
    build.add_rendered(
        renderer
            .catalog
            .manifest(&url, entry.span)
            .ok_or_else(unread)?,
        Resource::new,
    );
    Ok(None)
}

/// A URL may carry a token before its host, or in its query.
pub(super) fn without_secrets(url: &str) -> String {
    let (location, query) = url.split_once('?').unwrap_or((url, ""));
    let revision = query
        .split('&')
        .find(|pair| pair.starts_with("ref="))
        .map(|pair| format!("?{pair}"));
    let location = match location.split_once("://") {
        Some((scheme, rest)) => {
            let host_end = rest.find('/').unwrap_or(rest.len());
            format!(
                "{scheme}://{}",
                &rest[rest[..host_end].rfind('@').map_or(0, |at| at + 1)..]
            )
        }
        None => location.to_owned(),
    };
    location + &revision.unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_git_directory_is_read() {
        for (text, url, inside, revision) in [
            (
                "github.com/o/r/a/b?ref=v1",
                "https://github.com/o/r",
                "a/b",
                "v1",
            ),
            (
                "https://github.com/o/r//a?timeout=9&ref=v1",
                "https://github.com/o/r",
                "a",
                "v1",
            ),
            ("https://github.com/o/r", "https://github.com/o/r", "", ""),
            (
                "git::https://git.example/g/s/r.git/a",
                "https://git.example/g/s/r.git",
                "a",
                "",
            ),
            (
                "git@git.example:o/r.git//a?version=2",
                "git@git.example:o/r.git",
                "a",
                "2",
            ),
            (
                "ssh://git@git.example/o/r/a",
                "ssh://git@git.example/o/r",
                "a",
                "",
            ),
            (
                "https://dev.azure.com/o/p/_git/r/a",
                "https://dev.azure.com/o/p/_git/r",
                "a",
                "",
            ),
        ] {
            let remote = Remote::Git {
                url: url.into(),
                revision: revision.into(),
            };
            assert_eq!(
                parse(text),
                Some(Address {
                    remote,
                    inside: inside.into()
                })
            );
        }
    }

    #[test]
    fn downloads_are_files_and_paths_are_neither() {
        for url in [
            "https://github.com/o/r/releases/download/v1/all",
            "https://example.org/install",
        ] {
            assert_eq!(parse(url).unwrap().remote, Remote::File { url: url.into() });
        }
        assert_eq!(parse("../base@2/a.yaml"), None);
    }

    #[test]
    fn tokens_are_not_repeated() {
        assert_eq!(
            without_secrets("https://me:t0k@h/o/r?token=x&ref=v1"),
            "https://h/o/r?ref=v1"
        );
    }
}
