// Places the visible phases and routes the edges between them. This is layout.rs again, for
// pictures that a filter has changed; a browser test holds the two to the same result.

const CARD_WIDTH = 200, CARD_HEIGHT = 40, ROW = 56, LANE_GAP = 28, COLUMN_GAP = 76;
const MARGIN = 28, TOP = 60, ARROW = 7, FEWEST_ROWS = 12, COLUMNS_ON_SCREEN = 5, ROWS_PER_LANE = 3;

// The first row of each group: in order, and as near as possible to the row that it wants.
function settle(wanted, rows) {
  const pools = [];
  wanted.forEach((row, index) => {
    const pool = { sum: row - index, count: 1 };
    while (pools.length && pools.at(-1).sum * pool.count > pool.sum * pools.at(-1).count) {
      const last = pools.pop();
      pool.sum += last.sum;
      pool.count += last.count;
    }
    pools.push(pool);
  });
  const offset = (pool) => Math.min(Math.max(Math.trunc(pool.sum / pool.count), 0), rows - wanted.length);
  return pools.flatMap((pool) => Array(pool.count).fill(offset(pool))).map((shift, index) => shift + index);
}

// The length at which a column wraps into several lanes.
function mostRows(columns) {
  const lanes = (rows) => columns.reduce((sum, column) => sum + Math.ceil(column.length / rows), 0);
  let rows = FEWEST_ROWS;
  const beyondTheScreen = Math.max(columns.length - COLUMNS_ON_SCREEN, 0);
  while ((lanes(rows) - beyondTheScreen) * ROWS_PER_LANE > rows && lanes(rows) > columns.length) rows += Math.floor(rows / 8);
  return rows;
}

// `columns` holds phases from top to bottom.
function place(columns, edges) {
  const wrap = mostRows(columns);
  const lanesOf = (column) => Math.ceil(column.length / wrap);
  const rows = columns.reduce((most, column) => Math.max(most, Math.ceil(column.length / lanesOf(column))), 0);
  const sources = Map.groupBy(edges, (edge) => edge.to);
  const cells = new Map(), lastInRow = new Map(), bands = [];
  let left = MARGIN;
  for (const column of columns) {
    const lanes = lanesOf(column);
    const right = left + lanes * (CARD_WIDTH + LANE_GAP) - LANE_GAP;
    const groups = [...Map.groupBy(column, (_, index) => Math.floor(index / lanes)).values()];
    const wanted = groups.map((group, index) => {
      const before = group.flatMap((phase) => sources.get(phase) ?? []).flatMap((edge) => cells.get(edge.from) ?? []);
      if (!before.length) return index + Math.floor((rows - groups.length) / 2);
      return Math.floor(before.reduce((sum, cell) => sum + cell.row, 0) / before.length);
    });
    settle(wanted, rows).forEach((row, index) => groups[index].forEach((phase, lane) => {
      const x = left + lane * (CARD_WIDTH + LANE_GAP);
      cells.set(phase, { x, y: TOP + row * ROW, row, right, clearFrom: lastInRow.get(row) ?? 0, last: lane === groups[index].length - 1 });
      lastInRow.set(row, x + CARD_WIDTH);
    }));
    bands.push({ left, right });
    left = right + COLUMN_GAP;
  }
  return { cells, bands, width: Math.max(left - COLUMN_GAP, MARGIN) + MARGIN, height: TOP + rows * ROW + MARGIN / 2 };
}

// An edge runs along the gaps between rows, so that it never passes behind a card.
function route(from, to) {
  const [x, y] = [from.x + CARD_WIDTH, from.y + CARD_HEIGHT / 2];
  const [endX, endY] = [to.x - ARROW, to.y + CARD_HEIGHT / 2];
  const bend = (x1, y1, x2, y2) => `C${Math.floor((x1 + x2) / 2)} ${y1} ${Math.floor((x1 + x2) / 2)} ${y2} ${x2} ${y2}`;
  const gapY = y + (endY < y ? -ROW : ROW) / 2;
  if (to.right <= from.right) {
    const [backY, swing] = [gapY - 4, endX - 22];
    return `M${x} ${y}C${x + 22} ${y} ${x + 22} ${backY} ${x} ${backY}H${to.x}C${swing} ${backY} ${swing} ${endY} ${endX} ${endY}`;
  }
  let path = `M${x} ${y}`;
  const leaveY = from.last ? y : gapY;
  if (!from.last) path += bend(x, y, x + LANE_GAP, gapY);
  const acrossX = from.right + COLUMN_GAP - ARROW;
  if (to.clearFrom <= from.right) return `${path}H${from.right}${bend(from.right, leaveY, acrossX, endY)}H${endX}`;
  const laneY = endY + (endY > y ? -ROW : ROW) / 2;
  const turnX = to.x - LANE_GAP - ARROW;
  return `${path}H${from.right}${bend(from.right, leaveY, acrossX, laneY)}H${turnX}${bend(turnX, laneY, endX, endY)}`;
}

function arrowhead(to) {
  return `M${to.x} ${to.y + CARD_HEIGHT / 2}l-8 -4v8z`;
}
