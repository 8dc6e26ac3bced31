//! The YAML reader on its own.

use std::io;
use std::path::Path;
use std::sync::Arc;

use crate::{DiskTree, Node, Sources, path, yaml};

/// Parses a file's bytes, and every string in it as embedded YAML, and counts the values. Each
/// value's span is located, as a finding's would be.
pub fn parse_and_locate(bytes: &[u8]) -> usize {
    fn visit(sources: &Sources, node: &Node, is_embedded: bool) -> usize {
        let embedded = (!is_embedded && node.as_str().is_some())
            .then(|| yaml::parse_embedded(sources, node).documents);
        usize::from(sources.locate(node.span).is_some())
            + node
                .children()
                .map(|child| visit(sources, child, is_embedded))
                .sum::<usize>()
            + embedded
                .iter()
                .flatten()
                .map(|document| visit(sources, document, true))
                .sum::<usize>()
    }
    let sources = Sources::in_memory([("input.yaml", bytes)]);
    let count = |documents: &[Node]| {
        documents
            .iter()
            .map(|document| visit(&sources, document, false))
            .sum()
    };
    sources
        .file("input.yaml")
        .map_or(0, |file| count(&file.yaml().documents))
}

/// Parses text, and counts its documents.
pub fn parse(text: &str) -> usize {
    yaml::parse(text, |_| Default::default()).documents.len()
}

/// Reads and parses every YAML and JSON file of a repository, one after another, and counts the documents.
pub fn parse_repository(directory: &Path) -> io::Result<usize> {
    let sources = Sources::new(Arc::new(DiskTree::open(directory)?));
    let files = sources
        .all_files()
        .iter()
        .filter(|file| matches!(path::extension(file), "yaml" | "yml" | "json"));
    Ok(files
        .filter_map(|file| sources.file(file).ok())
        .map(|file| file.yaml().documents.len())
        .sum())
}
