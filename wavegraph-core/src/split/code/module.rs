//! One module as one state has it: the old files, less what it does not need.

use std::collections::BTreeSet;

use super::paths::Relocation;
use super::text::{append_inside, cut, quoted, stands_alone};
use super::wiring::Additions;
use super::{Output, Writer};
use crate::Error;
use crate::edit::Splice;
use crate::render::hcl::{Declaration, ExprKind, Kind};
use crate::source::{SourceFile, Span, path};
use crate::split::inventory::{callee, provider_key};
use crate::split::layout::{CALL_SETTINGS, Role};

pub(super) struct ModuleCopy<'a> {
    pub(super) writer: &'a Writer<'a>,
    pub(super) level: usize,
    pub(super) scope: usize,
    pub(super) directory: &'a str,
    pub(super) additions: &'a Additions,
}

impl ModuleCopy<'_> {
    fn holds(&self, item: usize) -> bool {
        self.writer.projections[self.level].holds[item]
    }

    fn relocation(&self) -> Relocation<'_> {
        let old = &self.writer.layout().scopes[self.scope].module.directory;
        let is_root = self.scope == 0;
        Relocation { sources: self.writer.library.sources, old, new: self.directory, is_root }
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
            let overrides = |&item: &usize| self.holds(item) && layout.declaration(item).is_overridden;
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
                return Err(self
                    .writer
                    .impossible(file.head(), "this file would have to change, and JSON is not rewritten"));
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
        if let Some((span, _)) = self.additions.splices.iter().find(|(span, _)| !is_written(*span)) {
            return Err(self
                .writer
                .impossible(*span, "generated code uses a value of another state; move it into the module"));
        }
        let overridden: Vec<usize> =
            layout.members(self.scope).filter(|&it| layout.declaration(it).is_overridden).collect();
        let copies_some = overridden.iter().any(|&item| self.holds(item));
        match overridden.into_iter().find(|&item| !self.holds(item)).filter(|_| is_in_place || copies_some) {
            Some(item) => {
                let reason = format!(
                    "an override file changes {}, which moves; merge the two first",
                    layout.address(item)
                );
                Err(self.writer.impossible(layout.declaration(item).header, &reason))
            }
            None => Ok(()),
        }
    }

    fn splices(&self, file: &SourceFile, items: &[usize], output: &mut Output) -> Result<Vec<Splice>, Error> {
        let layout = self.writer.layout();
        let backend = if self.scope == 0 && self.level != self.writer.arrangement.home {
            self.writer.backend.splices(self.level)
        } else {
            Vec::new()
        };
        let here = self.additions.splices.iter().chain(&backend).filter(|(span, _)| span.file == file.id);
        let mut splices: Vec<Splice> = here.map(|(_, splice)| splice.clone()).collect();
        if path::extension(&file.path) == "json" {
            splices.extend(items.iter().filter(|&&item| !self.holds(item)).map(|_| Splice::delete(0..0)));
            return Ok(splices);
        }
        let body = self
            .writer
            .library
            .file(&file.path, file.head())
            .map_err(|it| self.writer.impossible(it.span, &it.message))?;
        let kept: BTreeSet<u32> =
            items.iter().filter(|&&it| self.holds(it)).map(|&it| layout.declaration(it).span.start).collect();
        let emptied =
            body.blocks_named("locals").filter(|it| kept.range(it.span.start..it.span.end).next().is_none());
        splices.extend(emptied.filter(|_| !items.is_empty()).map(|block| cut(&file.text, block.span)));
        for &item in items {
            let declaration = layout.declaration(item);
            if !self.holds(item) {
                splices.push(cut(&file.text, declaration.span));
                continue;
            }
            let repointed = self.relocation().repoint(&file.text, declaration);
            if repointed.changes_a_value {
                output.notes.insert(format!(
                    "A path in {} is now written another way. If the provider stores it, the first plan shows that change.",
                    layout.address(item)
                ));
            }
            splices.extend(repointed.splices);
            splices.extend(self.order_splices(&file.text, declaration));
            match declaration.kind {
                Kind::Module => splices.extend(self.call_splices(&file.text, item)),
                Kind::Settings => splices.extend(self.requirement_splices(&file.text, declaration)),
                _ => {}
            }
        }
        Ok(splices)
    }

    /// The order of the states takes the place of `depends_on` between them.
    fn order_splices(&self, text: &str, declaration: &Declaration) -> Vec<Splice> {
        let layout = self.writer.layout();
        let Some(setting) =
            declaration.body.attribute("depends_on").filter(|it| it.span.file == declaration.span.file)
        else {
            return Vec::new();
        };
        let ExprKind::Tuple(entries) = &setting.value.kind else { return Vec::new() };
        let awaited = declaration.references.iter().map(|(_, it)| it).filter(|it| it.setting == "depends_on");
        let gone: Vec<Span> = awaited
            .filter(|it| layout.mentioned(self.scope, it).is_some_and(|(item, _)| !self.holds(item)))
            .map(|it| it.span)
            .collect();
        let source = |span: &Span| &text[span.range()];
        let has_comments = source(&setting.span).contains('#') || source(&setting.span).contains("//");
        if gone.is_empty() {
            Vec::new()
        } else if gone.len() == entries.len() && !has_comments && stands_alone(text, &setting.span.range()) {
            let names = gone.iter().map(source).collect::<Vec<_>>().join(", ");
            vec![Splice::replace(setting.span.range(), format!("# An earlier state holds {names}."))]
        } else if gone.iter().all(|span| stands_alone(text, &span.range())) {
            gone.iter().map(|span| Splice::insert(span.start as usize, "# In an earlier state: ")).collect()
        } else {
            let kept: Vec<&str> = entries
                .iter()
                .map(|entry| &entry.span)
                .filter(|span| !gone.contains(span))
                .map(source)
                .collect();
            vec![Splice::replace(setting.value.span.range(), format!("[{}]", kept.join(", ")))]
        }
    }

    fn call_splices(&self, text: &str, item: usize) -> Vec<Splice> {
        let (layout, relocation) = (self.writer.layout(), self.relocation());
        let call = layout.declaration(item);
        let module = callee(self.writer.library, &layout.scopes[self.scope].module, call);
        let Some((source, module)) = call.body.expr("source").zip(module) else { return Vec::new() };
        let mut splices = Vec::new();
        let mut directory = &module.directory;
        if let Role::Opened(inner) = layout.items[item].role {
            directory = self.writer.places.modules[inner][self.level].as_ref().unwrap_or(directory);
            let is_dropped =
                |name: &str| layout.find(inner, Kind::Variable, name).is_some_and(|it| !self.holds(it));
            let arguments =
                call.body.attributes.iter().filter(|it| !CALL_SETTINGS.contains(&it.name.as_str()));
            splices.extend(arguments.filter(|it| is_dropped(&it.name)).map(|it| cut(text, it.span)));
            for (inside, outside) in call.body.expr("providers").map_or(&[][..], |map| map.pairs()) {
                let provider =
                    outside.dotted_name().and_then(|name| layout.provider(self.scope, &provider_key(&name)));
                if provider.is_some_and(|provider| !self.holds(provider)) {
                    splices.push(cut(text, Span { end: outside.span.end, ..inside.span }));
                }
            }
        }
        if let Some(arguments) = self.additions.arguments.get(&item) {
            let lines: Vec<String> =
                arguments.iter().map(|(name, value)| format!("{name} = {value}")).collect();
            let closing = append_inside(text, call.span, &lines);
            let is_cut_short = splices.iter().any(|cut| cut.range.end > closing.range.start);
            let end = closing.range.end;
            splices.push(if is_cut_short {
                Splice::insert(end, closing.text.trim_start_matches('\n'))
            } else {
                closing
            });
        }
        if path::join(self.directory, source.as_str().unwrap_or_default()).as_ref() != Some(directory) {
            splices.push(Splice::replace(source.span.range(), quoted(&relocation.source_of(directory))));
        }
        splices
    }

    /// Drops the `required_providers` that nothing here uses. The old state keeps its own, for migrating.
    fn requirement_splices(&self, text: &str, settings: &Declaration) -> Vec<Splice> {
        let layout = self.writer.layout();
        let prefix = &layout.scopes[self.scope].prefix;
        let is_inside = |item: &usize| {
            self.holds(*item) && layout.scopes[layout.items[*item].scope].prefix.starts_with(prefix)
        };
        let is_used = |name: &str| {
            (0..layout.items.len()).filter(is_inside).any(|item| {
                let (held, declaration) = (&layout.items[item], layout.declaration(item));
                let takes = !held.inventory.remote_calls.is_empty()
                    || held.inventory.providers.iter().any(|key| key.0 == name);
                (takes && !matches!(held.role, Role::Opened(_)))
                    || (declaration.kind == Kind::Provider && declaration.type_name == name)
                    || super::backend::text_at(self.writer.library.sources, declaration.span)
                        .contains(&format!("provider::{name}::"))
            })
        };
        let is_kept = self.scope == 0
            && (self.level == self.writer.arrangement.home || self.writer.subject.unit.is_some());
        let required =
            settings.body.blocks_named("required_providers").flat_map(|list| &list.body.attributes);
        required
            .filter(|entry| !is_kept && !is_used(&entry.name))
            .map(|entry| cut(text, entry.span))
            .collect()
    }
}
