//! The workspaces in which a state is meant to be applied.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use wavegraph_hcl::{ExprKind, Kind, Module};
use wavegraph_source::{Sources, path};

/// A local or a variable that is indexed by the workspace, and so must have a key for each.
static TABLE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?m)^[^#\n]*\b(local|var)\.([\w-]+)\s*[\[,]\s*(?:terraform|tofu)\.workspace\b")
        .expect("the pattern is valid")
});

/// The keys of the first table that the workspace indexes, or else the workspaces that have local state.
pub(super) fn of(sources: &Sources, module: &Module) -> BTreeSet<String> {
    let files = module.files.iter();
    let users = files.filter(|file| file.text.contains(".workspace"));
    for table in users.flat_map(|file| TABLE.captures_iter(&file.text)) {
        let (kind, setting) = match &table[1] {
            "local" => (Kind::Local, "value"),
            _ => (Kind::Variable, "default"),
        };
        let declared = module.find(kind, "", &table[2]);
        let value = declared.and_then(|it| module.declarations[it].body.expr(setting));
        if let Some(ExprKind::Object(entries)) = value.map(|it| &it.kind) {
            let keys = entries.iter().filter_map(|(key, _)| match &key.kind {
                ExprKind::Literal(name) => name.as_str(),
                _ => None,
            });
            return keys.map(str::to_owned).collect();
        }
    }
    let kept = sources.list(&path::child(&module.directory, "terraform.tfstate.d"));
    kept.iter().map(|entry| entry.name.to_string()).collect()
}

/// Whether any of the module's code reads the workspace's name.
pub(super) fn is_used(module: &Module) -> bool {
    let mut texts = module.files.iter().map(|file| &file.text);
    texts.any(|text| text.contains("terraform.workspace") || text.contains("tofu.workspace"))
}
