//! Which addresses may be handed to another program, and how they are shown.

use wavegraph_source::GitUrl;
use wavegraph_source::manifest::Remote;

use super::digest;
use super::module::InRegistry;

pub(super) fn url_of(remote: &Remote) -> GitUrl<'_> {
    match remote {
        Remote::Chart { repository, .. } => GitUrl::new(repository),
        Remote::Git { url, .. } | Remote::File { url } => GitUrl::new(url),
        Remote::Module { source, .. } => GitUrl::new(source),
    }
}

pub(super) fn is_registry(url: &str) -> bool {
    url.starts_with("oci://")
}

/// The digest that a version is, or ends in.
pub(super) fn digest_in(version: &str) -> Option<&str> {
    version.rsplit('@').next().filter(|last| last.contains(':'))
}

/// A chart's name, and its version as `TAG`, `DIGEST` or `TAG@DIGEST`. In a registry, `reference` may
/// carry those itself, as in `web:1.0.0@sha256:…`. The tag of a pinned chart only tells the catalog
/// which version it is.
pub(crate) fn name_and_version(repository: &str, reference: &str, version: &str) -> [String; 2] {
    if !is_registry(repository) {
        return [reference.to_owned(), version.to_owned()];
    }
    let (tagged, digest) = reference.split_once('@').unwrap_or((reference, ""));
    let (name, tag) = tagged.split_once(':').unwrap_or((tagged, version));
    let parts = [tag.trim_start_matches('@'), digest]
        .into_iter()
        .filter(|part| !part.is_empty());
    [name.to_owned(), parts.collect::<Vec<_>>().join("@")]
}

/// A remote for people, without credentials. Different remotes read differently.
pub fn shown(remote: &Remote) -> String {
    let url = url_of(remote);
    let mut parts = match remote {
        Remote::Module { source, .. } if InRegistry::parse(source).is_some() => vec![&**source],
        _ => vec![url.authority(), url.path().trim_end_matches('/')],
    };
    let version = match remote {
        Remote::Chart { name, version, .. } => {
            parts.push(name);
            version.clone()
        }
        Remote::Git { revision, .. } => revision.clone(),
        Remote::Module { version, .. } if url.query().is_empty() => version.clone(),
        Remote::File { .. } if url.query().is_empty() => String::new(),
        // A query tells files apart but may hold a token, so a hash stands for it.
        Remote::File { .. } | Remote::Module { .. } => {
            digest(url.query().as_bytes())[..8].to_owned()
        }
    };
    parts.retain(|part| !part.is_empty());
    let mut shown = parts.join("/");
    if !version.is_empty() {
        shown = format!("{shown}@{version}");
    }
    shown.replace(char::is_control, "?")
}

/// Starts with a letter or digit, so that it is never an option, and holds only these other `signs`.
pub(super) fn is_word(text: &str, signs: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || signs.contains(letter))
        && !text.contains("..")
}

fn is_range(text: &str) -> bool {
    text.chars()
        .all(|letter| letter.is_ascii_alphanumeric() || " .,+-_*<>=!~^|".contains(letter))
}

fn has_plain_names(remote: &Remote) -> bool {
    match remote {
        Remote::Chart { name, version, .. } => {
            is_word(name, "._/-") && (is_range(version) || is_word(version, "._+-@:"))
        }
        Remote::Git { revision, .. } => {
            is_word(revision, "._/+-@") || (is_range(revision) && !revision.starts_with(['-', '+']))
        }
        Remote::Module { version, .. } => is_range(version),
        Remote::File { .. } => true,
    }
}

/// A repository is untrusted: what it names must not become an option, a local path, or a transport
/// that runs a program.
pub(super) fn vet(remote: &Remote) -> Result<(), &'static str> {
    let registry = match remote {
        Remote::Module { source, .. } => InRegistry::parse(source).map(|it| it.origin()),
        _ => None,
    };
    let url = registry
        .as_deref()
        .map_or_else(|| url_of(remote), GitUrl::new);
    let schemes: &[&str] = match remote {
        Remote::Chart { .. } => &["https", "http", "oci"],
        Remote::Git { .. } => &["https", "http", "ssh", "git"],
        Remote::File { .. } | Remote::Module { .. } => &["https", "http"],
    };
    if !url.is_remote()
        || url
            .scheme()
            .is_some_and(|scheme| !schemes.contains(&scheme))
    {
        Err("its URL has a scheme that is not fetched")
    } else if !url.is_plain() {
        Err("its URL is not a plain address")
    } else if !has_plain_names(remote) {
        Err("its name or version holds characters that are not allowed")
    } else {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn git(url: &str, revision: &str) -> Remote {
        Remote::Git {
            url: url.into(),
            revision: revision.into(),
        }
    }

    fn chart(repository: &str, name: &str, version: &str) -> Remote {
        Remote::Chart {
            repository: repository.into(),
            name: name.into(),
            version: version.into(),
        }
    }

    #[test]
    fn ordinary_addresses_pass() {
        for remote in [
            git("https://git.example/o/r.git", ""),
            git("git@git.example:o/r.git", "release/1.2"),
            git("ssh://git@[::1]:2222/o/r", ">=1.0.0 <2"),
            chart("https://charts.example/", "web", "~1.2"),
            chart(
                "oci://registry.example:5000/charts",
                "web",
                "1.0.0@sha256:0f",
            ),
        ] {
            assert_eq!(vet(&remote), Ok(()), "{remote:?}");
        }
    }

    #[test]
    fn names_never_become_options_paths_or_helpers() {
        for remote in [
            git("ext::helper", ""),
            git("helper::git@git.example:r", ""),
            git("file:///srv/r", ""),
            git("/srv/r", ""),
            git("--option=x", ""),
            git("ssh://-option/r", ""),
            git("ssh://%2Doption@git.example/r", ""),
            git("ssh://%2Doption/r", ""),
            git("-option@git.example:r", ""),
            git("https://git.example/r", "--option"),
            git("https://git.example/r", "main:refs/heads/x"),
            git("https://${HOST}/r", ""),
            chart("s3://bucket", "web", "1.0.0"),
            chart("https://charts.example", "--untar", "1.0.0"),
            chart("https://charts.example", "a/../b", "1.0.0"),
            Remote::File {
                url: "file:///srv/a.yaml".into(),
            },
        ] {
            assert!(vet(&remote).is_err(), "{remote:?}");
        }
    }

    #[test]
    fn a_reference_gives_its_tag_and_digest_to_the_version() {
        for (reference, given, version) in [
            ("web", "sha256:0f", "sha256:0f"),
            ("web", "@sha256:0f", "sha256:0f"),
            ("web@sha256:0f", "", "sha256:0f"),
            ("web@sha256:0f", "1.0.0", "1.0.0@sha256:0f"),
            ("web:1.0.0@sha256:0f", "", "1.0.0@sha256:0f"),
        ] {
            assert_eq!(
                name_and_version("oci://r.example", reference, given),
                ["web", version]
            );
            assert_eq!(digest_in(version), Some("sha256:0f"));
        }
    }

    #[test]
    fn credentials_are_not_shown() {
        assert_eq!(
            shown(&git(
                "https://me:secret@git.example/o/r.git?token=secret",
                "v1"
            )),
            "git.example/o/r.git@v1"
        );
    }
}
