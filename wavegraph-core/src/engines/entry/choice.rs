//! Chooses the roots among an engine's candidates.
//!
//! Candidates form a directed graph, in which an edge says that one applies or calls the other. The
//! roots are the sources of its condensation: one candidate from each strongly connected component that
//! no edge enters. Of those, the retired ones and the examples are skipped, with all that only they apply.

use rustc_hash::{FxHashMap, FxHashSet};
use wavegraph_graph::digraph::Digraph;
use wavegraph_render::kustomize::is_kustomization_file;
use wavegraph_source::{Sources, path};

use super::{SkippedRoot, names};

/// What suggests that a candidate is an entry point, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Evidence {
    /// Nothing was seen to apply it.
    Unapplied,
    /// It lies where the engine's guides put a cluster.
    Placed,
    /// It applies its own definition.
    AppliesItself,
    /// The engine's own way of starting names it.
    Bootstrapped,
}

/// Something that a person could start from.
#[derive(Clone, Debug)]
pub(crate) struct Candidate {
    pub(crate) path: String,
    pub(crate) evidence: Evidence,
    /// Something is known to start it, so it is a root whatever else is true of it.
    pub(crate) is_started: bool,
    /// Why nobody would start it as it stands.
    pub(crate) retired: Option<String>,
    /// The paths of the candidates that it applies.
    pub(crate) applies: Vec<String>,
    /// Of candidates that apply each other, the smallest stands for all.
    pub(crate) size: usize,
}

impl Candidate {
    pub(crate) fn new(path: &str, evidence: Evidence) -> Candidate {
        Candidate {
            path: path.to_owned(),
            evidence,
            is_started: false,
            retired: None,
            applies: Vec::new(),
            size: 0,
        }
    }
}

/// What becomes of candidates in directories such as `examples`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Examples {
    Read,
    /// If the repository holds nothing else, they are what the user wants checked.
    ReadIfAlone,
    Skipped,
}

/// The roots, in the order of `candidates`, which have distinct paths. Adds to `skipped` those that
/// are neither roots nor applied by one.
pub(crate) fn choose<'a>(
    sources: &Sources,
    candidates: &'a [Candidate],
    examples: Examples,
    skipped: &mut Vec<SkippedRoot>,
) -> Vec<&'a Candidate> {
    let is_example = example_flags(candidates, examples);
    let edges = edges(candidates, &is_example);
    let applies = Digraph::new(candidates.len(), edges.iter().copied());
    let mut reasons: Vec<Option<String>> = vec![None; candidates.len()];
    let mut roots = Vec::new();
    let mut retired = Vec::new();
    for top in tops(candidates, &applies, &edges) {
        let candidate = &candidates[top];
        if is_example[top] {
            reasons[top] = Some("its directory's name says that it is not in use".into());
        } else if candidate.retired.is_some() && !candidate.is_started {
            reasons[top].clone_from(&candidate.retired);
            retired.push(top);
        } else {
            roots.push(top);
        }
    }
    if roots.is_empty() && examples != Examples::Skipped {
        // Something must be the way in.
        roots.append(&mut retired);
    }
    for weak in drop_weak(sources, candidates, &mut roots) {
        reasons[weak] = Some("nothing applies it, and it is not laid out like a cluster".into());
    }

    let is_read = applies.reached_from(roots.iter().copied());
    for &(parent, child) in &edges {
        let parent = path::shown(&candidates[parent].path);
        reasons[child]
            .get_or_insert_with(|| format!("only {parent} leads to it, which is not read"));
    }
    for (index, reason) in reasons.into_iter().enumerate() {
        if let Some(reason) = reason.filter(|_| !is_read[index]) {
            let path = candidates[index].path.clone();
            skipped.push(SkippedRoot { path, reason });
        }
    }
    roots.sort_unstable();
    roots.into_iter().map(|root| &candidates[root]).collect()
}

fn example_flags(candidates: &[Candidate], examples: Examples) -> Vec<bool> {
    let is_example = |candidate: &Candidate| names::is_example(&candidate.path);
    let are_read = match examples {
        Examples::Read => true,
        Examples::ReadIfAlone => candidates.iter().all(is_example),
        Examples::Skipped => false,
    };
    let is_skipped = |it: &Candidate| !are_read && !it.is_started && is_example(it);
    candidates.iter().map(is_skipped).collect()
}

/// From each candidate to those that it applies. An example may well point at the real thing, so it
/// hides nothing.
fn edges(candidates: &[Candidate], is_example: &[bool]) -> Vec<(usize, usize)> {
    let paths = candidates.iter().map(|candidate| candidate.path.as_str());
    let numbers: FxHashMap<&str, usize> = paths.zip(0..).collect();
    let mut edges = Vec::new();
    for (parent, candidate) in candidates.iter().enumerate() {
        for child in &candidate.applies {
            if let Some(&child) = numbers.get(child.as_str())
                && child != parent
                && !is_example[parent]
            {
                edges.push((parent, child));
            }
        }
    }
    edges
}

/// The started candidates, and one from each other group that nothing outside the group applies.
fn tops(candidates: &[Candidate], applies: &Digraph, edges: &[(usize, usize)]) -> Vec<usize> {
    let component = applies.components();
    let entering = edges
        .iter()
        .filter(|(parent, child)| component[*parent] != component[*child]);
    let is_applied: FxHashSet<usize> = entering.map(|(_, child)| component[*child]).collect();
    let mut tops = Vec::new();
    for group in applies.groups() {
        let before = tops.len();
        tops.extend(group.iter().filter(|&&it| candidates[it].is_started));
        if tops.len() == before && !is_applied.contains(&component[group[0]]) {
            tops.extend(group.into_iter().min_by_key(|&member| {
                let it = &candidates[member];
                let is_retired = it.retired.is_some();
                (is_retired, std::cmp::Reverse(it.evidence), it.size, member)
            }));
        }
    }
    tops
}

/// Takes out and returns the roots with less evidence than others have, except for the siblings of
/// those others. They are likely applied in a way that only rendering shows.
fn drop_weak(sources: &Sources, candidates: &[Candidate], roots: &mut Vec<usize>) -> Vec<usize> {
    let strongest = roots.iter().map(|&root| candidates[root].evidence).max();
    let is_strong = |root: usize| Some(candidates[root].evidence) == strongest;
    let strong: Vec<&str> = roots
        .iter()
        .filter(|&&root| is_strong(root))
        .map(|&root| candidates[root].path.as_str())
        .collect();
    let is_weak = |root: &mut usize| {
        let candidate = &candidates[*root];
        !is_strong(*root)
            && !candidate.is_started
            && !strong
                .iter()
                .any(|other| is_sibling(sources, &candidate.path, other))
    };
    roots.extract_if(.., is_weak).collect()
}

/// Whether `directory` is another cluster beside the known `root`.
fn is_sibling(sources: &Sources, directory: &str, root: &str) -> bool {
    if names::is_shared(path::file_name(directory)) || path::within(root, directory).is_some() {
        return false;
    }
    let mut above = path::ancestors(directory).skip(1);
    if let Some(list) = above.find(|outer| names::lists_environments(path::file_name(outer)))
        && path::within(list, root).is_some()
    {
        return true;
    }
    // Elsewhere it must look alike: most of its files have namesakes there.
    let own = sources.list(directory);
    let alike = own.iter().filter(|entry| {
        !is_kustomization_file(&entry.name) && sources.is_file(&path::child(root, &entry.name))
    });
    path::parent(directory) == path::parent(root) && alike.count() * 2 > own.len()
}
