//! `test`, `[` and `[[`. An answer is `None` where it cannot be known.

use super::state::{Shell, Status};
use super::syntax::{Word, literal};
use crate::reader::Reader;
use crate::stream::ABSENT;
use crate::{holes, limits, pattern};

impl Reader<'_> {
    pub(super) fn run_extended_test(&mut self, shell: &mut Shell, words: &[Word]) -> Status {
        let mut arguments = Vec::new();
        let mut is_pattern = false;
        for word in words {
            arguments.push(if is_pattern {
                self.pattern(shell, word)
            } else {
                self.text(shell, word)
            });
            is_pattern = matches!(literal(word), Some("=" | "==" | "!="));
        }
        self.run_test(shell, &arguments, true)
    }

    pub(super) fn run_test(
        &mut self,
        shell: &Shell,
        arguments: &[String],
        has_patterns: bool,
    ) -> Status {
        let words: Vec<&str> = arguments
            .iter()
            .map(|word| if word == ABSENT { "" } else { word })
            .collect();
        if words.len() > limits::NESTING {
            return Status::Unknown;
        }
        Status::of(self.test(shell, &words, has_patterns))
    }

    fn test(&mut self, shell: &Shell, words: &[&str], has_patterns: bool) -> Option<bool> {
        for (operators, decisive) in [(["||", "-o"], true), (["&&", "-a"], false)] {
            if let Some(at) = outer_operator(words, operators) {
                let left = self.test(shell, &words[..at], has_patterns);
                let right = self.test(shell, &words[at + 1..], has_patterns);
                let is_decided = left == Some(decisive) || right == Some(decisive);
                return if is_decided {
                    Some(decisive)
                } else {
                    left.and(right)
                };
            }
        }
        match words {
            [] => Some(false),
            [text] | ["-n", text] => is_empty(text).map(|is_empty| !is_empty),
            ["-z", text] => is_empty(text),
            ["!", rest @ ..] => self.test(shell, rest, has_patterns).map(|answer| !answer),
            ["(", inner @ .., ")"] => self.test(shell, inner, has_patterns),
            ["-v", name] => shell.get(name).map(|_| true),
            [operator, file] => self.test_file(shell, operator, file),
            [left, operator @ ("=" | "==" | "!="), right] => {
                let pattern = if has_patterns {
                    (*right).to_owned()
                } else {
                    pattern::escape(right)
                };
                self.matches(&pattern, left)
                    .map(|is_equal| is_equal == (*operator != "!="))
            }
            [left, operator, right] => compare(
                left.trim().parse().ok()?,
                operator,
                right.trim().parse().ok()?,
            ),
            _ => None,
        }
    }

    fn test_file(&self, shell: &Shell, operator: &str, file: &str) -> Option<bool> {
        if !matches!(operator, "-e" | "-f" | "-d" | "-r" | "-s" | "-x") {
            return None;
        }
        if self.written_to(&shell.directory, file).is_some() {
            return Some(operator != "-d");
        }
        let path = self
            .resolve(&shell.directory, file)
            .filter(|path| !holes::has_hole(path))?;
        Some(match operator {
            _ if file.is_empty() => false,
            "-d" => self.sources.is_directory(&path),
            "-f" => self.sources.is_file(&path),
            _ => self.exists(&path),
        })
    }
}

fn outer_operator(words: &[&str], operators: [&str; 2]) -> Option<usize> {
    let mut depth = 0;
    (0..words.len()).find(|&at| {
        depth += i32::from(words[at] == "(") - i32::from(words[at] == ")");
        depth == 0 && at > 0 && at + 1 < words.len() && operators.contains(&words[at])
    })
}

fn is_empty(text: &str) -> Option<bool> {
    match holes::known_part(text).is_empty() {
        true => text.is_empty().then_some(true),
        false => Some(false),
    }
}

fn compare(left: i64, operator: &str, right: i64) -> Option<bool> {
    Some(match operator {
        "-eq" => left == right,
        "-ne" => left != right,
        "-lt" => left < right,
        "-le" => left <= right,
        "-gt" => left > right,
        "-ge" => left >= right,
        _ => return None,
    })
}
