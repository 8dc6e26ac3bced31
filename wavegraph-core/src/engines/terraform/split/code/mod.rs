//! Writes a split out as code.

mod align;
mod backend;
mod companions;
mod cutting;
mod encryption;
mod keys;
mod labels;
mod module;
mod output;
mod paths;
mod places;
mod providers;
mod readers;
mod remote_state;
mod reuse;
mod root_paths;
mod sensitive;
mod storage;
mod terragrunt;
mod text;
mod twins;
mod unit_key;
mod wiring;

pub(in crate::engines::terraform) use align::aligned;
use backend::Backend;
pub(super) use labels::label_for;
use module::ModuleCopy;
pub(super) use output::Output;
use paths::{Move, Relocation};
pub(super) use places::{Places, callers};
pub(super) use reuse::choose_places;
pub(super) use storage::Storage;
pub(in crate::engines::terraform) use text::{add_to_block, indent_at, quoted};
use wavegraph_hcl::{Kind, Library, Mention};
use wavegraph_source::{Span, path};
use wiring::{Additions, Wiring};

use super::arrange::Arrangement;
use super::inventory::provider_of;
use super::layout::Layout;
use super::projection::{Projection, project};
use super::subject::Subject;
use crate::Error;
use crate::engines::terraform::knowledge::PROVIDERS;

pub(super) struct Code<'a> {
    pub(super) output: Output<'a>,
    /// Each level's state.
    pub(super) directories: Vec<String>,
    /// Each level's root module, which a Terragrunt unit keeps elsewhere.
    pub(super) module_directories: Vec<String>,
    pub(super) storage: Storage,
}

/// Where a new Terragrunt unit gets its key from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum UnitKeys {
    /// From the same settings as the old unit, which is enough if they depend on the unit's path.
    Inherited,
    /// From settings of its own.
    Changed,
}

struct Writer<'a> {
    library: &'a Library<'a>,
    subject: &'a Subject,
    arrangement: &'a Arrangement,
    projections: &'a [Projection],
    places: &'a Places,
    backend: Backend<'a>,
    unit_keys: UnitKeys,
}

pub(super) fn write<'a>(
    library: &Library<'a>,
    subject: &Subject,
    arrangement: &Arrangement,
    names: &[String],
    unit_keys: UnitKeys,
) -> Result<Code<'a>, Error> {
    let projections = project(arrangement);
    let places = choose_places(library, subject, arrangement, &projections, names)?;
    let backend = Backend::of(library, subject, &places, arrangement.home);
    let writer = Writer {
        library,
        subject,
        arrangement,
        projections: &projections,
        places: &places,
        backend,
        unit_keys,
    };
    writer.refuse_unrepeatable()?;
    writer.refuse_key_from_path()?;
    writer.refuse_overridden_backend()?;
    let mut output = Output::new(library.sources);
    let wiring = Wiring::new(arrangement.layout(), &projections);
    for level in 0..arrangement.count() {
        writer.write_state(level, &wiring.additions(&writer, level)?, &mut output)?;
    }
    root_paths::update(&writer, &mut output)?;
    readers::update(&writer, &mut output)?;
    writer.add_notes(&mut output);
    let storage = writer.storage();
    let module_directories = places.modules[0].iter().flatten().cloned().collect();
    Ok(Code {
        output,
        directories: places.states,
        module_directories,
        storage,
    })
}

