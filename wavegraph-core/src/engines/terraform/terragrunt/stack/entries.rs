//! The `unit` and `stack` blocks of one stack file, evaluated.
//!
//! Follows `pkg/config/stack.go` and `stack_validation.go` in gruntwork-io/terragrunt at v1.0.6, and
//! for `enabled` and `autoinclude` at 286a33c.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;
use wavegraph_hcl::{Block, Body, Mention, Value, absolute_path, resolve_path};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use crate::engines::terraform::terragrunt::STACK_FILE_NAME;
use crate::engines::terraform::terragrunt::files::{File, Reading};

/// Where a stack generates its units, unless a block says otherwise.
pub(super) const GENERATED_DIRECTORY: &str = ".terragrunt-stack";

#[derive(Clone)]
pub(super) struct Entry {
    pub(super) is_stack: bool,
    pub(super) label: SmolStr,
    pub(super) header: Span,
    /// Its source, with where that is written.
    pub(super) source: (Value, Span),
    /// Its `path`, with where that is written.
    path: (Value, Span),
    is_hidden: Option<bool>,
    pub(super) values: Value,
    /// Terragrunt checks that the copy holds a unit or a stack.
    pub(super) is_validated: bool,
    /// A relative source starts where the stack's template lies, and not at its copy.
    pub(super) starts_at_template: bool,
    /// What a unit's `autoinclude` adds to it.
    pub(super) added: Option<File>,
    /// The blocks that a stack's `autoinclude` adds to it.
    pub(super) injected: Vec<Entry>,
}

impl Entry {
    fn of(reading: &Reading, file: &File, block: &Block) -> Entry {
        let setting = |name| reading.setting(file, &block.body, name);
        let located = |name| {
            let span = block.body.expr(name).map_or(block.header, |it| it.span);
            (setting(name), span)
        };
        let is_on = |name| setting(name).to_bool() == Some(true);
        let is_stack = block.keyword == "stack";
        let is_visible = is_on("no_dot_terragrunt_stack");
        let is_repeated = block.body.blocks_named("expansion").next().is_some();
        let added = block
            .body
            .blocks_named("autoinclude")
            .next()
            .map(|it| File {
                body: Arc::new(it.body.clone()),
                ..file.clone()
            });
        Entry {
            is_stack,
            label: block.label(0).into(),
            header: block.header,
            source: located("source"),
            path: located("path"),
            is_hidden: (setting("no_dot_terragrunt_stack").is_known() && !is_repeated)
                .then_some(!is_visible),
            values: match setting("values") {
                Value::Null => Value::object::<&str>([]),
                values => values,
            },
            is_validated: !is_visible && !is_on("no_validation"),
            starts_at_template: is_on("update_source_with_cas"),
            injected: match &added {
                Some(added) if is_stack => entries_in(reading, added, &added.body),
                _ => Vec::new(),
            },
            added,
        }
    }

    /// Where the stack in `stack` generates it.
    pub(super) fn place(&self, stack: &str) -> Result<String, Problem> {
        let (label, (written, span)) = (&self.label, &self.path);
        if written.is_null() || self.source.0.is_null() {
            let message = format!("{label} needs both a `source` and a `path`");
            return Err(Problem::refused(message, self.header));
        }
        let Some((written, is_hidden)) = written.to_text().zip(self.is_hidden) else {
            let message = format!("where the stack generates {label} is not known here");
            return Err(Problem::unread(message, *span));
        };
        let holder = match is_hidden {
            true => path::child(stack, GENERATED_DIRECTORY),
            false => stack.to_owned(),
        };
        path::join(&holder, &written)
            .filter(|it| !written.starts_with('/') && path::within(&holder, it).is_some())
            .ok_or_else(|| Problem::refused(format!("the path of {label} leaves the stack"), *span))
    }
}

/// The entries of the stack in the reading's directory, where `injected` ones replace their namesakes.
pub(super) fn read(
    reading: &Reading,
    injected: &[Entry],
    span: Span,
) -> Result<Vec<Entry>, Problem> {
    let stack = reading.unit;
    let own = reading.original(&path::child(stack, STACK_FILE_NAME));
    let mut file = File {
        body: reading.library.file(&own, span)?,
        path: own,
        base: stack.to_owned(),
        // What `autoinclude` hands to a unit sees the stack's values, and not the unit's.
        names: reading.given.names.clone(),
        ..File::default()
    };
    reading.add_locals(&mut file);
    let mut bodies = vec![file.body.clone()];
    for block in file.body.blocks_named("include") {
        let written = reading.setting(&file, &block.body, "path");
        let included = written.as_str().and_then(|it| resolve_path(stack, it));
        let included = included
            .ok_or_else(|| Problem::unread("the included file cannot be found", block.header))?;
        bodies.push(
            reading
                .library
                .file(&reading.original(&included), block.header)?,
        );
    }
    let all = |file: &File| -> Vec<Entry> {
        bodies
            .iter()
            .flat_map(|body| entries_in(reading, file, body))
            .collect()
    };
    let mut entries = all(&file);
    let mut mentions = bodies.iter().flat_map(|body| Mention::all_in(body));
    if mentions.any(|it| matches!(it.key(0), "unit" | "stack")) {
        file.names.extend(paths_by_name(&entries, stack));
        entries = all(&file);
    }
    let mut labels = FxHashSet::default();
    if let Some(twin) = entries
        .iter()
        .find(|it| !labels.insert((it.is_stack, &it.label)))
    {
        let message = format!("two blocks of the stack are called {}", twin.label);
        return Err(Problem::refused(message, twin.header));
    }
    entries.retain(|own| {
        !injected
            .iter()
            .any(|it| it.is_stack == own.is_stack && it.label == own.label)
    });
    entries.extend_from_slice(injected);
    Ok(entries)
}

fn entries_in(reading: &Reading, file: &File, body: &Body) -> Vec<Entry> {
    let blocks = body.blocks_named("unit").chain(body.blocks_named("stack"));
    blocks
        .filter(|block| reading.setting(file, &block.body, "enabled").to_bool() != Some(false))
        .map(|block| Entry::of(reading, file, block))
        .collect()
}

/// What `unit.NAME.path` and `stack.NAME.path` give.
fn paths_by_name(entries: &[Entry], stack: &str) -> [(&'static str, Value); 2] {
    [("unit", false), ("stack", true)].map(|(keyword, is_stack)| {
        let own = entries.iter().filter(|it| it.is_stack == is_stack);
        let paths = own.map(|entry| {
            let place = entry.place(stack).map(|it| Value::text(absolute_path(&it)));
            let path = place.unwrap_or_else(|_| Value::opaque());
            (entry.label.clone(), Value::object([("path", path)]))
        });
        (keyword, Value::object(paths))
    })
}
