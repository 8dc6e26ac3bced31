//! The largest set of mutually unrelated items in a partial order (Dilworth's and König's theorems).

/// Which items belong to a largest antichain. `above[a]` lists every item that `a` lies below, so
/// the relation must be transitive. Of all the largest antichains, this is the highest.
pub(super) fn largest_antichain(above: &[Vec<u32>]) -> Vec<bool> {
    let mut matching = Matching {
        above,
        lower_of: vec![None; above.len()],
        seen: Vec::new(),
    };
    let mut unmatched: Vec<usize> = (0..above.len()).collect();
    loop {
        matching.seen = vec![false; above.len()];
        let before = unmatched.len();
        unmatched.retain(|&lower| !matching.augment(lower));
        if unmatched.len() == before {
            break;
        }
    }
    // The last round failed everywhere, so it saw just what alternating paths reach.
    let mut reached = vec![false; above.len()];
    let partners = (0..above.len()).filter(|&upper| matching.seen[upper]);
    for lower in partners
        .filter_map(|upper| matching.lower_of[upper])
        .chain(unmatched)
    {
        reached[lower] = true;
    }
    reached
        .iter()
        .zip(&matching.seen)
        .map(|(&as_lower, &as_upper)| as_lower && !as_upper)
        .collect()
}

/// A bipartite matching of lower items to upper ones. petgraph's is for general graphs and cubic.
struct Matching<'a> {
    above: &'a [Vec<u32>],
    lower_of: Vec<Option<usize>>,
    /// Upper items that this round of searches has passed through.
    seen: Vec<bool>,
}

impl Matching<'_> {
    /// Matches `start` too, if shifting other pairs along makes room.
    fn augment(&mut self, start: usize) -> bool {
        // Each lower item on the path, and how many of its upper items have been tried.
        let mut path = vec![(start, 0)];
        while let Some((lower, tried)) = path.last_mut() {
            let uppers = &self.above[*lower];
            let is_free = |&upper: &u32| self.lower_of[upper as usize].is_none();
            if let Some(free) = (*tried == 0)
                .then(|| uppers.iter().position(is_free))
                .flatten()
            {
                *tried = free + 1;
                for &(lower, tried) in &path {
                    self.lower_of[self.above[lower][tried - 1] as usize] = Some(lower);
                }
                return true;
            }
            let Some(&upper) = uppers.get(*tried) else {
                path.pop();
                continue;
            };
            *tried += 1;
            if !std::mem::replace(&mut self.seen[upper as usize], true) {
                path.extend(self.lower_of[upper as usize].map(|holder| (holder, 0)));
            }
        }
        false
    }
}
