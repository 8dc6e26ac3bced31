// Places cards on a grid, from the top left, and routes the arrows between them.

const CARD_HEIGHT = 42;
const ROW = 58;
const LANE_GAP = 28;
const COLUMN_GAP = 60;
const MARGIN = 26;
const TOP = 50;
const ARROW = 7;
const FEWEST_ROWS = 11;
const COLUMNS_ON_SCREEN = 5;
const ROWS_PER_LANE = 3;
const BY_NAME = new Intl.Collator("en", { numeric: true });

// Gives each card of the scenes its `cell`. They share their columns, so that a round is in one place in all.
function layOut(scenes, cardWidth) {
  const columnsOfScenes = scenes.map(sortedColumns);
  const numbers = [...new Set(columnsOfScenes.flatMap((columns) => [...columns.keys()]))].sort((a, b) => a - b);
  const longest = (number) => Math.max(...columnsOfScenes.map((columns) => columns.get(number)?.length ?? 0));
  const wrap = mostRows(numbers.map(longest));
  const bands = [];
  let left = MARGIN;
  let rows = 1;
  for (const number of numbers) {
    const lanes = Math.ceil(longest(number) / wrap);
    const right = left + lanes * (cardWidth + LANE_GAP) - LANE_GAP;
    bands.push({ number, lanes, left, right });
    rows = Math.max(rows, Math.ceil(longest(number) / lanes));
    left = right + COLUMN_GAP;
  }
  for (const columns of columnsOfScenes) placeCards(columns, bands, cardWidth);
  return { bands, width: Math.max(left - COLUMN_GAP, MARGIN) + MARGIN, height: TOP + rows * ROW + MARGIN / 2 };
}

// By number, the cards of each column from the top: what changes or fails first, then so that few arrows cross.
function sortedColumns(scene) {
  const cards = [...scene.cards.values()];
  cards.sort((one, other) => one.column - other.column || BY_NAME.compare(one.face.name, other.face.name));
  const columns = Map.groupBy(cards, (card) => card.column);
  const forward = scene.edges.filter((edge) => edge.isDrawn && edge.from.column < edge.to.column);
  const arriving = Map.groupBy(forward, (edge) => edge.to);
  const heights = new Map();
  const meanHeight = (edges = []) =>
    edges.length ? edges.reduce((sum, edge) => sum + heights.get(edge.from), 0) / edges.length : 0;
  for (const column of columns.values()) {
    const wanted = new Map(column.map((card) => [card, meanHeight(arriving.get(card))]));
    column.sort((one, other) => urgency(other) - urgency(one) || wanted.get(one) - wanted.get(other));
    column.forEach((card, rank) => heights.set(card, rank / column.length));
  }
  return columns;
}

function urgency(card) {
  if (card.mark) return card.mark.isEdit ? 4 : 3;
  return (card.status === "blocked") + isGrave(card.status);
}

// The length at which a column wraps into lanes: the least that leaves the picture shaped like a screen.
function mostRows(lengths) {
  const lanes = (rows) => lengths.reduce((sum, length) => sum + Math.ceil(length / rows), 0);
  // No height makes a long chain fit.
  const beyondTheScreen = Math.max(lengths.length - COLUMNS_ON_SCREEN, 0);
  let rows = FEWEST_ROWS;
  while ((lanes(rows) - beyondTheScreen) * ROWS_PER_LANE > rows && lanes(rows) > lengths.length) {
    rows += Math.floor(rows / 8);
  }
  return rows;
}

function placeCards(columns, bands, width) {
  const endOfRow = [];
  for (const { number, lanes, left, right } of bands) {
    const cards = columns.get(number) ?? [];
    cards.forEach((card, index) => {
      const [row, lane] = [Math.floor(index / lanes), index % lanes];
      const x = left + lane * (width + LANE_GAP);
      card.cell = {
        x,
        y: TOP + row * ROW,
        width,
        height: CARD_HEIGHT,
        columnEnd: right,
        // Where the card before it in its row ends.
        clearFrom: endOfRow[row] ?? 0,
        endsRow: lane === lanes - 1 || index === cards.length - 1,
      };
      endOfRow[row] = x + width;
    });
  }
}

function bend(fromX, fromY, toX, toY) {
  const middle = (fromX + toX) / 2;
  return `C${middle} ${fromY} ${middle} ${toY} ${toX} ${toY}`;
}

// An arrow runs along the gaps between rows, so that it never passes behind a card.
function route(from, to) {
  const [x, y] = [from.x + from.width, from.y + CARD_HEIGHT / 2];
  const [endX, endY] = [to.x - ARROW, to.y + CARD_HEIGHT / 2];
  const gapY = y + (endY < y ? -ROW : ROW) / 2;
  if (to.columnEnd <= from.columnEnd) {
    // Off the middle of the gap, which the arrow that it answers may take.
    const [backY, out, swing] = [gapY - 4, x + 22, endX - 22];
    const turn = `C${swing} ${backY} ${swing} ${endY} ${endX} ${endY}`;
    return `M${x} ${y}C${out} ${y} ${out} ${backY} ${x} ${backY}H${to.x}${turn}`;
  }
  const leaveY = from.endsRow ? y : gapY;
  const start = `M${x} ${y}${from.endsRow ? "" : bend(x, y, x + LANE_GAP, gapY)}H${from.columnEnd}`;
  const across = (toY) => bend(from.columnEnd, leaveY, from.columnEnd + COLUMN_GAP - ARROW, toY);
  if (to.clearFrom <= from.columnEnd) return `${start}${across(endY)}H${endX}`;
  const laneY = endY + (endY > y ? -ROW : ROW) / 2;
  const turnX = to.x - LANE_GAP - ARROW;
  return `${start}${across(laneY)}H${turnX}${bend(turnX, laneY, endX, endY)}`;
}

function drawArrow(looks, path, endX, endY) {
  const head = svg("path", { class: "head", d: `M${endX} ${endY}l-8 -4v8z` });
  return svg("g", { class: `edge ${looks}` }, svg("path", { d: path }), head);
}

function drawEdge({ from, to, looks }) {
  const arrow = drawArrow(looks, route(from.cell, to.cell), to.cell.x, to.cell.y + CARD_HEIGHT / 2);
  return fill(arrow, { "data-ends": `${from.id} ${to.id}` });
}
