// One order as a picture, with its caption.

// With more arrows than this, the ordinary ones are drawn paler.
const BUSY_EDGES = 120;
const TITLE_HEIGHT = 36;
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Pane {
  // By card.
  #elements = new Map();
  #lit = svg("g", { class: "lit" });
  #selected;

  constructor(scene, layout, page) {
    Object.assign(this, { scene, page, model: scene.model });
    const { label } = VIEWS[this.model.order];
    this.minimap = new Minimap(scene, layout, page.viewport);
    this.picture = this.#drawPicture(layout);
    this.titles = this.#drawTitles(layout);
    const nothing = !scene.cards.size && html("p", { class: "notice" }, "The filters hide every phase.");
    this.stage = html(
      "div",
      { class: "stage", click: (event) => this.#click(event) },
      this.picture,
      this.titles,
      nothing,
    );
    const caption = html("div", { class: "caption" }, html("p", {}, this.#caption()), this.minimap.element);
    this.element = html("section", { class: "pane", "aria-label": label }, caption, this.stage);
  }

  #caption() {
    const { phases, order, columnNoun } = this.model;
    const columns = new Set(phases.map((phase) => phase.column)).size;
    return [
      html("b", { class: "term", "data-tip": VIEWS[order].tip }, VIEWS[order].label),
      term("phase", counted(phases.length, "phase")),
      " in ",
      term(columnNoun, counted(columns, columnNoun)),
      DATA.centre ? `, before and after ${DATA.centre}` : html("span", { class: "wide" }, ", from left to right"),
    ];
  }

  #drawPicture({ bands, width, height }) {
    const drawBand = ({ left, right }) =>
      svg("rect", { x: left - 14, y: 6, width: right - left + 28, height: height - 12, rx: 12 });
    const drawn = this.scene.edges.filter((edge) => edge.isDrawn);
    const cards = [...this.scene.cards.values()];
    cards.sort((one, other) => one.column - other.column || one.cell.y - other.cell.y);
    for (const card of cards) this.#elements.set(card, this.#drawCard(card));
    return svg(
      "svg",
      { class: "wavegraph picture", width, height, role: "group", "aria-label": "Phases in order" },
      svg("g", { class: "column" }, bands.map(drawBand)),
      svg("g", { class: classes("edges", drawn.length > BUSY_EDGES && "busy") }, drawn.map(drawEdge)),
      this.#lit,
      svg("g", { class: "phases" }, [...this.#elements.values()]),
    );
  }

  #drawCard(card) {
    return fill(drawCard(card, this.model), {
      keydown: (event) => this.#key(event, card),
      pointerenter: () => this.#light(this.#selected ?? card),
      pointerleave: () => this.#light(this.#selected),
    });
  }

  // They are apart from the picture, so that they stay at the top while it moves.
  #drawTitles({ bands, width }) {
    const noun = this.model.columnNoun;
    const numbers = new Set(bands.map((band) => band.number));
    const cardsOf = Map.groupBy(this.scene.cards.values(), (card) => card.column);
    const drawTitle = ({ number, left, right }) => {
      // A round that has nothing but folded releases has no column of its own.
      const hasNext = (card) => card.release?.column === number + 1;
      const isTwo = !numbers.has(number + 1) && cardsOf.get(number)?.some(hasNext);
      const title = isTwo ? `${noun}s ${number}–${number + 1}` : `${noun} ${number}`;
      return svg(
        "g",
        { class: "column" },
        svg("rect", { x: left - 14, y: 6, width: right - left + 28, height: TITLE_HEIGHT - 8, rx: 12 }),
        svg("text", { x: left, y: 26, "data-tip": TERMS[noun] }, title),
      );
    };
    return svg("svg", { class: "wavegraph titles", width, height: TITLE_HEIGHT }, bands.map(drawTitle));
  }

  // `across` and `down` are how much of the picture is in view.
  follow({ x, y, scale }, across, down) {
    this.picture.style.transform = `scale(${scale}) translate(${-x}px, ${-y}px)`;
    this.titles.style.transform = `scale(${scale}) translate(${-x}px, ${Math.max(-y, 0)}px)`;
    this.minimap.follow(x, y, across, down);
  }

  // Marks the phase with this id, its neighbours and all that it holds up.
  highlight(id) {
    const { cardOf } = this.scene;
    this.#selected = cardOf.get(id);
    const near = new Set(this.#touching(this.#selected).flatMap((edge) => [edge.from, edge.to]));
    for (const phase of this.model.impacts.of(id)?.stuck ?? []) near.add(cardOf.get(phase.id));
    near.add(this.#selected).add(cardOf.get(this.model.blockerOf.get(id)));
    const entry = this.#selected ?? this.#elements.keys().next().value;
    this.picture.classList.toggle("narrowed", Boolean(this.#selected));
    for (const [card, element] of this.#elements) {
      element.classList.toggle("selected", card === this.#selected);
      element.classList.toggle("dim", Boolean(this.#selected) && !near.has(card) && !card.mark);
      element.tabIndex = card === entry ? 0 : -1;
    }
    this.#light(this.#selected);
  }

  // Moves the keyboard's focus to the card that stands for the phase with this id.
  focus(id) {
    const card = this.scene.cardOf.get(id) ?? this.scene.cards.get(id);
    this.#elements.get(card)?.focus({ preventScroll: true });
  }

  // The card that has the keyboard's focus, if one has.
  get focused() {
    const { activeElement } = document;
    return this.picture.contains(activeElement) ? this.scene.cards.get(activeElement.dataset.id) : undefined;
  }

  #touching(card) {
    return this.scene.edges.filter((edge) => edge.from === card || edge.to === card);
  }

  #light(card) {
    refill(this.#lit, this.#touching(card).map(drawEdge));
  }

  #click(event) {
    if (this.page.viewport.dragged) return;
    const card = this.scene.cards.get(event.target.closest(".phase")?.dataset.id);
    if (!card) this.page.select("");
    else if (event.target.closest(".toggle")) this.page.flip(card, this.model.order);
    else this.#select(card);
  }

  // Of a pair, the one that the badge speaks of.
  #select(card) {
    const phase = card.release ? this.model.gravest(card.members) : card.face;
    this.page.select(phase.id, this.model.order);
  }

  #key(event, card) {
    if (event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    if (DIRECTIONS[event.key]) this.#step(card, DIRECTIONS[event.key]);
    else if (event.key === "Enter") this.#select(card);
    else if (event.key === " " && card.isParent) this.page.flip(card, this.model.order);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Focuses the nearest card that way; being out of line counts for more than being far.
  #step(from, [right, down]) {
    let best = { card: from, cost: Infinity };
    for (const card of this.#elements.keys()) {
      const [dx, dy] = [card.cell.x - from.cell.x, card.cell.y - from.cell.y];
      const along = dx * right + dy * down;
      const aside = Math.abs(dx * down + dy * right);
      const cost = down ? along + 50 * aside : along + aside / 8;
      if (along > 0 && cost < best.cost) best = { card, cost };
    }
    // One card at a time is a stop for Tab, so that Tab leaves the picture.
    this.picture.querySelector("[tabindex='0']").tabIndex = -1;
    this.#elements.get(best.card).tabIndex = 0;
    this.#elements.get(best.card).focus({ preventScroll: true });
    this.#light(this.#selected ?? best.card);
  }
}
