//! Which of Terragrunt's runs leave a unit out.

use globset::GlobBuilder;
use rustc_hash::FxHashMap;
use wavegraph_hcl::{ExprKind, Value};
use wavegraph_source::{Sources, path};

use super::Unit;
use super::files::{File, Reading};
use super::model::Exclude;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Exclusion {
    /// `run --all apply` leaves it out.
    pub(crate) from_apply: bool,
    /// `run --all destroy` leaves it out.
    pub(crate) from_destroy: bool,
    /// The runs that leave it out also leave out the units that it depends on.
    pub(crate) covers_dependencies: bool,
    /// A run of this unit alone does nothing either.
    pub(crate) covers_direct_runs: bool,
    /// Its `exclude` block has a condition whose value no file gives.
    pub(crate) is_in_doubt: bool,
    /// `prevent_destroy` makes Terragrunt refuse to destroy it.
    pub(crate) prevents_destroy: bool,
}

impl Exclusion {
    /// `files` are those that the unit includes and then its own, so a later one wins.
    pub(super) fn of(reading: &Reading, files: &[File]) -> Exclusion {
        let mut exclusion = Exclusion::default();
        let mut is_skipped = false;
        for (number, file) in files.iter().enumerate() {
            let is_included = number + 1 < files.len();
            let flag = |name| reading.setting(file, &file.body, name).to_bool();
            // Terragrunt had `skip` before it had `exclude`.
            if !(is_included && skips_only_itself(file)) {
                is_skipped = flag("skip").unwrap_or(is_skipped);
            }
            exclusion.prevents_destroy =
                flag("prevent_destroy").unwrap_or(exclusion.prevents_destroy);
            exclusion.read_block(&reading.block(file, "exclude"));
        }
        if is_skipped || is_listed_as_excluded(reading.library.sources, reading.unit) {
            exclusion.from_apply = true;
            exclusion.from_destroy = true;
        }
        exclusion
    }

    fn add(&mut self, other: Exclusion) {
        self.from_apply |= other.from_apply;
        self.from_destroy |= other.from_destroy;
    }

    fn read_block(&mut self, settings: &Value) {
        if settings.is_null() {
            return;
        }
        let exclude = Exclude(settings);
        let [from_apply, from_destroy] = ["apply", "destroy"].map(|command| {
            match (exclude.condition(), exclude.covers(command)) {
                (Some(false), _) | (_, Some(false)) => Some(false),
                (holds, covers) => holds.and(covers),
            }
        });
        self.from_apply = from_apply == Some(true);
        self.from_destroy = from_destroy == Some(true);
        self.covers_dependencies = exclude.exclude_dependencies();
        self.covers_direct_runs = exclude.no_run();
        self.is_in_doubt = from_apply.is_none() || from_destroy.is_none();
    }
}

/// Before Terragrunt 0.68 `skip` was not inherited, and a plain `skip = true` marked a shared file as
/// no unit. Inherited, it would switch off all that include the file, which nobody means.
fn skips_only_itself(file: &File) -> bool {
    file.body
        .expr("skip")
        .is_some_and(|skip| matches!(skip.kind, ExprKind::Literal(_)))
}

/// Applies each `exclude_dependencies`.
pub(in crate::engines::terraform) fn exclude_dependencies(units: &mut [Unit]) {
    let mut covered: FxHashMap<String, Exclusion> = FxHashMap::default();
    for unit in units
        .iter()
        .filter(|unit| unit.exclusion.covers_dependencies)
    {
        for dependency in unit.dependencies.iter().filter(|it| it.is_certain) {
            covered
                .entry(dependency.directory.clone())
                .or_default()
                .add(unit.exclusion);
        }
    }
    for unit in units {
        unit.exclusion
            .add(covered.get(&unit.directory).copied().unwrap_or_default());
    }
}

/// Whether a list that Terragrunt reads from its working directory names the unit.
fn is_listed_as_excluded(sources: &Sources, unit: &str) -> bool {
    for directory in path::ancestors(unit) {
        let lines = |name: &str| -> Vec<String> {
            let file = sources.file(&path::child(directory, name));
            file.iter()
                .flat_map(|file| file.text.lines())
                .map(|line| line.trim().to_owned())
                .collect()
        };
        let inside = path::within(directory, unit).unwrap_or(unit);
        let is_filtered_out = |filter: &String| match filter.strip_prefix('!') {
            Some(pattern) if pattern.contains('/') => {
                matches(pattern.trim_start_matches("path="), inside)
            }
            Some(name) => matches(name.trim_start_matches("name="), path::file_name(unit)),
            None => false,
        };
        if lines(".terragrunt-excludes")
            .iter()
            .any(|pattern| matches(pattern, inside))
            || lines(".terragrunt-filters").iter().any(is_filtered_out)
        {
            return true;
        }
    }
    false
}

fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_start_matches("./").trim_end_matches('/');
    let glob = GlobBuilder::new(pattern).literal_separator(true).build();
    !pattern.is_empty() && glob.is_ok_and(|glob| glob.compile_matcher().is_match(path))
}
