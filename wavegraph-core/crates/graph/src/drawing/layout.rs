//! Places phases on a grid and routes the edges between them.

use std::collections::BTreeMap;

pub(super) const CARD_WIDTH: i64 = 200;
pub(super) const CARD_HEIGHT: i64 = 40;
pub(super) const MARGIN: i64 = 28;
const ROW: i64 = 56;
const LANE_GAP: i64 = 28;
const COLUMN_GAP: i64 = 76;
const TOP: i64 = 60;
const ARROW: i64 = 7;
const FEWEST_ROWS: usize = 12;
const COLUMNS_ON_SCREEN: usize = 5;
const ROWS_PER_LANE: usize = 3;

/// Where one card lies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    pub(super) x: i64,
    pub(super) y: i64,
    row: i64,
    /// The right edge of its column.
    right: i64,
    /// The right edge of the card before it in its row.
    clear_from: i64,
    /// Whether its column has no card to the right of it.
    last: bool,
}

pub(super) struct Column {
    pub(super) number: usize,
    /// From top to bottom.
    pub(super) phases: Vec<usize>,
    pub(super) left: i64,
    pub(super) right: i64,
}

pub(super) struct Layout {
    pub(super) columns: Vec<Column>,
    /// By phase.
    pub(super) cells: Vec<Cell>,
    pub(super) width: i64,
    pub(super) height: i64,
}

impl Layout {
    /// `numbers` gives each phase's column.
    pub(super) fn new(numbers: &[usize], edges: &[(usize, usize)]) -> Layout {
        let mut by_number: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (phase, &number) in numbers.iter().enumerate() {
            by_number.entry(number).or_default().push(phase);
        }
        let mut columns: Vec<Column> = by_number
            .into_iter()
            .map(|(number, phases)| Column {
                number,
                phases,
                left: 0,
                right: 0,
            })
            .collect();
        let mut sources = vec![Vec::new(); numbers.len()];
        let mut targets = sources.clone();
        for &(from, to) in edges
            .iter()
            .filter(|&&(from, to)| numbers[from] < numbers[to])
        {
            sources[to].push(from);
            targets[from].push(to);
        }
        untangle(&mut columns, &sources, &targets);
        place(columns, &sources)
    }
}

/// Sorts each column by the mean height of its phases' neighbours, sweeping back and forth.
fn untangle(columns: &mut [Column], sources: &[Vec<usize>], targets: &[Vec<usize>]) {
    let mut heights = vec![0.0; sources.len()];
    let mut sort = |column: &mut Column, neighbours: &[Vec<usize>]| {
        for &phase in column
            .phases
            .iter()
            .filter(|&&phase| !neighbours[phase].is_empty())
        {
            let sum: f64 = neighbours[phase].iter().map(|&other| heights[other]).sum();
            heights[phase] = sum / neighbours[phase].len() as f64;
        }
        column
            .phases
            .sort_by(|&a, &b| heights[a].total_cmp(&heights[b]));
        for (rank, &phase) in column.phases.iter().enumerate() {
            heights[phase] = (rank as f64 + 0.5) / column.phases.len() as f64;
        }
    };
    columns.iter_mut().for_each(|column| sort(column, sources));
    for _ in 0..3 {
        columns
            .iter_mut()
            .rev()
            .for_each(|column| sort(column, targets));
        columns.iter_mut().for_each(|column| sort(column, sources));
    }
}

/// The length at which a column wraps into several lanes: the least that leaves the picture no wider,
/// for its height, than a screen.
fn most_rows(columns: &[Column]) -> usize {
    let lanes = |rows| {
        columns
            .iter()
            .map(|column| column.phases.len().div_ceil(rows))
            .sum::<usize>()
    };
    // No height makes a long chain fit.
    let beyond_the_screen = columns.len().saturating_sub(COLUMNS_ON_SCREEN);
    let mut rows = FEWEST_ROWS;
    while (lanes(rows) - beyond_the_screen) * ROWS_PER_LANE > rows && lanes(rows) > columns.len() {
        rows += rows / 8;
    }
    rows
}

fn place(mut columns: Vec<Column>, sources: &[Vec<usize>]) -> Layout {
    let most_rows = most_rows(&columns);
    let lanes_of = |column: &Column| column.phases.len().div_ceil(most_rows);
    let rows = columns
        .iter()
        .map(|column| column.phases.len().div_ceil(lanes_of(column)))
        .max()
        .unwrap_or(0);
    let mut cells = vec![Cell::default(); sources.len()];
    let mut last_in_row = vec![0; rows];
    let mut left = MARGIN;
    for column in &mut columns {
        let lanes = lanes_of(column);
        let right = left + lanes as i64 * (CARD_WIDTH + LANE_GAP) - LANE_GAP;
        let groups: Vec<&[usize]> = column.phases.chunks(lanes).collect();
        let wanted = groups.iter().enumerate().map(|(index, group)| {
            let before = group.iter().flat_map(|&phase| &sources[phase]);
            let sum: i64 = before.clone().map(|&source| cells[source].row).sum();
            sum.checked_div(before.count() as i64)
                .unwrap_or((index + (rows - groups.len()) / 2) as i64)
        });
        for (group, row) in groups.iter().zip(settle(&wanted.collect::<Vec<_>>(), rows)) {
            for (lane, &phase) in group.iter().enumerate() {
                let x = left + lane as i64 * (CARD_WIDTH + LANE_GAP);
                let clear_from = std::mem::replace(&mut last_in_row[row as usize], x + CARD_WIDTH);
                let last = lane + 1 == group.len();
                cells[phase] = Cell {
                    x,
                    y: TOP + row * ROW,
                    row,
                    right,
                    clear_from,
                    last,
                };
            }
        }
        (column.left, column.right) = (left, right);
        left = right + COLUMN_GAP;
    }
    let width = (left - COLUMN_GAP).max(MARGIN) + MARGIN;
    Layout {
        columns,
        cells,
        width,
        height: TOP + rows as i64 * ROW + MARGIN / 2,
    }
}

