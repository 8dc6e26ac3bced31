//! The natural seams of a state: module calls, files, services and names, each as a glob for `--move`.

use std::collections::{BTreeMap, BTreeSet};

use wavegraph_graph::states::{Division, SharedValue};
use wavegraph_hcl::Kind;
use wavegraph_source::Sources;

use super::arrange::Arrangement;
use super::cuts::SMALL;
use super::layout::Layout;

/// How many seams are tried, so that the work stays linear.
const MOST_TRIED: usize = 48;
/// How many blocks a command may name one by one.
const MOST_HANGERS_ON: usize = 3;
/// What a cut costs before any value crosses it, counted in values.
const CUT_COST: u64 = 4;

pub(super) struct Seam {
    pub(super) globs: Vec<String>,
    /// A word for what it matches.
    pub(super) label: String,
    /// What it matches, and then all that moves with that.
    items: BTreeSet<usize>,
}

/// Up to `most` seams that share nothing, best first: those that part the most for each value that
/// crosses. `whole` must have one state.
pub(super) fn best(sources: &Sources, whole: &Arrangement, most: usize) -> Vec<Seam> {
    let division = &whole.problem.division;
    let total: u64 = division.weights.iter().sum();
    let smaller_side = |seam: &Seam| {
        let weight = weight_of(division, &seam.items);
        weight.min(total - weight)
    };
    let mut seams = all(sources, whole.layout());
    seams.retain(|seam| smaller_side(seam) >= SMALL);
    seams.sort_by_cached_key(|seam| std::cmp::Reverse(smaller_side(seam)));
    seams.truncate(MOST_TRIED);

    let mut scored = Vec::new();
    for mut seam in seams {
        let matched = weight_of(division, &seam.items);
        add_hangers_on(whole, &mut seam);
        let Some(crossing) = try_cut(whole, &mut seam) else {
            continue;
        };
        let moved = weight_of(division, &seam.items);
        if smaller_side(&seam) >= (total / 20).max(SMALL) && moved * 3 <= total * 2 {
            let is_clean = moved * 2 <= matched * 3;
            let score = 1000 * smaller_side(&seam) / (crossing + CUT_COST);
            scored.push((is_clean, score, seam));
        }
    }
    scored.sort_by_key(|&(is_clean, score, _)| std::cmp::Reverse((is_clean, score)));
    // A seam that takes much else along is shown only for want of any other.
    let clean = scored.partition_point(|&(is_clean, ..)| is_clean);
    scored.truncate(clean.max(1));
    let mut chosen: Vec<Seam> = Vec::new();
    for (.., seam) in scored {
        let is_apart = |it: &Seam| it.items.is_disjoint(&seam.items) && it.label != seam.label;
        if chosen.len() < most && chosen.iter().all(is_apart) {
            chosen.push(seam);
        }
    }
    chosen
}

fn weight_of(division: &Division, items: &BTreeSet<usize>) -> u64 {
    items.iter().map(|&item| division.weights[item]).sum()
}

/// Adds the few blocks that trade values with `seam` and with nothing else, so that those need not cross.
fn add_hangers_on(whole: &Arrangement, seam: &mut Seam) {
    // For each block outside, whether all that it trades with is inside.
    let mut is_attached = BTreeMap::new();
    for value in &whole.problem.division.values {
        for &consumer in &value.consumers {
            for (one, other) in [(value.producer, consumer), (consumer, value.producer)] {
                if !seam.items.contains(&one) {
                    *is_attached.entry(one).or_insert(true) &= seam.items.contains(&other);
                }
            }
        }
    }
    is_attached.retain(|item, is| *is && !whole.followers.contains(item));
    let attached: BTreeSet<usize> = is_attached.into_keys().collect();
    let [own, added] = [&seam.items, &attached].map(|it| weight_of(&whole.problem.division, it));
    if attached.len() <= MOST_HANGERS_ON && added * 4 <= own {
        let addresses = attached.iter().map(|&it| whole.layout().address(it));
        seam.globs.extend(addresses);
        seam.items.extend(attached);
    }
}

/// Adds to `seam` what would move with it, and returns how many values would cross.
fn try_cut(whole: &Arrangement, seam: &mut Seam) -> Option<u64> {
    let division = &whole.problem.division;
    let mut groups = vec![None; division.weights.len()];
    seam.items.iter().for_each(|&item| groups[item] = Some(0));
    let mut followers = whole.followers.clone();
    followers.retain(|item| !seam.items.contains(item));
    let levels = division.by_group(&groups, &followers).ok()?.levels;
    let level = levels[*seam.items.first()?];
    let moved = whole.layout().placed().filter(|&it| levels[it] == level);
    seam.items.extend(moved);
    let crosses = |value: &&SharedValue| {
        let mut consumers = value.consumers.iter();
        consumers.any(|&it| levels[it] != levels[value.producer])
    };
    Some(division.values.iter().filter(crosses).count() as u64)
}

/// Each set of items once, under the plainest glob that matches it.
fn all(sources: &Sources, layout: &Layout) -> Vec<Seam> {
    let mut by_glob = BTreeMap::<_, BTreeSet<usize>>::new();
    for item in layout.placed() {
        for key in globs_for(sources, layout, item) {
            by_glob.entry(key).or_default().insert(item);
        }
    }
    let mut seams: Vec<(Plainness, Seam)> = by_glob
        .into_iter()
        .map(|((rank, glob, label), items)| {
            (
                rank,
                Seam {
                    globs: vec![glob],
                    label,
                    items,
                },
            )
        })
        .collect();
    seams.sort_by_key(|(rank, seam)| (*rank, std::cmp::Reverse(seam.globs[0].len())));
    let mut seen = BTreeSet::new();
    seams.retain(|(_, seam)| seen.insert(seam.items.clone()));
    seams.into_iter().map(|(_, seam)| seam).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Plainness {
    Exact,
    Prefix,
    AnyType,
}

/// The globs that match `item` and may match its kin, each with a label.
fn globs_for(sources: &Sources, layout: &Layout, item: usize) -> Vec<(Plainness, String, String)> {
    let declaration = layout.declaration(item);
    let name = declaration.name.as_str();
    let file = layout.file_of(sources, item);
    let (stem, extension) = file.rsplit_once('.').unwrap_or_default();
    let mut globs = vec![(Plainness::Exact, file.clone(), stem.to_owned())];
    let mut add = |plainness, glob, label: &str| globs.push((plainness, glob, label.to_owned()));
    for start in starts(stem).take(1) {
        add(Plainness::Prefix, format!("{start}*.{extension}"), start);
    }
    if declaration.kind == Kind::Module {
        add(Plainness::Exact, format!("module.{name}"), name);
        for start in starts(name) {
            add(Plainness::Prefix, format!("module.{start}*"), start);
        }
    } else {
        // The first word of a type is its provider, and the second its service.
        for start in starts(&declaration.type_name).skip(1).take(1) {
            let service = start.rsplit('_').next().unwrap_or(start);
            add(Plainness::Prefix, format!("{start}*"), service);
        }
    }
    for start in starts(name)
        .take(1)
        .filter(|it| !matches!(*it, "this" | "main" | "default"))
    {
        add(Plainness::AnyType, format!("*.{start}*"), start);
    }
    globs
}

/// The first word of `name`, its first two, and so on up to all of it.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.match_indices(['_', '-', '.']).map(|(at, _)| at);
    ends.chain([name.len()])
        .filter(|&end| end > 0)
        .map(|end| &name[..end])
}
