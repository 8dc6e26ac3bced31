//! Go's `fmt`: how values print.
//!
//! Follows Go's `src/fmt/print.go`.

use std::fmt::{self, Write};

use faster_hex::hex_string;

use super::error::{Error, Result};
use super::limits;
use super::value::{Data, Value};

/// Go's `%v`. Call `Value::measure` first: a dict may hold itself, and would print for ever.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.data {
            Data::Nil => out.write_str("<nil>"),
            Data::Bool(flag) => write!(out, "{flag}"),
            Data::Int(number) | Data::Long(number) => write!(out, "{number}"),
            Data::Float(number) => out.write_str(&shortest(*number)),
            Data::Str(text) => out.write_str(text.as_str()),
            Data::Object(object) => out.write_str(&object.printed()),
            Data::List(_) | Data::Dict(_) => out.write_str(&collection(self, &Value::to_string)),
        }
    }
}

/// `map[a:1 b:2]` or `[1 2]`, with `print` applied to keys and items alike.
fn collection(value: &Value, print: &dyn Fn(&Value) -> String) -> String {
    let mut parts = Vec::new();
    if let Some(dict) = value.as_dict() {
        for (key, item) in dict.entries().iter() {
            parts.push([print(&key.clone().into()), print(item)].join(":"));
        }
        return format!("map[{}]", parts.join(" "));
    }
    parts.extend(value.as_list().unwrap_or_default().iter().map(print));
    format!("[{}]", parts.join(" "))
}

/// Go's `%g`: a million is `1e+06`.
pub(super) fn shortest(number: f64) -> String {
    if number.is_infinite() {
        if number > 0.0 { "+Inf" } else { "-Inf" }.to_owned()
    } else if number == 0.0 || number.is_nan() || (1e-4..1e6).contains(&number.abs()) {
        number.to_string()
    } else {
        with_go_exponent(&format!("{number:e}"))
    }
}

fn with_go_exponent(scientific: &str) -> String {
    match scientific.split_once('e') {
        Some((digits, exponent)) => format!(
            "{digits}e{:+03}",
            exponent.parse::<i32>().unwrap_or_default()
        ),
        None => scientific.to_owned(),
    }
}

/// Go's `%q`.
pub(super) fn quoted(string: &str) -> String {
    let mut out = String::with_capacity(string.len() + 2);
    out.push('"');
    for letter in string.chars() {
        let _ = match letter {
            '"' | '\\' => write!(out, "\\{letter}"),
            ' '..='~' => out.write_char(letter),
            '\x07'..='\r' => write!(out, "\\{}", char::from(b"abtnvfr"[letter as usize - 7])),
            '\0'..='\x7f' => write!(out, "\\x{:02x}", letter as u32),
            _ if letter.is_control() || letter.is_whitespace() || is_invisible(letter) => {
                write!(out, "\\u{:04x}", letter as u32)
            }
            _ => out.write_char(letter),
        };
    }
    out.push('"');
    out
}

fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{e000}'..='\u{f8ff}' | '\u{feff}')
}

/// One `%` directive.
#[derive(Default)]
struct Directive<'a> {
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    verb: char,
}

impl Directive<'_> {
    fn print(&self, value: &Value) -> String {
        let body = match (&value.data, self.verb) {
            (_, 'T') => value.type_name().to_owned(),
            (Data::List(_) | Data::Dict(_), _) => {
                return collection(value, &|item| {
                    if item.is_nil() {
                        item.to_string()
                    } else {
                        self.print(item)
                    }
                });
            }
            (Data::Object(object), _) => return self.print(&object.printed().into()),
            (Data::Nil, 'v') | (Data::Bool(_), 'v' | 't') => value.to_string(),
            (Data::Nil, verb) => return format!("%!{verb}(<nil>)"),
            (Data::Str(text), 's' | 'v' | 'q' | 'x' | 'X') => self.string(text.as_str()),
            (
                Data::Int(number) | Data::Long(number),
                'v' | 'd' | 'x' | 'X' | 'o' | 'b' | 'c' | 'q',
            ) => self.integer(*number),
            (Data::Float(number), 'v' | 'g' | 'f' | 'F' | 'e') => self.float(*number),
            (_, verb) => {
                return format!(
                    "%!{verb}({}={})",
                    value.type_name(),
                    self.pad(value.to_string())
                );
            }
        };
        self.pad(body)
    }

    fn string(&self, string: &str) -> String {
        let cut = self
            .precision
            .and_then(|count| string.char_indices().nth(count));
        let string = cut.map_or(string, |(end, _)| &string[..end]);
        match self.verb {
            'q' => quoted(string),
            'v' if self.flags.contains('#') => quoted(string),
            'x' => hex_string(string.as_bytes()),
            'X' => hex_string(string.as_bytes()).to_uppercase(),
            _ => string.to_owned(),
        }
    }

    fn integer(&self, number: i64) -> String {
        let size = number.unsigned_abs();
        let letter = u32::try_from(number)
            .ok()
            .and_then(char::from_u32)
            .unwrap_or(char::REPLACEMENT_CHARACTER);
        let digits = match self.verb {
            'c' => return letter.to_string(),
            'q' => return format!("{letter:?}"),
            'x' => format!("{size:x}"),
            'X' => format!("{size:X}"),
            'o' => format!("{size:o}"),
            'b' => format!("{size:b}"),
            _ => size.to_string(),
        };
        let prefix = match (self.verb, self.flags.contains('#')) {
            ('x', true) => "0x",
            ('o', true) => "0",
            _ => "",
        };
        format!(
            "{}{prefix}{digits:0>1$}",
            self.sign(number < 0),
            self.precision.unwrap_or_default()
        )
    }

    fn float(&self, number: f64) -> String {
        let size = number.abs();
        let precision = self.precision.unwrap_or(6);
        let digits = match (self.verb, self.precision) {
            ('f' | 'F', _) => format!("{size:.precision$}"),
            ('e', _) => with_go_exponent(&format!("{size:.precision$e}")),
            (_, None) => shortest(size),
            (_, Some(digits)) => shortest(
                format!("{size:.*e}", digits.saturating_sub(1))
                    .parse()
                    .unwrap_or(size),
            ),
        };
        [self.sign(number < 0.0), &digits].concat()
    }

    fn sign(&self, negative: bool) -> &'static str {
        if negative {
            "-"
        } else if self.flags.contains('+') && self.verb != 'v' {
            "+"
        } else if self.flags.contains(' ') {
            " "
        } else {
            ""
        }
    }

    fn pad(&self, mut body: String) -> String {
        if self.width == 0 {
            return body;
        }
        let missing = self.width.saturating_sub(body.chars().count());
        if self.flags.contains('-') {
            body.push_str(&" ".repeat(missing));
        } else if self.flags.contains('0') {
            body.insert_str(
                usize::from(body.starts_with(['+', '-'])),
                &"0".repeat(missing),
            );
        } else {
            body.insert_str(0, &" ".repeat(missing));
        }
        body
    }
}

