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
    /// Its `exclude` block has a condition whose value no file gives.
    pub(crate) is_in_doubt: bool,
    /// `prevent_destroy` makes Terragrunt refuse to destroy it.
    pub(crate) prevents_destroy: bool,
}

impl Exclusion {
    /// `files` are those that the unit includes and then its own, so a later one wins.
    pub(super) fn of(reading: &Reading, files: &[File]) -> Exclusion {
        let features = feature_defaults(reading, files);
        let mut exclusion = Exclusion::default();
        let mut is_skipped = false;
        for (number, file) in files.iter().enumerate() {
            let is_included = number + 1 < files.len();
            let mut file = file.clone();
            if !features.entries().is_empty() {
                // A local may pass a feature on.
                file.names.push(("feature", features.clone()));
                reading.add_locals(&mut file);
            }
            let flag = |name| reading.setting(&file, &file.body, name).to_bool();
            // Terragrunt had `skip` before it had `exclude`.
            if !(is_included && skips_only_itself(&file)) {
                is_skipped = flag("skip").unwrap_or(is_skipped);
            }
            exclusion.prevents_destroy =
                flag("prevent_destroy").unwrap_or(exclusion.prevents_destroy);
            exclusion.read_block(&reading.block(&file, "exclude"));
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
        let condition = exclude.condition();
        self.from_apply = condition == Some(true) && exclude.covers("apply");
        self.from_destroy = condition == Some(true) && exclude.covers("destroy");
        self.covers_dependencies = exclude.exclude_dependencies();
        self.is_in_doubt =
            condition.is_none() && (exclude.covers("apply") || exclude.covers("destroy"));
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
        for dependency in &unit.dependencies {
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

/// What `feature` stands for when the command line sets no flag.
fn feature_defaults(reading: &Reading, files: &[File]) -> Value {
    let mut features = indexmap::IndexMap::new();
    for file in files {
        for block in file.body.blocks_named("feature") {
            let default = reading.setting(file, &block.body, "default");
            features.insert(
                block.label(0).to_owned(),
                Value::object([("value", default)]),
            );
        }
    }
    Value::object(features)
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
