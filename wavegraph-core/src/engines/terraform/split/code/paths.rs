//! Keeps relative paths pointing at the same files after code has moved to another directory.

use wavegraph_hcl::{Declaration, Kind, Mention, Module};
use wavegraph_source::{Sources, path};

use super::text::escaped;
use crate::edit::Splice;

/// Functions whose first argument is a path from the working directory.
const FILE_FUNCTIONS: [&str; 12] = [
    "file",
    "templatefile",
    "fileexists",
    "fileset",
    "filebase64",
    "filebase64sha256",
    "filebase64sha512",
    "filemd5",
    "filesha1",
    "filesha256",
    "filesha512",
    "abspath",
];

/// A directory's old and new place.
#[derive(Clone, Copy)]
pub(super) struct Move<'a> {
    pub(super) old: &'a str,
    pub(super) new: &'a str,
}

/// Code whose module, or whose root module, has gone to another directory.
pub(super) struct Relocation<'a> {
    pub(super) sources: &'a Sources,
    /// What `path.module` stands for.
    pub(super) module: Move<'a>,
    /// The working directory, where `path.root`, `path.cwd` and plain relative paths start.
    pub(super) root: Move<'a>,
}

#[derive(Default)]
pub(super) struct Repointed {
    pub(super) splices: Vec<Splice>,
    /// For each splice, the path as it was written, if all of it is plain text.
    pub(super) paths: Vec<Option<String>>,
    /// Whether a path changes that may be stored as it is, not only read.
    pub(super) changes_a_value: bool,
}

impl Repointed {
    pub(super) fn add(&mut self, more: Repointed) {
        self.splices.extend(more.splices);
        self.paths.extend(more.paths);
        self.changes_a_value |= more.changes_a_value;
    }
}

fn is_file_argument(before: &str) -> bool {
    let call = before.trim_end().strip_suffix('(').unwrap_or_default();
    FILE_FUNCTIONS.contains(
        &call
            .rsplit(|it: char| !it.is_ascii_alphanumeric())
            .next()
            .unwrap_or_default(),
    )
}

/// The plain text that a string goes on with, and whether the string ends there.
fn plain_start(rest: &str) -> (&str, bool) {
    let plain = rest.split(['"', '$', '\n']).next().unwrap_or_default();
    (plain, rest[plain.len()..].starts_with('"'))
}

impl Move<'_> {
    /// A module call's `source` for a module in `directory`.
    pub(super) fn source_of(self, directory: &str) -> String {
        match path::relative(self.new, directory) {
            way if way.starts_with("../") => way,
            way if way == ".." || way == "." => way + "/",
            way => format!("./{way}"),
        }
    }

    /// The `source` that leads where `written` did, if it must change.
    pub(super) fn source_for(self, written: &str) -> Option<String> {
        (!self.is_unaffected(written)).then(|| match path::join(self.old, written) {
            Some(directory) => self.source_of(&directory),
            None => format!(
                "{}/{written}",
                self.source_of(self.old).trim_end_matches('/')
            ),
        })
    }

    /// Whether `relative` leads to the same place from both directories, as `../x` does from neighbours.
    fn is_unaffected(self, relative: &str) -> bool {
        match (
            path::join(self.old, relative),
            path::join(self.new, relative),
        ) {
            (None, None) => self.old == self.new || !self.old.is_empty(),
            (old, new) => old == new,
        }
    }

    fn way_back(self) -> String {
        escaped(&path::relative(self.new, self.old))
    }
}

