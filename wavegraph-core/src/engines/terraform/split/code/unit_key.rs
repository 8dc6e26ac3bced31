//! A key for a new Terragrunt unit, whose copy of the old unit's file would name the old state.

use wavegraph_hcl::{Body, Expr};
use wavegraph_source::SourceFile;

use super::Writer;
use super::keys::{NewKey, changes_with_key};
use super::text::add_to_block;
use crate::edit::Splice;

/// Edits for the unit's `file`. With none, the key stays the same, and the split is refused for that.
pub(super) fn splices(
    writer: &Writer,
    file: &SourceFile,
    body: &Body,
    level: usize,
) -> Vec<Splice> {
    let new_key = writer.backend.new_key(level);
    match own_config(body) {
        Some(config) => in_own_config(writer, &file.text, config, new_key),
        None if writer.subject.has_remote_state => {
            over_include(writer, file, body, new_key).unwrap_or_default()
        }
        None => {
            let contents = body
                .blocks_named("generate")
                .filter_map(|block| block.body.expr("contents"));
            contents
                .flat_map(|text| in_generated_text(&file.text, text, new_key))
                .collect()
        }
    }
}

/// The `config` of a `remote_state` in this file, which may be a block or an attribute.
fn own_config(body: &Body) -> Option<&Expr> {
    if let Some(block) = body.blocks_named("remote_state").next() {
        return block.body.expr("config");
    }
    let pairs = body.expr("remote_state")?.pairs();
    pairs
        .iter()
        .find(|(name, _)| name.as_str() == Some("config"))
        .map(|(_, config)| config)
}

fn in_own_config(writer: &Writer, text: &str, config: &Expr, new_key: NewKey) -> Vec<Splice> {
    let is_key = |name: &Expr| {
        name.as_str()
            .is_some_and(|name| changes_with_key(new_key.kind, name))
    };
    let keys = config
        .pairs()
        .iter()
        .filter(|(name, _)| is_key(name))
        .map(|(_, key)| key.span.range());
    let splices: Vec<Splice> = keys
        .map(|key| Splice::replace(key.clone(), new_key.made_from(&text[key])))
        .collect();
    if !splices.is_empty() {
        return splices;
    }
    let merged = with_new_key(writer, &text[config.span.range()], new_key, "  ");
    merged
        .map(|merged| Splice::replace(config.span.range(), merged))
        .into_iter()
        .collect()
}

/// A unit's own `remote_state` replaces the included one, so it is made from that, with another key.
fn over_include(
    writer: &Writer,
    file: &SourceFile,
    body: &Body,
    new_key: NewKey,
) -> Option<Vec<Splice>> {
    let sets_it = |body: &Body| {
        body.blocks_named("remote_state").next().is_some()
            || body.attribute("remote_state").is_some()
    };
    let included = writer
        .subject
        .unit_settings
        .iter()
        .flat_map(|unit| unit.bodies())
        .map(|(_, body)| body);
    let (include, _) = body
        .blocks_named("include")
        .zip(included)
        .filter(|(_, it)| sets_it(it))
        .last()?;
    let inherited = match include.label(0) {
        _ if sets_it(body) => return None,
        "" => "include.remote_state".to_owned(),
        label => format!("include.{label}.remote_state"),
    };
    let config = with_new_key(writer, &format!("{inherited}.config"), new_key, "  ")?;
    let mut splices = match include.body.expr("expose") {
        Some(flag) => vec![Splice::replace(flag.span.range(), "true")],
        None => add_to_block(&file.text, include, &["expose = true".to_owned()]),
    };
    let setting = format!(
        "\n\n# The included key is that of the unit that this one was split from.\n\
         remote_state = merge({inherited}, {{\n  config = {config}\n}})"
    );
    splices.push(Splice::insert(include.span.end as usize, setting));
    Some(splices)
}

/// An expression for the settings `config` with a key that is worked out from theirs.
fn with_new_key(writer: &Writer, config: &str, new_key: NewKey, indent: &str) -> Option<String> {
    // A URL cannot be changed without taking it apart.
    if new_key.kind == "http" {
        return None;
    }
    let mut lines = Vec::new();
    for (name, value) in writer.subject.backend_settings.entries() {
        if changes_with_key(new_key.kind, name) {
            lines.push(
                match value.as_str().is_some_and(|key| key.ends_with(".tfstate")) {
                    true => format!(
                        "{name} = \"${{trimsuffix({config}.{name}, \".tfstate\")}}-{}.tfstate\"",
                        new_key.label()
                    ),
                    false => format!("{name} = \"${{{config}.{name}}}-{}\"", new_key.label()),
                },
            );
        }
    }
    if lines.is_empty() {
        let (name, value) = new_key.in_place_of_default()?;
        lines.push(format!("{name} = {value}"));
    }
    let lines: String = lines
        .iter()
        .map(|line| format!("{indent}  {line}\n"))
        .collect();
    Some(format!("merge({config}, {{\n{lines}{indent}}})"))
}

/// The key in the heredoc of a `generate` block. That is a template, so it is read line by line.
fn in_generated_text(text: &str, contents: &Expr, new_key: NewKey) -> Vec<Splice> {
    let mut splices = Vec::new();
    let mut offset = contents.span.start as usize;
    // The end of the line that opens the backend, and how many of its braces are open.
    let mut opening = None;
    let mut depth = 0;
    for line in text[contents.span.range()].split_inclusive('\n') {
        let words = line.trim();
        if opening.is_none() && (words.starts_with("backend \"") || words.starts_with("cloud {")) {
            opening = Some((
                offset + line.len(),
                &line[..line.len() - line.trim_start().len()],
            ));
        } else if depth == 0 {
            offset += line.len();
            continue;
        }
        depth = (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
        if let Some((name, rest)) = line.split_once('=')
            && changes_with_key(new_key.kind, name.trim())
            && let (Some(first), Some(last)) = (rest.find('"'), rest.rfind('"'))
            && rest[..first].trim().is_empty()
            && first < last
        {
            let start = offset + name.len() + 1;
            splices.push(Splice::replace(
                start + first..start + last + 1,
                new_key.made_from(&rest[first..=last]),
            ));
        }
        offset += line.len();
    }
    if let (true, Some((end, indent)), Some((name, value))) =
        (splices.is_empty(), opening, new_key.in_place_of_default())
    {
        splices.push(Splice::insert(end, format!("{indent}  {name} = {value}\n")));
    }
    splices
}
