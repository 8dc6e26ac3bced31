//! What each operator of `${…}` does to a value.

use globset::GlobBuilder;

use super::expand::GROWTH;

/// Trimming tries every cut of a value, which takes time in the square of its length.
pub(super) const LONGEST_TRIMMED: usize = 4096;
/// Compiling a pattern takes about as long as searching this many bytes.
const PATTERN_COST: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Occurrence {
    First,
    All,
    Prefix,
    Suffix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Identity,
    Length,
    Default,
    Slice,
    Case { upper: bool, all: bool },
    Trim { suffix: bool, longest: bool },
    Replace(Occurrence),
}

impl Operator {
    /// Each spelling comes before those that it starts with. Unlike a shell, Flux reads `:?` and
    /// `:+` as defaults too.
    pub(super) const SPELLINGS: [(&str, Operator); 18] = [
        (":=", Operator::Default),
        (":-", Operator::Default),
        (":?", Operator::Default),
        (":+", Operator::Default),
        ("=", Operator::Default),
        (":", Operator::Slice),
        (
            "^^",
            Operator::Case {
                upper: true,
                all: true,
            },
        ),
        (
            "^",
            Operator::Case {
                upper: true,
                all: false,
            },
        ),
        (
            ",,",
            Operator::Case {
                upper: false,
                all: true,
            },
        ),
        (
            ",",
            Operator::Case {
                upper: false,
                all: false,
            },
        ),
        (
            "##",
            Operator::Trim {
                suffix: false,
                longest: true,
            },
        ),
        (
            "#",
            Operator::Trim {
                suffix: false,
                longest: false,
            },
        ),
        (
            "%%",
            Operator::Trim {
                suffix: true,
                longest: true,
            },
        ),
        (
            "%",
            Operator::Trim {
                suffix: true,
                longest: false,
            },
        ),
        ("//", Operator::Replace(Occurrence::All)),
        ("/#", Operator::Replace(Occurrence::Prefix)),
        ("/%", Operator::Replace(Occurrence::Suffix)),
        ("/", Operator::Replace(Occurrence::First)),
    ];

    /// The work of applying it to `value`, in bytes searched.
    pub(super) fn cost(self, value: &str) -> usize {
        match self {
            Operator::Trim { .. } => PATTERN_COST + value.len() * value.len() / 16,
            _ => value.len(),
        }
    }

    /// The result, or `None` if it would be too long.
    pub(super) fn apply(self, value: &str, arguments: &[String]) -> Option<String> {
        let first = arguments.first().map_or("", String::as_str);
        let second = arguments.get(1).map(String::as_str);
        Some(match self {
            Operator::Default if value.is_empty() => first.to_owned(),
            Operator::Identity | Operator::Default => value.to_owned(),
            Operator::Length => value.len().to_string(),
            Operator::Slice => slice(value, first, second).unwrap_or(value).to_owned(),
            Operator::Case { upper, all } => {
                let end = if all {
                    value.len()
                } else {
                    value.chars().next().map_or(0, char::len_utf8)
                };
                let (head, tail) = value.split_at(end);
                (if upper {
                    head.to_uppercase()
                } else {
                    head.to_lowercase()
                }) + tail
            }
            Operator::Trim { suffix, longest } => trim(value, first, suffix, longest)
                .unwrap_or(value)
                .to_owned(),
            Operator::Replace(occurrence) => replace(value, first, second, occurrence)?,
        })
    }
}

fn slice<'a>(value: &'a str, start: &str, length: Option<&str>) -> Option<&'a str> {
    let start: isize = start.parse().ok()?;
    let start = usize::try_from(start).unwrap_or_else(|_| value.len().saturating_add_signed(start));
    let length = length.map_or(Some(usize::MAX), |length| length.parse().ok())?;
    value.get(start.min(value.len())..start.saturating_add(length).min(value.len()))
}

fn trim<'a>(value: &'a str, pattern: &str, suffix: bool, longest: bool) -> Option<&'a str> {
    let glob = GlobBuilder::new(pattern)
        .backslash_escape(true)
        .build()
        .ok()?
        .compile_matcher();
    let mut rests = (1..=value.len()).filter_map(|length| {
        let (head, tail) =
            value.split_at_checked(if suffix { value.len() - length } else { length })?;
        let (cut, rest) = if suffix { (tail, head) } else { (head, tail) };
        glob.is_match(cut).then_some(rest)
    });
    if longest {
        rests.next_back()
    } else {
        rests.next()
    }
}

fn replace(value: &str, old: &str, new: Option<&str>, occurrence: Occurrence) -> Option<String> {
    let unchanged = || value.to_owned();
    Some(match (occurrence, new) {
        (Occurrence::First, _) => value.replacen(old, new.unwrap_or_default(), 1),
        (Occurrence::All, _) => {
            let new = new.unwrap_or_default();
            (value.matches(old).count().saturating_mul(new.len()) <= GROWTH)
                .then(|| value.replace(old, new))?
        }
        (Occurrence::Prefix, Some(new)) => value
            .strip_prefix(old)
            .map_or_else(unchanged, |rest| [new, rest].concat()),
        (Occurrence::Suffix, Some(new)) => value
            .strip_suffix(old)
            .map_or_else(unchanged, |rest| [rest, new].concat()),
        (_, None) => unchanged(),
    })
}
