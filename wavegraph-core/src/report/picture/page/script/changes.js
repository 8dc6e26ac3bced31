// What the fix changes: marks for the cards, a list for the panel, or the reason why it changes nothing.

const numberOrNone = (number) => number ?? "none";

// For one of the two compared orders. What the fix edits outweighs what only moves as a result.
function marksOf(environment, order) {
  const { changes } = environment.orders;
  const isFixed = order === "fixed";
  const phases = new Map();
  const mark = (id, text, tip, isEdit = true) => {
    const earlier = phases.get(id);
    phases.set(id, { text, isEdit, tip: earlier ? `${tip}\n${earlier.tip}` : tip });
  };
  const markWaits = (edges, model, text, words) => {
    for (const [id, own] of Map.groupBy(edges, (edge) => edge.to)) {
      const awaited = own.length > 1 ? counted(own.length, "phase") : model.byId.get(own[0].from).name;
      mark(id, text, `After the fix it ${words} ${awaited}.`);
    }
  };
  for (const { phase, from, to } of changes.moved) {
    const text = isFixed ? `from round ${from}` : `to round ${to}`;
    mark(phase, text, `It moves from round ${from} to round ${to}.`, false);
  }
  markWaits(changes.dropped_waits, environment.model("today"), "waits less", "no longer waits for");
  markWaits(changes.new_waits, environment.model("fixed"), "new wait", "waits for");
  for (const [id, { length }] of Map.groupBy(changes.mended, (finding) => finding.phase)) {
    mark(id, isFixed ? "mended" : "fix mends", `The fix mends ${counted(length, "finding")} of it.`);
  }
  for (const { phase, from, to } of changes.renumbered) {
    mark(phase, "new wave", `Its sync wave changes from ${numberOrNone(from)} to ${numberOrNone(to)}.`);
  }
  for (const id of changes.added) mark(id, "new", "The fix adds it.");
  for (const id of changes.removed) mark(id, "removed", "The fix removes it.");
  const edges = isFixed ? changes.new_waits : changes.dropped_waits;
  return { phases, edges: new Set(edges.map(edgeKey)) };
}

function changesPanel(page) {
  const { environment } = page;
  const { changes, edits, shares_edits: sharesEdits } = environment.orders;
  const [today, fixed] = ["today", "fixed"].map((order) => new Linker(environment.model(order), page));
  const left = fixed.model.findings.filter((finding) => isGrave(finding.outcome));
  const describeShift = (noun) => (shift) => [
    fixed.link(shift.phase),
    ` from ${noun} ${numberOrNone(shift.from)} to ${numberOrNone(shift.to)}`,
  ];
  const waitSection = (title, edges, linker, words) =>
    listSection(title, ARROWS.enforced.tip, [...Map.groupBy(edges, (edge) => edge.to)], ([id, own]) => [
      linker.link(id),
      words,
      someLinks(
        own.map((edge) => edge.from),
        linker,
      ),
    ]);
  return [
    html("h2", {}, "What the fix changes"),
    note("As ", code("wavegraph fix --fresh"), " would leave it. Nothing has been written."),
    html(
      "p",
      {},
      `It mends ${counted(changes.mended.length, "finding")}, and leaves `,
      left.length ? `${left.length} that can keep a phase from coming up.` : "none that keeps a phase from coming up.",
    ),
    listSection("Mended", TERMS.finding, changes.mended, (it) => today.briefFinding(it), 3),
    listSection("New phases", TERMS.phase, changes.added, (id) => fixed.link(id)),
    listSection("Removed phases", TERMS.phase, changes.removed, (id) => today.link(id)),
    listSection("Another sync wave", TERMS["sync wave"], changes.renumbered, describeShift("wave")),
    waitSection("New waits", changes.new_waits, fixed, " now waits for "),
    waitSection("Dropped waits", changes.dropped_waits, today, " no longer waits for "),
    listSection("Another round", TERMS.round, changes.moved, describeShift("round")),
    listSection("New findings", TERMS.finding, changes.arisen, (it) => fixed.briefFinding(it), 3),
    listSection("Not mended", TERMS.finding, left, (it) => fixed.briefFinding(it), 3),
    listSection(sharesEdits ? "Edits, in all environments" : "Edits", undefined, edits, editRow, 4),
    byHandSection(environment.orders),
  ];
}

function editRow({ summary, obstacle, location }) {
  return [html("p", {}, withCode(summary)), obstacle && note(withCode(obstacle)), sourceLine(location)];
}

function byHandSection({ by_hand: steps, shares_edits: sharesEdits }) {
  const title = sharesEdits ? "Left to you, in all environments" : "Left to you";
  return listSection(title, "Changes that the fix cannot show to be safe, and so only describes.", steps, editRow, 4);
}

// Stands where the fixed order would be.
function noFixNotice(page) {
  const { environment } = page;
  const { findings } = environment.model("today");
  const grave = environment.causes.filter((cause) => isGrave(cause.outcome));
  const command = () => code("wavegraph fix --fresh");
  const describe = (cause) => [tag(cause.outcome), withCode(cause.summary), help(cause)];
  // Steps say why they were not taken, but do not tell which environment they are for.
  const hasOwnSteps = environment.orders.by_hand.length > 0 && !environment.orders.shares_edits;
  const cannot = [
    html("p", {}, command(), " finds no safe change of order here."),
    !hasOwnSteps && list(grave, describe, 3),
    byHandSection(environment.orders),
  ];
  const needNot = [
    html("p", {}, "Nothing here is ", term("blocked"), ", in a ", term("race"), " or ", term("silent"), "."),
    html("p", {}, "So ", command(), " changes nothing."),
    findings.some((finding) => finding.outcome === "heals") &&
      note("It leaves alone what ", term("heals"), " by retrying, unless you add ", code("--all"), "."),
  ];
  return html(
    "section",
    { class: "notice", "aria-label": "Fixed" },
    html("h2", {}, "There is no fixed order"),
    grave.length ? cannot : needNot,
    html(
      "p",
      {},
      button("See the order that the needs call for", () => page.show("planned")),
    ),
  );
}
