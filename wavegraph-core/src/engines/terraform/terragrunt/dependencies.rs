//! The units that a unit depends on. Follows `config/dependency.go` in gruntwork-io/terragrunt.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use wavegraph_hcl::{Value, resolve_path};
use wavegraph_source::manifest::Problem;
use wavegraph_source::{Span, path};

use super::files::{File, Reading};
use super::model::{Dependencies, Dependency};
use super::{FILE_NAME, Unit};

#[derive(Clone, Debug)]
pub(crate) struct UnitDependency {
    /// The label of a `dependency` block; empty for an entry of `dependencies`.
    pub(crate) label: SmolStr,
    pub(crate) directory: String,
    /// Its path.
    pub(crate) span: Span,
    /// False if it may be switched off, or stands in a file that is only read for its values.
    pub(crate) is_certain: bool,
    /// `mock_outputs` or `skip_outputs` may stand in for a missing output.
    pub(super) has_mocks: bool,
}

impl UnitDependency {
    /// One that no output is read through, and that may not hold.
    pub(in crate::engines::terraform) fn likely(directory: String, span: Span) -> UnitDependency {
        UnitDependency {
            directory,
            ..UnitDependency::unlabelled(span, false)
        }
    }

    fn unlabelled(span: Span, is_certain: bool) -> UnitDependency {
        UnitDependency {
            label: SmolStr::default(),
            directory: String::new(),
            span,
            is_certain,
            has_mocks: true,
        }
    }
}

impl Unit {
    pub(super) fn add_dependencies(&mut self, reading: &Reading, files: &[File]) {
        let base = self.directory.clone();
        // Where the block with each label is in `dependencies`, and those that a later one has replaced.
        let mut positions = FxHashMap::<&str, usize>::default();
        let mut replaced = FxHashSet::default();
        for file in files {
            for block in Dependency::all_in(reading, file) {
                let inherited = positions.remove(block.label());
                replaced.extend(inherited);
                let position = self.dependencies.len();
                self.add_dependency(
                    &base,
                    block,
                    inherited.map(|at| self.dependencies[at].clone()),
                );
                if self.dependencies.len() > position {
                    positions.insert(block.label(), position);
                }
            }
            for block in Dependencies::all_in(reading, file) {
                let paths = block.paths();
                for target in paths.as_items().unwrap_or(std::slice::from_ref(&paths)) {
                    self.depend(
                        &base,
                        target,
                        UnitDependency::unlabelled(block.paths_span(), true),
                    );
                }
            }
        }
        let all = std::mem::take(&mut self.dependencies)
            .into_iter()
            .enumerate();
        self.dependencies = all
            .filter(|(at, _)| !replaced.contains(at))
            .map(|(_, it)| it)
            .collect();
    }

    /// Merges `block` over the included one with the same label, if there is one.
    fn add_dependency(&mut self, base: &str, block: Dependency, inherited: Option<UnitDependency>) {
        let enabled = block.enabled();
        if enabled == Some(false) {
            return;
        }
        let has_mocks = block.has_mocks() || inherited.as_ref().is_some_and(|it| it.has_mocks);
        if let Some(span) = block.config_path_span() {
            let dependency = UnitDependency {
                label: block.label().into(),
                directory: String::new(),
                span,
                is_certain: enabled.is_some(),
                has_mocks,
            };
            self.depend(base, &block.config_path(), dependency);
        } else if let Some(inherited) = inherited {
            self.dependencies.push(UnitDependency {
                has_mocks,
                ..inherited
            });
        }
    }

    /// Terragrunt's own order lacks these, though the unit fails without their outputs.
    pub(super) fn add_dependencies_of_read_files(&mut self, reading: &Reading) {
        for file in reading.take_read_files() {
            for block in Dependency::all_in(reading, &file) {
                let target = block.config_path();
                if target.is_known() && path::file_name(&file.path) != FILE_NAME {
                    self.depend(
                        &file.base,
                        &target,
                        UnitDependency::unlabelled(block.header(), false),
                    );
                }
            }
        }
    }

    /// Adds `dependency`, with the directory that `target` names from `base`.
    fn depend(&mut self, base: &str, target: &Value, dependency: UnitDependency) {
        let span = dependency.span;
        match target
            .as_str()
            .and_then(|target| resolve_path(base, target))
        {
            Some(target) => {
                let directory = if path::extension(&target) == "hcl" {
                    path::parent(&target).to_owned()
                } else {
                    target
                };
                self.dependencies.push(UnitDependency {
                    directory,
                    ..dependency
                });
            }
            None => self.problems.push(Problem::unread(
                "a dependency's path is computed, or leaves the repository",
                span,
            )),
        }
    }
}
