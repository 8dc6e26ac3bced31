//! Paths inside a source, and which of them a GitRepository holds.
//!
//! `include` and `sparseCheckout` follow source-controller's
//! `internal/controller/gitrepository_controller.go`.

use wavegraph_graph::holds_variable;
use wavegraph_source::path;

use super::model::{Include, Source};

/// A path from the top of a source. Flux joins the two with `SecureJoin`, so a `..` at the top stays there.
pub(super) fn clamped(written: &str) -> String {
    let mut parts = Vec::new();
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop();
            }
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

/// Whether Flux accepts an entry of `components`, as `IsLocalRelativePath` in fluxcd/pkg's
/// `kustomize/kustomize_generator.go` does.
pub(super) fn is_local_and_relative(component: &str) -> bool {
    const OTHER_STARTS: [&str; 10] = [
        "/",
        "file:///",
        "git::",
        "gh:",
        "ssh://",
        "https://",
        "http://",
        "git@",
        "github.com:",
        "github.com/",
    ];
    let component = component.to_lowercase();
    !OTHER_STARTS
        .iter()
        .any(|start| component.starts_with(start))
}

/// Where an included repository appears in the source. By default that is its name.
pub(super) fn place_of(include: Include<'_>) -> String {
    let name = include.repository().name().str();
    clamped(include.target_path().unwrap_or(name))
}

/// The included repository that holds the path `inside` a source, and the path in there.
pub(super) fn in_include<'a>(source: Source<'a>, inside: &str) -> Option<(Include<'a>, String)> {
    let mut found = None;
    for include in source.includes().iter() {
        let place = place_of(include);
        // What is copied to the top mixes with the source's own files.
        if let Some(rest) = path::within(&place, inside).filter(|_| !place.is_empty()) {
            found = Some((
                include,
                clamped(&format!("{}/{rest}", include.source_path())),
            ));
        }
    }
    found
}

/// The files that a `sparseCheckout` keeps. Without one, all are kept.
#[derive(Clone, Debug, Default)]
pub(super) struct Sparse {
    /// go-git compares text and not whole names, so `apps` also keeps `apps-old`.
    prefixes: Vec<String>,
}

impl Sparse {
    /// `top` is where the source's paths start.
    pub(super) fn of(source: Source<'_>, top: &str) -> Sparse {
        let top = top.trim_end_matches('/');
        let mut prefixes = Vec::new();
        for directory in source.sparse_checkout().strings() {
            if holds_variable(directory) {
                return Sparse::default();
            }
            prefixes.push(path::child(
                top,
                directory.strip_prefix("./").unwrap_or(directory),
            ));
        }
        Sparse { prefixes }
    }

    pub(super) fn keeps_all(&self) -> bool {
        self.prefixes.is_empty()
    }

    pub(super) fn keeps_file(&self, file: &str) -> bool {
        self.keeps_all() || self.prefixes.iter().any(|prefix| file.starts_with(prefix))
    }

    /// Whether it keeps `at`, or anything below it.
    pub(super) fn reaches(&self, at: &str) -> bool {
        let mut prefixes = self.prefixes.iter();
        self.keeps_file(at) || prefixes.any(|prefix| path::within(at, prefix).is_some())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_never_leaves_its_source() {
        for written in ["../a/b", "/a//b/", "./x/../../../a/./b", "a/c/../b"] {
            assert_eq!(clamped(written), "a/b", "{written}");
        }
        assert_eq!(clamped("../.."), "");
    }
}
