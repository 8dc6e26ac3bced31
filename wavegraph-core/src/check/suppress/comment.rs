//! Comments of the form `# wavegraph: ignore[rule, rule] reason`, and the lines that they cover.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

pub(super) const MARKER: &str = "wavegraph:";

/// Openers of YAML, HCL and Go template comments, then the rules and the reason.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?:^|[ \t])(#|//|(?:\{\{-? *)?/\*)[ \t]*wavegraph:[ \t]*ignore(?-u:\b)(?:\[([^\]]*)\])?(.*)";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Comment<'a> {
    pub(super) rules: Vec<&'a str>,
    pub(super) has_reason: bool,
    /// The comment's own bytes.
    pub(super) written: Range<usize>,
    pub(super) covers: Range<usize>,
}

struct Line<'a> {
    start: usize,
    text: &'a str,
}

impl Line<'_> {
    fn indent(&self) -> usize {
        self.text.len() - self.text.trim_start().len()
    }

    fn is_code(&self) -> bool {
        let text = self.text.trim_start().trim_start_matches(['{', '-', ' ']);
        !self.text.trim().is_empty()
            && !["#", "//", "/*"]
                .iter()
                .any(|opener| text.starts_with(opener))
    }

    fn is_separator(&self) -> bool {
        self.text.starts_with("---")
    }

    fn is_item(&self) -> bool {
        self.text.trim_start().starts_with("- ")
    }

    /// Whether `other`, a later line, is part of what this one opens. YAML lets a list keep its key's indent.
    fn holds(&self, other: &Line) -> bool {
        let is_own_list = other.indent() == self.indent() && other.is_item() && !self.is_item();
        !other.is_separator() && (!other.is_code() || other.indent() > self.indent() || is_own_list)
    }
}

/// A comment covers the line that it ends, or else the next, with all that is nested under that line.
/// In YAML, one that comes before everything else in its document covers the document.
pub(super) fn find(text: &str, is_yaml: bool) -> Vec<Comment<'_>> {
    let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(end, _)| end + 1));
    let lines: Vec<Line> = starts
        .zip(text.split_inclusive('\n'))
        .map(|(start, text)| Line { start, text })
        .collect();
    let mut comments: Vec<Comment> = Vec::new();
    // Those from this index on have yet to meet the line that they cover.
    let mut waiting = 0;
    let mut in_document = !is_yaml;
    for (index, line) in lines.iter().enumerate() {
        let leads_document = !in_document && waiting < comments.len();
        comments.extend(parse(line));
        if line.is_separator() {
            in_document = !is_yaml;
        } else if line.is_code() {
            in_document = true;
            if waiting < comments.len() {
                let ends = |other: &&Line| {
                    if leads_document {
                        other.is_separator()
                    } else {
                        !line.holds(other)
                    }
                };
                let end = lines[index + 1..]
                    .iter()
                    .find(ends)
                    .map_or(text.len(), |after| after.start);
                for comment in &mut comments[waiting..] {
                    // A fault of a file as a whole points at its first line, which may be the comment.
                    comment.covers = comment.written.start.min(line.start)..end;
                }
                waiting = comments.len();
            }
        }
    }
    comments
}

fn parse<'a>(line: &Line<'a>) -> Option<Comment<'a>> {
    let found = DIRECTIVE.captures(line.text)?;
    let rules = found.get(2).map_or("", |rules| rules.as_str());
    Some(Comment {
        rules: rules
            .split(',')
            .map(str::trim)
            .filter(|rule| !rule.is_empty())
            .collect(),
        has_reason: found[3].contains(char::is_alphanumeric),
        written: line.start + found.get(1)?.start()..line.start + line.text.trim_end().len(),
        covers: 0..0,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOTE: &str = "# wavegraph: ignore[a] why";

    fn covered(text: &str, is_yaml: bool) -> String {
        let text = text.replace('%', NOTE);
        text[find(&text, is_yaml)[0].covers.clone()].replace(NOTE, "%")
    }

    #[test]
    fn a_comment_covers_its_line_and_what_is_nested_there() {
        assert_eq!(
            covered("a: 1\nb: %\n  c: 2\n\n  d: 3\ne: 4\n", true),
            "b: %\n  c: 2\n\n  d: 3\n"
        );
        assert_eq!(covered("a: 1 %\nb: 2\n", true), "a: 1 %\n");
        assert_eq!(
            covered("a: 1\r\n%\r\nb:\r\n- c\r\nd: 2", true),
            "%\r\nb:\r\n- c\r\n"
        );
        assert_eq!(covered("a:\n- b %\n- c\n", true), "- b %\n");
        assert_eq!(
            covered("%\nresource {\n  a = 1\n}\nother {}\n", false),
            "%\nresource {\n  a = 1\n"
        );
    }

    #[test]
    fn a_leading_comment_covers_one_document() {
        assert_eq!(
            covered("a: 1\n---\n%\nb: 2\nc: 3\n---\nd: 4\n", true),
            "%\nb: 2\nc: 3\n"
        );
        assert_eq!(
            covered("%\n---\na: 1\nb: 2\n---\nc: 3\n", true),
            "%\n---\na: 1\nb: 2\n"
        );
    }

    #[test]
    fn rules_and_reasons_are_read_from_every_kind_of_comment() {
        let read = |text| {
            find(text, true)
                .pop()
                .map(|comment| (comment.rules, comment.has_reason))
        };
        assert_eq!(
            read("// wavegraph: ignore[a, b] 理由"),
            Some((vec!["a", "b"], true))
        );
        assert_eq!(
            read("{{- /* wavegraph: ignore[a] */ -}}"),
            Some((vec!["a"], false))
        );
        assert_eq!(read("# wavegraph: ignore everything"), Some((vec![], true)));
        assert_eq!(read("wavegraph: ignore[a] is a key"), None);
        assert_eq!(read("# wavegraph: ignores nothing"), None);
    }
}
