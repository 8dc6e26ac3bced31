//! Keeps secret values out of snippets. This goes by text, since the file may not parse.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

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

/// Whether the line at `line` of `text` might hold a secret value.
pub(super) fn may_be_secret(text: &str, line: Range<usize>) -> bool {
    let start = text[..line.start].rfind("\n---").unwrap_or(0);
    let end = text[line.end..]
        .find("\n---")
        .map_or(text.len(), |next| line.end + next);
    LOOKS_SECRET.is_match(&text[line.clone()])
        || HOLDS_SECRETS.is_match(&text[start..end]) && !ONLY_NAMES.is_match(&text[line])
}
