//! One file over HTTP, through the user's `curl`.

use std::io;
use std::process::Command;

use super::program::{self, Quota};

/// How often a busy server is asked again.
pub(super) const RETRIES: u32 = 3;
/// For how many seconds one download waits for a busy server, in all.
pub(super) const PATIENCE: u64 = 60;

/// One of curl's long options, without its dashes, and its value if it takes one.
pub(super) type Setting = (&'static str, Option<String>);

/// Saves `url` at the quota's path. With `--retry`, curl waits as long as `Retry-After` says, and
/// gives up at once if that is past `--retry-max-time`.
pub(super) fn get(url: &str, settings: &[Setting], quota: Quota<'_>) -> io::Result<()> {
    get_and_print(url, settings, quota).map(drop)
}

/// As `get`. It returns what the setting `write-out` asks for.
pub(super) fn get_and_print(
    url: &str,
    settings: &[Setting],
    quota: Quota<'_>,
) -> io::Result<String> {
    let mut curl = Command::new("curl");
    curl.args(["--silent", "--show-error", "--fail", "--location"])
        .args(["--globoff", "--netrc-optional"])
        .args(["--proto", "=http,https", "--proto-redir", "=http,https"])
        .args(["--speed-limit", "1", "--speed-time", "120"])
        .args(["--retry", &RETRIES.to_string()])
        .args(["--retry-max-time", &PATIENCE.to_string()])
        .args(["--max-filesize", &quota.bytes.to_string()])
        .args(["--config", "-", "--output"])
        .arg(quota.path);
    let address = ("url", Some(url.to_owned()));
    let config: String = settings.iter().chain([&address]).map(config_line).collect();
    match program::run_with_input(&mut curl, &config, quota) {
        Err(error) if error.to_string().starts_with("curl: (63)") => Err(quota.exceeded()),
        Err(error) if is_busy(&error) => Err(still_busy(&error)),
        ended => ended,
    }
}

fn config_line((name, value): &Setting) -> String {
    let Some(value) = value else {
        return format!("{name}\n");
    };
    let escaped = value
        .replace('\\', r"\\")
        .replace('"', r#"\""#)
        .replace('\n', r"\n")
        .replace('\r', r"\r");
    format!("{name} = \"{escaped}\"\n")
}

/// Whether curl, or Git through it, was told to come back later.
pub(super) fn is_busy(error: &io::Error) -> bool {
    let message = error.to_string();
    ["returned error: 429", "returned error: 503"]
        .iter()
        .any(|status| message.contains(status))
}

pub(super) fn still_busy(error: &io::Error) -> io::Error {
    io::Error::other(format!(
        "{error}; the server stays busy past {RETRIES} retries or {PATIENCE} seconds, the limit"
    ))
}

/// `reference` as seen from the directory `base`. As in Helm's `ResolveReferenceURL`, the base's
/// query is kept, since it may hold a token.
pub(super) fn resolve(base: &str, reference: &str) -> String {
    let reference = reference.replace(' ', "%20");
    if reference
        .split('?')
        .next()
        .is_some_and(|path| path.contains("://"))
    {
        return reference;
    }
    let (directory, query) = base.split_once('?').unwrap_or((base, ""));
    let joined = match reference.strip_prefix('/') {
        Some(path) => format!("{}/{path}", origin(directory)),
        None => format!("{}/{reference}", directory.trim_end_matches('/')),
    };
    match (query, joined.split_once('?')) {
        ("", _) => joined,
        (_, Some((path, _))) => format!("{path}?{query}"),
        (_, None) => format!("{joined}?{query}"),
    }
}

/// A URL up to its path.
fn origin(url: &str) -> &str {
    let third_slash = url.match_indices('/').nth(2);
    third_slash.map_or(url, |(at, _)| &url[..at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn references_start_from_the_repository() {
        for (base, reference, url) in [
            ("http://h/a/", "b.tgz", "http://h/a/b.tgz"),
            ("http://u:p@h:1/a", "/b c.tgz", "http://u:p@h:1/b%20c.tgz"),
            ("http://h", "/b.tgz", "http://h/b.tgz"),
            ("http://h/a?key=1", "b.tgz", "http://h/a/b.tgz?key=1"),
            ("http://h/a?key=1", "https://g/b.tgz", "https://g/b.tgz"),
        ] {
            assert_eq!(resolve(base, reference), url);
        }
    }

    #[test]
    fn a_value_cannot_add_a_setting() {
        let line = config_line(&("user", Some("a\\\"\noutput = x".into())));
        assert_eq!(line, "user = \"a\\\\\\\"\\noutput = x\"\n");
    }
}
