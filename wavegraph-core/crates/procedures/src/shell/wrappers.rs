//! Programs that run another program.

use super::state::{Shell, Status};
use crate::reader::Reader;
use crate::stream::Piece;
use crate::{holes, paths};

/// A wrapper's words, its flags that take a value, and how many operands come before the command.
const WRAPPERS: [(&[&str], &[&str], usize); 19] = [
    (&["sudo"], &["-u", "-g"], 0),
    (&["doas"], &["-u"], 0),
    (&["env"], &["-u"], 0),
    (&["time"], &[], 0),
    (&["timeout"], &["-s", "-k"], 1),
    (&["exec"], &["-a"], 0),
    (&["command"], &[], 0),
    (&["builtin"], &[], 0),
    (&["nohup"], &[], 0),
    (&["nice"], &["-n"], 0),
    (&["stdbuf"], &[], 0),
    (&["k3s"], &[], 0),
    (&["k0s"], &[], 0),
    (&["microk8s"], &[], 0),
    (&["uv", "run"], &["--with"], 0),
    (&["poetry", "run"], &[], 0),
    (&["pipenv", "run"], &[], 0),
    (&["direnv", "exec"], &[], 1),
    (&["devbox", "run"], &[], 0),
];

/// Programs that run what follows `--`.
const LAUNCHERS: [&str; 8] = [
    "mise",
    "op",
    "doppler",
    "infisical",
    "aws-vault",
    "dotenv",
    "bws",
    "gum",
];

impl Reader<'_> {
    pub(super) fn run_wrapper(
        &mut self,
        shell: &mut Shell,
        program: &str,
        arguments: &[String],
    ) -> Option<Status> {
        let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
        match (program, words.as_slice()) {
            // The tools that a script needs are taken to be installed.
            ("command", ["-v" | "-V", .., name]) | ("which" | "type" | "hash", [.., name]) => {
                self.print_line(name);
                return Some(if crate::commands::is_tool(name) {
                    Status::Success
                } else {
                    Status::Presumed
                });
            }
            ("minikube", ["kubectl", ..]) => {
                let command: Vec<_> = arguments
                    .iter()
                    .filter(|word| *word != "--")
                    .cloned()
                    .collect();
                return Some(self.run_program(shell, &command));
            }
            ("xargs", _) => return Some(self.run_xargs(shell, arguments)),
            ("sops", ["exec-file" | "exec-env", .., file, command]) => {
                let file = paths::join(&shell.directory, file);
                let command = command.replace("{}", &format!("'{file}'"));
                return Some(self.run_program(shell, &["sh".to_owned(), "-c".to_owned(), command]));
            }
            _ if LAUNCHERS.contains(&program) => {
                let dashes = words.iter().position(|word| *word == "--")?;
                return Some(self.run_program(shell, &arguments[dashes + 1..]));
            }
            _ => {}
        }
        let is_called = |name: &[&str]| name[0] == program && words.starts_with(&name[1..]);
        let (name, valued, operands) = WRAPPERS.iter().find(|(name, ..)| is_called(name))?;
        let rest = after_flags(&arguments[name.len() - 1..], valued);
        let mut rest = rest.get(*operands..)?;
        let mut inner = shell.clone();
        while let Some((name, value)) = rest.first().and_then(|word| word.split_once('=')) {
            inner.export(name, value.to_owned());
            rest = &rest[1..];
        }
        Some(match program {
            "time" => self.run_words(shell, rest),
            "command" | "builtin" => self.run_program(shell, rest),
            _ => self.run_program(&mut inner, rest),
        })
    }

    fn run_xargs(&mut self, shell: &Shell, arguments: &[String]) -> Status {
        let command = after_flags(arguments, &["-I", "-n", "-P", "-L", "-d"]);
        let flags = &arguments[..arguments.len() - command.len()];
        let value_of = |name: &str| {
            let at = flags.iter().position(|flag| flag.starts_with(name))?;
            Some(&flags[at][name.len()..])
                .filter(|value| !value.is_empty())
                .or(flags.get(at + 1).map(String::as_str))
        };
        let input = self.take_input();
        let text = self.text_of(input);
        let placeholder = value_of("-I");
        let items: Vec<&str> = match placeholder {
            Some(_) => text.lines().collect(),
            None => text.split_whitespace().collect(),
        };
        if command.is_empty() {
            self.write(vec![Piece::Text(items.join(" ") + "\n")]);
            return Status::Success;
        }
        let count = value_of("-n")
            .or(value_of("-L"))
            .and_then(|count| count.parse().ok());
        let count = if placeholder.is_some() {
            1
        } else {
            count.unwrap_or(items.len()).max(1)
        };
        for batch in self.bounded(items).chunks(count) {
            let mark = self.mark();
            match placeholder {
                Some(placeholder) => self.run_with(shell, command, placeholder, batch[0]),
                None => {
                    let words = command
                        .iter()
                        .cloned()
                        .chain(batch.iter().map(|item| (*item).to_owned()));
                    self.run_program(&mut shell.child(), &words.collect::<Vec<_>>());
                }
            }
            if holes::is_hole(batch[0]) {
                self.conditional_since(mark);
            }
        }
        Status::Presumed
    }

    /// Runs `command` with `item` in each place of `placeholder`.
    pub(super) fn run_with(
        &mut self,
        shell: &Shell,
        command: &[String],
        placeholder: &str,
        item: &str,
    ) {
        let size = |word: &String| word.len() + word.matches(placeholder).count() * item.len();
        if self.spend_text(command.iter().map(size).sum()) {
            let words: Vec<_> = command
                .iter()
                .map(|word| word.replace(placeholder, item))
                .collect();
            self.run_program(&mut shell.child(), &words);
        }
    }
}

fn after_flags<'a>(mut words: &'a [String], valued: &[&str]) -> &'a [String] {
    while let Some(flag) = words.first().filter(|word| word.starts_with('-')) {
        let length = if valued.contains(&flag.as_str()) {
            2
        } else {
            1
        };
        words = words.get(length..).unwrap_or_default();
    }
    words
}
