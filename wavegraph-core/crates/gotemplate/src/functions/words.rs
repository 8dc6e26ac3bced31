//! Case, abbreviation and wrapping.

use super::{Function, count, function};
use crate::error::Result;
use crate::limits;
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("title", "s", |_, a| {
        let separates = |letter: char| {
            letter.is_whitespace()
                || (letter.is_ascii() && !letter.is_alphanumeric() && letter != '_')
        };
        Ok(map_initials(a[0].str(), separates, str::to_uppercase))
    }),
    function("untitle", "s", |_, a| {
        Ok(map_initials(
            a[0].str(),
            char::is_whitespace,
            str::to_lowercase,
        ))
    }),
    function("swapcase", "s", |_, a| {
        let swap = |letter: char| {
            if letter.is_uppercase() {
                letter.to_lowercase().to_string()
            } else {
                letter.to_uppercase().to_string()
            }
        };
        Ok(a[0].str().chars().map(swap).collect::<String>().into())
    }),
    function("initials", "s", |_, a| {
        Ok(a[0]
            .str()
            .split_whitespace()
            .filter_map(|word| word.chars().next())
            .collect::<String>()
            .into())
    }),
    function("snakecase", "s", |_, a| {
        Ok(lower_words(a[0].str(), '_').into())
    }),
    function("kebabcase", "s", |_, a| {
        Ok(lower_words(a[0].str(), '-').into())
    }),
    function("camelcase", "s", |_, a| Ok(pascal_case(a[0].str()).into())),
    function("abbrev", "is", |_, a| {
        Ok(abbreviate(a[1].str(), 0, count(&a[0])).into())
    }),
    function("abbrevboth", "iis", |_, a| {
        Ok(abbreviate(a[2].str(), count(&a[0]), count(&a[1])).into())
    }),
    function("wrap", "is", |_, a| {
        wrap(a[1].str(), count(&a[0]), "\n", false)
    }),
    function("wrapWith", "iss", |_, a| {
        wrap(a[2].str(), count(&a[0]), a[1].str(), true)
    }),
];

fn map_initials(
    string: &str,
    separates: impl Fn(char) -> bool,
    change: fn(&str) -> String,
) -> Value {
    let changed = |word: &str| {
        let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
        change(initial) + rest
    };
    string
        .split_inclusive(separates)
        .map(changed)
        .collect::<String>()
        .into()
}

fn is_connector(letter: char) -> bool {
    matches!(letter, '-' | '_') || letter.is_whitespace()
}

/// `HTTPServer2Go` becomes `http_server2_go`. Digits go with the word before, unless lower-case
/// letters follow them.
fn lower_words(string: &str, connector: char) -> String {
    let letters: Vec<char> = string.chars().collect();
    let mut out = String::new();
    let mut word_is_numeric = false;
    for (index, &letter) in letters.iter().enumerate() {
        let before = letters[..index]
            .last()
            .filter(|before| before.is_alphanumeric());
        let lower_follows = || {
            let mut after = letters[index + 1..].iter();
            after
                .find(|next| !(letter.is_numeric() && next.is_numeric()))
                .is_some_and(|next| next.is_lowercase())
        };
        let starts_word = before.is_some_and(|before| {
            if letter.is_uppercase() {
                !before.is_uppercase() || lower_follows()
            } else {
                letter.is_numeric() && !before.is_numeric() && !word_is_numeric && lower_follows()
            }
        });
        if starts_word || before.is_none() {
            word_is_numeric = letter.is_numeric();
        }
        if starts_word || is_connector(letter) {
            out.push(connector);
        }
        if !is_connector(letter) {
            out.extend(letter.to_lowercase());
        }
    }
    out
}

/// One connector between two words is dropped, and a word starts with just one capital.
fn pascal_case(string: &str) -> String {
    let words = string.trim_start_matches(is_connector);
    let mut out = string[..string.len() - words.len()].to_owned();
    for (index, word) in words.split_inclusive(is_connector).enumerate() {
        let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
        if index > 0 && !initial.starts_with(is_connector) {
            out.pop();
        }
        let tail = if initial.starts_with(char::is_uppercase) {
            rest.trim_start_matches(char::is_uppercase)
        } else {
            rest
        };
        out.extend([
            &initial.to_uppercase(),
            &rest[..rest.len() - tail.len()].to_lowercase(),
            tail,
        ]);
    }
    out
}

fn abbreviate(string: &str, offset: usize, width: usize) -> String {
    if width < 4 || (offset > 0 && width < 7) || string.len() <= width {
        return string.to_owned();
    }
    let kept = width - 3;
    let offset = string.floor_char_boundary(offset.min(string.len() - kept));
    if offset <= 4 {
        format!("{}...", &string[..string.floor_char_boundary(kept)])
    } else {
        format!("...{}", abbreviate(&string[offset..], 0, kept))
    }
}

fn wrap(string: &str, width: usize, line_break: &str, split_words: bool) -> Result<Value> {
    let width = width.max(1);
    let mut out = String::new();
    let mut rest = string;
    while rest.len() > width {
        if let Some(after) = rest.strip_prefix(' ') {
            rest = after;
            continue;
        }
        let edge = rest.ceil_char_boundary(width);
        let (line, after) = match rest[..rest.ceil_char_boundary(width + 1)].rfind(' ') {
            Some(space) => (&rest[..space], &rest[space + 1..]),
            None if split_words => rest.split_at(edge),
            None => match rest.split_once(' ') {
                Some(parts) => parts,
                None => break,
            },
        };
        out.extend([line, line_break]);
        limits::check_size(out.len())?;
        rest = after;
    }
    Ok((out + rest).into())
}
