//! Which values Terraform marks as sensitive. Reading another state drops the mark, so it is put back.

use rustc_hash::FxHashSet;
use wavegraph_hcl::{Declaration, Kind, Library, Mention, Module};
use wavegraph_source::Span;

use crate::engines::terraform::knowledge::SENSITIVE;
use crate::engines::terraform::split::inventory::callee;

/// Whether the value of `mention`, which is written in `module`, carries the mark.
pub(super) fn is_marked(library: &Library, module: &Module, mention: &Mention) -> bool {
    let mut pending = Vec::new();
    let mut seen: FxHashSet<Span> = FxHashSet::default();
    let mut found = step(library, module, mention, &mut pending);
    while !found && let Some((directory, next)) = pending.pop() {
        found = seen.insert(next.span)
            && step(library, &library.module(&directory), &next, &mut pending);
    }
    found
}

/// Whether the mark starts here. If not, adds what the value is made from to `pending`.
fn step(
    library: &Library,
    module: &Module,
    mention: &Mention,
    pending: &mut Vec<(String, Mention)>,
) -> bool {
    let Some((index, taken)) = module.resolve(&[mention.key(0), mention.key(1), mention.key(2)])
    else {
        return false;
    };
    let declaration = &module.declarations[index];
    let mut names = mention.steps[taken..]
        .iter()
        .filter(|step| step.is_name)
        .filter_map(|step| step.key.as_deref());
    let attribute = names.clone().next().unwrap_or_default();
    let mut made_from = |module: &Module, declaration: &Declaration, setting: &str| {
        let text = declaration.body.expr(setting).and_then(|expr| {
            Some(
                library
                    .sources
                    .file_of(expr.span)?
                    .text
                    .get(expr.span.range())?
                    .to_owned(),
            )
        });
        let text = text.unwrap_or_default();
        let parts = declaration
            .references
            .iter()
            .filter(|(_, part)| part.setting == setting && !text.starts_with("nonsensitive("));
        pending.extend(parts.map(|(_, part)| (module.directory.clone(), part.clone())));
        text.starts_with("sensitive(")
    };
    match (declaration.kind, callee(library, module, declaration)) {
        (Kind::Variable, _) => is_declared(library, declaration),
        (Kind::Local, _) => made_from(module, declaration, "value"),
        (_, Some(inner)) => inner
            .find(Kind::Output, "", attribute)
            .is_some_and(|output| {
                is_declared(library, &inner.declarations[output])
                    || made_from(&inner, &inner.declarations[output], "value")
            }),
        _ => {
            names.any(|name| SENSITIVE.has(&declaration.type_name, name))
                || made_from(module, declaration, attribute)
        }
    }
}

fn is_declared(library: &Library, declaration: &Declaration) -> bool {
    declaration.body.expr("sensitive").is_some_and(|flag| {
        library
            .sources
            .file_of(flag.span)
            .is_some_and(|file| file.text.get(flag.span.range()) == Some("true"))
    })
}
