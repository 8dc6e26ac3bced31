//! A new state as a Terragrunt unit, which reads the others through `dependency` blocks.

use wavegraph_hcl::{Body, ExprKind};
use wavegraph_source::{SourceFile, path};

use super::text::{add_to_block, append_inside, escaped, quoted};
use super::wiring::Additions;
use super::{Output, UnitKeys, Writer, unit_key};
use crate::Error;
use crate::edit::Splice;
use crate::engines::terraform::split::inventory::local_source;

/// A migration must reach a unit's state before the earlier units have their outputs. No plan may use a mock.
const MOCK_SETTINGS: &str = r#"  mock_outputs_allowed_terraform_commands = ["init", "state", "version", "workspace"]
  mock_outputs_merge_strategy_with_state  = "shallow"
"#;

/// Writes the unit at `level`, from the old one's `file`.
pub(super) fn write_unit(
    writer: &Writer,
    file: &SourceFile,
    level: usize,
    additions: &Additions,
    output: &mut Output,
) -> Result<(), Error> {
    let body = writer
        .library
        .file(&file.path, file.head())
        .map_err(|it| writer.impossible(it.span, &it.message))?;
    let home = writer.arrangement.home;
    let directory = &writer.places.states[level];
    let mut splices: Vec<Splice> = source(writer, file, &body, level)?.into_iter().collect();
    if level != home && writer.unit_keys == UnitKeys::Changed {
        splices.extend(unit_key::splices(writer, file, &body, level));
    }
    let mut appended = String::new();
    if level != home && needs_neighbours(writer, level, output) {
        let line = format!(
            "source = {}",
            quoted(&format!("..//{}", path::file_name(directory)))
        );
        match body.blocks_named("terraform").next() {
            None => appended += &format!("\nterraform {{\n  {line}\n}}\n"),
            Some(block) => match block.body.attribute("source") {
                Some(own) => splices.push(Splice::replace(own.span.range(), line)),
                None => splices.extend(add_to_block(&file.text, block, &[line])),
            },
        }
    }
    for &earlier in &writer.projections[level].after {
        let name = writer.places.identifier(earlier);
        let way = quoted(&path::relative(directory, &writer.places.states[earlier]));
        let read = additions
            .variables
            .iter()
            .filter(|(_, from)| **from == earlier);
        let mocks: String = read
            .map(|(name, _)| format!("    {name} = {{}}\n"))
            .collect();
        let outputs = if mocks.is_empty() {
            "  skip_outputs = true\n".to_owned()
        } else {
            format!("\n  mock_outputs = {{\n{mocks}  }}\n{MOCK_SETTINGS}")
        };
        appended += &format!("\ndependency \"{name}\" {{\n  config_path = {way}\n{outputs}}}\n");
    }
    let input = |(name, &from): (&String, &usize)| {
        format!(
            "{name} = dependency.{}.outputs.{name}",
            writer.places.identifier(from)
        )
    };
    let inputs: Vec<String> = additions.variables.iter().map(input).collect();
    let object = format!("{{\n  {}\n}}", inputs.join("\n  "));
    match body.expr("inputs") {
        _ if inputs.is_empty() => {}
        None => appended += &format!("\ninputs = {object}\n"),
        Some(old) if matches!(old.kind, ExprKind::Object(_)) => {
            splices.push(append_inside(&file.text, old.span, &inputs))
        }
        Some(old) => splices.push(Splice::replace(
            old.span.range(),
            format!("merge({}, {object})", &file.text[old.span.range()]),
        )),
    }
    if !appended.is_empty() {
        splices.push(Splice::replace(
            file.text.trim_end().len()..file.text.len(),
            format!("\n{appended}"),
        ));
    }
    output.derive(
        &path::child(directory, "terragrunt.hcl"),
        file,
        splices,
        level == home,
    )
}

/// Whether a unit that is its own module reaches into the old unit's directory. Terragrunt runs a copy of
/// the unit alone, unless its `source` starts further up.
fn needs_neighbours(writer: &Writer, level: usize, output: &Output) -> bool {
    let subject = writer.subject;
    let directory = &writer.places.states[level];
    let way_back = format!("{}/", path::relative(directory, &subject.directory));
    let contents = output.changes.contents();
    let mut written = contents
        .iter()
        .filter(|(file, _)| path::parent(file) == directory);
    let has_modules = writer.layout().scopes[0]
        .module
        .declarations
        .iter()
        .any(|it| local_source(it).is_some());
    subject.module.directory == subject.directory
        && (has_modules
            || written.any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(&way_back)))
}

/// Points `terraform.source` at this level's copy of the module.
fn source(
    writer: &Writer,
    file: &SourceFile,
    body: &Body,
    level: usize,
) -> Result<Option<Splice>, Error> {
    let original = &writer.subject.module.directory;
    let copy = writer.places.modules[0][level]
        .as_ref()
        .filter(|&copy| copy != original && *original != writer.subject.directory);
    let Some(copy) = copy else { return Ok(None) };
    let source = body
        .blocks_named("terraform")
        .find_map(|block| block.body.expr("source"))
        .map(|it| it.span.range());
    let old = path::file_name(original);
    let new = escaped(path::file_name(copy));
    let before = source.clone().and_then(|range| {
        file.text[range]
            .trim_end_matches(['"', '/', '.'])
            .strip_suffix(old)
    });
    let Some((range, before)) = source.zip(before) else {
        return Err(writer.impossible(
            file.head(),
            "this unit must name its module's directory in its own `terraform.source`",
        ));
    };
    // Terragrunt copies what stands before `//`, and the new module may read files of the old one.
    let separator = if before.contains("//") || !before.ends_with('/') {
        ""
    } else {
        "/"
    };
    Ok(Some(Splice::replace(
        range,
        format!("{before}{separator}{new}\""),
    )))
}
