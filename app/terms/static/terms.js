// Shows a term's card on hover, focus or a first tap. Without this script a term is a plain link.

const MARGIN = 8;
const GAP = 4;
// Long enough for the pointer to cross from a term to its card.
const LINGER_MS = 250;

let open = null;
let closing = 0;
let isFirstTap = false;

const cardOf = (term) => document.getElementById(term.getAttribute("aria-describedby"));
const termAt = (event) => event.target.closest?.("a.term");
const isOnCard = (event) => Boolean(event.target.closest?.(".term-card"));

function show(term) {
  clearTimeout(closing);
  if (open === term) return;
  hide();
  open = term;
  term.classList.add("open");
  cardOf(term).showPopover();
  place();
}

function hide() {
  clearTimeout(closing);
  if (!open) return;
  open.classList.remove("open");
  cardOf(open).hidePopover();
  open = null;
}

function place() {
  if (!open) return;
  const card = cardOf(open);
  const term = open.getBoundingClientRect();
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = term.bottom + GAP + card.offsetHeight < clientHeight - MARGIN;
  const start = [...open.getClientRects()].at(fitsBelow ? -1 : 0)?.left ?? 0;
  card.style.left = `${Math.max(MARGIN, Math.min(start, clientWidth - card.offsetWidth - MARGIN))}px`;
  card.style.top = `${fitsBelow ? term.bottom + GAP : term.top - GAP - card.offsetHeight}px`;
}

document.addEventListener("pointerover", (event) => {
  if (event.pointerType === "touch") return;
  const term = termAt(event);
  clearTimeout(closing);
  if (term) show(term);
  else if (!isOnCard(event) && open !== document.activeElement) closing = setTimeout(hide, LINGER_MS);
});

document.addEventListener("pointerdown", (event) => {
  const term = termAt(event);
  isFirstTap = event.pointerType === "touch" && Boolean(term) && term !== open;
  if (!term && !isOnCard(event)) hide();
});

document.addEventListener("click", (event) => {
  if (isFirstTap && termAt(event)) {
    event.preventDefault();
    show(termAt(event));
  }
  isFirstTap = false;
});

document.addEventListener("focusin", (event) => {
  if (termAt(event)) show(termAt(event));
  else if (!isOnCard(event)) hide();
});

document.addEventListener("keydown", (event) => {
  isFirstTap = false;
  if (event.key === "Escape") hide();
});

// Panes scroll on their own, and scroll events do not bubble.
document.addEventListener("scroll", place, { capture: true, passive: true });
addEventListener("resize", place);
addEventListener("pagehide", hide);
