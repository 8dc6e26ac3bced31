//! Writes a split out as code.

mod align;
mod backend;
mod companions;
mod module;
mod output;
mod paths;
mod places;
mod readers;
mod sensitive;
mod terragrunt;
mod text;
mod wiring;

pub(super) use output::Output;

use super::arrange::Arrangement;
use super::inventory::provider_of;
use super::layout::Layout;
use super::projection::{Projection, project};
use super::subject::Subject;
use crate::Error;
use crate::engine::terraform::knowledge::PROVIDERS;
use crate::render::hcl::{Kind, Library};
use crate::source::{Span, path};
use backend::Backend;
use module::ModuleCopy;
use places::Places;
use wiring::{Additions, Wiring};

pub(super) struct Code<'a> {
    pub(super) output: Output<'a>,
    /// Each level's state.
    pub(super) directories: Vec<String>,
    /// Each level's root module, which a Terragrunt unit keeps elsewhere.
    pub(super) module_directories: Vec<String>,
    /// Whether one configuration has a state for each workspace.
    pub(super) has_workspaces: bool,
}

struct Writer<'a> {
    library: &'a Library<'a>,
    subject: &'a Subject,
    arrangement: &'a Arrangement,
    projections: &'a [Projection],
    places: &'a Places,
    backend: Backend<'a>,
}

pub(super) fn write<'a>(
    library: &Library<'a>,
    subject: &Subject,
    arrangement: &Arrangement,
    names: &[String],
) -> Result<Code<'a>, Error> {
    let projections = project(arrangement);
    let places = Places::choose(library, subject, arrangement, &projections, names)?;
    let backend = Backend::of(library.sources, &subject.module, &places, arrangement.home);
    let writer =
        Writer { library, subject, arrangement, projections: &projections, places: &places, backend };
    writer.refuse_unrepeatable()?;
    let mut output = Output::new(library.sources);
    let wiring = Wiring::new(arrangement.layout(), &projections);
    for level in 0..arrangement.count() {
        writer.write_state(level, &wiring.additions(&writer, level)?, &mut output)?;
    }
    readers::update(&writer, &mut output)?;
    writer.add_notes(&mut output);
    let has_workspaces = writer.backend.has_workspaces();
    let module_directories = places.modules[0].iter().flatten().cloned().collect();
    Ok(Code { output, directories: places.states, module_directories, has_workspaces })
}

impl Writer<'_> {
    fn layout(&self) -> &Layout {
        self.arrangement.layout()
    }

    fn impossible(&self, span: Span, reason: &str) -> Error {
        let place = self.library.sources.locate(span).map_or_else(String::new, |place| format!("{place}: "));
        Error::Impossible(format!("{place}{reason}"))
    }

    /// The items that are in several states.
    fn repeated(&self) -> impl Iterator<Item = usize> {
        (0..self.layout().items.len())
            .filter(|&item| self.projections.iter().filter(|state| state.holds[item]).count() > 1)
    }

    /// An ephemeral password can neither be stored for another state nor be made again there.
    fn refuse_unrepeatable(&self) -> Result<(), Error> {
        let mut declarations = self.repeated().map(|item| self.layout().declaration(item));
        match declarations
            .find(|it| it.kind == Kind::Ephemeral && PROVIDERS.family(&provider_of(it).0).is_none())
        {
            Some(made) => {
                Err(self
                    .impossible(made.header, "two states need this ephemeral value; pin its users to one"))
            }
            None => Ok(()),
        }
    }

    fn write_state(&self, level: usize, additions: &[Additions], output: &mut Output) -> Result<(), Error> {
        for (scope, additions) in additions.iter().enumerate() {
            let Some(directory) = &self.places.modules[scope][level] else { continue };
            ModuleCopy { writer: self, level, scope, directory, additions }.write(output)?;
            self.write_wiring(level, scope, directory, additions, output);
        }
        if let Some(unit) = &self.subject.unit {
            terragrunt::write_unit(self, unit, level, &additions[0], output)?;
        }
        if level == self.arrangement.home { Ok(()) } else { companions::copy(self, level, output) }
    }

    fn write_wiring(
        &self,
        level: usize,
        scope: usize,
        directory: &str,
        additions: &Additions,
        output: &mut Output,
    ) {
        let mark = if scope == 0 { "\n  sensitive = true\n" } else { "" };
        let outputs = additions
            .outputs
            .iter()
            .map(|(name, value)| format!("output \"{name}\" {{\n  value = {value}\n{mark}}}\n"));
        let variables =
            additions.variables.keys().map(|name| format!("variable \"{name}\" {{\n  type = any\n}}\n"));
        let earlier =
            self.projections[level].after.iter().filter(|_| scope == 0 && self.subject.unit.is_none());
        let inputs = earlier.map(|&earlier| self.backend.reader(earlier, level)).chain(variables);
        let files: [(_, _, Vec<String>); 2] = [
            ("for_later_states.tf", "What later states read.", outputs.collect()),
            ("from_earlier_states.tf", "What earlier states provide. Apply those first.", inputs.collect()),
        ];
        for (name, purpose, blocks) in files.into_iter().filter(|(.., blocks)| !blocks.is_empty()) {
            output.create(directory, name, format!("# {purpose}\n\n{}", blocks.join("\n")));
        }
    }

    fn add_notes(&self, output: &mut Output) {
        if self.subject.unit.is_none() && self.backend.is_partial() {
            output.notes.insert(
                "Some backend settings are not in the code. Give each new state a key of its own when you first run `init` \
                 there, and set each `…_state` variable to the settings of the state that it names."
                    .to_owned(),
            );
        }
        for item in self.repeated() {
            let source = backend::text_at(self.library.sources, self.layout().declaration(item).span);
            if ["timestamp(", "uuid(", "bcrypt("].iter().any(|call| source.contains(call)) {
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

/// The directories that the states would get by default.
pub(super) fn directories(
    library: &Library,
    subject: &Subject,
    arrangement: &Arrangement,
) -> Result<Vec<String>, Error> {
    Ok(Places::choose(library, subject, arrangement, &project(arrangement), &[])?.states)
}
