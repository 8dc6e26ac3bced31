//! The documents that an edited one should resemble: those of its kind, in its file and those near it.

use wavegraph_source::{Node, SourceFile, Sources};

use super::yaml::Step;

/// How many other files are parsed in the search.
const FILES_SEARCHED: usize = 16;

/// The keys of the mapping at `route`, in the nearest document like `document` that has `key` there.
pub(super) fn keys_beside(
    sources: &Sources,
    file: &SourceFile,
    document: &Node,
    route: &[Step],
    key: &str,
) -> Option<Vec<String>> {
    let kind = document.field("kind").non_empty()?;
    let keys_in = |file: &SourceFile| {
        let documents = file.yaml().documents.iter();
        let alike = documents.filter(|it| it.field("kind").str() == kind);
        let mut mappings = alike.filter_map(|it| at(it, route));
        let entries = mappings.find(|it| it.get(key).is_some())?.entries();
        Some(entries.iter().map(|it| it.key.to_string()).collect())
    };
    keys_in(file).or_else(|| {
        let mut others = sources.manifests_mentioning(&format!("{key}:"));
        others.sort_by_cached_key(|other| std::cmp::Reverse(shared_directories(file, other)));
        let of_kind = others.iter().filter(|it| it.text.contains(kind));
        of_kind.take(FILES_SEARCHED).find_map(|it| keys_in(it))
    })
}

fn at<'n>(document: &'n Node, route: &[Step]) -> Option<&'n Node> {
    route.iter().try_fold(document, |node, step| match step {
        Step::Key(key) => node.get(key),
        Step::Index(_) => node.items().first(),
        Step::Inside => None,
    })
}

fn shared_directories(one: &SourceFile, other: &SourceFile) -> usize {
    let pairs = one.path.split('/').zip(other.path.split('/'));
    pairs.take_while(|(a, b)| a == b).count()
}