impl Relocation<'_> {
    /// `text` is that of the file in which `module` has `declaration`.
    pub(super) fn repoint(
        &self,
        text: &str,
        module: &Module,
        declaration: &Declaration,
    ) -> Repointed {
        let mut repointed = Repointed::default();
        self.path_objects(text, declaration, &mut repointed);
        if self.root.old != self.root.new {
            self.plain_strings(text, module, declaration, &mut repointed);
        }
        repointed
    }

    fn path_objects(&self, text: &str, declaration: &Declaration, repointed: &mut Repointed) {
        let mentions = Mention::all_in(&declaration.body);
        for mention in mentions
            .iter()
            .filter(|it| it.key(0) == "path" && it.span.file == declaration.span.file)
        {
            let moved = if mention.key(1) == "module" {
                self.module
            } else {
                self.root
            };
            let range = mention.span.range();
            let before = &text[..range.start];
            let after = &text[range.end..];
            let rest = after
                .strip_prefix('}')
                .filter(|_| before.ends_with("${"))
                .map(plain_start);
            let relative = rest.map_or("", |(plain, _)| plain.trim_start_matches('/'));
            if moved.is_unaffected(relative) {
                continue;
            }
            repointed.splices.push(match rest {
                Some(_) => Splice::insert(range.end + 1, format!("/{}", moved.way_back())),
                None => Splice::replace(
                    range.clone(),
                    format!("\"${{{}}}/{}\"", &text[range], moved.way_back()),
                ),
            });
            repointed.paths.push(
                rest.filter(|(_, is_whole)| *is_whole)
                    .map(|_| relative.to_owned()),
            );
            let argument = before.strip_suffix("\"${").unwrap_or(before);
            repointed.changes_a_value |=
                !is_file_argument(argument) && !argument.ends_with("basename(");
        }
    }

    /// Whether a local or a variable is the start of a path that a file function reads.
    fn is_read_as_path(&self, module: &Module, declaration: &Declaration) -> bool {
        let references = module.declarations.iter().flat_map(|user| &user.references);
        let mut mentions =
            references.filter(|(target, _)| module.declarations[*target].span == declaration.span);
        matches!(declaration.kind, Kind::Local | Kind::Variable)
            && mentions.any(|(_, mention)| {
                let Some(file) = self.sources.file_of(mention.span) else {
                    return false;
                };
                let before = file
                    .text
                    .get(..mention.span.start as usize)
                    .unwrap_or_default();
                is_file_argument(before.strip_suffix("\"${").unwrap_or(before))
            })
    }

    /// A string is a path if a file function reads it, or if it starts with `./` and names something here.
    fn plain_strings(
        &self,
        text: &str,
        module: &Module,
        declaration: &Declaration,
        repointed: &mut Repointed,
    ) {
        let source = declaration
            .body
            .expr("source")
            .filter(|_| declaration.kind == Kind::Module);
        let start = declaration.span.start as usize;
        for quote in text[declaration.span.range()]
            .match_indices('"')
            .map(|(at, _)| start + at)
        {
            let (relative, is_whole) = plain_start(&text[quote + 1..]);
            if relative.is_empty()
                || relative.starts_with(['/', '~'])
                || self.root.is_unaffected(relative)
            {
                continue;
            }
            let is_read = is_file_argument(&text[..quote]);
            let is_chart = text[..quote]
                .trim_end_matches([' ', '='])
                .ends_with(" chart")
                && relative.contains('/');
            let looks_like_path =
                relative.starts_with("./") || relative.starts_with("../") || is_chart;
            // Labels are no values, and the backend's paths are meant to follow the directory.
            let is_value = (quote >= declaration.header.end as usize
                || declaration.kind == Kind::Local)
                && declaration.kind != Kind::Settings
                && source.is_none_or(|source| source.span.start as usize != quote);
            let is_named = is_value
                && path::join(self.root.old, relative)
                    .is_some_and(|named| self.sources.resolve(&named).is_ok())
                && (looks_like_path || self.is_read_as_path(module, declaration));
            if is_read || is_named {
                let dropped = if relative.starts_with("./") { 2 } else { 0 };
                repointed.splices.push(Splice::replace(
                    quote + 1..quote + 1 + dropped,
                    self.root.way_back() + "/",
                ));
                repointed.paths.push(is_whole.then(|| relative.to_owned()));
                repointed.changes_a_value |= !is_read && looks_like_path;
            }
        }
    }
}
