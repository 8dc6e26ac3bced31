//! Which procedures count: those on the way to a root, and those that the config names.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{ClusterId, HOME_CLUSTER};
use wavegraph_procedures::{
    Action, Command, Procedure, ProcedureKind, by_line, follow_a_listing, has_hole,
};
use wavegraph_source::{Sources, path};

use super::content;
use super::route::{Route, Runner, inside_phases};
use super::targets::{self, Target, all_targets, is_goal, is_nearest};
use super::way::{Way, rank};
use crate::engines::entry::{RootKind, SkippedRoot, names};
use crate::engines::{Assembly, Context};

/// The most commands that are rendered to find one that installs an engine.
const MOST_RENDERS: usize = 60;

/// Roots appear as the engines start them, so the choice is made in turns.
#[derive(Default)]
pub(super) struct Selection {
    /// How many of the assembly's roots have been looked at, once any turn has been taken.
    cursor: Option<usize>,
    /// The roots that a chosen procedure starts.
    started: FxHashSet<usize>,
    /// The clusters for which a procedure has been chosen, and the procedures chosen or called.
    served: FxHashSet<ClusterId>,
    used: FxHashSet<(Option<ClusterId>, String)>,
    is_finished: bool,
}

impl Selection {
    /// The routes to the roots that are new. Once no engine can go on, all that are left.
    pub(super) fn next(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        procedures: &[Procedure],
        stalled: bool,
    ) -> Vec<Route> {
        let mut routes = Vec::new();
        if self.cursor.is_none() {
            routes.extend(self.with_own_root(context, assembly, procedures));
        }
        let count = assembly.roots.read.len();
        let new = self.cursor.replace(count).unwrap_or(0)..count;
        let mut clusters: Vec<ClusterId> = assembly.roots.read[new]
            .iter()
            .filter(|root| root.kind != RootKind::Procedure)
            .filter_map(|root| root.cluster)
            .collect();
        clusters.sort_unstable();
        clusters.dedup();
        for cluster in clusters.into_iter().filter(|_| !procedures.is_empty()) {
            routes.extend(self.for_cluster(context, assembly, procedures, cluster));
        }
        let is_last = stalled && !assembly.handovers.has_waiting_roots && routes.is_empty();
        if is_last && !std::mem::replace(&mut self.is_finished, true) {
            routes.extend(self.remaining(context, assembly, procedures));
        }
        routes.extend(inside_phases(context, assembly, is_last));
        routes
    }

    /// The procedure that spells out a root Application, which no file then shows.
    fn with_own_root(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        procedures: &[Procedure],
    ) -> Option<Route> {
        if context.config.names_roots() && context.config.bootstrap.is_none() {
            return None;
        }
        let sources = context.sources();
        let has_entry_points = !assembly.handovers.entry_points.is_empty();
        let creates_root = |procedure: &&Procedure| {
            let objects = procedure.commands.iter().flat_map(targets::written_objects);
            let applications = objects.filter(|it| it.is("argoproj.io", "Application"));
            let mut paths =
                applications.filter_map(|it| path::join("", it.spec().at("source.path").as_str()?));
            paths.any(|directory| {
                let mut entries = assembly.handovers.entry_points.iter();
                let is_alone = !has_entry_points && procedure.kind != ProcedureKind::Readme;
                is_alone && sources.is_directory(&directory)
                    || !directory.is_empty()
                        && entries.any(|entry| path::within(&directory, &entry.path).is_some())
            })
        };
        let usable = procedures.iter().filter(|it| !names::is_example(&it.file));
        let chosen = usable
            .filter(creates_root)
            .max_by_key(|it| rank(it, it.commands.len()))?;
        let cluster = assembly.graph.cluster(HOME_CLUSTER);
        Some(self.take(
            chosen,
            Some(cluster),
            all_targets(context, assembly, Some(cluster)),
        ))
    }

    /// The fewest procedures that start the cluster's roots, the fullest first, and Talos's manifests.
    fn for_cluster(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        procedures: &[Procedure],
        cluster: ClusterId,
    ) -> Vec<Route> {
        let targets = all_targets(context, assembly, Some(cluster));
        let goals: Vec<&Target> = targets
            .iter()
            .filter(|it| is_goal(assembly, it, cluster))
            .collect();
        let mut ways: Vec<Way> = procedures
            .iter()
            .filter_map(|procedure| Way::of(context, procedure, &goals))
            .collect();
        ways.sort_by_key(|way| std::cmp::Reverse(rank(&way.procedure, way.length)));
        let is_first = !self.served.contains(&cluster);
        let mut routes: Vec<Route> = Vec::new();
        for Way {
            procedure, roots, ..
        } in ways
        {
            if self.used.contains(&(Some(cluster), procedure.name.clone())) {
                continue;
            }
            if roots.iter().all(|root| self.started.contains(root)) {
                let is_same_way = |it: &Route| procedure.calls.contains(&it.name);
                if let Some(chosen) = routes.first().filter(|it| !is_same_way(it)) {
                    assembly.roots.skipped.push(SkippedRoot {
                        path: procedure.name,
                        reason: format!(
                            "{} leads to the same root, with no fewer steps",
                            chosen.name
                        ),
                    });
                }
                continue;
            }
            self.started.extend(roots);
            routes.push(self.take(&procedure, Some(cluster), targets.clone()));
        }
        let mut others = Vec::new();
        if context.config.bootstrap.is_some() {
            others.extend(
                procedures
                    .iter()
                    .filter(|it| !starts_any_root(context, assembly, it)),
            );
        } else if is_first && routes.is_empty() {
            others.extend(installer(context, assembly, procedures, cluster));
        }
        others.extend(procedures.iter().filter(|it| {
            it.kind == ProcedureKind::Talos && is_nearest(assembly, &it.file, cluster)
        }));
        for procedure in others {
            if !self.used.contains(&(Some(cluster), procedure.name.clone())) {
                routes.push(self.take(procedure, Some(cluster), targets.clone()));
            }
        }
        self.served.insert(cluster);
        // A procedure may start several clusters, in turn or by choice.
        let foreign = targets::foreign_roots(context, assembly, cluster);
        for route in &mut routes {
            let commands = std::mem::take(&mut route.commands).into_iter();
            let is_own = |it: &Command| {
                !route.started_by(it).is_empty() || !targets::applies_any(it, &foreign)
            };
            route.commands = commands.filter(is_own).collect();
        }
        routes
    }

