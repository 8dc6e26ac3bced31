//! Kustomize builds, as plain data.

use std::io;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use wavegraph_source::manifest::ProblemKind;
use wavegraph_source::{DiskTree, Sources, Span};

use crate::{Renderer, kustomize};

/// What one build gave.
#[derive(Debug, Default, Serialize)]
pub struct Built {
    /// The objects, in the order that they were gathered.
    pub objects: Vec<serde_json::Value>,
    /// What kustomize would refuse, each as `FILE:LINE: cause`.
    pub refused: Vec<String>,
    /// What could not be read, likewise.
    pub unread: Vec<String>,
    /// Whether it names remote content, even if the catalog stood in for that.
    pub needs_remote: bool,
}

/// Builds directories of a repository on disk, without load restrictions, sharing their bases.
pub fn build_on_disk(repository: &Path, directories: &[&str]) -> io::Result<Vec<Built>> {
    let renderer = Renderer::of(Sources::new(Arc::new(DiskTree::open(repository)?)));
    Ok(directories
        .iter()
        .map(|directory| build(&renderer, directory))
        .collect())
}

/// Builds one directory of some files, given as paths and contents.
pub fn build_in_memory(files: &[(&str, &str)], directory: &str) -> Built {
    build(
        &Renderer::of(Sources::in_memory(files.iter().copied())),
        directory,
    )
}

fn build(renderer: &Renderer, directory: &str) -> Built {
    let rendered = kustomize::build(renderer, directory, Span::NONE);
    let objects = rendered
        .objects
        .iter()
        .map(|object| serde_json::json!(object.node))
        .collect();
    let mut built = Built {
        objects,
        needs_remote: !rendered.remotes.is_empty(),
        ..Built::default()
    };
    for problem in rendered.problems {
        let place = renderer
            .sources
            .locate(problem.span)
            .map_or_else(|| directory.to_owned(), |it| it.to_string());
        let list = if problem.kind == ProblemKind::Refused {
            &mut built.refused
        } else {
            &mut built.unread
        };
        list.push(format!("{place}: {}", problem.message));
    }
    built
}
