// The cards and arrows that one order has, once it is folded and filtered.

const FOLDS = {
  releases: { label: "Fold releases", closes: (model, phase) => Boolean(model.releaseOf(phase)) },
  parents: {
    label: "Fold groups",
    closes: (model, phase) => Boolean(model.releaseOf(phase)) || model.isLowParent(phase),
  },
  none: { label: "Fold nothing", closes: () => false },
};

const edgeKey = (edge) => JSON.stringify([edge.from, edge.to]);

// The entries of the state's `hide` that would hide a phase.
function filterKeys(model, phase) {
  return [`status:${model.status(phase)}`, `kind:${phase.kind}`, `cluster:${phase.cluster ?? ""}`];
}

class Scene {
  // By the id of the phase that each belongs to.
  cards = new Map();
  // By the id of each phase that passes the filters.
  cardOf = new Map();

  // `marks` are those of a comparison.
  constructor(model, state, marks = NO_MARKS) {
    Object.assign(this, { model, state, marks });
    const groups = Map.groupBy(model.phases, (phase) => this.#owner(phase));
    for (const [owner, all] of groups) this.#addCard(owner, all);
    this.edges = this.#edges();
  }

  isClosed(phase) {
    const { fold, flip } = this.state;
    return FOLDS[fold].closes(this.model, phase) !== flip.includes(phase.id);
  }

  // The phase whose card stands for `phase`.
  #owner(phase) {
    return this.model.ancestors(phase).find((ancestor) => this.isClosed(ancestor)) ?? phase;
  }

  #addCard(owner, all) {
    const { model, state } = this;
    const members = all.filter((phase) => !filterKeys(model, phase).some((key) => state.hide.includes(key)));
    if (!members.length) return;
    const release = all.length > 1 ? model.releaseOf(owner) : undefined;
    const marks = members.flatMap((phase) => this.marks.phases.get(phase.id) ?? []);
    const card = {
      id: owner.id,
      // A filter may leave only the release of a pair.
      face: release ? (members.find((phase) => phase === owner) ?? release) : owner,
      members,
      release,
      isParent: model.children.has(owner.id),
      isClosed: all.length > 1,
      // A release that waits for more than its Kustomization takes the card along, so that arrows point right.
      column: release?.column > owner.column + 1 ? release.column : owner.column,
      status: model.status(model.gravest(members)),
      mark: marks.find((mark) => mark.isEdit) ?? marks[0],
    };
    this.cards.set(card.id, card);
    for (const phase of members) this.cardOf.set(phase.id, card);
  }

  // Arrows of folded phases move to the cards that stand for them. No filter makes one appear.
  #edges() {
    const merged = new Map();
    for (const edge of this.model.edges) {
      const [from, to] = [this.cardOf.get(edge.from), this.cardOf.get(edge.to)];
      if (!from || !to || from === to || this.state.hide.includes(`arrow:${edge.kind}`)) continue;
      const changed = !edge.cycle && this.marks.edges.has(edgeKey(edge));
      const standsOut = edge.cycle || edge.critical || changed;
      const isMild = edge.kind === "unenforced" && !standsOut && !isGrave(this.model.byId.get(edge.to).verdict);
      const emphases = [edge.critical && "critical", edge.cycle && "cycle", changed && "changed", isMild && "mild"];
      const looks = classes(edge.kind, ...emphases);
      const isDrawn = edge.cycle || changed || (!edge.implied && !this.#isTurnedBack(edge, from, to));
      const key = JSON.stringify([from.id, to.id, looks]);
      if (!merged.get(key)?.isDrawn) merged.set(key, { from, to, looks, isDrawn, standsOut });
    }
    return [...merged.values()].sort((one, other) => one.standsOut - other.standsOut);
  }

  // An arrow that points back only because it was moved would suggest a fault that is not there.
  #isTurnedBack(edge, from, to) {
    const column = (id) => this.model.byId.get(id).column;
    return from.column >= to.column && column(edge.from) < column(edge.to);
  }
}

const NO_MARKS = { phases: new Map(), edges: new Set() };
