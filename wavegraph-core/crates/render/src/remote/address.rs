//! Which addresses may be handed to another program, and how they are shown.

use wavegraph_source::manifest::Remote;

use super::digest;

/// A URL, or Git's `user@host:path`, in parts.
pub(super) struct Address<'a> {
    pub(super) scheme: &'a str,
    /// What precedes `@`, which may be a secret.
    pub(super) user: &'a str,
    pub(super) host: &'a str,
    path: &'a str,
    /// Like `user`, it may hold a secret.
    pub(super) query: &'a str,
}

impl<'a> Address<'a> {
    pub(super) fn of(remote: &'a Remote) -> Address<'a> {
        let (Remote::Chart {
            repository: url, ..
        }
        | Remote::Git { url, .. }
        | Remote::File { url }) = remote;
        let (url, query) = url.split_once('?').unwrap_or((url, ""));
        let (scheme, (authority, path)) = match url.split_once("://") {
            Some((scheme, rest)) => (scheme, rest.split_once('/').unwrap_or((rest, ""))),
            None => url
                .split_once(':')
                .filter(|(host, path)| host.contains('@') && !path.starts_with(':'))
                .map_or(("", (url, "")), |parts| ("ssh", parts)),
        };
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        Address {
            scheme,
            user,
            host,
            path: path.trim_end_matches('/'),
            query,
        }
    }
}

/// A remote for people, without credentials. Different remotes read differently.
pub fn shown(remote: &Remote) -> String {
    let address = Address::of(remote);
    let (name, version) = match remote {
        Remote::Chart { name, version, .. } => (name.as_str(), version.clone()),
        Remote::Git { revision, .. } => ("", revision.clone()),
        Remote::File { .. } if address.query.is_empty() => ("", String::new()),
        Remote::File { .. } => ("", digest(address.query.as_bytes())[..8].to_owned()),
    };
    let place = [address.host, address.path, name]
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("/");
    let whole = if version.is_empty() {
        place
    } else {
        format!("{place}@{version}")
    };
    whole.replace(char::is_control, "?")
}

/// Starts with a letter or digit, so that it is never an option, and holds only these other `signs`.
fn is_word(text: &str, signs: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text
            .chars()
            .all(|letter| letter.is_ascii_alphanumeric() || signs.contains(letter))
        && !text.contains("..")
}

/// A repository is untrusted: what it names must not become an option, a local path, or a transport
/// that runs a program.
pub(super) fn vet(remote: &Remote) -> Result<(), &'static str> {
    let address = Address::of(remote);
    let is_range = |text: &str| {
        text.chars()
            .all(|letter| letter.is_ascii_alphanumeric() || " .,+-_*<>=!~^|".contains(letter))
    };
    let (schemes, is_named_well): (&[&str], _) = match remote {
        Remote::Chart { name, version, .. } => (
            &["https", "http", "oci"],
            is_word(name, "._/-") && (is_range(version) || is_word(version, "._+-@:")),
        ),
        Remote::Git { revision, .. } => {
            let is_reference = is_word(revision, "._/+-@")
                || (is_range(revision) && !revision.starts_with(['-', '+']));
            (&["https", "http", "ssh", "git"], is_reference)
        }
        Remote::File { .. } => (&["https", "http"], true),
    };
    let is_odd =
        |letter: char| letter.is_control() || letter.is_whitespace() || "{}\\`".contains(letter);
    let host = address
        .host
        .strip_prefix('[')
        .map_or(address.host, |bracketed| bracketed.trim_start_matches(':'));
    if !schemes.contains(&address.scheme) {
        Err("its URL has a scheme that is not fetched")
    } else if !is_word(host, "._:]-")
        || address.user.starts_with(['-', '%'])
        || address.path.starts_with('-')
        || [address.user, address.path, address.query]
            .concat()
            .contains(is_odd)
    {
        Err("its URL is not a plain address")
    } else if !is_named_well {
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
