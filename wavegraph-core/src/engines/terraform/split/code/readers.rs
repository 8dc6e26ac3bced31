//! Other states that read an output which has moved.

use std::collections::BTreeMap;

use wavegraph_hcl::{Block, Expr, Kind, Mention, is_module_file};
use wavegraph_source::{SourceFile, Span, path};

use super::text::quoted;
use super::{Output, Writer};
use crate::Error;
use crate::edit::Splice;

/// Gives each reader a second block, for the state that has the output now.
pub(super) fn update(writer: &Writer, output: &mut Output) -> Result<(), Error> {
    let sources = writer.library.sources;
    let mut edits: BTreeMap<String, BTreeMap<(usize, String), Splice>> = BTreeMap::new();
    for &reader in &writer.subject.readers {
        for (file, splice) in repoint(writer, reader, output).unwrap_or_default() {
            edits
                .entry(file)
                .or_default()
                .insert((splice.range.start, splice.text.clone()), splice);
        }
    }
    for (name, splices) in edits {
        let file = sources
            .file(&name)
            .map_err(|error| Error::Impossible(format!("{name} {error}")))?;
        output.derive(&name, &file, splices.into_values().collect(), true)?;
    }
    Ok(())
}

/// The level of a root output that has left the old state.
fn new_level(writer: &Writer, name: &str) -> Option<usize> {
    let item = writer.layout().find(0, Kind::Output, name)?;
    writer
        .projections
        .iter()
        .position(|state| state.holds[item])
        .filter(|&level| level != writer.arrangement.home)
}

/// `reader` lies in a `terraform_remote_state`, `tfe_outputs` or `dependency` block.
fn repoint(writer: &Writer, reader: Span, output: &mut Output) -> Option<Vec<(String, Splice)>> {
    let library = writer.library;
    let file = library.sources.file_of(reader)?;
    let body = library.file(&file.path, reader).ok()?;
    let block = body
        .blocks
        .iter()
        .find(|block| block.span.range().contains(&reader.range().start))?;
    let address: Vec<&str> = [&block.keyword]
        .into_iter()
        .chain(&block.labels)
        .map(|part| part.as_str())
        .collect();
    let mentions: Vec<Mention> = if is_module_file(path::file_name(&file.path)) {
        library
            .module(path::parent(&file.path))
            .declarations
            .iter()
            .flat_map(|it| Mention::all_in(&it.body))
            .collect()
    } else {
        Mention::all_in(&body)
    };
    let mut splices = Vec::new();
    for mention in mentions.iter().filter(|it| {
        address
            .iter()
            .enumerate()
            .all(|(at, part)| it.key(at) == *part)
    }) {
        let named = mention.steps[address.len()..]
            .iter()
            .filter(|step| step.is_name)
            .count()
            >= 2;
        let name = mention
            .key(address.len() + 1 + usize::from(named && !mention.steps[address.len()].is_name));
        let place = library.sources.locate(mention.span)?;
        let mut outputs = writer.subject.module.of_kind(Kind::Output);
        if name.is_empty() && outputs.any(|it| new_level(writer, &it.name).is_some()) {
            output.notes.insert(format!(
                "{place} takes all of the old state's outputs, and some have moved. Check it by hand."
            ));
        }
        let Some(level) = new_level(writer, name) else {
            continue;
        };
        let renamed = format!(
            "{}_{}",
            address[address.len() - 1],
            super::text::identifier(&writer.places.labels[level])
        );
        let holder = library
            .sources
            .file_of(mention.span)
            .filter(|it| path::extension(&it.path) != "json");
        let Some((copy, holder)) = copy_for(writer, &file, block, level, &renamed).zip(holder)
        else {
            output.notes.insert(format!(
                "{place} reads `{name}`, which is now in {}. Change it by hand.",
                writer.places.states[level]
            ));
            continue;
        };
        if super::encryption::of_state(&writer.subject.module).is_some() {
            output.notes.insert(format!(
                "{place} now reads an encrypted state through `{renamed}`. Its `remote_state_data_sources` must cover that."
            ));
        }
        let end = mention.steps[address.len() - 1].end as usize;
        splices.push((
            holder.path.clone(),
            Splice::replace(end - address[address.len() - 1].len()..end, renamed),
        ));
        splices.push((
            file.path.clone(),
            Splice::insert(block.span.end as usize, format!("\n\n{copy}")),
        ));
    }
    Some(splices)
}

/// `block` under another name, reading the state at `level`.
fn copy_for(
    writer: &Writer,
    file: &SourceFile,
    block: &Block,
    level: usize,
    name: &str,
) -> Option<String> {
    let directory = path::parent(&file.path);
    let kind = writer.backend.kind;
    let known = writer.backend.known();
    let source = |expr: &Expr| &file.text[expr.span.range()];
    let new_key = |old: &Expr| {
        source(old)
            .starts_with('"')
            .then(|| writer.backend.new_key(level).made_from(source(old)))
    };
    let settings = block.body.expr("config").map_or(&[][..], Expr::pairs);
    let nested = settings.iter().flat_map(|(_, value)| value.pairs());
    let key = settings.iter().chain(nested).find(|(name, _)| {
        name.as_str()
            .is_some_and(|it| known.is_some_and(|known| known.is_key(it)))
    });
    let (old, new) = match (block.keyword.as_str(), block.label(0)) {
        // An included file serves other units too.
        ("dependency", _) if path::file_name(&file.path) != "terragrunt.hcl" => return None,
        ("dependency", _) => (
            block.body.expr("config_path")?,
            quoted(&path::relative(directory, &writer.places.states[level])),
        ),
        (_, "tfe_outputs") => block
            .body
            .expr("workspace")
            .and_then(|old| Some((old, new_key(old)?)))?,
        _ if kind == "local" => {
            let written = writer
                .backend
                .block
                .and_then(|block| block.body.attribute("path"));
            let own = written.map_or(quoted("terraform.tfstate"), |it| {
                writer.backend.source_of(it, level)
            });
            (
                &key?.1,
                writer
                    .local_path(&own, level, directory)
                    .filter(|_| writer.subject.unit.is_none())?,
            )
        }
        _ => (&key?.1, new_key(&key?.1)?),
    };
    let labels = block.labels[..block.labels.len() - 1]
        .iter()
        .map(|label| label.as_str())
        .chain([name]);
    let header = labels.fold(block.keyword.to_string(), |header, label| {
        format!("{header} {}", quoted(label))
    });
    let [before, after] = [
        block.header.end..old.span.start,
        old.span.end..block.span.end,
    ]
    .map(|it| file.text.get(it.start as usize..it.end as usize));
    Some([&header, before?, &new, after?].concat())
}
