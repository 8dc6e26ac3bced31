//! Where in a mapping a new key goes: where the mapping's own order, its peers or custom would put it.

/// Fewer keys than this are often in order by chance, as `name` and `namespace` are.
const SURELY_SORTED: usize = 3;

/// The order in which the manuals of Kubernetes and the engines write what a fix may add, by the key
/// that holds it.
#[rustfmt::skip]
const CUSTOMS: [(&str, &[&str]); 3] = [
    ("metadata", &["name", "generateName", "namespace", "labels", "annotations", "finalizers"]),
    ("spec", &[
        "dependsOn", "interval", "retryInterval", "timeout", "sourceRef", "path", "prune", "wait",
        "healthChecks", "chart", "chartRef", "install", "upgrade", "valuesFrom", "values", "patches",
        "postBuild",
    ]),
    ("retry", &["limit", "refresh", "backoff"]),
];

/// How many of `keys` come before `new`. `holder` is the mapping's own key, and `peer` gives the keys of
/// the same mapping in a like document that has `new`.
pub(super) fn position(
    keys: &[&str],
    new: &str,
    holder: &str,
    peer: impl FnOnce() -> Option<Vec<String>>,
) -> usize {
    let sorted = keys
        .is_sorted()
        .then(|| keys.partition_point(|&it| it < new));
    let customary = || {
        let (_, order) = CUSTOMS.iter().find(|(key, _)| *key == holder)?;
        as_in(order, keys, new)
    };
    sorted
        .filter(|_| keys.len() >= SURELY_SORTED)
        .or_else(|| as_in(&peer()?, keys, new))
        .or_else(|| among_nearly_sorted(keys, new))
        .or_else(customary)
        .or(sorted.filter(|_| keys.len() > 1))
        .unwrap_or(keys.len())
}

/// The sorted place among many keys of which one alone is out of order.
fn among_nearly_sorted(keys: &[&str], new: &str) -> Option<usize> {
    let descent = keys.windows(2).position(|pair| pair[0] > pair[1])?;
    let without = |odd: usize| {
        keys.iter()
            .enumerate()
            .filter(move |(index, _)| *index != odd)
    };
    let is_odd = |&odd: &usize| without(odd).map(|(_, key)| key).is_sorted();
    let odd = [descent + 1, descent].into_iter().find(is_odd)?;
    let next = without(odd).find(|(_, key)| **key > new);
    (keys.len() > 2 * SURELY_SORTED).then(|| next.map_or(keys.len(), |(index, _)| index))
}

/// Right after the nearest key that `order` has before `new`, or else before all that it has after.
fn as_in(order: &[impl AsRef<str>], keys: &[&str], new: &str) -> Option<usize> {
    let place = order.iter().position(|it| it.as_ref() == new)?;
    let index_of = |key: &_| keys.iter().position(|&it| it == AsRef::<str>::as_ref(key));
    let before = order[..place].iter().rev().find_map(index_of);
    before
        .map(|index| index + 1)
        .or_else(|| order[place..].iter().filter_map(index_of).min())
}
