//! After some errors the parser reads the last operand of a chain twice, and so takes exponential
//! time on nested chains. This estimates that time first.

/// How many bytes the parser may read, beyond four times the text.
const ALLOWANCE: u64 = 5_000_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode<'a> {
    Code,
    Quoted,
    /// A template's text, with the word that ends it if it is a heredoc.
    Text(Option<&'a str>),
}

struct Level<'a> {
    mode: Mode<'a>,
    /// How often a byte in it may be read.
    readings: u64,
    /// The operators of its current expression.
    operators: usize,
}

enum Change<'a> {
    Skip(usize),
    Open(Mode<'a>, usize),
    Close,
}

pub(super) fn is_affordable<'a>(text: &'a str, mode: Mode<'a>) -> bool {
    let mut budget = ALLOWANCE + 4 * text.len() as u64;
    let mut open = vec![Level {
        mode,
        readings: 1,
        operators: 0,
    }];
    let mut at = 0;
    while let Some(level) = open.last_mut().filter(|_| at < text.len()) {
        let readings = level.readings;
        let change = match level.mode {
            Mode::Code => in_code(text, at, &mut level.operators),
            mode => in_text(text, at, mode),
        };
        let length = match change {
            Change::Skip(length) => length,
            Change::Open(mode, length) => {
                // What is nested in a chain of two or more operators may be read twice.
                let readings = if level.operators > 1 {
                    readings << 1
                } else {
                    readings
                };
                open.push(Level {
                    mode,
                    readings,
                    operators: 0,
                });
                length
            }
            Change::Close => {
                open.truncate((open.len() - 1).max(1));
                1
            }
        };
        let Some(left) = budget.checked_sub(readings * length as u64) else {
            return false;
        };
        budget = left;
        at += length;
        // The parser stops by itself long before this.
        if open.len() > 1000 {
            break;
        }
    }
    true
}

fn in_code<'a>(text: &'a str, at: usize, operators: &mut usize) -> Change<'a> {
    match text.as_bytes()[at..] {
        [b'#', ..] | [b'/', b'/', ..] => Change::Skip(length_through(text, at, 1, "\n")),
        [b'/', b'*', ..] => Change::Skip(length_through(text, at, 2, "*/")),
        [b'<', b'<', ..] => {
            let length = length_through(text, at, 2, "\n");
            let word = text[at + 2..at + length].trim_start_matches('-').trim_end();
            Change::Open(Mode::Text(Some(word)), length.max(3) - 1)
        }
        [b'"', ..] => Change::Open(Mode::Quoted, 1),
        [b'(' | b'[' | b'{', ..] => Change::Open(Mode::Code, 1),
        [b')' | b']' | b'}', ..] => Change::Close,
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
            *operators += 1;
            Change::Skip(2)
        }
        [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>', ..] => {
            *operators += 1;
            Change::Skip(1)
        }
        [b'=' | b',', ..] => {
            *operators = 0;
            Change::Skip(1)
        }
        _ => Change::Skip(plain_run(text, at)),
    }
}

fn in_text<'a>(text: &str, at: usize, mode: Mode<'a>) -> Change<'a> {
    match (&text.as_bytes()[at..], mode) {
        ([b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..], _) => Change::Skip(3),
        ([b'$' | b'%', b'{', ..], _) => Change::Open(Mode::Code, 2),
        ([b'\\', ..], Mode::Quoted) => Change::Skip(2),
        ([b'"', ..], Mode::Quoted) => Change::Close,
        ([b'\n', ..], Mode::Text(Some(word)))
            if text[at + 1..].lines().next().map(str::trim) == Some(word) =>
        {
            Change::Close
        }
        _ => Change::Skip(plain_run(text, at)),
    }
}

/// The length of what opens at `at` with a mark of `opening` bytes, up to and including `end`.
fn length_through(text: &str, at: usize, opening: usize, end: &str) -> usize {
    match text[at + opening..].find(end) {
        Some(inside) => opening + inside + end.len(),
        None => text.len() - at,
    }
}

/// The length of the byte at `at` and of those after it that cannot be an operator or a delimiter.
fn plain_run(text: &str, at: usize) -> usize {
    1 + text.as_bytes()[at + 1..]
        .iter()
        .take_while(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'.' | b' '))
        .count()
}
