//! The smallest set of remedies that clears every obstacle, such as all the cycles of a graph.
//!
//! This is the minimum hitting set problem, with obstacles that are listed only on demand. A greedy answer
//! gives an upper bound, and iterative deepening then looks for a smaller one.

/// How often the exact search may ask for an obstacle before the first answer found has to do.
const SEARCH_BUDGET: usize = 2_000;

/// The most remedies that the exact search combines, which bounds its recursion.
const SEARCH_DEPTH: usize = 12;

#[derive(Debug)]
pub struct RemedySet<R> {
    pub remedies: Vec<R>,
    /// Whether no smaller set would do.
    pub exact: bool,
}

/// Finds the fewest remedies after which no obstacle is left, or `None` if none suffice.
///
/// `obstacle` gets the remedies chosen so far. It returns `None` if nothing is left in the way, and
/// otherwise every remedy that would clear one remaining obstacle, best first. A remedy must never
/// add an obstacle.
pub fn smallest_hitting_set<R: Clone + PartialEq>(
    mut obstacle: impl FnMut(&[R]) -> Option<Vec<R>>,
) -> Option<RemedySet<R>> {
    let mut greedy = Vec::new();
    while let Some(options) = obstacle(&greedy) {
        greedy.push(
            options
                .into_iter()
                .find(|option| !greedy.contains(option))?,
        );
    }
    let mut search = Search {
        obstacle,
        budget: SEARCH_BUDGET,
        chosen: Vec::new(),
    };
    for size in 1..greedy.len() {
        match search.extend_by(size) {
            Some(true) => {
                return Some(RemedySet {
                    remedies: search.chosen,
                    exact: true,
                });
            }
            Some(false) if size < SEARCH_DEPTH => {}
            _ => {
                return Some(RemedySet {
                    remedies: without_needless(greedy, search.obstacle),
                    exact: false,
                });
            }
        }
    }
    Some(RemedySet {
        remedies: greedy,
        exact: true,
    })
}

fn without_needless<R>(
    mut remedies: Vec<R>,
    mut obstacle: impl FnMut(&[R]) -> Option<Vec<R>>,
) -> Vec<R> {
    for index in (0..remedies.len().min(SEARCH_BUDGET)).rev() {
        let remedy = remedies.remove(index);
        if obstacle(&remedies).is_some() {
            remedies.insert(index, remedy);
        }
    }
    remedies
}

struct Search<R, F> {
    obstacle: F,
    budget: usize,
    chosen: Vec<R>,
}

impl<R, F: FnMut(&[R]) -> Option<Vec<R>>> Search<R, F> {
    /// Whether `room` more remedies can complete those chosen. `None` once the budget is spent.
    fn extend_by(&mut self, room: usize) -> Option<bool> {
        self.budget = self.budget.checked_sub(1)?;
        let Some(options) = (self.obstacle)(&self.chosen) else {
            return Some(true);
        };
        for option in options.into_iter().filter(|_| room > 0) {
            self.chosen.push(option);
            if self.extend_by(room - 1)? {
                return Some(true);
            }
            self.chosen.pop();
        }
        Some(false)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn first_missed(obstacles: &[Vec<u32>], chosen: &[u32]) -> Option<Vec<u32>> {
        obstacles
            .iter()
            .find(|options| !options.iter().any(|option| chosen.contains(option)))
            .cloned()
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn no_smaller_set_clears_everything(
            obstacles in prop::collection::vec(prop::collection::vec(0..7u32, 1..4), 0..9),
        ) {
            let subsets = (0..128u32).map(|bits| (0..7).filter(|bit| bits >> bit & 1 == 1).collect::<Vec<_>>());
            let fewest = subsets.filter(|set| first_missed(&obstacles, set).is_none()).map(|set| set.len()).min();
            let set = smallest_hitting_set(|chosen| first_missed(&obstacles, chosen)).unwrap();
            prop_assert!(set.exact && first_missed(&obstacles, &set.remedies).is_none());
            prop_assert_eq!(Some(set.remedies.len()), fewest);
        }
    }

    #[test]
    fn an_obstacle_without_a_remedy_has_no_set() {
        assert!(smallest_hitting_set(|chosen| first_missed(&[vec![1], vec![]], chosen)).is_none());
    }

    #[test]
    fn a_large_problem_gets_a_set_that_is_not_called_exact() {
        let obstacles: Vec<Vec<u32>> = (0..40).map(|first| vec![first, first + 1]).collect();
        let set = smallest_hitting_set(|chosen| first_missed(&obstacles, chosen)).unwrap();
        assert!(!set.exact && first_missed(&obstacles, &set.remedies).is_none());
        assert_eq!(set.remedies.len(), 20);
    }
}
