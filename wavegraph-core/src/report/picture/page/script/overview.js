// The panel while no phase is selected: why the environment has its verdict, and what to do.

const KEYS = [
  ["/", "Search"],
  ["Tab, arrows", "Reach the picture, and move from card to card"],
  ["Enter", "Select the card"],
  ["Space", "Open or fold the card"],
  ["Shift and an arrow", "Pan"],
  ["+, −, 0", "Zoom in, zoom out, fit"],
  ["Esc", "Clear the selection"],
];

function overviewPanel(model, page) {
  const { environment, environments } = page;
  const linker = new Linker(model, page);
  const causes = Map.groupBy(environment.causes, (cause) => cause.is_grave);
  const [grave, mild] = [causes.get(true) ?? [], causes.get(false) ?? []];
  const describeCause = (cause) => causeRow(cause, linker);
  const describeUnread = (phase) => [linker.link(phase.id), note(withCode(phase.blind_spots[0]))];
  return [
    model.order === "planned" && planSection(model, linker),
    listSection("Causes", TERMS.cause, grave, describeCause, 4),
    !grave.length && section("Causes", TERMS.cause, note("Nothing was found that keeps a phase from coming up.")),
    grave.length > 0 &&
      environment.orders.fixed &&
      html(
        "p",
        { class: "next" },
        button("See what the fix would change", () => page.show("compare")),
      ),
    prerequisiteSections(environment, linker),
    environments.length > 1 &&
      listSection("Environments", TERMS.environment, environments, (it) => environmentRow(it, page), 4),
    listSection("Not read", STATUSES.unread, model.unread, describeUnread, 3),
    listSection(
      "Milder causes",
      "What heals by retrying, waits for a person by design, or is only advice.",
      mild,
      describeCause,
      0,
    ),
    definitions("Terms", Object.entries(GLOSSARY)),
    definitions("Keys", KEYS),
  ];
}

function planSection(model, linker) {
  const proposed = model.phases.filter((phase) => phase.proposed);
  return [
    html("h2", {}, "The planned order"),
    note(VIEWS.planned.tip, " The causes below are today's."),
    listSection("Proposed", STATUSES.proposed, proposed, (phase) => linker.link(phase.id)),
    listSection("Critical path", TERMS["critical path"], model.critical_path, (id) => linker.link(id), 5),
  ];
}

function causeRow(cause, linker) {
  const [first] = cause.findings;
  const phases = [...new Set(cause.findings.map((finding) => finding.phase).filter(Boolean))];
  const everywhere = cause.environments.length > 1 ? ` in ${cause.environments.length} environments` : "";
  const toll = cause.holds_up > 0 && [
    term("hold up", cause.outcome === "blocked" ? "holds up" : "would hold up"),
    ` ${counted(cause.holds_up, "phase")}${everywhere}`,
  ];
  const number = html("b", { "data-tip": "The number that `wavegraph check` gives this cause." }, `${cause.id}. `);
  return html(
    "div",
    { class: "cause" },
    html("p", {}, number, tag(cause.outcome), toll),
    html("p", { class: "summary" }, withCode(cause.summary)),
    sourceLine(first.location),
    help(cause),
    phases.length > 0 && html("p", { class: "quiet" }, "Found in ", someLinks(phases, linker)),
  );
}

// The first few, and a button for the others.
function someLinks(ids, linker, first = 3) {
  if (ids.length <= first + 1) return linker.links(ids);
  const showAll = () => fill(refill(links, linker.links(ids)), { tabindex: -1 }).focus();
  const more = button(`${ids.length - first} more`, showAll, { class: "more" });
  const links = html("span", {}, linker.links(ids.slice(0, first)), " and ", more);
  return links;
}

function prerequisiteSections(environment, linker) {
  const ofClass = (name) => environment.prerequisites.filter((needed) => needed.class === name);
  const describe = (needed) => [
    code(needed.need),
    needed.keys.length > 0 && note("With the keys ", needed.keys.join(", ")),
    needed.hint && note(withCode(needed.hint)),
    note("Needed by ", someLinks(needed.phases, linker)),
  ];
  return [
    listSection("Suspect needs", OTHER_TAGS.suspect, ofClass("suspect"), describe, 3),
    listSection("Have in hand", OTHER_TAGS["in hand"], ofClass("in-hand"), describe, 3),
  ];
}

function environmentRow(environment, page) {
  const isShown = environment === page.environment;
  const name = isShown ? html("b", {}, environment.name) : button(environment.name, () => page.enter(environment.name));
  return html("p", { class: `standing ${environment.verdict}` }, name, " ", environment.sentence);
}

function definitions(title, entries) {
  const rows = entries.map(([name, meaning]) => [html("dt", {}, name), html("dd", {}, meaning)]);
  return html("details", {}, html("summary", {}, title), html("dl", {}, rows));
}
