//! The URL of a repository: its parts, which other URLs mean the same, and how to show it safely.

use std::net::Ipv4Addr;

/// A URL as Git reads it, or its short form `user@host:path`. Chart repositories have such URLs too.
///
/// Manifests also hold text that Git would refuse: a pattern, a placeholder that something else fills
/// in, a host without a scheme. That must still be compared and shown, so any text makes a `GitUrl`,
/// and only a valid one has a [`scheme`](GitUrl::scheme).
///
/// It has no `Display` or `Debug`, so that a token is not printed by accident.
pub struct GitUrl<'a> {
    /// The scheme as written, with its `://`; or empty.
    prefix: &'a str,
    /// What precedes the host's `@`: a user, a token, or `user:password`.
    login: Option<&'a str>,
    /// The text from the host on.
    address: &'a str,
    /// `None` unless Git would reach a host with it.
    parsed: Option<gix_url::Url>,
}

impl<'a> GitUrl<'a> {
    pub fn new(text: &'a str) -> GitUrl<'a> {
        let parsed = gix_url::parse(text).ok().filter(|url| url.host().is_some());
        // The library decodes a login and rewrites a URL, but what is hidden must be cut from the text
        // as it was written, valid or not.
        let (prefix, rest) = text.split_at(text.find("://").map_or(0, |at| at + 3));
        let authority = rest.split('/').next().unwrap_or(rest);
        let may_be_cut_short = !prefix.is_empty()
            && authority.contains(':')
            && (parsed.is_none() || has_password_for_port(rest));
        // A `/` in a password ends the authority early.
        let login_end = authority
            .rfind('@')
            .or(rest.rfind('@').filter(|_| may_be_cut_short));
        let login = login_end.map(|at| &rest[..at]);
        // Git would take the user for the host, and send it the rest of the password.
        let is_misread = !prefix.is_empty() && login.is_some_and(|it| it.contains(['/', '?', '#']));
        GitUrl {
            prefix,
            login,
            address: login_end.map_or(rest, |at| &rest[at + 1..]),
            parsed: parsed.filter(|_| !is_misread),
        }
    }

    /// How Git would reach it, such as `https` or `ssh`; `None` if Git would not.
    pub fn scheme(&self) -> Option<&str> {
        Some(self.parsed.as_ref()?.scheme.as_str())
    }

    /// Whether it has a scheme or a login, which tells it from a path.
    pub fn is_remote(&self) -> bool {
        !self.prefix.is_empty() || (self.login.is_some() && self.address.contains([':', '/']))
    }

    /// The host as written, with its port.
    pub fn authority(&self) -> &'a str {
        let end = self.address.find(['/', '?']).unwrap_or(self.address.len());
        let authority = &self.address[..end];
        // After a scheme a colon starts a port, and in the short form it starts the path.
        let is_port = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
        match authority.split_once(':') {
            _ if !self.prefix.is_empty() && self.parsed.is_some() => authority,
            Some((host, after)) if self.prefix.is_empty() || !is_port(after) => host,
            _ => authority,
        }
    }

    /// The host, without its port.
    pub fn host(&self) -> &str {
        match self.parsed.as_ref().and_then(gix_url::Url::host) {
            Some(host) => host,
            None => self.authority().split(':').next().unwrap_or_default(),
        }
    }

