//! Command lines, as Go's pflag and getopt read them.

use crate::holes;

/// What must be known of a program's flags to tell them from its operands.
pub(crate) struct Flags {
    /// The long name of each letter. Any other letter is its own name.
    pub(crate) short: &'static [(char, &'static str)],
    /// The flags that take no value, unless after `=`.
    pub(crate) switches: &'static [&'static str],
}

#[derive(Default)]
pub(crate) struct Arguments {
    operands: Vec<String>,
    flags: Vec<(String, String)>,
}

impl Arguments {
    pub(crate) fn parse(mut words: &[String], flags: &Flags) -> Arguments {
        let mut arguments = Arguments::default();
        while let Some(word) = words.split_off_first() {
            if word == "--" {
                arguments.operands.extend_from_slice(words);
                break;
            }
            let open = match (word.strip_prefix("--"), word.strip_prefix('-')) {
                (Some(long), _) => arguments.add_long(long, flags),
                (_, Some(letters)) if !letters.is_empty() => arguments.add_letters(letters, flags),
                _ => {
                    arguments.operands.push(word.clone());
                    None
                }
            };
            if let Some(name) = open {
                let has_value = words
                    .first()
                    .is_some_and(|next| next == "-" || !next.starts_with('-'));
                let value = if has_value {
                    words.split_off_first()
                } else {
                    None
                };
                arguments
                    .flags
                    .push((name, value.cloned().unwrap_or_default()));
            }
        }
        arguments
    }

    /// Gives back the flag's name if its value is the next word.
    fn add_long(&mut self, flag: &str, flags: &Flags) -> Option<String> {
        let (name, value) = match flag.split_once('=') {
            Some(pair) => pair,
            None if flags.switches.contains(&flag) => (flag, "true"),
            None => return Some(flag.to_owned()),
        };
        self.flags.push((name.to_owned(), value.to_owned()));
        None
    }

    fn add_letters(&mut self, letters: &str, flags: &Flags) -> Option<String> {
        let mut rest = letters.chars();
        while let Some(letter) = rest.next() {
            let long = flags.short.iter().find(|(short, _)| *short == letter);
            let name = long.map_or_else(|| letter.to_string(), |(_, long)| (*long).to_owned());
            let value = rest.as_str();
            if flags.switches.contains(&name.as_str()) && !value.starts_with('=') {
                self.flags.push((name, "true".to_owned()));
            } else if value.is_empty() {
                return Some(name);
            } else {
                self.flags
                    .push((name, value.strip_prefix('=').unwrap_or(value).to_owned()));
                break;
            }
        }
        None
    }

    /// The operands, subcommands among them.
    pub(crate) fn words(&self) -> Vec<&str> {
        self.operands.iter().map(String::as_str).collect()
    }

    /// As `words`, without the holes before the subcommand, which stand for flags.
    pub(crate) fn command(&self) -> Vec<&str> {
        let words = self.operands.iter().map(String::as_str);
        words
            .skip_while(|word| word.is_empty() || holes::is_hole(word))
            .collect()
    }

    pub(crate) fn flags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.flags
            .iter()
            .map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub(crate) fn values(&self, name: &str) -> Vec<&str> {
        let named = self.flags().filter(|(flag, _)| *flag == name);
        named.map(|(_, value)| value).collect()
    }

    /// The last value of a flag, unless it is empty.
    pub(crate) fn value(&self, name: &str) -> Option<&str> {
        self.values(name).pop().filter(|value| !value.is_empty())
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.values(name)
            .pop()
            .is_some_and(|value| !matches!(value, "false" | "none"))
    }

    pub(crate) fn has_only(&self, names: &[&str]) -> bool {
        self.flags().all(|(name, _)| names.contains(&name))
    }
}