impl Writer<'_> {
    fn layout(&self) -> &Layout {
        self.arrangement.layout()
    }

    fn impossible(&self, span: Span, reason: &str) -> Error {
        let place = self
            .library
            .sources
            .locate(span)
            .map_or_else(String::new, |place| format!("{place}: "));
        Error::Impossible(format!("{place}{reason}"))
    }

    /// The items that are in several states.
    fn repeated(&self) -> impl Iterator<Item = usize> {
        (0..self.layout().items.len()).filter(|&item| {
            self.projections
                .iter()
                .filter(|state| state.holds[item])
                .count()
                > 1
        })
    }

    /// An ephemeral password can neither be stored for another state nor be made again there.
    fn refuse_unrepeatable(&self) -> Result<(), Error> {
        let mut declarations = self.repeated().map(|item| self.layout().declaration(item));
        match declarations
            .find(|it| it.kind == Kind::Ephemeral && PROVIDERS.family(&provider_of(it).0).is_none())
        {
            Some(made) => Err(self.impossible(
                made.header,
                "two states need this ephemeral value; pin its users to one",
            )),
            None => Ok(()),
        }
    }

    /// A reader repeats the key's expression in another directory, where a path has another value.
    fn refuse_key_from_path(&self) -> Result<(), Error> {
        let mentions = self
            .backend
            .block
            .into_iter()
            .flat_map(|block| Mention::all_in(&block.body));
        match mentions
            .into_iter()
            .find(|mention| mention.key(0) == "path")
        {
            Some(mention) => Err(self.impossible(
                mention.span,
                "the backend's settings depend on the directory; write them as plain strings",
            )),
            None => Ok(()),
        }
    }

    /// The block underneath would keep the old key, and come into force when the override is deleted.
    fn refuse_overridden_backend(&self) -> Result<(), Error> {
        let blocks = self
            .subject
            .module
            .of_kind(Kind::Settings)
            .flat_map(|settings| &settings.body.blocks);
        match blocks
            .filter(|block| matches!(block.keyword.as_str(), "backend" | "cloud"))
            .nth(1)
        {
            Some(second) => Err(self.impossible(
                second.header,
                "this backend overrides another; merge the two first",
            )),
            None => Ok(()),
        }
    }

    /// How paths change for a module that goes from `old` to `new`, in the state at `level`.
    fn relocation<'s>(&'s self, old: &'s str, new: &'s str, level: usize) -> Relocation<'s> {
        let new_root = self.places.modules[0][level].as_deref().unwrap_or_default();
        Relocation {
            sources: self.library.sources,
            module: Move { old, new },
            root: Move {
                old: &self.subject.module.directory,
                new: new_root,
            },
        }
    }

    fn write_state(
        &self,
        level: usize,
        additions: &[Additions],
        output: &mut Output,
    ) -> Result<(), Error> {
        for (scope, additions) in additions.iter().enumerate() {
            if self.places.first_twins[scope] == scope && !self.places.reused.contains(&scope) {
                self.write_module(level, scope, additions, output)?;
            }
        }
        if let Some(unit) = &self.subject.unit {
            terragrunt::write_unit(self, unit, level, &additions[0], output)?;
        }
        if level == self.arrangement.home {
            Ok(())
        } else {
            companions::copy(self, level, output)
        }
    }

    fn write_module(
        &self,
        level: usize,
        scope: usize,
        additions: &Additions,
        output: &mut Output,
    ) -> Result<(), Error> {
        let Some(directory) = &self.places.modules[scope][level] else {
            return Ok(());
        };
        ModuleCopy {
            writer: self,
            level,
            scope,
            directory,
            additions,
        }
        .write(output)?;
        self.write_wiring(level, scope, directory, additions, output)
    }

    fn write_wiring(
        &self,
        level: usize,
        scope: usize,
        directory: &str,
        additions: &Additions,
        output: &mut Output,
    ) -> Result<(), Error> {
        let mark = if scope == 0 {
            "\n  sensitive = true\n"
        } else {
            ""
        };
        let outputs = additions
            .outputs
            .iter()
            .map(|(name, value)| format!("output \"{name}\" {{\n  value = {value}\n{mark}}}\n"));
        let variables = additions
            .variables
            .keys()
            .map(|name| format!("variable \"{name}\" {{\n  type = any\n}}\n"));
        let readers = if scope == 0 && self.subject.unit.is_none() {
            self.readers(level)?
        } else {
            Vec::new()
        };
        let inputs = readers.into_iter().chain(variables);
        let files: [(_, _, Vec<String>); 2] = [
            (
                "for_later_states.tf",
                "What later states read.",
                outputs.collect(),
            ),
            (
                "from_earlier_states.tf",
                "What earlier states provide. Apply those first.",
                inputs.collect(),
            ),
        ];
        for (name, purpose, blocks) in files.into_iter().filter(|(.., blocks)| !blocks.is_empty()) {
            output.create(
                directory,
                name,
                format!("# {purpose}\n\n{}", blocks.join("\n")),
            );
        }
        Ok(())
    }

    fn add_notes(&self, output: &mut Output) {
        output.notes.extend(self.storage_notes());
        output.notes.extend(self.notes_on_originals());
        let is_local = |&item: &usize| self.layout().declaration(item).kind == Kind::Local;
        let locals = self.repeated().filter(is_local);
        let locals: Vec<String> = locals.map(|it| self.layout().address(it)).collect();
        if !locals.is_empty() {
            output.notes.insert(format!(
                "These locals are now in several states, and must be kept alike: {}.",
                locals.join(", ")
            ));
        }
        for item in self.repeated() {
            let source =
                backend::text_at(self.library.sources, self.layout().declaration(item).span);
            if ["timestamp(", "uuid(", "bcrypt("]
                .iter()
                .any(|call| source.contains(call))
            {
                output.notes.insert(format!(
                    "{} is copied, and each state now works out a value of its own.",
                    self.layout().address(item)
                ));
            }
        }
    }

    fn file_name(&self, span: Span) -> String {
        self.library
            .sources
            .file_of(span)
            .map(|file| path::file_name(&file.path).to_owned())
            .unwrap_or_default()
    }
}