/// Reads a format string and hands out its arguments.
struct Reader<'a> {
    rest: &'a str,
    values: &'a [Value],
    next: usize,
    reordered: bool,
}

impl<'a> Reader<'a> {
    fn take(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(
            self.rest
                .find(|letter| !wanted(letter))
                .unwrap_or(self.rest.len()),
        );
        self.rest = rest;
        taken
    }

    fn eat(&mut self, letter: char) -> bool {
        let Some(rest) = self.rest.strip_prefix(letter) else {
            return false;
        };
        self.rest = rest;
        true
    }

    fn value(&mut self) -> Option<&'a Value> {
        let value = self.values.get(self.next)?;
        self.next += 1;
        Some(value)
    }

    /// Reads an argument index such as `[2]`, if there is one. Go counts them from one.
    fn position(&mut self) {
        if self.eat('[') {
            self.next = self
                .take(|letter| letter.is_ascii_digit())
                .parse()
                .unwrap_or(1_usize)
                .saturating_sub(1);
            self.reordered = true;
            self.eat(']');
        }
    }

    /// A width or a precision: digits, or `*` for the next argument. Zero if there is none.
    fn number(&mut self) -> Result<usize> {
        const WIDEST: usize = 1000;
        self.position();
        let number = if self.eat('*') {
            self.value()
                .and_then(Value::as_int)
                .unwrap_or_default()
                .unsigned_abs() as usize
        } else {
            self.take(|letter| letter.is_ascii_digit())
                .parse()
                .unwrap_or_default()
        };
        if number > WIDEST {
            Err(Error::limit(format!(
                "pads to more than {WIDEST} characters"
            )))
        } else {
            Ok(number)
        }
    }

    fn directive(&mut self) -> Result<Option<Directive<'a>>> {
        let flags = self.take(|letter| "+-# 0".contains(letter));
        let width = self.number()?;
        let precision = if self.eat('.') {
            Some(self.number()?)
        } else {
            None
        };
        self.position();
        let Some(verb) = self.rest.chars().next() else {
            return Ok(None);
        };
        self.rest = &self.rest[verb.len_utf8()..];
        Ok(Some(Directive {
            flags,
            width,
            precision,
            verb,
        }))
    }
}

/// Go's `Sprintf`. The values must have been measured.
pub(super) fn printf(format: &str, values: &[Value]) -> Result<String> {
    let mut reader = Reader {
        rest: format,
        values,
        next: 0,
        reordered: false,
    };
    let mut out = String::new();
    loop {
        out.push_str(reader.take(|letter| letter != '%'));
        if !reader.eat('%') {
            break;
        }
        match reader.directive()? {
            None => out.push_str("%!(NOVERB)"),
            Some(Directive { verb: '%', .. }) => out.push('%'),
            Some(directive) => match reader.value() {
                Some(value)
                    if value.is_collection()
                        && directive.width + directive.precision.unwrap_or_default() > 0 =>
                {
                    return Err(Error::unsupported("`printf` with a width on a collection"));
                }
                Some(value) => out.push_str(&directive.print(value)),
                None => out.push_str(&format!("%!{}(MISSING)", directive.verb)),
            },
        }
        limits::check_size(out.len())?;
    }
    if !reader.reordered && reader.next < values.len() {
        let unused: Vec<String> = values[reader.next..].iter().map(with_type).collect();
        out.push_str(&format!("%!(EXTRA {})", unused.join(", ")));
    }
    Ok(out)
}

/// How Go shows an argument that the format did not use.
fn with_type(value: &Value) -> String {
    if value.is_nil() {
        value.to_string()
    } else {
        format!("{}={value}", value.type_name())
    }
}
