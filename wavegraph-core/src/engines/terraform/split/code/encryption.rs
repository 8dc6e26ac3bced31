//! Lets a state read earlier ones that OpenTofu encrypts.

use wavegraph_hcl::{Block, Kind, Module};
use wavegraph_source::Span;

use super::Writer;
use super::backend::text_at;
use super::text::add_to_block;
use crate::edit::Splice;

fn blocks(root: &Module) -> impl Iterator<Item = &Block> {
    root.of_kind(Kind::Settings)
        .flat_map(|settings| settings.body.blocks_named("encryption"))
}

/// The block that says how the state is encrypted, with the `encryption` block that holds it.
pub(super) fn of_state(root: &Module) -> Option<(&Block, &Block)> {
    blocks(root)
        .filter_map(|outer| Some((outer.body.blocks_named("state").next()?, outer)))
        .last()
}

/// Names the state's own method for each new reader. A default would break the readers of plain states.
pub(super) fn splices(writer: &Writer, level: usize) -> Vec<(Span, Splice)> {
    let sources = writer.library.sources;
    let root = &writer.subject.module;
    let earlier = &writer.projections[level].after;
    let Some((state, encryption)) = of_state(root) else {
        return Vec::new();
    };
    let Some(method) = state.body.expr("method") else {
        return Vec::new();
    };
    if earlier.is_empty() || writer.subject.unit.is_some() || writer.reads_tfe_outputs() {
        return Vec::new();
    }
    let mut lines = Vec::new();
    for &earlier in earlier {
        lines.push(format!(
            "remote_state_data_source \"{}\" {{",
            writer.places.identifier(earlier)
        ));
        lines.push(format!("  method = {}", text_at(sources, method.span)));
        lines.push("}".to_owned());
    }
    let existing =
        blocks(root).find_map(|it| it.body.blocks_named("remote_state_data_sources").next());
    if existing.is_none() {
        let inner = lines.iter().map(|line| format!("  {line}"));
        lines = ["remote_state_data_sources {".to_owned()]
            .into_iter()
            .chain(inner)
            .chain(["}".to_owned()])
            .collect();
    }
    let holder = existing.unwrap_or(encryption);
    let Some(file) = sources.file_of(holder.span) else {
        return Vec::new();
    };
    add_to_block(&file.text, holder, &lines)
        .into_iter()
        .map(|splice| (holder.span, splice))
        .collect()
}
