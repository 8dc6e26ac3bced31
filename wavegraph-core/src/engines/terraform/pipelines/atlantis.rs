//! The projects of an `atlantis.yaml`. Follows `server/core/config/raw/project.go` and
//! `server/events/project_command_pool_executor.go` in runatlantis/atlantis at 078d0a8.

use std::collections::BTreeMap;

use globset::GlobBuilder;
use rustc_hash::FxHashMap;
use wavegraph_source::{Node, Sources, Span, path};

use super::run::{Apply, PointId, Run, Service, Work};
use super::{Directories, document};

const FILES: [&str; 2] = ["atlantis.yaml", "atlantis.yml"];
const GROUP: &str = "execution_order_group";
const DEPENDS_ON: &str = "depends_on";

struct Project<'a> {
    settings: &'a Node,
    start: PointId,
    end: PointId,
}

/// What `atlantis apply` does. A file that orders no project leaves the order to people.
pub(super) fn run(sources: &Sources, directories: &Directories) -> Option<Run> {
    let file = FILES.into_iter().find(|file| sources.is_file(file))?;
    let config = document(sources, file)?;
    let listed = config.field("projects").items();
    let has_order = |it: &Node| it.get(GROUP).is_some() || !it.field(DEPENDS_ON).items().is_empty();
    if !listed.iter().any(has_order) {
        return None;
    }
    let mut run = Run::new(file, Service::Atlantis);
    let mut projects = Vec::new();
    for settings in listed {
        projects.push(add_project(&mut run, directories, settings));
    }
    add_dependencies(&mut run, &projects);
    add_groups(&mut run, &projects);
    run.finish()
}

fn add_project<'a>(run: &mut Run, directories: &Directories, settings: &'a Node) -> Project<'a> {
    let start = run.add(Work::Nothing, &[]);
    let mut ends = vec![start];
    let directory = settings.field("dir");
    let branch = settings.field("branch").as_str();
    for state in states_named(directories, &directory.text().unwrap_or_default()) {
        let apply = Apply {
            state,
            span: directory.span,
            is_partial: false,
            batch: None,
            conditions: branch.into_iter().map(Into::into).collect(),
        };
        ends.push(run.add(Work::Apply(apply), &[start]));
    }
    // A project with a state stands between its own start and end.
    let first = usize::from(ends.len() > 1);
    let end = run.add(Work::Nothing, &ends[first..]);
    Project {
        settings,
        start,
        end,
    }
}

fn states_named(directories: &Directories, written: &str) -> Vec<usize> {
    let Some(directory) = path::join("", written).filter(|_| !written.is_empty()) else {
        return Vec::new();
    };
    if !directory.contains(['*', '?', '[']) {
        return Vec::from_iter(directories.state_in(&directory));
    }
    let Ok(glob) = GlobBuilder::new(&directory).literal_separator(true).build() else {
        return Vec::new();
    };
    let glob = glob.compile_matcher();
    let states = directories.states.iter();
    let matching = states.filter(|state| glob.is_match(&state.directory));
    matching.map(|state| state.number).collect()
}

fn add_dependencies(run: &mut Run, projects: &[Project]) {
    let named: FxHashMap<&str, PointId> = projects
        .iter()
        .filter_map(|it| Some((it.settings.field("name").as_str()?, it.end)))
        .collect();
    for project in projects {
        for name in project.settings.field(DEPENDS_ON).items() {
            if let Some(&end) = named.get(name.str()) {
                run.wait(project.start, end, name.span);
            }
        }
    }
}

/// Each group waits for the one before. A project without one is in group 0.
fn add_groups(run: &mut Run, projects: &[Project]) {
    let mut groups = BTreeMap::<i64, Vec<&Project>>::new();
    for project in projects {
        let number = project.settings.field(GROUP).as_int().unwrap_or(0);
        groups.entry(number).or_default().push(project);
    }
    let mut previous = None;
    for members in groups.values() {
        for (project, previous) in members.iter().filter_map(|it| Some((it, previous?))) {
            let group = project.settings.get(GROUP);
            let span = group.map_or(Span::NONE, |it| it.span);
            run.wait(project.start, previous, span);
        }
        let ends: Vec<PointId> = members.iter().map(|project| project.end).collect();
        previous = Some(run.add(Work::Nothing, &ends));
    }
}