    /// The path as written, without the sign that starts it and without the query.
    pub fn path(&self) -> &'a str {
        let rest = &self.address[self.authority().len()..];
        let rest = rest.strip_prefix([':', '/']).unwrap_or(rest);
        rest.split_once('?').map_or(rest, |(path, _)| path)
    }

    /// What follows `?`. Like the login, it may hold a secret.
    pub fn query(&self) -> &'a str {
        self.address.split_once('?').map_or("", |(_, query)| query)
    }

    /// The value of a parameter of the query.
    pub fn parameter(&self, name: &str) -> Option<&'a str> {
        self.query()
            .split('&')
            .find_map(|pair| pair.strip_prefix(name)?.strip_prefix('='))
    }

    /// One spelling for all of a repository's URLs: `host/owner/name`, in lower case. The scheme, the
    /// login, the port and a final `.git` do not count.
    pub fn identity(&self) -> String {
        let mut identity = self.host().to_owned();
        for part in self.path().split('/').filter(|part| !part.is_empty()) {
            if !identity.is_empty() {
                identity.push('/');
            }
            identity.push_str(part);
        }
        // In a pattern or a placeholder, `?` starts no query, and what follows it matters.
        if self.address.contains('?') {
            identity = format!("{identity}?{}", self.query());
        }
        let identity = identity.to_lowercase();
        identity
            .strip_suffix(".git")
            .unwrap_or(&identity)
            .to_owned()
    }

    pub fn is_same_repository(&self, other: &GitUrl<'_>) -> bool {
        self.identity() == other.identity()
    }

    /// The spelling by which Argo CD compares URLs, which keeps ssh and https apart. It follows
    /// `NormalizeGitURL` in Argo CD's `util/git/git.go`.
    pub fn argocd_spelling(&self) -> String {
        let mut url = self.with_login(self.login).trim().to_lowercase();
        if self.prefix.is_empty() && url.contains('@') {
            url = url.replacen(':', "/", 1);
        }
        url.trim_end_matches(".git")
            .trim_start_matches("ssh://")
            .to_owned()
    }

    /// Whether the login may be a secret. The user `git`, or any in the short form, is none.
    pub fn has_credentials(&self) -> bool {
        !self.prefix.is_empty() && self.login.is_some_and(|login| login != "git")
    }

    /// The URL without a login that holds a password. A user alone stays, since ssh needs it.
    pub fn without_password(&self) -> String {
        self.with_login(self.login.filter(|login| !login.contains(':')))
    }

    /// The URL without anything that may be a token: the login after a scheme, and all of the query
    /// but `ref`.
    pub fn without_credentials(&self) -> String {
        let url = self.with_login(self.login.filter(|_| self.prefix.is_empty()));
        let location = url
            .split_once('?')
            .map_or(url.as_str(), |(location, _)| location);
        match self.parameter("ref") {
            Some(revision) => format!("{location}?ref={revision}"),
            None => location.to_owned(),
        }
    }

    /// Another program's message about this URL, with the login and the query masked.
    pub fn redact(&self, message: &str) -> String {
        let mut secrets = vec![self.query()];
        secrets.extend(self.login.unwrap_or_default().split(':'));
        // A program may print them with their percent escapes decoded.
        if let Some(url) = &self.parsed {
            secrets.extend(url.user().into_iter().chain(url.password()));
        }
        // Longest first, or masking a user could spoil the match of a password that holds it.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        let mut message = message.to_owned();
        for secret in secrets {
            if !matches!(secret, "" | "git") {
                message = message.replace(secret, "***");
            }
        }
        message
    }

    /// Whether a program that is given this URL can read no part of it as an option or a pattern.
    pub fn is_plain(&self) -> bool {
        let Some(url) = &self.parsed else {
            return false;
        };
        let host = self.host().trim_start_matches(['[', ':']);
        let is_plain_host = host.starts_with(|first: char| first.is_ascii_alphanumeric())
            && host
                .chars()
                .all(|letter| letter.is_ascii_alphanumeric() || "._:]-".contains(letter))
            && !host.contains("..");
        let has_option =
            url.user().is_some_and(|user| user.starts_with('-')) || self.path().starts_with('-');
        is_plain_host && !has_option && !self.with_login(self.login).contains(is_odd)
    }

    fn with_login(&self, login: Option<&str>) -> String {
        match login {
            Some(login) => format!("{}{login}@{}", self.prefix, self.address),
            None => format!("{}{}", self.prefix, self.address),
        }
    }
}

/// Whether `me:12/x@host/path` is a login and a host, and not a host, a port and a path such as
/// `registry:5000/chart@sha256:0f`. Both are valid, so it takes two of three signs.
fn has_password_for_port(rest: &str) -> bool {
    let Some((before, after)) = rest.split('?').next().and_then(|it| it.rsplit_once('@')) else {
        return false;
    };
    let first = before.split(':').next().unwrap_or(before);
    let second = after.split([':', '/']).next().unwrap_or(after);
    let is_domain = |name: &str| {
        name.rsplit_once('.')
            .is_some_and(|(_, last)| last.starts_with(char::is_alphabetic))
    };
    let signs = [
        !first.contains(['.', '[']) && first != "localhost",
        is_domain(second) || second.parse::<Ipv4Addr>().is_ok(),
        after.contains('/'),
    ];
    signs.into_iter().filter(|&sign| sign).count() >= 2
}

