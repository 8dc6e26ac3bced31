//! Of several states that fit, the one whose directory is most like the asker's.

use rustc_hash::{FxHashMap, FxHashSet};

use super::state::State;
use crate::engines::entry::names;

/// If no more states than this are equally near, the asker comes after them all.
const MOST_MEANT: usize = 4;

/// How many equally near states are searched for those of the asker's environment.
const MOST_TIED: usize = 64;

/// States by their directories, each with a value.
pub(super) struct Candidates<T> {
    /// Each directory in parts. They are sorted, so those below one directory are contiguous.
    sorted: Vec<(Vec<String>, T)>,
    /// For each name, the positions of the directories that have it as a part, in ascending order.
    by_part: FxHashMap<String, Vec<usize>>,
}

impl<T> Candidates<T> {
    pub(super) fn new<'a>(all: impl IntoIterator<Item = (&'a str, T)>) -> Candidates<T> {
        let mut sorted: Vec<(Vec<String>, T)> = all
            .into_iter()
            .map(|(directory, value)| (directory.split('/').map(str::to_owned).collect(), value))
            .collect();
        sorted.sort_by(|a, b| a.0.cmp(&b.0));
        let mut by_part = FxHashMap::<String, Vec<usize>>::default();
        for (position, (parts, _)) in sorted.iter().enumerate() {
            for part in parts {
                by_part.entry(part.clone()).or_default().push(position);
            }
        }
        Candidates { sorted, by_part }
    }

    pub(super) fn len(&self) -> usize {
        self.sorted.len()
    }

    /// The one in `directory` itself.
    pub(super) fn at(&self, directory: &str) -> Option<&T> {
        let position = self.sorted.binary_search_by(|(parts, _)| {
            parts.iter().map(String::as_str).cmp(directory.split('/'))
        });
        Some(&self.sorted[position.ok()?].1)
    }

    /// The nearest to `asker`, and of several those in its own environment. None if there are too many.
    pub(super) fn meant_by(&self, asker: &State) -> Vec<&T> {
        let mut nearest = self.nearest(&asker.directory);
        if let Some(own) = &asker.variables.environment {
            let is_in_own = |&position: &usize| {
                names::environment_in(&self.sorted[position].0.join("/")) == Some(own)
            };
            if nearest.iter().any(is_in_own) {
                nearest.retain(is_in_own);
            }
        }
        if nearest.len() > MOST_MEANT {
            return Vec::new();
        }
        nearest.into_iter().map(|at| &self.sorted[at].1).collect()
    }

    /// The positions of those that share the most leading parts with `directory`, and of these the most
    /// other parts.
    fn nearest(&self, directory: &str) -> Vec<usize> {
        let parts: Vec<&str> = directory.split('/').collect();
        let mut range = 0..self.sorted.len();
        let mut leading = 0;
        while let Some(&part) = parts.get(leading) {
            let order = |(theirs, _): &(Vec<String>, T)| {
                theirs.get(leading).map(String::as_str).cmp(&Some(part))
            };
            let below = &self.sorted[range.clone()];
            let first = below.partition_point(|it| order(it).is_lt());
            let end = below.partition_point(|it| order(it).is_le());
            if first == end {
                break;
            }
            range = range.start + first..range.start + end;
            leading += 1;
        }
        if range.len() == 1 {
            return vec![range.start];
        }
        let mut shared = FxHashMap::<usize, usize>::default();
        let others: FxHashSet<&str> = parts[leading..].iter().copied().collect();
        for positions in others.into_iter().filter_map(|part| self.by_part.get(part)) {
            let first = positions.partition_point(|&it| it < range.start);
            let end = positions.partition_point(|&it| it < range.end);
            for &position in &positions[first..end] {
                *shared.entry(position).or_default() += 1;
            }
        }
        let Some(&most) = shared.values().max() else {
            return range.take(MOST_TIED).collect();
        };
        shared.retain(|_, count| *count == most);
        let mut best: Vec<usize> = shared.into_keys().collect();
        best.sort_unstable();
        best.truncate(MOST_TIED);
        best
    }
}

#[cfg(test)]
mod tests {
    use super::Candidates;

    #[test]
    fn leading_parts_count_first_then_others_and_a_tie_gives_all() {
        let all = ["eu/dev/iam", "eu/prod/iam", "us/iam/dev", "us/iam/prod"];
        let candidates = Candidates::new(all.map(|it| (it, it)));
        assert_eq!(candidates.nearest("eu/dev/app"), [0]);
        assert_eq!(candidates.nearest("us/app/prod"), [3]);
        assert_eq!(candidates.nearest("us/app"), [2, 3]);
        assert_eq!(candidates.nearest("dev"), [0, 2]);
        assert_eq!(candidates.at("us/iam/dev"), Some(&"us/iam/dev"));
        assert_eq!(candidates.at("us/iam"), None);
    }
}
