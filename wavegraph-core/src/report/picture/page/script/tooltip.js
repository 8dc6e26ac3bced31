// Shows the `data-tip` of whatever is hovered, focused by key or, for a term, tapped.

const TIP_DELAY = 200;
const TIP_GAP = 8;

function startTooltips() {
  const tooltip = byId("tooltip");
  let timer;

  function hide() {
    clearTimeout(timer);
    tooltip.hidden = true;
  }

  function showSoon(target) {
    hide();
    const subject = target.closest("[data-tip]");
    if (subject) timer = setTimeout(() => showTooltip(tooltip, subject), TIP_DELAY);
  }

  addEventListener("pointerover", (event) => showSoon(event.target));
  addEventListener("focusin", (event) => {
    if (event.target.matches("button:focus-visible")) showSoon(event.target);
  });
  addEventListener("click", (event) => {
    if (event.target.closest(".term, .tag")) showSoon(event.target);
  });
  for (const type of ["pointerdown", "keydown", "wheel", "focusout"]) addEventListener(type, hide);
  document.documentElement.addEventListener("mouseleave", hide);
}

function showTooltip(tooltip, subject) {
  if (!subject.isConnected) return;
  refill(tooltip, withCode(subject.dataset.tip));
  tooltip.hidden = false;
  const box = subject.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const fitsBelow = box.bottom + height + 2 * TIP_GAP <= innerHeight;
  tooltip.style.left = `${clamp(box.left, TIP_GAP, innerWidth - width - TIP_GAP)}px`;
  tooltip.style.top = `${fitsBelow ? box.bottom + TIP_GAP : box.top - height - TIP_GAP}px`;
}
