// The whole picture in small, with its faults and the part that is in view. A press goes there.

class Minimap {
  constructor(scene, size, viewport) {
    this.size = size;
    this.window = svg("rect", { class: "window" });
    this.element = svg(
      "svg",
      {
        class: "minimap wavegraph",
        viewBox: `0 0 ${size.width} ${size.height}`,
        preserveAspectRatio: "none",
        "aria-hidden": "true",
        "data-tip": "The whole order. Click or drag to go to a part of it.",
        pointerdown: (event) => {
          this.element.setPointerCapture(event.pointerId);
          this.#goTo(event, viewport);
        },
        pointermove: (event) => this.element.hasPointerCapture(event.pointerId) && this.#goTo(event, viewport),
      },
      drawSpecks(scene),
      this.window,
    );
  }

  follow(x, y, width, height) {
    const showsAll = x <= 1 && y <= 1 && x + width >= this.size.width - 1 && y + height >= this.size.height - 1;
    this.element.classList.toggle("idle", showsAll);
    const [left, top] = [Math.max(x, 0), Math.max(y, 0)];
    fill(this.window, {
      x: left,
      y: top,
      width: Math.min(x + width, this.size.width) - left,
      height: Math.min(y + height, this.size.height) - top,
    });
  }

  #goTo(event, viewport) {
    const box = this.element.getBoundingClientRect();
    const { room, scale } = viewport;
    // Its edges stop where the picture's do.
    const start = (share, extent, pixels) =>
      clamp(share * extent - pixels / scale / 2, 0, Math.max(extent - pixels / scale, 0));
    viewport.moveTo(
      start((event.clientX - box.left) / box.width, this.size.width, room.width),
      start((event.clientY - box.top) / box.height, this.size.height, room.height),
    );
  }
}

// One path for each colour.
function drawSpecks(scene) {
  const looksOf = (card) => (card.mark?.isEdit ? "changed" : isGrave(card.status) ? `grave ${card.status}` : "");
  const outline = ({ cell }) => `M${cell.x} ${cell.y}h${cell.width}v${cell.height}h${-cell.width}z`;
  const groups = Map.groupBy(scene.cards.values(), looksOf);
  return [...groups].map(([looks, cards]) => svg("path", { class: `speck ${looks}`, d: cards.map(outline).join("") }));
}
