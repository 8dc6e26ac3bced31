// One order of one picture. It takes the cards that wavegraph drew, and arranges the visible ones.

const BUSY_EDGES = 120;
// Names stay legible down to this scale, so the first view does not go below it.
const READABLE = 0.5;

class Pane {
  #cards = new Map();
  #bands = new Map();
  #edges = [];

  constructor(element, model, page) {
    Object.assign(this, { element, model, page, label: element.getAttribute("aria-label"), svg: element.querySelector("svg") });
    this.viewport = new Viewport(element, this.svg);
    this.svg.setAttribute("role", "group");
    this.svg.querySelector(".edges").after(svg("g", { class: "lit" }));
    for (const band of this.svg.querySelectorAll(".column")) this.#bands.set(band.dataset.column, band);
    for (const card of this.svg.querySelectorAll(".phase")) this.#adopt(card, model.phases[card.dataset.index]);
    element.addEventListener("click", (event) => {
      if (!this.viewport.dragged && !event.target.closest(".phase")) page.select(null);
    });
  }

  #adopt(card, phase) {
    this.#cards.set(phase.id, card);
    fill(card, {
      role: "button",
      tabindex: -1,
      "aria-label": [phase.kind, phase.name, phase.verdict].filter(Boolean).join(" "),
      click: (event) => {
        if (this.viewport.dragged) return;
        if (event.target.closest(".toggle")) this.#toggle(phase.id);
        else this.page.select(phase.id, this);
      },
      keydown: (event) => this.#key(event, phase.id),
      pointerenter: () => this.#light(this.page.selected ?? phase.id),
      pointerleave: () => this.#light(this.page.selected),
    }, []);
  }

  arrange() {
    const { model, page } = this;
    this.standIn = model.standIns(page.collapsed);
    const folded = Map.groupBy(model.phases, (phase) => this.standIn.get(phase.id) ?? phase.id);
    const shown = [...this.#cards.keys()].filter((id) => folded.get(id)?.some((phase) => page.admits(phase, model)));
    const columns = Map.groupBy(shown, (id) => this.#cards.get(id).dataset.column);
    this.#edges = this.#edgesAmong(new Set(shown));
    const drawn = this.#edges.filter((edge) => edge.drawn);
    const { cells, bands, width, height } = place([...columns.values()], drawn.filter((edge) => edge.forward));
    this.cells = cells;

    fill(this.svg, { width, height, viewBox: `0 0 ${width} ${height}` }, []);
    this.svg.querySelector(".edges").classList.toggle("busy", drawn.length > BUSY_EDGES);
    const placedBands = [...columns.keys()].map((column, index) => this.#placeBand(column, bands[index], height));
    this.svg.querySelector(".columns").replaceChildren(...placedBands);
    this.svg.querySelector(".edges").replaceChildren(...drawn.map((edge) => this.#drawEdge(edge)));
    for (const [id, card] of this.#cards) {
      card.toggleAttribute("hidden", !cells.has(id));
      if (cells.has(id)) this.#placeCard(id, folded.get(id));
    }
    this.highlight();
  }

  // Edges of collapsed phases move to the cards that stand for them.
  #edgesAmong(shown) {
    const column = (id) => Number(this.#cards.get(id).dataset.column);
    const merged = new Map();
    for (const edge of this.model.edges) {
      const [from, to] = [this.standIn.get(edge.from) ?? edge.from, this.standIn.get(edge.to) ?? edge.to];
      if (from === to || !shown.has(from) || !shown.has(to) || this.page.hiddenEdges.has(edge.kind)) continue;
      const forward = column(from) < column(to);
      // A moved edge that points back would suggest a fault that is not there.
      const misleading = !forward && column(edge.from) < column(edge.to);
      const drawn = edge.cycle || (!misleading && (!edge.implied || this.page.showsImplied));
      const key = JSON.stringify([from, to, edge.kind, edge.cycle, edge.critical]);
      if (!merged.get(key)?.drawn) merged.set(key, { ...edge, from, to, forward, drawn });
    }
    const emphasis = (edge) => 2 * edge.cycle + edge.critical;
    return [...merged.values()].sort((a, b) => emphasis(a) - emphasis(b));
  }

  #placeBand(column, { left, right }, height) {
    const band = this.#bands.get(column);
    fill(band.querySelector("rect"), { x: left - 14, width: right - left + 28, height: height - 28 }, []);
    band.querySelector("text").setAttribute("x", left);
    return band;
  }

  #placeCard(id, folded) {
    const [card, { x, y }] = [this.#cards.get(id), this.cells.get(id)];
    card.setAttribute("transform", `translate(${x} ${y})`);
    if (!this.model.children.has(id)) return;
    const inside = folded.filter((phase) => phase.id !== id);
    const text = inside.length ? `+${inside.length}` : "−";
    const width = 9 + 6 * text.length;
    const look = inside.length ? `closed ${worstOf(inside.map((phase) => phase.verdict)) ?? "advice"}` : "";
    card.setAttribute("aria-expanded", !inside.length);
    card.querySelector(".toggle")?.remove();
    card.append(svg("g", { class: `toggle ${look}`, transform: `translate(${CARD_WIDTH - 8 - width} ${CARD_HEIGHT - 9})` },
      svg("title", {}, inside.length ? "Show what it creates" : "Hide what it creates"),
      svg("rect", { width, height: 14, rx: 7 }),
      svg("text", { x: width / 2, y: 10.5 }, text)));
  }

  #drawEdge(edge) {
    const [from, to] = [this.cells.get(edge.from), this.cells.get(edge.to)];
    const look = ["edge", edge.kind, edge.critical && "critical", edge.cycle && "cycle"].filter(Boolean).join(" ");
    return svg("g", { class: look }, svg("path", { d: route(from, to) }), svg("path", { class: "head", d: arrowhead(to) }));
  }

  #touching(id) {
    const card = this.standIn.get(id);
    return this.#edges.filter((edge) => edge.from === card || edge.to === card);
  }

  #light(id) {
    this.svg.querySelector(".lit").replaceChildren(...this.#touching(id).map((edge) => this.#drawEdge(edge)));
  }

  // Marks the selection, its neighbours and what the search found.
  highlight() {
    const { selected, query } = this.page;
    const chosen = this.standIn.get(selected);
    const near = new Set(this.#touching(selected).flatMap((edge) => [edge.from, edge.to])).add(chosen);
    const found = new Set(this.model.search(query).map((phase) => this.standIn.get(phase.id)));
    const narrowed = Boolean(chosen || query);
    const entry = this.cells.has(chosen) ? chosen : this.cells.keys().next().value;
    this.svg.classList.toggle("narrowed", narrowed);
    for (const [id, card] of this.#cards) {
      card.classList.toggle("selected", id === chosen);
      card.classList.toggle("match", found.has(id));
      card.classList.toggle("dim", narrowed && !near.has(id) && !found.has(id));
      card.tabIndex = id === entry ? 0 : -1;
    }
    this.#light(selected);
  }

  // Opens on a blocked phase if there is one, and otherwise where the cards are densest.
  frame() {
    const blocked = this.model.findings.find((finding) => finding.outcome === "blocked" && this.cells.has(finding.phase));
    const cells = blocked ? [this.cells.get(blocked.phase)] : [...this.cells.values()];
    const median = (axis) => cells.map((cell) => cell[axis]).sort((a, b) => a - b)[cells.length >> 1] ?? 0;
    this.viewport.fit(READABLE, { x: median("x"), y: median("y") });
  }

  reveal(id) {
    if (this.cells.has(id)) this.viewport.reveal(this.cells.get(id));
  }

  // The card stays under the pointer while the rest moves.
  #toggle(id) {
    if (!this.model.children.has(id)) return;
    const before = this.cells.get(id);
    this.page.toggle(id);
    const after = this.cells.get(id) ?? before;
    this.viewport.pan((before.x - after.x) * this.viewport.scale, (before.y - after.y) * this.viewport.scale);
  }

  #key(event, id) {
    const direction = !event.shiftKey && DIRECTIONS[event.key];
    if (direction) this.#step(id, direction);
    else if (event.key === "Enter") this.page.select(id, this);
    else if (event.key === " ") this.#toggle(id);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Focuses the nearest card that way; being out of line counts for more than being far.
  #step(id, [right, down]) {
    const here = this.cells.get(id);
    let best = { id, cost: Infinity };
    for (const [other, { x, y }] of this.cells) {
      const along = (x - here.x) * right + (y - here.y) * down;
      const aside = Math.abs((x - here.x) * down + (y - here.y) * right);
      const cost = down ? along + 50 * aside : along + aside / 8;
      if (along > 0 && cost < best.cost) best = { id: other, cost };
    }
    this.#cards.get(best.id).focus({ preventScroll: true });
    this.#light(this.page.selected ?? best.id);
    this.reveal(best.id);
  }
}

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
