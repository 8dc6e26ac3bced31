// Draws one card. Its texts are measured in the reader's own font, so none runs past its edge.

const TEXT_LEFT = 44;
const TEXT_RIGHT = 8;
const NARROWEST_CARD = 170;
const WIDEST_CARD = 250;
const RELEASE_PILL = "+ release";
const FONT_FAMILY = getComputedStyle(document.body).fontFamily;
const FONTS = { name: "600 13px", about: "11px", pill: "700 10px" };
const ruler = document.createElement("canvas").getContext("2d");
// What the style sheet asks of the picture, so that widths hold at any zoom.
ruler.textRendering = "geometricPrecision";

function textWidth(text, font) {
  ruler.font = `${font} ${FONT_FAMILY}`;
  return ruler.measureText(text).width;
}

// Drops the middle if need be, since similar names differ at either end.
function shortened(text, font, room) {
  const line = text.replace(/\s+/g, " ");
  const width = textWidth(line, font);
  if (width <= room) return line;
  const letters = [...line];
  for (let kept = Math.floor((letters.length * room) / width); kept > 1; kept--) {
    const start = letters.slice(0, Math.ceil(kept / 2)).join("");
    const short = `${start}…${letters.slice(-Math.floor(kept / 2)).join("")}`;
    if (textWidth(short, font) <= room) return short;
  }
  return "…";
}

// A path is told apart by its end, so its directory goes on the second line.
function splitName(name) {
  const slash = name.lastIndexOf("/");
  const isPath = slash > 0 && slash < name.length - 1 && name.length > 20;
  return isPath ? { directory: name.slice(0, slash), name: name.slice(slash + 1) } : { name };
}

// Wide enough for most texts. A few long ones should not make every card wide.
function cardWidthFor(model) {
  const widthOf = (phase) =>
    Math.max(
      textWidth(splitName(phase.name).name, FONTS.name),
      textWidth(secondLine(phase, model), FONTS.about) + (model.releaseOf(phase) ? pillWidth(RELEASE_PILL) : 0),
    );
  const widths = model.phases.map(widthOf).sort((a, b) => a - b);
  const usual = widths[Math.floor(widths.length * 0.95)] ?? 0;
  return clamp(Math.ceil(usual) + TEXT_LEFT + TEXT_RIGHT, NARROWEST_CARD, WIDEST_CARD);
}

function secondLine(phase, model) {
  const wave = phase.wave !== null && `sync wave ${phase.wave}`;
  const detail = wave || splitName(phase.name).directory || phase.namespace;
  const cluster = model.clusters.size > 1 && phase.cluster;
  return [cluster, detail].filter(Boolean).join(" · ") || phase.kind;
}

function drawCard(card, model) {
  const { face, cell, status } = card;
  const room = cell.width - TEXT_LEFT - TEXT_RIGHT;
  const about = secondLine(face, model);
  const toggle = card.isParent && toggleOf(card);
  const aboutRoom = room - (toggle ? pillWidth(toggle.text) : 0);
  const isUnread = card.members.some((phase) => phase.blind_spots.length);
  const withRelease = card.release && card.members.length > 1 ? ", with its release" : "";
  const label = `${face.kind} ${face.name}${withRelease}`;
  const attributes = {
    class: classes(
      "phase",
      statusClass(status),
      (isGrave(status) || status === "fragile") && "fault",
      isUnread && "unread",
      card.members.some((phase) => model.critical_path.includes(phase.id)) && "critical",
      card.mark?.isEdit && "changed",
    ),
    transform: `translate(${cell.x} ${cell.y})`,
    role: "button",
    tabindex: -1,
    "aria-label": [label, status !== "fine" && status, card.mark?.text].filter(Boolean).join(", "),
    "aria-expanded": card.isParent ? String(!card.isClosed) : undefined,
    "data-id": card.id,
    "data-tip": `${label}\n${about}`,
  };
  return svg(
    "g",
    attributes,
    svg("rect", { class: "card", width: cell.width, height: CARD_HEIGHT, rx: 8 }),
    drawEmblem(face.kind),
    svg("text", { class: "name", x: TEXT_LEFT, y: 19 }, shortened(splitName(face.name).name, FONTS.name, room)),
    svg("text", { class: "about", x: TEXT_LEFT, y: 33 }, shortened(about, FONTS.about, aboutRoom)),
    status !== "fine" && drawPill(`badge ${statusClass(status)}`, status, STATUSES[status], cell.width - 8, -8),
    card.mark && drawMark(card.mark),
    toggle && drawPill("toggle", toggle.text, toggle.tip, cell.width - 4, CARD_HEIGHT - 18),
  );
}

const statusClass = (status) => status.replace(" ", "-");

function drawEmblem(kind) {
  const [initials, family] = DATA.emblems[kind] ?? [kind.slice(0, 2), "plain"];
  return svg(
    "g",
    { class: family, "data-tip": KINDS[kind] },
    svg("rect", { class: "chip", x: 6, y: 6, width: 32, height: 30, rx: 5 }),
    svg("text", { class: "initials", x: 22, y: 25 }, initials),
  );
}

const pillWidth = (text) => Math.ceil(textWidth(text, FONTS.pill)) + 10;

function drawPill(looks, text, tip, right, top) {
  const width = pillWidth(text);
  return svg(
    "g",
    { class: `pill ${looks}`, transform: `translate(${right - width} ${top})`, "data-tip": tip },
    svg("rect", { width, height: 14, rx: 7 }),
    svg("text", { x: width / 2, y: 10.5 }, text),
  );
}

function drawMark({ text, tip, isEdit }) {
  return drawPill(isEdit ? "mark" : "mark moved", text, tip, 4 + pillWidth(text), -8);
}

function toggleOf(card) {
  if (!card.isClosed) return { text: "−", tip: "Fold what it creates into this card." };
  if (card.release) {
    return { text: RELEASE_PILL, tip: "A Kustomization and its one Helm release. Click to draw them apart." };
  }
  const inside = card.members.filter((phase) => phase.id !== card.id).length;
  return { text: `+ ${inside}`, tip: "Click to draw the phases that it creates." };
}
