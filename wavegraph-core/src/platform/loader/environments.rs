//! Decides which analyses a repository takes, and runs them.
//!
//! Environments that differ only by their roots are one analysis, in which each has its own clusters. An
//! environment with inputs of its own has an analysis to itself. All share what the files alone decide.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use wavegraph_graph::{Error, LoadError, did_you_mean};
use wavegraph_render::remote::Remotes;
use wavegraph_source::{Sources, path};

use super::Loader;
use crate::analysis::{Analysis, Inputs};
use crate::config::{Config, Root};
use crate::engines::Shared;
use crate::engines::entry::RootKind;

/// How a root that does not exist is treated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MissingRoots {
    Refused,
    /// An earlier revision may lack it.
    Dropped,
}

pub(super) struct Runs<'a> {
    loader: &'a Loader,
    shared: Arc<Shared>,
    missing_roots: MissingRoots,
}

impl<'a> Runs<'a> {
    pub(super) fn new(
        loader: &'a Loader,
        sources: Sources,
        missing_roots: MissingRoots,
    ) -> Runs<'a> {
        Runs {
            loader,
            shared: Shared::new(sources),
            missing_roots,
        }
    }

    /// The first analysis stands for all where one must. There is none if every root was dropped.
    pub(super) fn analyse(&self, config: &Config) -> Result<Vec<Analysis>, LoadError> {
        let configured = self.configured(config)?;
        if !configured.is_empty() {
            let own = configured.iter().map(|name| {
                let mut own = config.for_environment(name);
                own.scope.is_partial = configured.len() < config.environments.len();
                own
            });
            return self.run_all(own.collect());
        }
        let mut whole = config.clone();
        whole.scope.environment = self.loader.environment_of_inputs();
        let Some(whole) = self.run(whole)? else {
            return Ok(Vec::new());
        };
        let mut analyses = self.run_all(with_own_inputs(config, &whole))?;
        analyses.insert(0, whole);
        share_out(&mut analyses);
        if self.loader.environments.is_empty() {
            return Ok(analyses);
        }
        self.run_all(self.narrowed(config, &analyses)?)
    }

    /// Those of the config's environments that are asked for, by their names or by their roots.
    fn configured(&self, config: &Config) -> Result<Vec<String>, Error> {
        let mut names: Vec<String> = config.environments.keys().cloned().collect();
        let loader = self.loader;
        if !loader.environments.is_empty() && !names.is_empty() {
            check_names(&loader.environments, &names)?;
            names.retain(|name| loader.environments.contains(name));
        } else if !loader.roots.is_empty() {
            let is_named = |root: &Root| loader.roots.iter().any(|it| is_same_path(it, &root.path));
            names.retain(|name| config.environments[name].roots.iter().any(is_named));
        }
        Ok(names)
    }

    /// The configs that read just the environments which are asked for, by naming their roots.
    fn narrowed(&self, config: &Config, analyses: &[Analysis]) -> Result<Vec<Config>, Error> {
        let wanted = &self.loader.environments;
        let parts = analyses.iter().flat_map(Analysis::own_environments);
        check_names(wanted, &Vec::from_iter(parts.map(|part| part.name.clone())))?;
        let mut configs = Vec::new();
        for analysis in analyses {
            for part in analysis
                .own_environments()
                .filter(|it| wanted.contains(&it.name))
            {
                let roots = part
                    .roots
                    .iter()
                    .map(|&it| &analysis.assembly.roots.read[it]);
                let roots = roots.filter(|it| it.kind != RootKind::Procedure);
                let mut own = config.clone();
                own.roots = roots.map(|it| it.root.clone()).collect();
                own.scope.environment = Some(part.name.clone());
                own.scope.id_prefix = (wanted.len() > 1).then(|| part.name.clone());
                own.scope.is_partial = true;
                own.scope.are_roots_discovered = true;
                let all = analyses.iter().flat_map(|it| &it.assembly.roots.read);
                let paths = all
                    .filter(|it| it.kind == RootKind::GitOps)
                    .map(|it| it.root.path.clone());
                own.scope.other_roots = paths
                    .filter(|path| own.roots.iter().all(|it| it.path != *path))
                    .collect();
                configs.push(own);
            }
        }
        Ok(configs)
    }

    fn run_all(&self, configs: Vec<Config>) -> Result<Vec<Analysis>, LoadError> {
        let results: Vec<_> = configs.into_par_iter().map(|it| self.run(it)).collect();
        results.into_iter().filter_map(Result::transpose).collect()
    }

    fn run(&self, mut config: Config) -> Result<Option<Analysis>, LoadError> {
        let (loader, sources) = (self.loader, &*self.shared.sources);
        let checkouts = loader.open_checkouts(sources, &config)?;
        if !config.scope.are_roots_discovered {
            loader.place_roots(sources, &mut config, &checkouts)?;
        }
        loader.add_inputs(sources, &mut config);
        let analyse = |config: &Config| -> Result<Analysis, LoadError> {
            let inputs = Inputs {
                checkouts: checkouts.clone(),
                catalog: Arc::new(loader.read_catalog(sources, config)?),
                remotes: Remotes::open(loader.cache.clone()),
                config: Arc::new(config.clone()),
            };
            Ok(Analysis::run(&self.shared, inputs)?)
        };
        // Only the analysis tells a root that is missing from one that a tool would generate.
        let analysis = analyse(&config);
        let is_missing = |root: &mut Root| {
            let mut read = analysis.iter().flat_map(|it| &it.assembly.roots.read);
            sources.resolve(&root.path).is_err()
                && !read.any(|it| path::within(&root.path, &it.root.path).is_some())
        };
        let missing: Vec<Root> = config.roots.extract_if(.., is_missing).collect();
        if missing.is_empty() || self.missing_roots == MissingRoots::Refused {
            loader.check_roots(sources, &missing)?;
            return analysis.map(Some);
        }
        (!config.roots.is_empty())
            .then(|| analyse(&config))
            .transpose()
    }
}

