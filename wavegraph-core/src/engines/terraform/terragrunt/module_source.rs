//! Where a `source` in a Terragrunt file leads.

use wavegraph_hcl::{Expr, ExprKind, Value, absolute_path, resolve_path};

use super::Unit;
use super::files::{File, Reading};
use crate::engines::Context;
use crate::engines::terraform::source::{self, Absent, is_path};

impl Unit {
    pub(super) fn add_source(&mut self, context: &Context, reading: &Reading, files: &[File]) {
        let written = files.iter().flat_map(|file| {
            let blocks = file.body.blocks_named("terraform");
            blocks.filter_map(move |it| Some((file, &it.body, it.body.expr("source")?)))
        });
        let Some((file, block, written)) = written.last() else {
            return;
        };
        let start = match reading
            .setting(file, block, "update_source_with_cas")
            .to_bool()
        {
            Some(true) => &self.home,
            _ => &self.directory,
        };
        let found = match local_choice(reading, file, written).as_str() {
            Some(text) => reading.locate(context, start, text),
            None => Err(Absent::named(source::COMPUTED)),
        };
        match found {
            // As the call of a module, the path would be followed from the template.
            Err(absent) if self.home != self.directory && is_path(&absent.written) => {
                self.problems.push(absent.problem(written.span));
            }
            found => self.source = Some((found, written.span)),
        }
    }
}

impl Reading<'_> {
    /// Unlike Terraform, Terragrunt takes a path after `git::`, with a query, or without `./`.
    pub(super) fn locate(
        &self,
        context: &Context,
        start: &str,
        written: &str,
    ) -> Result<String, Box<Absent>> {
        let bare = written.strip_prefix("git::").unwrap_or(written);
        let local = bare.split_once('?').map_or(bare, |(path, _)| path);
        if !written.contains(':') || is_path(bare) {
            let original = resolve_path(start, local).map(|it| self.original(&it));
            let found =
                original.and_then(|it| source::locate(context, start, &absolute_path(&it)).ok());
            if let Some(found) = found {
                return Ok(found);
            }
        }
        if is_path(bare) {
            return source::locate(context, start, local);
        }
        let registry = self.exported.get("TG_TF_DEFAULT_REGISTRY_HOST");
        match written.strip_prefix("tfr:///").zip(registry) {
            Some((module, host)) => {
                source::locate(context, start, &format!("tfr://{host}/{module}"))
            }
            None => source::locate(context, start, written),
        }
    }
}

/// The value of `source`. Of an unknown choice between a release and the work tree, the work tree.
fn local_choice(reading: &Reading, file: &File, source: &Expr) -> Value {
    let value = |expr| reading.within(file, |it, names| it.value(expr, names));
    let whole = value(source);
    match &source.kind {
        ExprKind::Traversal(inner, steps) if steps.is_empty() => local_choice(reading, file, inner),
        ExprKind::Conditional(parts) if !whole.is_known() => {
            let mut local = parts[1..]
                .iter()
                .map(value)
                .filter(|it| it.as_str().is_some_and(is_path));
            local
                .next()
                .filter(|_| local.next().is_none())
                .unwrap_or(whole)
        }
        _ => whole,
    }
}
