//! A module that several states call is copied once: the split of a second caller takes the copies that
//! the first made, if it would write the same.

use wavegraph_hcl::Library;

use super::backend::Backend;
use super::wiring::Wiring;
use super::{Output, Places, UnitKeys, Writer};
use crate::Error;
use crate::engines::terraform::split::arrange::Arrangement;
use crate::engines::terraform::split::projection::Projection;
use crate::engines::terraform::split::subject::Subject;

pub(in crate::engines::terraform::split) fn choose_places(
    library: &Library,
    subject: &Subject,
    arrangement: &Arrangement,
    projections: &[Projection],
    names: &[String],
) -> Result<Places, Error> {
    let choose =
        |may_reuse| Places::choose(library, subject, arrangement, projections, names, may_reuse);
    let places = choose(true)?;
    if places.reused.is_empty() {
        return Ok(places);
    }
    let writer = Writer {
        library,
        subject,
        arrangement,
        projections,
        places: &places,
        backend: Backend::of(library, subject, &places, arrangement.home),
        unit_keys: UnitKeys::Inherited,
    };
    if writer.finds_its_copies()? {
        Ok(places)
    } else {
        choose(false)
    }
}

impl Writer<'_> {
    /// Whether each directory that would be reused has just the code that would be written there.
    fn finds_its_copies(&self) -> Result<bool, Error> {
        let sources = self.library.sources;
        let mut draft = Output::new(sources);
        draft.is_draft = true;
        let wiring = Wiring::new(self.layout(), self.projections);
        let mut existing = 0;
        for level in 0..self.arrangement.count() {
            let additions = wiring.additions(self, level)?;
            for &scope in &self.places.reused {
                self.write_module(level, scope, &additions[scope], &mut draft)?;
                let directory = self.places.modules[scope][level].as_ref();
                existing += directory.map_or(0, |it| self.library.module(it).files.len());
            }
        }
        let files = draft.changes.contents();
        let is_there =
            |(file, bytes): &(String, Vec<u8>)| sources.bytes(file).is_ok_and(|it| it == *bytes);
        Ok(files.len() == existing && files.iter().all(is_there))
    }

    /// What becomes of each module whose copies take its place here.
    pub(super) fn notes_on_originals(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (scope, directories) in self.places.modules.iter().enumerate().skip(1) {
            let original = &self.layout().scopes[scope].module.directory;
            let mut directories = directories.iter().flatten();
            if self.places.first_twins[scope] != scope || directories.any(|it| it == original) {
                continue;
            }
            notes.push(if self.places.is_own[scope] {
                format!("Nothing calls {original} any more, so its Terraform files can be deleted.")
            } else {
                format!(
                    "{original} stays as it is for its other callers, so a change to it must be made in its \
                     copies too. A caller that is split in the same way takes the same copies."
                )
            });
        }
        notes
    }
}
