//! Case, abbreviation and wrapping.
//!
//! Follows Sprig's `strings.go` and `functions.go`, which hand most of these to the goutils and
//! xstrings libraries.

use super::{Function, count, function};
use crate::error::Result;
use crate::limits;
use crate::machine::Machine;
use crate::value::Value;

pub(super) const FUNCTIONS: &[Function] = &[
    function("title", "s", |machine, a| {
        Ok(map_initials(
            letters(machine, &a[0])?,
            ends_title_word,
            str::to_uppercase,
        ))
    }),
    function("untitle", "s", |machine, a| {
        Ok(map_initials(
            letters(machine, &a[0])?,
            char::is_whitespace,
            str::to_lowercase,
        ))
    }),
    function("swapcase", "s", |machine, a| {
        Ok(swap_case(letters(machine, &a[0])?).into())
    }),
    function("initials", "s", |_, a| {
        Ok(a[0]
            .str()
            .split_whitespace()
            .filter_map(|word| word.chars().next())
            .collect::<String>()
            .into())
    }),
    function("snakecase", "s", |machine, a| {
        Ok(lower_words(letters(machine, &a[0])?, '_').into())
    }),
    function("kebabcase", "s", |machine, a| {
        Ok(lower_words(letters(machine, &a[0])?, '-').into())
    }),
    function("camelcase", "s", |machine, a| {
        Ok(pascal_case(letters(machine, &a[0])?).into())
    }),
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

/// The string, paid for as one that is gone through letter by letter.
fn letters<'v>(machine: &mut Machine<'_>, string: &'v Value) -> Result<&'v str> {
    machine.budget.letters(string.str().len())?;
    Ok(string.str())
}

fn map_initials(
    string: &str,
    separates: impl Fn(char) -> bool,
    change: fn(&str) -> String,
) -> Value {
    let mut out = String::with_capacity(string.len());
    for word in string.split_inclusive(separates) {
        let (initial, rest) = word.split_at(word.ceil_char_boundary(1));
        out.push_str(&change(initial));
        out.push_str(rest);
    }
    out.into()
}

/// What separates words for Go's `strings.Title`.
fn ends_title_word(letter: char) -> bool {
    letter.is_whitespace() || (letter.is_ascii() && !letter.is_alphanumeric() && letter != '_')
}

fn swap_case(string: &str) -> String {
    let mut out = String::with_capacity(string.len());
    for letter in string.chars() {
        if letter.is_uppercase() {
            out.extend(letter.to_lowercase());
        } else {
            out.extend(letter.to_uppercase());
        }
    }
    out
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
        let after = &letters[index + 1..];
        let starts_word = match before {
            None => false,
            Some(before) if letter.is_uppercase() => {
                !before.is_uppercase() || lower_case_follows(letter, after)
            }
            Some(before) => {
                letter.is_numeric()
                    && !before.is_numeric()
                    && !word_is_numeric
                    && lower_case_follows(letter, after)
            }
        };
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

/// Whether a lower-case letter comes after `letter` or, if that is a digit, after its whole number.
fn lower_case_follows(letter: char, after: &[char]) -> bool {
    after
        .iter()
        .find(|next| !(letter.is_numeric() && next.is_numeric()))
        .is_some_and(|next| next.is_lowercase())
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

/// At most `width` bytes from about `offset`, with `...` for what is cut at either end. Sprig
/// leaves the string whole if `width` has no room for the dots and one letter.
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
