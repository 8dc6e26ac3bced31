//! Programs that tell of files and paths, or copy them.

use wavegraph_source::{EntryKind, path};

use super::state::{Shell, Status};
use crate::reader::Reader;
use crate::stream::Piece;
use crate::{holes, limits, paths, pattern};

/// The tests of one `find`.
#[derive(Default)]
struct Search<'a> {
    /// An entry must pass all the tests of one group. Each is a flag, a value and the answer wanted.
    groups: Vec<Vec<(&'a str, &'a str, bool)>>,
    min_depth: usize,
    max_depth: Option<usize>,
    prints_names: bool,
    command: &'a [String],
}

impl Reader<'_> {
    pub(super) fn run_listing(
        &mut self,
        shell: &Shell,
        program: &str,
        arguments: &[String],
    ) -> Option<Status> {
        let directory = &shell.directory;
        let has = |flag: &str| arguments.iter().any(|word| word == flag);
        let operands: Vec<&str> = arguments
            .iter()
            .map(String::as_str)
            .filter(|word| !word.starts_with('-'))
            .collect();
        let line = match (program, operands.as_slice()) {
            ("dirname", [word]) => paths::dirname(word),
            ("basename", [word]) => paths::basename(word),
            ("basename", [word, suffix]) => {
                let name = paths::basename(word);
                name.strip_suffix(suffix).unwrap_or(&name).to_owned()
            }
            ("realpath" | "readlink" | "greadlink", [word]) if holes::is_hole(word) => {
                (*word).to_owned()
            }
            ("realpath" | "readlink" | "greadlink", [word]) => paths::join(directory, word),
            ("git", _) if has("--show-toplevel") => paths::TOP.to_owned(),
            ("git", ["clone", .., last]) => {
                let name = if paths::is_url(last) {
                    path::file_name(last).trim_end_matches(".git")
                } else {
                    last
                };
                self.clones.push(name.trim_start_matches("./").to_owned());
                return Some(Status::Presumed);
            }
            ("mktemp", _) => {
                let name = format!("/tmp/temporary-{}", self.written.len());
                self.write_file("", &name, Vec::new());
                name
            }
            ("cp" | "mv", [from, to]) => {
                if self.resolve_directory(directory, from).is_none()
                    && self.resolve_directory(directory, to).is_none()
                {
                    let content = self.open(directory, from);
                    self.write_file(directory, to, content);
                }
                return Some(Status::Presumed);
            }
            ("ls", _) if !has("-l") => return self.list(directory, &operands, has("-d")),
            ("find", _) => return self.find(shell, arguments),
            _ => return None,
        };
        self.print_line(&line);
        Some(Status::Success)
    }

    fn list(&mut self, directory: &str, operands: &[&str], lists_itself: bool) -> Option<Status> {
        let mut status = Status::Success;
        for word in if operands.is_empty() {
            &["."]
        } else {
            operands
        } {
            let found = self
                .resolve(directory, word)
                .filter(|found| !holes::has_hole(found))?;
            if self.sources.is_directory(&found) && !lists_itself {
                let entries = self.sources.list(&found);
                self.spend(entries.len() / 16);
                for entry in entries.iter().filter(|entry| !entry.name.starts_with('.')) {
                    self.print_line(&entry.name);
                }
            } else if self.exists(&found) {
                self.print_line(word);
            } else {
                status = Status::Failure;
            }
        }
        Some(status)
    }

    fn find(&mut self, shell: &Shell, arguments: &[String]) -> Option<Status> {
        let count = arguments
            .iter()
            .take_while(|word| !word.starts_with(['-', '(', '!']))
            .count();
        let search = Search::parse(&arguments[count..])?;
        for start in &arguments[..count] {
            let Some(top) = self.resolve_directory(&shell.directory, start) else {
                self.write(vec![Piece::output_of("find")]);
                self.run_with(shell, search.command, "{}", holes::UNKNOWN);
                continue;
            };
            let mut pending = vec![(top, start.clone(), true, 0)];
            while let Some((real, shown, is_directory, depth)) =
                pending.pop().filter(|_| self.spend(1))
            {
                if depth >= search.min_depth && search.accepts(&shown, is_directory) {
                    match search.command {
                        [] if search.prints_names => self.print_line(path::file_name(&shown)),
                        [] => self.print_line(&shown),
                        command => self.run_with(shell, command, "{}", &shown),
                    }
                }
                if !is_directory || search.max_depth == Some(depth) {
                    continue;
                }
                for entry in self
                    .sources
                    .list(&real)
                    .iter()
                    .rev()
                    .filter(|entry| entry.name != ".git")
                {
                    let shown = format!("{}/{}", shown.trim_end_matches('/'), entry.name);
                    pending.push((
                        path::child(&real, &entry.name),
                        shown,
                        entry.kind == EntryKind::Directory,
                        depth + 1,
                    ));
                }
            }
        }
        Some(Status::Success)
    }
}

impl<'a> Search<'a> {
    fn parse(mut words: &'a [String]) -> Option<Search<'a>> {
        let mut search = Search {
            groups: vec![Vec::new()],
            ..Search::default()
        };
        // The tests outside parentheses, which hold for every group.
        let mut common = Vec::new();
        let has_parentheses = words.iter().any(|word| word == "(");
        let (mut is_inside, mut is_wanted) = (false, true);
        while let [word, rest @ ..] = words {
            words = rest;
            let mut value = || words.split_off_first().map(String::as_str);
            match word.as_str() {
                "(" | ")" => is_inside = word == "(",
                "!" | "-not" => is_wanted = false,
                "-o" | "-or" => search.groups.push(Vec::new()),
                "-print" | "-print0" | "-a" => {}
                "-mindepth" => search.min_depth = value()?.parse().ok()?,
                "-maxdepth" => search.max_depth = Some(value()?.parse().ok()?),
                "-printf" => {
                    search.prints_names = value()
                        .filter(|format| format.starts_with("%f"))
                        .map(|_| true)?
                }
                "-name" | "-iname" | "-path" | "-type" => {
                    let test = (
                        word.as_str(),
                        value()?,
                        std::mem::replace(&mut is_wanted, true),
                    );
                    if has_parentheses && !is_inside {
                        &mut common
                    } else {
                        search.groups.last_mut()?
                    }
                    .push(test);
                }
                "-exec" => {
                    let end = rest.iter().position(|word| word == ";" || word == "+")?;
                    (search.command, words) = (&rest[..end], &rest[end + 1..]);
                }
                _ => return None,
            }
        }
        search
            .groups
            .iter_mut()
            .for_each(|group| group.extend(&common));
        (search.groups.iter().map(Vec::len).sum::<usize>() <= limits::NESTING).then_some(search)
    }

    fn accepts(&self, shown: &str, is_directory: bool) -> bool {
        let passes = |&(flag, value, is_wanted): &(&str, &str, bool)| {
            is_wanted
                == match flag {
                    "-type" => value == if is_directory { "d" } else { "f" },
                    "-path" => pattern::matches(value, shown),
                    "-iname" => pattern::matches(
                        &value.to_lowercase(),
                        &path::file_name(shown).to_lowercase(),
                    ),
                    _ => pattern::matches(value, path::file_name(shown)),
                }
        };
        self.groups.iter().any(|group| group.iter().all(passes))
    }
}