fn is_same_path(one: &str, other: &str) -> bool {
    one == other || path::join("", one).is_some_and(|it| Some(it) == path::join("", other))
}

fn check_names(wanted: &[String], known: &[String]) -> Result<(), Error> {
    let Some(name) = wanted.iter().find(|name| !known.contains(name)) else {
        return Ok(());
    };
    let mut advice = did_you_mean(name, known.iter().map(String::as_str));
    if advice.is_empty() && !known.is_empty() {
        advice = format!("; the repository has `{}`", known.join("`, `"));
    }
    Err(Error::UnknownName(format!(
        "no environment is called `{name}`{advice}"
    )))
}

/// A config for each environment in which some state of `whole` has other variables or another workspace.
fn with_own_inputs(config: &Config, whole: &Analysis) -> Vec<Config> {
    let names = whole.undecided_environments();
    let own = names.iter().map(|name| {
        let mut own = config.clone();
        own.scope.environment = Some(name.clone());
        own.scope.discovered = names.clone();
        own
    });
    own.collect()
}

/// Leaves to the first analysis only the environments that no other has read with their own inputs.
fn share_out(analyses: &mut [Analysis]) {
    let [whole, others @ ..] = analyses else {
        return;
    };
    let mut names = BTreeSet::new();
    let mut roots = BTreeSet::new();
    for other in &*others {
        for part in other.environments() {
            names.insert(&part.name);
            roots.extend(other.root_keys(part));
        }
    }
    let taken = whole.environments().iter().filter(|part| {
        let is_covered = whole.root_keys(part).all(|root| roots.contains(&root));
        !others.is_empty() && (names.contains(&part.name) || is_covered)
    });
    whole.left_to_others = taken.map(|part| part.name.clone()).collect();
}
