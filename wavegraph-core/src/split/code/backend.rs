//! Where each new state is stored, and how later states read it.

use super::places::Places;
use super::text::{escaped, quoted};
use crate::edit::Splice;
use crate::render::hcl::{Block, Body, Expr, Module};
use crate::source::{Sources, Span, path};

/// For each backend: the settings that tell its states apart, and the others that it cannot do without.
const BACKENDS: [(&str, &[&str], &[&str]); 12] = [
    ("s3", &["key"], &["bucket"]),
    ("azurerm", &["key"], &["storage_account_name", "container_name"]),
    ("gcs", &["prefix"], &["bucket"]),
    ("oss", &["key", "prefix"], &["bucket"]),
    ("cos", &["key", "prefix"], &["bucket"]),
    ("consul", &["path"], &[]),
    ("kubernetes", &["secret_suffix"], &[]),
    ("pg", &["schema_name"], &[]),
    ("http", &["address", "lock_address", "unlock_address"], &[]),
    ("local", &["path"], &[]),
    ("remote", &["name", "prefix"], &["organization"]),
    ("cloud", &["name"], &["organization"]),
];

pub(super) struct Backend<'a> {
    sources: &'a Sources,
    places: &'a Places,
    home: usize,
    block: Option<&'a Block>,
    kind: &'a str,
}

pub(super) fn text_at(sources: &Sources, span: Span) -> String {
    sources.file_of(span).and_then(|file| file.text.get(span.range()).map(str::to_owned)).unwrap_or_default()
}

/// The settings that tell the states of any backend apart.
pub(super) fn is_key(kind: &str, setting: &str) -> bool {
    BACKENDS.iter().any(|(known, keys, _)| *known == kind && keys.contains(&setting))
}

/// A key's source text for another state: with that state's directory in place of the old one's, or else its label added.
pub(super) fn rekeyed(source: &str, places: &Places, home: usize, level: usize) -> String {
    let [old, new] = [home, level].map(|level| escaped(path::file_name(&places.states[level])));
    let label = escaped(&places.labels[level]);
    let Some(key) = source.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return format!("\"${{{source}}}-{label}\"");
    };
    let is_whole = |&(at, _): &(usize, &str)| {
        let after = &key[at + old.len()..];
        (at == 0 || key[..at].ends_with('/'))
            && (after.is_empty() || after.starts_with('/') || after == ".tfstate")
    };
    let (stem, ending) = [".tfstate", "/lock", "/", "-"]
        .iter()
        .find_map(|end| Some((key.strip_suffix(end)?, *end)))
        .unwrap_or((key, ""));
    match key.rmatch_indices(&old).find(is_whole).filter(|_| !old.is_empty()) {
        Some((at, _)) => format!("\"{}{new}{}\"", &key[..at], &key[at + old.len()..]),
        None => format!("\"{stem}-{label}{ending}\""),
    }
}

impl<'a> Backend<'a> {
    pub(super) fn of(sources: &'a Sources, root: &'a Module, places: &'a Places, home: usize) -> Backend<'a> {
        let block = root.backend();
        let kind =
            block.map_or("local", |block| if block.keyword == "cloud" { "cloud" } else { block.label(0) });
        Backend { sources, places, home, block, kind }
    }

    pub(super) fn kind(&self) -> &str {
        self.kind
    }

    fn keys(&self) -> impl Iterator<Item = &'a Expr> {
        let bodies =
            self.block.into_iter().flat_map(|block| block.body.blocks_named("workspaces").chain([block]));
        let settings = bodies.flat_map(|block| &block.body.attributes);
        settings.filter(|setting| is_key(self.kind, &setting.name)).map(|setting| &setting.value)
    }

    /// Whether some of its settings are given to `init`, and so are not known here.
    pub(super) fn is_partial(&self) -> bool {
        let required =
            BACKENDS.iter().filter(|(known, ..)| *known == self.kind).flat_map(|(.., required)| *required);
        let mut absent =
            required.filter(|name| self.block.is_none_or(|block| block.body.attribute(name).is_none()));
        self.kind != "local" && (self.keys().next().is_none() || absent.next().is_some())
    }

