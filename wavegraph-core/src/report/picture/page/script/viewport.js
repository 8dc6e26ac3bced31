// Pan and zoom, by pointer, wheel and pinch. All panes share one viewport, and so move together.

const DRAG_THRESHOLD = 4;
const SCALES = { least: 0.02, legible: 0.7, opening: 0.9, most: 3 };
// How far a revealed card stays from the edges, which leaves room for its pills and the column titles.
const INSET = { side: 14, top: 44, bottom: 14 };
const REST_DELAY = 150;

class Viewport {
  // The picture's point at the top left of each pane.
  x = 0;
  y = 0;
  scale = 1;
  // Whether the last press moved the picture, and so was no click.
  dragged = false;
  #panes = [];
  #size = { width: 1, height: 1 };
  #pointers = new Map();
  #rest;

  // `onRest` is called once a movement has ended.
  constructor(container, onRest) {
    Object.assign(this, { container, onRest });
    container.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    container.addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#drag(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", (event) => this.#release(event));
  }

  attach(panes, size) {
    this.#panes = panes;
    this.#size = size;
  }

  // In pixels, what every pane has room for.
  get room() {
    const boxes = [this.container, ...this.#panes.map((pane) => pane.stage)];
    const least = (side) => Math.max(Math.min(...boxes.map((box) => box[side])), 1);
    return { width: least("clientWidth"), height: least("clientHeight") };
  }

  toString() {
    return [Math.round(this.x), Math.round(this.y), Number(this.scale.toFixed(3))].join();
  }

  // Returns to what `toString` gave, and says whether that was a place.
  restore(text) {
    const [x, y, scale] = text.split(",").map(Number);
    if (![x, y, scale].every(Number.isFinite)) return false;
    this.moveTo(x, y, clamp(scale, SCALES.least, SCALES.most));
    return true;
  }

  // Some of the picture always stays in view.
  moveTo(x, y, scale = this.scale) {
    const { room } = this;
    const [across, down] = [room.width / scale, room.height / scale];
    this.x = clamp(x, -0.8 * across, this.#size.width - 0.2 * Math.min(across, this.#size.width));
    this.y = clamp(y, -0.8 * down, this.#size.height - 0.2 * Math.min(down, this.#size.height));
    this.scale = scale;
    for (const pane of this.#panes) pane.follow(this, across, down);
    this.container.classList.add("moving");
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => {
      this.container.classList.remove("moving");
      this.onRest();
    }, REST_DELAY);
  }

  // In pixels.
  pan(right, down) {
    this.moveTo(this.x - right / this.scale, this.y - down / this.scale);
  }

  zoom(factor, around = { x: this.room.width / 2, y: this.room.height / 2 }) {
    const scale = clamp(this.scale * factor, SCALES.least, SCALES.most);
    const shift = 1 / this.scale - 1 / scale;
    this.moveTo(this.x + around.x * shift, this.y + around.y * shift, scale);
  }

  // Keeps `cell` in view if it is so now.
  zoomOn(factor, cell) {
    const { room, scale } = this;
    const x = cell && (cell.x + cell.width / 2 - this.x) * scale;
    const y = cell && (cell.y + cell.height / 2 - this.y) * scale;
    if (!(x > 0 && x < room.width && y > 0 && y < room.height)) return this.zoom(factor);
    this.zoom(factor, { x, y });
    if (this.scale >= SCALES.legible) this.reveal(cell);
  }

  fit() {
    this.moveTo(0, 0, this.#fittingScale());
  }

  // The first columns, at a size that can be read.
  toStart() {
    this.moveTo(0, 0, this.#startingScale());
  }

  get isAtStart() {
    return this.x === 0 && this.y === 0 && this.scale === this.#startingScale();
  }

  // Brings the first cell into view at a readable size, and the others too if they fit with it.
  reveal(...cells) {
    const scale = this.scale < SCALES.legible ? SCALES.opening : Math.min(this.scale, this.#scaleFor(cells[0]));
    const all = boxAround(cells);
    const box = this.#scaleFor(all) >= scale ? all : cells[0];
    const { room } = this;
    const x = startShowing(this.x, room.width / scale, box.x, box.width, this.#size.width, {
      before: INSET.side / scale,
      after: INSET.side / scale,
    });
    const y = startShowing(this.y, room.height / scale, box.y, box.height, this.#size.height, {
      before: INSET.top / scale,
      after: INSET.bottom / scale,
    });
    this.moveTo(x, y, scale);
  }

  #scaleFor(box) {
    const { width, height } = this.room;
    const scale = Math.min((width - 2 * INSET.side) / box.width, (height - INSET.top - INSET.bottom) / box.height);
    return Math.max(scale, 0.3);
  }

  #startingScale() {
    return Math.max(this.#fittingScale(), SCALES.opening);
  }

  #fittingScale() {
    const { room } = this;
    return clamp(Math.min(room.width / this.#size.width, room.height / this.#size.height), SCALES.least, 1);
  }

  #press(event) {
    const stage = event.target.closest(".stage");
    if (event.button !== 0 || !stage) return;
    this.#pointers.set(event.pointerId, pointIn(stage, event));
    this.dragged = false;
  }

  #release(event) {
    this.#pointers.delete(event.pointerId);
    this.container.classList.remove("dragging");
  }

  #drag(event) {
    const last = this.#pointers.get(event.pointerId);
    if (!last) return;
    const now = pointIn(last.stage, event);
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!this.dragged && distance(last, now) < DRAG_THRESHOLD) return;
    this.dragged = true;
    this.container.classList.add("dragging");
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((point) => point !== now);
    if (other) this.zoom(distance(now, other) / (distance(last, other) || 1), other);
    else this.pan(now.x - last.x, now.y - last.y);
  }

  #wheel(event) {
    const stage = event.target.closest(".stage");
    if (!stage) return;
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) return this.pan(-event.deltaX * unit, 0);
    // A touchpad reports a pinch as small steps with the control key down.
    this.zoom(Math.exp((-event.deltaY * unit) / (event.ctrlKey ? 120 : 500)), pointIn(stage, event));
  }
}

function pointIn(stage, event) {
  const box = stage.getBoundingClientRect();
  return { stage, x: event.clientX - box.left, y: event.clientY - box.top };
}

function boxAround(cells) {
  const x = Math.min(...cells.map((cell) => cell.x));
  const y = Math.min(...cells.map((cell) => cell.y));
  const right = Math.max(...cells.map((cell) => cell.x + cell.width));
  const bottom = Math.max(...cells.map((cell) => cell.y + cell.height));
  return { x, y, width: right - x, height: bottom - y };
}

// Along one axis, where a window of `room` must start to show `length` from `at`. It stays if it can, and
// otherwise centres that, as far as the picture's `extent` allows.
function startShowing(start, room, at, length, extent, inset) {
  const [earliest, latest] = [at + length + inset.after - room, at - inset.before];
  if (start >= earliest && start <= latest) return start;
  const centred = clamp(at + length / 2 - room / 2, 0, Math.max(extent - room, 0));
  return clamp(centred, earliest, latest);
}
