//! `NormalizeGitURL` in `util/git/git.go`. A project's patterns pass through it too, and so through Go's
//! URL parser, which refuses or escapes some of a glob's operators.

use std::fmt::Write as _;

use crate::engines::argocd::source::is_placeholder;

/// Empty for what Go cannot parse. Text with a placeholder stays as it is.
pub(super) fn normalize(url: &str) -> String {
    if is_placeholder(url) {
        return url.to_owned();
    }
    let mut url = url.trim().to_lowercase();
    if is_short_ssh(&url) {
        url = format!("ssh://{}", url.replacen(':', "/", 1));
    }
    let url = url.strip_suffix(".git").unwrap_or(&url);
    let (location, query) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    let Some(location) = reprint(location) else {
        return String::new();
    };
    format!(
        "{}{query}",
        location.strip_prefix("ssh://").unwrap_or(&location)
    )
}

fn is_short_ssh(url: &str) -> bool {
    url.split_once('@')
        .is_some_and(|(user, rest)| !user.contains(['/', ':']) && !rest.is_empty())
}

/// What `url.Parse` and then `String` make of a URL without a query.
fn reprint(location: &str) -> Option<String> {
    let (scheme, rest) = match location.split_once(':') {
        Some((scheme, rest)) if is_scheme(scheme) => (scheme, rest),
        Some((start, _)) if !start.contains('/') => return None,
        _ => return Some(escape_path(location)),
    };
    let Some(rest) = rest.strip_prefix("//") else {
        return Some(location.to_owned());
    };
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (login, host) = authority.split_at(authority.rfind('@').map_or(0, |at| at + 1));
    let has_bad_port = host
        .rsplit_once(':')
        .is_some_and(|(_, port)| !port.bytes().all(|byte| byte.is_ascii_digit()));
    let is_ipv6 = host.starts_with('[');
    if !is_ipv6 && (has_bad_port || host.contains(['{', '}', '[', '\\', '^', '|', ' '])) {
        return None;
    }
    Some(format!(
        "{scheme}://{}{host}{}",
        login.replace('*', "%2A"),
        escape_path(path)
    ))
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
}

/// Go keeps a path as it is written unless one byte must be escaped. Then it escapes all that may be.
fn escape_path(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@%".contains(&byte);
    if path
        .bytes()
        .all(|byte| is_plain(byte) || b"!'()*[]".contains(&byte))
    {
        return path.to_owned();
    }
    let mut escaped = String::new();
    for byte in path.bytes() {
        if is_plain(byte) {
            escaped.push(char::from(byte));
        } else {
            // Writing to a string cannot fail.
            let _ = write!(escaped, "%{byte:02X}");
        }
    }
    escaped
}