fn is_odd(letter: char) -> bool {
    letter.is_control() || letter.is_whitespace() || "{}\\`".contains(letter)
}

#[cfg(test)]
mod tests {
    use super::GitUrl;

    #[test]
    fn spellings_of_one_repository_agree() {
        let plain = GitUrl::new("git.example/team/infra");
        assert_eq!(plain.identity(), "git.example/team/infra");
        for url in [
            "https://git.example/Team/infra",
            "https://user:token@git.example/team/infra.git/",
            "https://user:${TOKEN}@git.example:8443/team/infra",
            "ssh://git@git.example:2222/team/infra.git",
            "ssh://git@git.example:team/infra.git",
            "git@git.example:team/infra.git",
            "git@git.example/team/infra",
        ] {
            assert!(GitUrl::new(url).is_same_repository(&plain), "{url}");
        }
        assert!(!GitUrl::new("https://git.example/team/apps").is_same_repository(&plain));
    }

    #[test]
    fn patterns_and_placeholders_keep_their_text() {
        for (url, identity) in [
            ("*", "*"),
            ("https://*.example/team/*", "*.example/team/*"),
            ("https://${HOST}:8443/team/infra.git", "${host}/team/infra"),
            (
                "https://git.example/${TEAM?}/infra.git",
                "git.example/${team?}/infra",
            ),
            ("file:///srv/infra", "srv/infra"),
        ] {
            assert_eq!(GitUrl::new(url).identity(), identity);
        }
    }

    #[test]
    fn argo_cd_keeps_ssh_and_https_apart() {
        let spelled = |url| GitUrl::new(url).argocd_spelling();
        assert_eq!(
            spelled("git@git.example:O/r.git"),
            spelled("ssh://git@git.example/o/r")
        );
        assert_ne!(
            spelled("git@git.example:o/r"),
            spelled("https://git.example/o/r")
        );
    }

    #[test]
    fn credentials_are_hidden_even_in_an_invalid_url() {
        for (url, shown) in [
            (
                "https://me:hush@h/o/r?token=hush&ref=v1",
                "https://h/o/r?ref=v1",
            ),
            ("https://hush@${HOST}/o/r", "https://${HOST}/o/r"),
            ("https://me:hu/sh@h/o/r", "https://h/o/r"),
            ("https://me:100%@h/o/r", "https://h/o/r"),
            ("https://me:12/x@h/o/r", "https://h/o/r"),
            ("https://me:/x@h/o/r", "https://h/o/r"),
            ("https://me:12/x@charts.example", "https://charts.example"),
            (
                "https://a.b:12/x@y@h.example:8443/r",
                "https://h.example:8443/r",
            ),
        ] {
            assert!(GitUrl::new(url).has_credentials(), "{url}");
            assert_eq!(GitUrl::new(url).without_credentials(), shown);
        }
    }

    #[test]
    fn a_port_is_told_from_a_password_that_starts_with_digits() {
        for url in [
            "oci://registry:5000/chart@sha256:0f",
            "https://git.example:8443/r.git@charts/web",
            "https://localhost:8443/tool@1.2.3/all.yaml",
            "https://git:3000/r?by=me@mail.example",
        ] {
            assert!(!GitUrl::new(url).has_credentials(), "{url}");
            assert!(GitUrl::new(url).is_plain(), "{url}");
        }
        assert!(!GitUrl::new("https://me:12/x@h/r").is_plain());
    }

    #[test]
    fn the_user_of_ssh_is_no_secret() {
        for url in ["ssh://git@h/o/r", "git@h:o/r", "oci://h/chart@sha256:0f"] {
            assert!(!GitUrl::new(url).has_credentials(), "{url}");
            assert_eq!(GitUrl::new(url).without_password(), url);
        }
        assert_eq!(
            GitUrl::new("ssh://git:hush@h/r").without_password(),
            "ssh://h/r"
        );
    }

    #[test]
    fn a_message_loses_a_password_in_either_spelling() {
        let url = GitUrl::new("https://bot:bot%21x@h/r");
        assert_eq!(url.redact("no bot%21x, no bot!x"), "no ***, no ***");
    }
}
