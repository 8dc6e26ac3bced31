//! Programs that print or cut text, as far as scripts use them to work out names and paths.

use super::state::{Shell, Status};
use super::words::unescape;
use crate::commands::{Arguments, Flags};
use crate::reader::Reader;
use crate::stream::{ABSENT, Piece};
use crate::{holes, limits};

const GREP: Flags = Flags {
    short: &[],
    switches: &["q", "v", "E", "F", "w", "x", "i", "c", "o", "s", "quiet"],
};
const LINES: Flags = Flags {
    short: &[],
    switches: &["u", "r", "z", "V", "l", "1"],
};

impl Reader<'_> {
    pub(super) fn run_text_tool(
        &mut self,
        shell: &mut Shell,
        program: &str,
        words: &[String],
    ) -> Option<Status> {
        let text = match (program, words) {
            ("echo", _) => echo(words),
            ("printf", [flag, name, format, values @ ..]) if flag == "-v" => {
                shell.set(name, self.afford(printf(format, values)));
                return Some(Status::Success);
            }
            ("printf", [format, values @ ..]) => printf(format, values),
            ("seq", [last]) => sequence("1", last)?.join("\n") + "\n",
            ("seq", [first, last]) => sequence(first, last)?.join("\n") + "\n",
            ("grep", _) => return Some(self.grep(shell, &Arguments::parse(words, &GREP))),
            ("sort" | "uniq" | "head" | "tail" | "cut" | "tr" | "wc", _) => {
                let arguments = Arguments::parse(words, &LINES);
                let files = if program == "tr" {
                    Vec::new()
                } else {
                    arguments.words()
                };
                let input = self.open_all(&shell.directory, &files);
                match self.text_of(input) {
                    text if text == ABSENT && program == "wc" => "0\n".to_owned(),
                    text if text == ABSENT => text,
                    text if holes::has_hole(&text) => return None,
                    text => edit_lines(program, &arguments, &text)?,
                }
            }
            _ => return None,
        };
        self.write(vec![Piece::Text(text)]);
        Some(Status::Success)
    }

    fn grep(&mut self, shell: &Shell, arguments: &Arguments) -> Status {
        let words = arguments.words();
        let (wanted, files) = words.split_first().unwrap_or((&"", &[]));
        let input = self.open_all(&shell.directory, files);
        let text = self.text_of(input);
        if text.trim() == ABSENT {
            self.write(vec![Piece::Text(text)]);
            return Status::Failure;
        }
        let is_literal =
            !wanted.is_empty() && !wanted.contains(['^', '$', '*', '[', '\\', '|', '(', '+', '?']);
        if !is_literal
            || holes::has_hole(&text)
            || !arguments.has_only(&["q", "v", "E", "F", "s", "quiet"])
        {
            self.write(vec![Piece::output_of("grep")]);
            return Status::Unknown;
        }
        let lines = text.split_inclusive('\n');
        let kept: String = lines
            .filter(|line| line.contains(wanted) != arguments.has("v"))
            .collect();
        let status = Status::of(Some(!kept.is_empty()));
        if !arguments.has("q") {
            self.write(vec![Piece::Text(kept)]);
        }
        status
    }
}

fn echo(words: &[String]) -> String {
    let is_flag = |word: &&String| matches!(word.as_str(), "-n" | "-e" | "-en" | "-ne");
    let (flags, words) = words.split_at(words.iter().take_while(is_flag).count());
    let (flags, text) = (flags.concat(), words.join(" "));
    let text = if flags.contains('e') {
        unescape(&text)
    } else {
        text
    };
    if flags.contains('n') {
        text
    } else {
        text + "\n"
    }
}

