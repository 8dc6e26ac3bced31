//! A checkout's remotes and submodules, from Git's config files. No program is run, and no
//! `include` is followed.

use std::io;

use gix_config::file::Metadata;

use super::GitUrl;
use super::checkout::Checkout;
use crate::manifest::Remote;
use crate::{ReadError, Sources, path};

const CONFIG: &str = ".git/config";

/// An entry of `.gitmodules`.
#[derive(Clone)]
pub(super) struct Submodule {
    /// A path of the sources.
    directory: String,
    url: String,
    /// Empty for the default branch.
    branch: String,
}

/// A file in the syntax of `git-config(1)`.
pub(super) struct GitConfig(gix_config::File);

impl GitConfig {
    pub(super) fn parse(bytes: &[u8]) -> io::Result<GitConfig> {
        // The parser's own message quotes the file, which may hold a token.
        gix_config::File::from_bytes_no_includes(bytes, Metadata::api(), Default::default())
            .map(GitConfig)
            .map_err(|_| io::Error::other("it is not in the syntax of Git's config"))
    }

    /// Every value of `key` in the sections of this name, whatever their subsection.
    fn values(&self, section: &str, key: &str) -> Vec<String> {
        let mut values = Vec::new();
        for section in self.0.sections_by_name(section).into_iter().flatten() {
            values.extend(section.values(key).iter().map(ToString::to_string));
        }
        values
    }

    /// The URL of the remote `origin`, or else of the first.
    pub(super) fn origin(&self) -> Option<String> {
        let named = self.0.string("remote.origin.url").map(|it| it.to_string());
        named.or_else(|| self.values("remote", "url").into_iter().next())
    }

    fn submodules(&self, top: &str) -> Vec<Submodule> {
        let mut submodules = Vec::new();
        for section in self.0.sections_by_name("submodule").into_iter().flatten() {
            let value = |key| section.value(key).map(|it| it.to_string());
            if let Some(directory) = value("path").and_then(|it| path::join(top, &it)) {
                submodules.push(Submodule {
                    directory,
                    url: value("url").unwrap_or_default(),
                    // A dot stands for the name of the branch that holds the submodule.
                    branch: value("branch").filter(|it| it != ".").unwrap_or_default(),
                });
            }
        }
        submodules
    }

    pub(super) fn uses_sha256(&self) -> bool {
        let format = self.0.string("extensions.objectFormat");
        format.is_some_and(|name| name == "sha256")
    }
}

impl Sources {
    /// The URLs of the repository's remotes, if its top is that of a clone, a linked work tree or a
    /// submodule. A config that cannot be read is left for [`Sources::unreadable`].
    pub fn git_remotes(&self) -> Vec<String> {
        match self.git_config() {
            Ok(Some(config)) => config.values("remote", "url"),
            Ok(None) => Vec::new(),
            Err(error) => {
                self.record_unreadable(CONFIG, &ReadError::Unreadable(error.to_string()));
                Vec::new()
            }
        }
    }

    fn git_config(&self) -> io::Result<Option<GitConfig>> {
        let Some(directory) = self.work_directory() else {
            return self.config_in_tree(CONFIG);
        };
        // A source's path starts at its repository's top, so the remotes of a checkout further up
        // would send every path to the wrong place.
        if !directory.join(".git").exists() {
            return Ok(None);
        }
        Checkout::around(directory)?
            .map(|checkout| checkout.config())
            .transpose()
    }

    fn config_in_tree(&self, file: &str) -> io::Result<Option<GitConfig>> {
        match self.bytes(file) {
            Ok(bytes) => GitConfig::parse(&bytes).map(Some),
            Err(ReadError::Missing) => Ok(None),
            Err(ReadError::Unreadable(cause)) => Err(io::Error::other(cause)),
            Err(error) => Err(io::Error::other(format!("it {error}"))),
        }
    }

    /// The Git submodule that `path` is or lies in, if that has not been checked out.
    pub fn absent_submodule(&self, path: &str) -> Option<String> {
        self.absent_entry(path).map(|module| module.directory)
    }

