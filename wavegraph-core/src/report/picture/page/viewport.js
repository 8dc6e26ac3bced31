// Pan and zoom of one picture, by pointer, wheel and pinch.

const CAPTION_HEIGHT = 24, DRAG_THRESHOLD = 4;

class Viewport {
  x = 0;
  y = 0;
  scale = 1;
  // Whether the last press moved the picture, and so was no click.
  dragged = false;
  #pointers = new Map();
  #rest;

  constructor(pane, svg) {
    Object.assign(this, { pane, svg });
    pane.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    pane.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      this.#pointers.set(event.pointerId, this.#point(event));
      this.dragged = false;
    });
    addEventListener("pointermove", (event) => this.#drag(event));
    for (const type of ["pointerup", "pointercancel"]) {
      addEventListener(type, (event) => {
        this.#pointers.delete(event.pointerId);
        pane.classList.remove("dragging");
      });
    }
  }

  pan(right, down) {
    this.x += right;
    this.y += down;
    this.svg.style.transform = `translate(${this.x}px, ${this.y}px) scale(${this.scale})`;
    this.pane.classList.add("moving");
    clearTimeout(this.#rest);
    this.#rest = setTimeout(() => this.pane.classList.remove("moving"), 150);
  }

  zoom(factor, around = { x: this.pane.clientWidth / 2, y: this.pane.clientHeight / 2 }) {
    const change = Math.min(Math.max(this.scale * factor, 0.02), 3) / this.scale;
    this.scale *= change;
    this.pan((around.x - this.x) * (1 - change), (around.y - this.y) * (1 - change));
  }

  // Shows the whole picture. If that would take a scale below `least`, shows the part around `middle`.
  fit(least = 0, middle = { x: 0, y: 0 }) {
    const [width, height] = [this.svg.width.baseVal.value, this.svg.height.baseVal.value];
    const [across, down] = [this.pane.clientWidth, this.pane.clientHeight - CAPTION_HEIGHT];
    this.scale = Math.max(Math.min(across / width, down / height, 1.15), least);
    const offset = (room, size, at) => {
      const spare = room - size * this.scale;
      return spare >= 0 ? spare / 2 : Math.min(Math.max(room / 2 - at * this.scale, spare), 0);
    };
    this.x = offset(across, width, middle.x);
    this.y = offset(down, height, middle.y) + CAPTION_HEIGHT;
    this.pan(0, 0);
  }

  // Brings a card into view at a readable size, unless it is so already.
  reveal(cell) {
    if (this.scale < 0.45) this.zoom(0.8 / this.scale);
    const [x, y] = [this.x + (cell.x + CARD_WIDTH / 2) * this.scale, this.y + (cell.y + CARD_HEIGHT / 2) * this.scale];
    const shift = (at, size, margin) => (at < margin || at > size - margin ? size / 2 - at : 0);
    const { clientWidth, clientHeight } = this.pane;
    this.pan(shift(x, clientWidth, (CARD_WIDTH / 2) * this.scale), shift(y, clientHeight, CARD_HEIGHT + CAPTION_HEIGHT));
  }

  #point(event) {
    const box = this.pane.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #wheel(event) {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    // A touchpad reports a pinch as small steps with the control key down.
    this.zoom(Math.exp(-pixels / (event.ctrlKey ? 120 : 500)), this.#point(event));
  }

  #drag(event) {
    const [last, now] = [this.#pointers.get(event.pointerId), this.#point(event)];
    const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
    if (!last || (!this.dragged && distance(last, now) < DRAG_THRESHOLD)) return;
    this.dragged = true;
    this.pane.classList.add("dragging");
    this.#pointers.set(event.pointerId, now);
    const other = [...this.#pointers.values()].find((point) => point !== now);
    if (other) this.zoom(distance(now, other) / (distance(last, other) || 1), other);
    else this.pan(now.x - last.x, now.y - last.y);
  }
}