/// Distinct rows in the given order, as near as possible to those wanted: neighbours that would
/// collide pool their wishes.
fn settle(wanted: &[i64], rows: usize) -> Vec<i64> {
    let mut pools: Vec<(i64, i64)> = Vec::new();
    for (index, row) in (0..).zip(wanted) {
        let (mut sum, mut count) = (row - index, 1);
        while let Some((last_sum, last_count)) = pools.pop_if(|last| last.0 * count > sum * last.1)
        {
            (sum, count) = (sum + last_sum, count + last_count);
        }
        pools.push((sum, count));
    }
    let spare = (rows - wanted.len()) as i64;
    let shifts = pools
        .iter()
        .flat_map(|&(sum, count)| (0..count).map(move |_| (sum / count).clamp(0, spare)));
    (0..)
        .zip(shifts)
        .map(|(index, shift)| index + shift)
        .collect()
}

/// An SVG path that runs along the gaps between rows, so that it never passes behind a card.
pub(super) fn route(from: Cell, to: Cell) -> String {
    let (x, y) = (from.x + CARD_WIDTH, from.y + CARD_HEIGHT / 2);
    let (end_x, end_y) = (to.x - ARROW, to.y + CARD_HEIGHT / 2);
    let bend =
        |x1: i64, y1: i64, x2: i64, y2: i64| format!("C{0} {y1} {0} {y2} {x2} {y2}", (x1 + x2) / 2);
    let gap_y = y + if end_y < y { -ROW } else { ROW } / 2;
    if to.right <= from.right {
        // Off the middle of the gap, which the edge that it answers may take.
        let gap_y = gap_y - 4;
        let (out, swing) = (x + 22, end_x - 22);
        let back = format!("H{}C{swing} {gap_y} {swing} {end_y} {end_x} {end_y}", to.x);
        return format!("M{x} {y}C{out} {y} {out} {gap_y} {x} {gap_y}{back}");
    }
    let (leave, leave_y) = if from.last {
        (String::new(), y)
    } else {
        (bend(x, y, x + LANE_GAP, gap_y), gap_y)
    };
    let start = format!("M{x} {y}{leave}H{}", from.right);
    let across = |y| bend(from.right, leave_y, from.right + COLUMN_GAP - ARROW, y);
    if to.clear_from <= from.right {
        return format!("{start}{}H{end_x}", across(end_y));
    }
    let lane_y = end_y + if end_y > y { -ROW } else { ROW } / 2;
    let turn_x = to.x - LANE_GAP - ARROW;
    format!(
        "{start}{}H{turn_x}{}",
        across(lane_y),
        bend(turn_x, lane_y, end_x, end_y)
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn crossed_pairs_are_untangled() {
        let cells = Layout::new(&[0, 0, 1, 1], &[(0, 3), (1, 2)]).cells;
        assert_eq!((cells[0].y, cells[1].y), (cells[3].y, cells[2].y));
    }

    #[test]
    fn a_long_column_wraps() {
        let layout = Layout::new(&[0; 500], &[]);
        assert!(
            layout.height < 2 * layout.width,
            "{} by {}",
            layout.width,
            layout.height
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(9), ..Default::default() })]

        #[test]
        fn cards_stay_apart_and_in_their_columns(
            numbers in prop::collection::vec(0..5usize, 1..90),
            ends in prop::collection::vec((0..90usize, 0..90usize), 0..120),
        ) {
            let edges: Vec<_> = ends.iter().map(|(from, to)| (from % numbers.len(), to % numbers.len())).collect();
            let Layout { cells, width, height, .. } = Layout::new(&numbers, &edges);
            for (a, first) in cells.iter().enumerate() {
                prop_assert!(first.x + CARD_WIDTH < width && first.y >= TOP && first.y + CARD_HEIGHT < height);
                for (b, second) in cells.iter().enumerate().filter(|&(b, _)| a != b) {
                    prop_assert!((first.x - second.x).abs() > CARD_WIDTH || (first.y - second.y).abs() > CARD_HEIGHT);
                    prop_assert!(numbers[a] >= numbers[b] || first.x < second.x);
                }
            }
        }
    }
}
