//! One module as one state has it: the old files, less what it does not need.

use std::collections::BTreeSet;

use wavegraph_hcl::{Block, Declaration, ExprKind, Kind};
use wavegraph_source::{SourceFile, Span, path};

use super::cutting::{stray_comments, tidied};
use super::output::is_generated_by_terramate;
use super::paths::Relocation;
use super::text::{append_inside, cut, opening_break, quoted, stands_alone};
use super::wiring::Additions;
use super::{Output, Writer, encryption};
use crate::Error;
use crate::edit::Splice;
use crate::engines::terraform::split::inventory::{callee, local_source};
use crate::engines::terraform::split::layout::{CALL_SETTINGS, Role};

pub(super) struct ModuleCopy<'a> {
    pub(super) writer: &'a Writer<'a>,
    pub(super) level: usize,
    pub(super) scope: usize,
    pub(super) directory: &'a str,
    pub(super) additions: &'a Additions,
}

impl ModuleCopy<'_> {
    pub(super) fn holds(&self, item: usize) -> bool {
        self.writer.projections[self.level].holds[item]
    }

    fn relocation(&self) -> Relocation<'_> {
        let old = &self.writer.layout().scopes[self.scope].module.directory;
        self.writer.relocation(old, self.directory, self.level)
    }

    pub(super) fn write(&self, output: &mut Output) -> Result<(), Error> {
        let layout = self.writer.layout();
        let module = &layout.scopes[self.scope].module;
        let is_in_place = self.directory == module.directory;
        self.refuse_hidden_edits(is_in_place)?;
        for file in &module.files {
            let items: Vec<usize> = layout
                .members(self.scope)
                .filter(|&it| layout.declaration(it).span.file == file.id)
                .collect();
            let target = path::child(self.directory, path::file_name(&file.path));
            let overrides =
                |&item: &usize| self.holds(item) && layout.declaration(item).is_overridden;
            let is_needed = items.iter().any(|&item| self.holds(item))
                || items.is_empty() && layout.members(self.scope).any(|it| overrides(&it));
            if !is_needed {
                if is_in_place && !items.is_empty() {
                    output.delete(&target, file)?;
                }
                continue;
            }
            let splices = self.splices(file, &items, output)?;
            if !splices.is_empty() && path::extension(&file.path) == "json" {
                return Err(self.writer.impossible(
                    file.head(),
                    "this file would have to change, and JSON is not rewritten",
                ));
            }
            output.derive(&target, file, splices, is_in_place)?;
        }
        Ok(())
    }

    /// Override files and generated code hold text that a splice here would not reach.
    fn refuse_hidden_edits(&self, is_in_place: bool) -> Result<(), Error> {
        let layout = self.writer.layout();
        let files = &layout.scopes[self.scope].module.files;
        let is_written = |span: Span| files.iter().any(|file| file.id == span.file);
        if let Some((span, _)) = self
            .additions
            .splices
            .iter()
            .find(|(span, _)| !is_written(*span))
        {
            return Err(self.writer.impossible(
                *span,
                "generated code uses a value of another state; move it into the module",
            ));
        }
        let overridden: Vec<usize> = layout
            .members(self.scope)
            .filter(|&it| layout.declaration(it).is_overridden)
            .collect();
        let copies_some = overridden.iter().any(|&item| self.holds(item));
        match overridden
            .into_iter()
            .find(|&item| !self.holds(item))
            .filter(|_| is_in_place || copies_some)
        {
            Some(item) => {
                let reason = format!(
                    "an override file changes {}, which moves; merge the two first",
                    layout.address(item)
                );
                Err(self
                    .writer
                    .impossible(layout.declaration(item).header, &reason))
            }
            None => Ok(()),
        }
    }

    fn splices(
        &self,
        file: &SourceFile,
        items: &[usize],
        output: &mut Output,
    ) -> Result<Vec<Splice>, Error> {
        let layout = self.writer.layout();
        let mut backend = Vec::new();
        if self.scope == 0 {
            backend = encryption::splices(self.writer, self.level);
            if self.level != self.writer.arrangement.home {
                backend.extend(self.writer.backend.splices(self.level));
            }
        }
        let here = self
            .additions
            .splices
            .iter()
            .chain(&backend)
            .filter(|(span, _)| span.file == file.id);
        let mut splices: Vec<Splice> = here.map(|(_, splice)| splice.clone()).collect();
        if path::extension(&file.path) == "json" {
            splices.extend(
                items
                    .iter()
                    .filter(|&&item| !self.holds(item))
                    .map(|_| Splice::delete(0..0)),
            );
            return Ok(splices);
        }
        let body = self
            .writer
            .library
            .file(&file.path, file.head())
            .map_err(|it| self.writer.impossible(it.span, &it.message))?;
        let kept: BTreeSet<u32> = items
            .iter()
            .filter(|&&it| self.holds(it))
            .map(|&it| layout.declaration(it).span.start)
            .collect();
        let is_kept = |it: &Block| kept.range(it.span.start..it.span.end).next().is_some();
        let emptied = body.blocks_named("locals").filter(|it| !is_kept(it));
        let gone = items.iter().filter(|&&item| !self.holds(item));
        let mut cuts: Vec<Splice> = emptied
            .filter(|_| !items.is_empty())
            .map(|block| block.span)
            .chain(gone.map(|&item| layout.declaration(item).span))
            .map(|span| cut(&file.text, span))
            .collect();
        if self.directory != layout.scopes[self.scope].module.directory && !items.is_empty() {
            cuts.extend(stray_comments(&file.text, &body.blocks, is_kept));
        }
        splices.extend(tidied(&file.text, cuts));
        for &item in items.iter().filter(|&&item| self.holds(item)) {
            let declaration = layout.declaration(item);
            let repointed = self.relocation().repoint(
                &file.text,
                &layout.scopes[self.scope].module,
                declaration,
            );
            if repointed.changes_a_value {
                output.note_changed_path(&layout.address(item));
            }
            splices.extend(repointed.splices);
            splices.extend(self.order_splices(&file.text, declaration));
            match declaration.kind {
                Kind::Module => splices.extend(self.call_splices(&file.text, item)),
                Kind::Settings if !is_generated_by_terramate(file) => {
                    splices.extend(self.requirement_splices(&file.text, declaration));
                }
                _ => {}
            }
        }
        Ok(splices)
    }

    /// The order of the states takes the place of `depends_on` between them.
    fn order_splices(&self, text: &str, declaration: &Declaration) -> Vec<Splice> {
        let layout = self.writer.layout();
        let Some(setting) = declaration
            .body
            .attribute("depends_on")
            .filter(|it| it.span.file == declaration.span.file)
        else {
            return Vec::new();
        };
        let ExprKind::Tuple(entries) = &setting.value.kind else {
            return Vec::new();
        };
        let awaited = declaration
            .references
            .iter()
            .map(|(_, it)| it)
            .filter(|it| it.setting == "depends_on");
        let gone: Vec<Span> = awaited
            .filter(|it| {
                layout
                    .mentioned(self.scope, it)
                    .is_some_and(|(item, _)| !self.holds(item))
            })
            .map(|it| it.span)
            .collect();
        let source = |span: &Span| &text[span.range()];
        let has_comments =
            source(&setting.span).contains('#') || source(&setting.span).contains("//");
        if gone.is_empty() {
            Vec::new()
        } else if gone.len() == entries.len()
            && !has_comments
            && stands_alone(text, &setting.span.range())
        {
            let names = gone.iter().map(source).collect::<Vec<_>>().join(", ");
            vec![Splice::replace(
                setting.span.range(),
                format!("# An earlier state holds {names}."),
            )]
        } else if gone.iter().all(|span| stands_alone(text, &span.range())) {
            gone.iter()
                .map(|span| Splice::insert(span.start as usize, "# In an earlier state: "))
                .collect()
        } else {
            let kept: Vec<&str> = entries
                .iter()
                .map(|entry| &entry.span)
                .filter(|span| !gone.contains(span))
                .map(source)
                .collect();
            vec![Splice::replace(
                setting.value.span.range(),
                format!("[{}]", kept.join(", ")),
            )]
        }
    }

    fn call_splices(&self, text: &str, item: usize) -> Vec<Splice> {
        let layout = self.writer.layout();
        let relocation = self.relocation();
        let call = layout.declaration(item);
        let module = callee(self.writer.library, &layout.scopes[self.scope].module, call);
        let Some((source, written)) = call.body.expr("source").zip(local_source(call)) else {
            return Vec::new();
        };
        let Some(module) = module else {
            // Its files are not at hand, as in a submodule that is not checked out, but its place is known.
            let moved = relocation.module.source_for(written);
            return moved
                .map(|it| Splice::replace(source.span.range(), quoted(&it)))
                .into_iter()
                .collect();
        };
        let mut splices = Vec::new();
        let mut directory = &module.directory;
        if let Role::Opened(inner) = layout.items[item].role {
            directory = self.writer.places.modules[inner][self.level]
                .as_ref()
                .unwrap_or(directory);
            let is_dropped = |name: &str| {
                layout
                    .find(inner, Kind::Variable, name)
                    .is_some_and(|it| !self.holds(it))
            };
            let arguments = call
                .body
                .attributes
                .iter()
                .filter(|it| !CALL_SETTINGS.contains(&it.name.as_str()));
            let dropped = arguments.filter(|it| is_dropped(&it.name));
            splices.extend(tidied(text, dropped.map(|it| cut(text, it.span)).collect()));
            splices.extend(self.passed_provider_splices(text, call));
        }
        if let Some(arguments) = self.additions.arguments.get(&item) {
            let lines: Vec<String> = arguments
                .iter()
                .map(|(name, value)| format!("{name} = {value}"))
                .collect();
            splices.extend(opening_break(text, call.header, call.span));
            let closing = append_inside(text, call.span, &lines);
            let is_cut_short = splices
                .iter()
                .any(|cut| cut.range.end > closing.range.start);
            let end = closing.range.end;
            splices.push(if is_cut_short {
                Splice::insert(end, closing.text.replacen("\n\n", "\n", 1))
            } else {
                closing
            });
        }
        if path::join(self.directory, written).as_ref() != Some(directory) {
            splices.push(Splice::replace(
                source.span.range(),
                quoted(&relocation.module.source_of(directory)),
            ));
        }
        splices
    }
}