    /// Whether `TF_WORKSPACE` or `workspace select` chooses among states under one configuration.
    pub(super) fn has_workspaces(&self) -> bool {
        let workspaces = self.block.and_then(|block| block.body.blocks_named("workspaces").next());
        !matches!(self.kind, "cloud" | "http")
            && workspaces.is_none_or(|block| block.body.attribute("name").is_none())
    }

    fn source_of(&self, expr: &Expr, level: usize) -> String {
        let source = text_at(self.sources, expr.span);
        let is_key = level != self.home && self.keys().any(|key| key.span == expr.span);
        if is_key { rekeyed(&source, self.places, self.home, level) } else { source }
    }

    /// What gives the state at `level` a key of its own.
    pub(super) fn splices(&self, level: usize) -> Vec<(Span, Splice)> {
        self.keys()
            .map(|key| (key.span, Splice::replace(key.span.range(), self.source_of(key, level))))
            .collect()
    }

    /// The literal key of the state at `level`, as source text.
    pub(super) fn literal_key(&self, level: usize) -> Option<String> {
        self.keys().next().filter(|key| key.as_str().is_some()).map(|key| self.source_of(key, level))
    }

    /// The path of a local state's file, for a reader in `directory`.
    pub(super) fn local_path(&self, level: usize, directory: &str) -> String {
        let key = self.literal_key(level);
        let file = key.as_deref().map_or("terraform.tfstate", |key| key.trim_matches('"'));
        let joined = path::join(&self.places.states[level], file).filter(|_| !file.starts_with('/'));
        quoted(&joined.map_or_else(|| file.to_owned(), |file| path::relative(directory, &file)))
    }

    fn uses_tfe_outputs(&self) -> bool {
        self.kind == "cloud" && !self.is_partial()
    }

    /// The expression for the output `name` of the state at `level`.
    pub(super) fn read(&self, level: usize, name: &str) -> String {
        let state = self.places.identifier(level);
        if self.uses_tfe_outputs() {
            format!("nonsensitive(data.tfe_outputs.{state}.values.{name})")
        } else {
            format!("data.terraform_remote_state.{state}.outputs.{name}")
        }
    }

    /// The blocks with which the state at `reader` reads the one at `level`.
    pub(super) fn reader(&self, level: usize, reader: usize) -> String {
        let (state, directory) = (self.places.identifier(level), &self.places.states[reader]);
        if let Some(block) = self.block.filter(|_| self.uses_tfe_outputs()) {
            let organization =
                block.body.expr("organization").map(|it| self.source_of(it, level)).unwrap_or_default();
            let workspace = self.keys().map(|key| self.source_of(key, level)).collect::<String>();
            return format!(
                "data \"tfe_outputs\" \"{state}\" {{\n  organization = {organization}\n  workspace = {workspace}\n}}\n"
            );
        }
        let config = match self.block {
            _ if self.is_partial() => format!("var.{state}_state"),
            Some(block) if self.kind != "local" => self.object(&block.body, level, "  "),
            _ => {
                let workspaces = path::relative(
                    directory,
                    &path::child(&self.places.states[level], "terraform.tfstate.d"),
                );
                let (file, workspaces) = (self.local_path(level, directory), quoted(&workspaces));
                format!("{{\n    path = {file}\n    workspace_dir = {workspaces}\n  }}")
            }
        };
        let kind = quoted(if self.kind == "cloud" { "remote" } else { self.kind });
        let workspace = if self.has_workspaces() { "  workspace = terraform.workspace\n" } else { "" };
        let data = format!(
            "data \"terraform_remote_state\" \"{state}\" {{\n  backend = {kind}\n{workspace}\n  config = {config}\n}}\n"
        );
        if !self.is_partial() {
            return data;
        }
        let description =
            quoted(&format!("The backend settings of {}.", path::shown(&self.places.states[level])));
        format!("variable \"{state}_state\" {{\n  description = {description}\n  type = any\n}}\n\n{data}")
    }

    /// A block's settings as an object.
    fn object(&self, body: &Body, level: usize, indent: &str) -> String {
        let inner = format!("{indent}  ");
        let settings = body.attributes.iter().map(|it| (&it.name, self.source_of(&it.value, level)));
        let nested = body.blocks.iter().map(|it| (&it.keyword, self.object(&it.body, level, &inner)));
        let lines: String =
            settings.chain(nested).map(|(name, value)| format!("{inner}{name} = {value}\n")).collect();
        format!("{{\n{lines}{indent}}}")
    }
}