    /// As `absent_submodule`, with where its files are: at the commit that the index records, or
    /// without an index at the tip of its branch.
    pub fn submodule_source(&self, path: &str) -> Option<(String, Remote)> {
        let module = self.absent_entry(path).filter(|it| !it.url.is_empty())?;
        let rules = self.git_rules(path::top(path));
        let url = if module.url.starts_with("./") || module.url.starts_with("../") {
            relative_url(&rules.origin()?, &module.url)?
        } else {
            module.url
        };
        let commit = rules.commit_of(path::in_tree(&module.directory));
        let revision = commit.cloned().unwrap_or(module.branch);
        Some((module.directory, Remote::Git { url, revision }))
    }

    fn absent_entry(&self, path: &str) -> Option<Submodule> {
        let top = path::top(path);
        let rules = self.git_rules(top);
        let modules = rules.submodules.get_or_init(|| self.submodules(top));
        modules
            .iter()
            .filter(|module| path::within(&module.directory, path).is_some())
            .find(|module| {
                self.try_list(&module.directory)
                    .is_ok_and(|entries| entries.is_empty())
            })
            .cloned()
    }

    fn submodules(&self, top: &str) -> Vec<Submodule> {
        let file = path::child(top, ".gitmodules");
        match self.config_in_tree(&file) {
            Ok(Some(config)) => config.submodules(top),
            Ok(None) => Vec::new(),
            Err(error) => {
                self.record_unreadable(&file, &ReadError::Unreadable(error.to_string()));
                Vec::new()
            }
        }
    }
}

/// As `git-submodule(1)` says, `relative` starts in the repository at `origin`, as in a directory.
fn relative_url(origin: &str, relative: &str) -> Option<String> {
    let origin = origin.split('?').next()?;
    let inside = GitUrl::new(origin).path();
    let host = &origin[..origin.len() - inside.len()];
    let root = if inside.starts_with('/') { "/" } else { "" };
    let joined = path::join(inside.trim_matches('/'), relative)?;
    Some(format!("{host}{root}{joined}"))
}

#[cfg(test)]
mod tests {
    use super::relative_url;
    use crate::Sources;

    #[test]
    fn a_submodules_url_may_start_at_its_parents() {
        for (origin, url) in [
            ("https://git.example/a/b.git", "https://git.example/a/c"),
            ("git@git.example:a/b.git", "git@git.example:a/c"),
            ("git@git.example:/srv/b/", "git@git.example:/srv/c"),
        ] {
            assert_eq!(relative_url(origin, "../c").as_deref(), Some(url));
        }
        assert_eq!(relative_url("https://git.example/b", "../../c"), None);
    }

    #[test]
    fn remotes_are_read_in_gits_syntax() {
        let config = "[Remote \"a\"] URL = \"https://git.example/a\" # ours\n\
            [remote \"b\"]\n\turl = https://git.example/\\\nb\n\t; url = https://git.example/old\n\
            [submodule \"c\"]\n\turl = https://git.example/c\n";
        assert_eq!(
            Sources::in_memory([(".git/config", config)]).git_remotes(),
            ["https://git.example/a", "https://git.example/b"]
        );
    }

    #[test]
    fn a_submodules_path_may_be_quoted() {
        let modules = "[submodule \"a\"]\r\n\tpath = \"vendor/a b\" ; pinned\r\n";
        let sources = Sources::in_memory([(".gitmodules", modules)]);
        assert_eq!(
            sources.absent_submodule("vendor/a b/base").as_deref(),
            Some("vendor/a b")
        );
        assert_eq!(sources.absent_submodule("vendor/other"), None);
    }

    #[test]
    fn a_broken_config_is_recorded_and_not_quoted() {
        let sources = Sources::in_memory([(".git/config", "[remote \"hush\n")]);
        assert!(sources.git_remotes().is_empty());
        let unreadable = sources.unreadable();
        assert_eq!(unreadable[0].path, ".git/config");
        assert!(!unreadable[0].error.to_string().contains("hush"));
    }
}
