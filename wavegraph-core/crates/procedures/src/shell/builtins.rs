//! The commands that change the shell itself.

use std::rc::Rc;

use super::state::{Flow, Shell, Status};
use crate::commands::{Arguments, Flags};
use crate::reader::Reader;
use crate::stream::Piece;
use crate::{holes, paths};

const READ: Flags = Flags {
    short: &[],
    switches: &["r", "s", "e", "a", "t"],
};

impl Reader<'_> {
    pub(super) fn run_builtin(
        &mut self,
        shell: &mut Shell,
        name: &str,
        arguments: &[String],
    ) -> Option<Status> {
        let operand = arguments
            .iter()
            .find(|word| *word == "-" || !word.starts_with('-'));
        match name {
            ":" | "true" | "trap" | "shopt" | "wait" | "sleep" | "umask" | "alias" => {}
            "false" => return Some(Status::Failure),
            "test" => return Some(self.run_test(shell, arguments, false)),
            "[" => return Some(self.run_test(shell, arguments.split_last()?.1, false)),
            "exit" | "return" => return Some(leave(shell, name, operand)),
            "break" => shell.flow = Flow::Break,
            "continue" => shell.flow = Flow::Continue,
            "cd" => self.change_directory(shell, operand.map_or("~", String::as_str)),
            "pushd" => {
                shell.directories.push(shell.directory.clone());
                self.spend(shell.directories.len() / 16);
                self.change_directory(shell, operand?);
            }
            "popd" => shell.directory = shell.directories.pop()?,
            "pwd" => self.print_line(&shell.directory),
            "shift" => shift(
                shell,
                operand.and_then(|count| count.parse().ok()).unwrap_or(1),
            ),
            "set" => set(shell, arguments),
            "unset" => arguments.iter().for_each(|name| shell.set_array(name, [])),
            "read" => return Some(self.read_line(shell, arguments)),
            "mapfile" | "readarray" => {
                let input = self.take_input();
                let lines = self.text_of(input).lines().map(str::to_owned).collect();
                shell.set_array(arguments.last()?, self.bounded(lines));
            }
            "getopts" => return Some(next_option(shell, arguments)),
            _ => return None,
        }
        Some(Status::Success)
    }

    fn change_directory(&mut self, shell: &mut Shell, target: &str) {
        let target = match target {
            "-" => shell.get("OLDPWD").unwrap_or(holes::UNKNOWN),
            _ => target,
        };
        let mut directory = paths::join(&shell.directory, target);
        if let Some(found) = self.resolve_directory(&shell.directory, target) {
            // Only a way down shows which directory the script was started from.
            if !directory.starts_with(paths::START)
                || !directory.ends_with("..") && directory != paths::START
            {
                directory = paths::absolute(&found);
            }
        } else if let Some(inside) = self.within_clone(target) {
            directory = paths::absolute(&inside);
        }
        let previous = std::mem::replace(&mut shell.directory, self.afford(directory));
        shell.set("OLDPWD", previous);
    }

    /// What `target` names in a clone that the procedure has made, if that can be this repository.
    fn within_clone(&self, target: &str) -> Option<String> {
        let target = target.trim_start_matches("./");
        let inside = self
            .clones
            .iter()
            .find_map(|clone| wavegraph_source::path::within(clone, target))?;
        self.resolve_directory(paths::TOP, inside)
    }

    fn read_line(&mut self, shell: &mut Shell, arguments: &[String]) -> Status {
        let names = Arguments::parse(arguments, &READ);
        let is_array = names.has("a");
        let names: Vec<&str> = names
            .words()
            .into_iter()
            .filter(|name| super::is_name(name))
            .collect();
        let input = self.take_input();
        let text = self.text_of(input);
        let (line, rest) = text.split_once('\n').unwrap_or((&text, ""));
        if let Some(input) = &mut self.input {
            input.push(Piece::Text(rest.to_owned()));
        }
        if holes::is_hole(line) {
            names
                .iter()
                .for_each(|name| shell.set(name, self.asked(name)));
            return Status::Unknown;
        }
        let separators = shell.get("IFS").unwrap_or(" \t\n").to_owned();
        let is_separator = |next| separators.contains(next);
        let is_blank = |next: char| next.is_whitespace() && is_separator(next);
        let mut line = line.trim_matches(is_blank);
        for (index, name) in names.iter().enumerate() {
            if is_array {
                let items = line.split(is_separator).filter(|item| !item.is_empty());
                shell.set_array(name, items.map(str::to_owned));
                break;
            }
            let split = line
                .split_once(is_separator)
                .filter(|_| index + 1 < names.len());
            let (value, rest) = split.unwrap_or((line, ""));
            shell.set(name, value.to_owned());
            line = rest.trim_start_matches(is_blank);
        }
        Status::of(Some(!text.is_empty()))
    }
}

fn leave(shell: &mut Shell, name: &str, code: Option<&String>) -> Status {
    let status = match code {
        Some(code) => Status::of(code.parse::<i64>().ok().map(|code| code == 0)),
        None => shell.last_status.unwrap_or(Status::Success),
    };
    shell.flow = match (name, status) {
        ("return", _) => Flow::Return,
        (_, Status::Failure) => Flow::Abort,
        _ => Flow::Exit,
    };
    status
}

fn shift(shell: &mut Shell, count: usize) {
    let known = shell.arguments.len() - usize::from(shell.has_unknown_arguments());
    Rc::make_mut(&mut shell.arguments).drain(..count.min(known));
    shell.shifted = shell.shifted.saturating_add(count);
}

fn set(shell: &mut Shell, arguments: &[String]) {
    for (index, argument) in arguments.iter().enumerate() {
        if argument == "--" {
            shell.arguments = Rc::new(arguments[index + 1..].to_vec());
            return;
        }
        if argument == "errexit" {
            shell.ignores_failures = index > 0 && arguments[index - 1].starts_with('+');
        } else if argument.starts_with(['-', '+']) && argument.contains('e') {
            shell.ignores_failures = argument.starts_with('+');
        }
        if argument == "allexport" {
            shell.exports_all = index > 0 && arguments[index - 1].starts_with('-');
        } else if argument.starts_with(['-', '+']) && argument.contains('a') {
            shell.exports_all = argument.starts_with('-');
        }
    }
}

/// `getopts`, for options that are given one to a word.
fn next_option(shell: &mut Shell, arguments: &[String]) -> Status {
    let [letters, name, ..] = arguments else {
        return Status::Failure;
    };
    let mut index = shell
        .get("OPTIND")
        .and_then(|index| index.parse().ok())
        .unwrap_or(1_u16);
    let word = shell.argument(index.into()).unwrap_or_default();
    shell.set("OPTIND", index.to_string());
    if holes::is_hole(&word) {
        shell.set(name, holes::UNKNOWN.to_owned());
        shell.set("OPTARG", holes::named("OPTARG"));
        return Status::Unknown;
    }
    let Some(letter) = word.strip_prefix('-').filter(|letter| letter.len() == 1) else {
        return Status::Failure;
    };
    if letters.contains(&format!("{letter}:")) {
        index = index.saturating_add(1);
        shell.set("OPTARG", shell.argument(index.into()).unwrap_or_default());
    }
    shell.set(name, letter.to_owned());
    shell.set("OPTIND", index.saturating_add(1).to_string());
    Status::Success
}
