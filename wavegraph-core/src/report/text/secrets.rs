//! Keeps secret values out of snippets. This goes by text, since the file may not parse.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use wavegraph_source::{FileId, SourceFile};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static HOLDS_SECRETS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r#"kind["']?\s*:\s*["']?Secret\b|secretGenerator|stringData|"kubernetes_secret"#)
});
static ONLY_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"^[\s-]*"?(apiVersion|kind|name|namespace|argocd\.argoproj\.io/[\w-]+)"?\s*:\s*["']?[\w./-]+["']?,?\s*$"#,
    )
});
static LOOKS_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r#"(?i)(password|passwd|token|(secret|private|api|access)_?key|client_?secret)["']?\s*[:=]\s*\S|://[^/\s@]+:[^\s@]+@"#,
    )
});

/// The documents of each file that may hold secrets. A large file may have thousands of snippets.
#[derive(Default)]
pub(super) struct Secrets(FxHashMap<FileId, Vec<Range<usize>>>);

impl Secrets {
    /// Whether the line at `line` of `file` might hold a secret value.
    pub(super) fn may_be_in(&mut self, file: &SourceFile, line: Range<usize>) -> bool {
        let documents = self
            .0
            .entry(file.id)
            .or_insert_with(|| secret_documents(&file.text));
        let next = documents.partition_point(|document| document.end <= line.start);
        let is_in_document = documents
            .get(next)
            .is_some_and(|document| document.start <= line.start);
        let text = &file.text[line];
        LOOKS_SECRET.is_match(text) || is_in_document && !ONLY_NAMES.is_match(text)
    }
}

fn secret_documents(text: &str) -> Vec<Range<usize>> {
    let separators = text.match_indices("\n---").map(|(at, _)| at + 1);
    let mut documents = Vec::new();
    let mut start = 0;
    for end in separators.chain([text.len()]) {
        if HOLDS_SECRETS.is_match(&text[start..end]) {
            documents.push(start..end);
        }
        start = end;
    }
    documents
}
