//! Keeps relative paths pointing at the same files after code has moved to another directory.

use super::text::escaped;
use crate::edit::Splice;
use crate::render::hcl::{Declaration, Kind, Mention};
use crate::source::{Sources, path};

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

/// Code that has gone from one directory to another.
pub(super) struct Relocation<'a> {
    pub(super) sources: &'a Sources,
    pub(super) old: &'a str,
    pub(super) new: &'a str,
    /// Whether that is the working directory too.
    pub(super) is_root: bool,
}

#[derive(Default)]
pub(super) struct Repointed {
    pub(super) splices: Vec<Splice>,
    /// Whether a path changes that may be stored as it is, not only read.
    pub(super) changes_a_value: bool,
}

fn is_file_argument(before: &str) -> bool {
    let call = before.trim_end().strip_suffix('(').unwrap_or_default();
    FILE_FUNCTIONS.contains(&call.rsplit(|it: char| !it.is_ascii_alphanumeric()).next().unwrap_or_default())
}

impl Relocation<'_> {
    /// A module call's `source` for a module in `directory`.
    pub(super) fn source_of(&self, directory: &str) -> String {
        match path::relative(self.new, directory) {
            way if way.starts_with("../") => way,
            way if way == ".." || way == "." => way + "/",
            way => format!("./{way}"),
        }
    }

    pub(super) fn repoint(&self, text: &str, declaration: &Declaration) -> Repointed {
        let mut repointed = Repointed::default();
        if self.old != self.new {
            self.path_objects(text, declaration, &mut repointed);
            if self.is_root {
                self.plain_strings(text, declaration, &mut repointed);
            }
        }
        repointed
    }

    /// Whether `relative` leads to the same place from both directories, as `../x` does from neighbours.
    fn is_unaffected(&self, relative: &str) -> bool {
        path::join(self.old, relative) == path::join(self.new, relative)
    }

    fn way_back(&self) -> String {
        escaped(&path::relative(self.new, self.old))
    }

    fn path_objects(&self, text: &str, declaration: &Declaration, repointed: &mut Repointed) {
        let moves = |it: &Mention| it.key(0) == "path" && (it.key(1) == "module" || self.is_root);
        for range in Mention::all_in(&declaration.body).into_iter().filter(moves).map(|it| it.span.range()) {
            let (before, after) = (&text[..range.start], &text[range.end..]);
            let splice = match (before.strip_suffix("${"), after.strip_prefix('}')) {
                (Some(_), Some(rest))
                    if self.is_unaffected(rest.split(['"', '$', '\n']).next().unwrap_or_default()) =>
                {
                    continue;
                }
                (Some(_), Some(_)) => Splice::insert(range.end + 1, format!("/{}", self.way_back())),
                _ => Splice::replace(range.clone(), format!("\"${{{}}}/{}\"", &text[range], self.way_back())),
            };
            let argument = before.strip_suffix("\"${").unwrap_or(before);
            repointed.changes_a_value |= !is_file_argument(argument) && !argument.ends_with("basename(");
            repointed.splices.push(splice);
        }
    }

    /// A string is a path if a file function reads it, or if it starts with `./` and names something here.
    fn plain_strings(&self, text: &str, declaration: &Declaration, repointed: &mut Repointed) {
        let source = declaration.body.expr("source").filter(|_| declaration.kind == Kind::Module);
        let start = declaration.span.start as usize;
        for quote in text[declaration.span.range()].match_indices('"').map(|(at, _)| start + at) {
            let relative = text[quote + 1..].split(['"', '$', '\n']).next().unwrap_or_default();
            let is_read = is_file_argument(&text[..quote]);
            let is_chart =
                text[..quote].trim_end_matches([' ', '=']).ends_with(" chart") && relative.contains('/');
            let is_named = (relative.starts_with("./") || relative.starts_with("../") || is_chart)
                && source.is_none_or(|source| source.span.start as usize != quote)
                && path::join(self.old, relative).is_some_and(|named| self.sources.resolve(&named).is_ok());
            if (is_read || is_named)
                && !relative.is_empty()
                && !relative.starts_with(['/', '~'])
                && !self.is_unaffected(relative)
            {
                let dropped = if relative.starts_with("./") { 2 } else { 0 };
                repointed
                    .splices
                    .push(Splice::replace(quote + 1..quote + 1 + dropped, self.way_back() + "/"));
                repointed.changes_a_value |= !is_read;
            }
        }
    }
}
