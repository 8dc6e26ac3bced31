//! Shell patterns. They are matched directly, since most are used once and a regex is slow to build.

use crate::limits;

pub(crate) fn is_pattern(text: &str) -> bool {
    crate::holes::known_part(text).contains(['*', '?', '['])
}

/// A pattern that matches only `text`.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if matches!(character, '*' | '?' | '[' | '\\') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub(crate) fn matches(mut pattern: &str, mut text: &str) -> bool {
    if pattern.len() > limits::SHORT_TEXT {
        return pattern == text;
    }
    let mut last_star = None;
    while let Some(character) = text.chars().next() {
        if let Some(rest) = pattern.strip_prefix('*') {
            pattern = rest;
            last_star = Some((pattern, text));
        } else if let Some(rest) = after_match(pattern, character) {
            pattern = rest;
            text = &text[character.len_utf8()..];
        } else if let Some((after_star, covered)) = last_star {
            let mut characters = covered.chars();
            characters.next();
            (pattern, text) = (after_star, characters.as_str());
            last_star = Some((pattern, text));
        } else {
            return false;
        }
    }
    pattern.bytes().all(|byte| byte == b'*')
}

/// The rest of `pattern`, if its first element matches `character`.
fn after_match(pattern: &str, character: char) -> Option<&str> {
    let mut rest = pattern.chars();
    let is_match = match rest.next()? {
        '?' => true,
        '\\' => rest.next()? == character,
        '[' if rest.as_str().contains(']') => return after_class(rest.as_str(), character),
        literal => literal == character,
    };
    is_match.then_some(rest.as_str())
}

fn after_class(pattern: &str, character: char) -> Option<&str> {
    if let Some(rest) = pattern.strip_prefix("[:space:]]") {
        return character.is_whitespace().then_some(rest);
    }
    let (class, rest) = pattern.split_once(']')?;
    let members: Vec<char> = class.trim_start_matches(['!', '^']).chars().collect();
    let is_in_range =
        |range: &[char]| range[1] == '-' && (range[0]..=range[2]).contains(&character);
    let is_member = members.contains(&character) || members.windows(3).any(is_in_range);
    (is_member != class.starts_with(['!', '^'])).then_some(rest)
}