    /// What the config names, and the scripts that apply several states in turn.
    fn remaining(
        &mut self,
        context: &Context,
        assembly: &mut Assembly,
        procedures: &[Procedure],
    ) -> Vec<Route> {
        let is_named = context.config.bootstrap.is_some();
        let mut procedures = Vec::from_iter(procedures);
        procedures.retain(|it| is_named || applied_states(context.sources(), it).len() > 1);
        procedures.sort_by_key(|it| std::cmp::Reverse(rank(it, it.commands.len())));
        let mut routes = Vec::new();
        for procedure in procedures {
            if self.used.iter().any(|(_, name)| *name == procedure.name) {
                continue;
            }
            let cluster = is_named.then(|| assembly.graph.cluster(HOME_CLUSTER));
            let targets = all_targets(context, assembly, cluster);
            let applied = applied_states(context.sources(), procedure);
            let is_applied = |it: &&Target| applied.contains(&it.path.as_str());
            let states: Vec<usize> = targets
                .iter()
                .filter(is_applied)
                .map(|it| it.number)
                .collect();
            if is_named || states.len() > 1 && states.iter().all(|it| !self.started.contains(it)) {
                self.started.extend(states);
                routes.push(self.take(procedure, cluster, targets));
            }
        }
        routes
    }

    fn take(
        &mut self,
        procedure: &Procedure,
        cluster: Option<ClusterId>,
        targets: Vec<Target>,
    ) -> Route {
        let names = procedure.calls.iter().chain([&procedure.name]);
        self.used.extend(names.map(|name| (cluster, name.clone())));
        self.served.extend(cluster);
        Route {
            name: procedure.name.clone(),
            runner: Runner::Procedure(procedure.kind),
            cluster,
            commands: procedure.commands.clone(),
            targets,
        }
    }
}

/// Whether it starts any GitOps root, of those that are read or those that were left out.
fn starts_any_root(context: &Context, assembly: &Assembly, procedure: &Procedure) -> bool {
    let unread = BTreeSet::from_iter(context.config.scope.other_roots.iter().map(String::as_str));
    if procedure
        .commands
        .iter()
        .any(|it| targets::applies_any(it, &unread))
    {
        return true;
    }
    let roots = assembly.roots.read.iter().enumerate();
    let mut engines = roots.filter(|(_, root)| root.kind == RootKind::GitOps);
    engines.any(|(number, _)| {
        let target = Target::of(context, assembly, number);
        procedure
            .commands
            .iter()
            .any(|it| target.started_by(it).is_some())
    })
}

/// The directories of the states that a program surely applies, whole and in an order that someone chose.
fn applied_states<'a>(sources: &Sources, procedure: &'a Procedure) -> Vec<&'a str> {
    let mut directories = Vec::new();
    if procedure.kind == ProcedureKind::Readme {
        return directories;
    }
    for turns in by_line(&procedure.commands) {
        let files = [procedure.span, turns[0].span].map(|span| sources.file_of(span));
        let texts: Vec<&str> = files.iter().flatten().map(|it| &*it.text).collect();
        if follow_a_listing(turns, &texts) {
            continue;
        }
        for command in turns.iter().filter(|it| !it.is_conditional) {
            if let Action::Terraform(call) = &command.action
                && !call.is_partial
                && !has_hole(&call.directory)
            {
                directories.push(call.directory.as_str());
            }
        }
    }
    directories
}

/// Where no procedure starts the root, one that installs its engine is on the way all the same.
fn installer<'a>(
    context: &Context,
    assembly: &Assembly,
    procedures: &'a [Procedure],
    cluster: ClusterId,
) -> Option<&'a Procedure> {
    let mut candidates = Vec::from_iter(procedures);
    candidates.retain(|it| {
        !names::is_example(&it.file)
            && is_nearest(assembly, &it.file, cluster)
            && !starts_any_root(context, assembly, it)
    });
    candidates.sort_by_key(|it| std::cmp::Reverse(rank(it, it.commands.len())));
    let commands = candidates
        .iter()
        .flat_map(|&it| it.commands.iter().map(move |command| (it, command)));
    let installs = |(_, command): &(&Procedure, &Command)| {
        let objects = content::render(context, command, |_| false).objects;
        content::installs_engine(command, &objects)
    };
    let (procedure, installing) = commands.take(MOST_RENDERS).find(installs)?;
    if !context.config.names_roots() {
        return Some(procedure);
    }
    // One that goes on to start an engine is on the way to some other root, which was not named.
    let mut others = procedure
        .commands
        .iter()
        .filter(|it| !std::ptr::eq(*it, installing));
    let starts_engine = |command: &Command| content::starts_engine(context, command);
    let is_for_another = matches!(installing.action, Action::InstallFlux { path: Some(_) })
        || others.any(starts_engine);
    (!is_for_another).then_some(procedure)
}