fn printf(format: &str, mut values: &[String]) -> String {
    let format = unescape(format);
    let mut text = String::new();
    loop {
        let before = values.len();
        let mut rest = format.as_str();
        while let Some((head, tail)) = rest.split_once('%') {
            text.push_str(head);
            let Some(end) = tail.find(|next: char| next.is_ascii_alphabetic() || next == '%')
            else {
                return holes::UNKNOWN.to_owned();
            };
            text.push_str(match &tail[..=end] {
                "%" => "%",
                "s" | "d" | "b" | "q" => values.split_off_first().map_or("", String::as_str),
                _ => values.split_off_first().map_or("", |_| holes::UNKNOWN),
            });
            rest = &tail[end + 1..];
        }
        text.push_str(rest);
        if values.is_empty() || values.len() == before || text.len() > limits::TEXT {
            return text;
        }
    }
}

/// The numbers from `first` to `last`, or one hole if they are more than a loop may have.
pub(super) fn sequence(first: &str, last: &str) -> Option<Vec<String>> {
    let (first, last) = (first.parse::<u32>().ok()?, last.parse::<u32>().ok()?);
    Some(match last.saturating_sub(first) as usize >= limits::TURNS {
        true => vec![holes::UNKNOWN.to_owned()],
        false => (first..=last).map(|number| number.to_string()).collect(),
    })
}

fn edit_lines(program: &str, arguments: &Arguments, text: &str) -> Option<String> {
    let mut lines: Vec<&str> = text.lines().collect();
    let count = || {
        arguments
            .value("n")
            .or(arguments.has("1").then_some("1"))
            .filter(|count| !count.starts_with('+'))?
            .parse::<usize>()
            .ok()
    };
    match program {
        "sort" => {
            lines.sort_unstable();
            if arguments.has("u") {
                lines.dedup();
            }
            if arguments.has("r") {
                lines.reverse();
            }
        }
        "uniq" => lines.dedup(),
        "head" => lines.truncate(count()?),
        "tail" => _ = lines.drain(..lines.len().saturating_sub(count()?)),
        "wc" => return arguments.has("l").then(|| format!("{}\n", lines.len())),
        "tr" => return translate(arguments, text),
        _ => {
            let separator = arguments.value("d")?;
            let index = arguments
                .value("f")?
                .parse::<usize>()
                .ok()?
                .checked_sub(1)?;
            for line in lines.iter_mut().filter(|line| line.contains(separator)) {
                *line = line.split(separator).nth(index).unwrap_or_default();
            }
        }
    }
    Some(lines.iter().flat_map(|line| [line, "\n"]).collect())
}

fn translate(arguments: &Arguments, text: &str) -> Option<String> {
    let one = |set: &str| unescape(set).parse::<char>().ok();
    match (arguments.value("d"), arguments.words().as_slice()) {
        (Some(set), []) => Some(text.replace(one(set)?, "")),
        (None, ["[:upper:]" | "A-Z", "[:lower:]" | "a-z"]) => Some(text.to_lowercase()),
        (None, ["[:lower:]" | "a-z", "[:upper:]" | "A-Z"]) => Some(text.to_uppercase()),
        (None, [from, to]) => Some(text.replace(one(from)?, &one(to)?.to_string())),
        _ => None,
    }
}

/// `text` after `s/from/to/`, where `from` is plain text.
pub(super) fn sed(script: &str, text: &str) -> Option<String> {
    let mut rest = script.strip_prefix('s')?.chars();
    let separator = rest.next()?;
    let parts: Vec<&str> = rest.as_str().split(separator).collect();
    let [from, to, flags @ ("" | "g")] = parts.as_slice() else {
        return None;
    };
    let from = from.replace("\\.", ".");
    let is_plain =
        !from.is_empty() && !from.contains(['^', '*', '[', '\\', '(', '+']) && !from.ends_with('$');
    let size = text.len() + text.matches(&from).count() * to.len();
    let count = if *flags == "g" { usize::MAX } else { 1 };
    (is_plain && !to.contains(['&', '\\']) && size <= limits::TEXT).then(|| {
        text.split_inclusive('\n')
            .map(|line| line.replacen(&from, to, count))
            .collect()
    })
}
