//! How go-yaml quotes a string, and how it orders keys.
//!
//! Follows go-yaml's `encode.go`, `emitterc.go` and `sorter.go`.

use std::cmp::Ordering;

use wavegraph_source::yaml::plain_value;
use wavegraph_source::{Form, Node, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

pub(super) fn is_printable(letter: char) -> bool {
    matches!(letter, '\n' | ' '..='~' | '\u{a0}'..='\u{2027}' | '\u{202a}'..='\u{d7ff}' | '\u{e000}'..='\u{fefe}' | '\u{ff00}'..='\u{fffd}')
}

pub(super) fn style(string: &str) -> Style {
    if !string.chars().all(is_printable) {
        Style::Double
    } else if string.contains('\n') {
        if string.ends_with(' ') || string.contains(" \n") {
            Style::Double
        } else {
            Style::Literal
        }
    } else if reads_as_another_type(string) {
        Style::Double
    } else if has_indicator(string) {
        Style::Single
    } else {
        Style::Plain
    }
}

fn reads_as_another_type(string: &str) -> bool {
    let node = Node {
        value: plain_value(string),
        form: Form::Plain,
        ..Node::default()
    };
    !matches!(node.value, Value::Str(_))
        || node.as_bool().is_some()
        || is_base_60(string)
        || is_timestamp(string)
}

fn is_digits(text: &str, lengths: std::ops::RangeInclusive<usize>) -> bool {
    lengths.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// YAML 1.1 reads `1:30` as the number 90.
fn is_base_60(string: &str) -> bool {
    let unsigned = string.strip_prefix(['+', '-']).unwrap_or(string);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    whole.split_once(':').is_some_and(|(first, rest)| {
        is_digits(first, 1..=usize::MAX)
            && is_digits(fraction, 0..=usize::MAX)
            && rest
                .split(':')
                .all(|part| is_digits(part, 1..=2) && (part.len() == 1 || part < "60"))
    })
}

fn is_timestamp(string: &str) -> bool {
    if string.as_bytes().get(4) != Some(&b'-') {
        return false;
    }
    match string.split_once(['T', 't', ' ']) {
        Some((date, time)) => is_date(date) && is_time(time, !string.contains(' ')),
        None => is_date(string),
    }
}

fn is_date(date: &str) -> bool {
    let parts: Vec<&str> = date.split('-').collect();
    let [year, month, day] = parts[..] else {
        return false;
    };
    is_digits(year, 4..=4) && is_between_one_and(12, month) && is_between_one_and(31, day)
}

fn is_between_one_and(most: u8, text: &str) -> bool {
    is_digits(text, 1..=2)
        && text
            .parse()
            .is_ok_and(|number: u8| (1..=most).contains(&number))
}

/// go-yaml reads a time with a zone after a `T`, and one without a zone after a space.
fn is_time(time: &str, needs_zone: bool) -> bool {
    let (clock, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let without_fraction = clock.split_once('.').map_or(clock, |(whole, _)| whole);
    let parts: Vec<&str> = without_fraction.split(':').collect();
    let has_zone = !zone.is_empty();
    parts.len() == 3 && parts.iter().all(|part| is_digits(part, 1..=2)) && has_zone == needs_zone
}

fn has_indicator(string: &str) -> bool {
    string.starts_with(|first| " #,[]{}&*!|>'\"%@`".contains(first))
        || string.ends_with([' ', ':'])
        || matches!(string, "-" | "?")
        || ["- ", "? ", "---", "..."]
            .iter()
            .any(|start| string.starts_with(start))
        || string.contains(": ")
        || string.contains(" #")
}

/// Letters come after everything else, and numbers go by their value.
pub(super) fn key_order(a: &str, b: &str) -> Ordering {
    key_parts(a).cmp(key_parts(b))
}

/// A run of digits, or one other character. Parts compare by their fields, in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct KeyPart {
    is_letter: bool,
    /// Zero for anything but a number that fits.
    number: u128,
    digits: usize,
    first: char,
}

fn key_parts(mut key: &str) -> impl Iterator<Item = KeyPart> {
    std::iter::from_fn(move || {
        let first = key.chars().next()?;
        let digits = key
            .find(|letter: char| !letter.is_ascii_digit())
            .unwrap_or(key.len());
        let number = key[..digits].parse().unwrap_or(0);
        key = &key[digits.max(first.len_utf8())..];
        Some(KeyPart {
            is_letter: first.is_alphabetic(),
            number,
            digits,
            first,
        })
    })
}
