//! Keeps a repository's text as text, whatever format it is written into.

/// `text` on one line, with a stand-in for each character that is invisible or reorders others.
pub fn one_line(text: &str) -> String {
    let shown = |character| match character {
        '\n' | '\r' | '\t' | '\u{2028}' | '\u{2029}' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => '\u{fffd}',
        _ if char::is_control(character) => '\u{fffd}',
        _ => character,
    };
    text.chars().map(shown).collect()
}

/// For HTML and XML, as content or in a quoted attribute.
pub fn markup(text: &str) -> String {
    let text = one_line(text).replace('&', "&amp;");
    text.replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// For inline Markdown as GitHub shows it, also in a table: no links, formulas or mentions.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in one_line(text).chars() {
        let is_syntax = "\\`*_[]<>&|~$#".contains(character);
        let starts_link = [('.', "www"), ('/', ":")]
            .iter()
            .any(|&(next, start)| next == character && escaped.ends_with(start));
        if is_syntax || starts_link {
            escaped.push('\\');
        }
        escaped.push(character);
        if character == '@' {
            // A backslash does not stop a mention; an invisible joiner does.
            escaped.push_str("&#8288;");
        }
    }
    escaped
}

/// Advice whose backticks mark commands, as HTML or Markdown by `escape`.
pub fn with_code(text: &str, escape: fn(&str) -> String) -> String {
    if text.matches('`').count() % 2 == 1 {
        return escape(text);
    }
    let piece = |(index, piece)| match index % 2 {
        0 => escape(piece),
        _ => format!("<code>{}</code>", escape(piece)),
    };
    text.split('`').enumerate().map(piece).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_are_replaced_and_scripts_are_kept() {
        assert_eq!(
            one_line("a\nb\u{1b}[0m\u{202e}波"),
            "a b\u{fffd}[0m\u{fffd}波"
        );
    }

    #[test]
    fn only_paired_backticks_mark_code() {
        assert_eq!(with_code("run `a<b`", markup), "run <code>a&lt;b</code>");
        assert_eq!(with_code("a`b", markdown), "a\\`b");
    }
}
