// Keep the open section in sight in a long table of contents, and the open match among the others.
function reveal(list, item) {
  if (!item) return;
  const [outer, inner] = [list, item].map((element) => element.getBoundingClientRect());
  if (inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
  if (inner.right > outer.right) list.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
}

for (const list of document.querySelectorAll("#contents, .choices")) {
  new ResizeObserver(() => reveal(list, list.querySelector("[aria-current]"))).observe(list);
}

// What is wider than its pane scrolls, and must then be within the keyboard's reach.
function markScrollers(prose) {
  const shown = (selector) => [...prose.querySelectorAll(selector)].filter((one) => !one.closest(".visually-hidden"));
  const room = (formula) => formula.closest("p, li, dd, blockquote, figcaption, .prose").clientWidth;
  // All are measured before any is changed, or each would cost a layout.
  const formulas = shown('math:not([display="block"])').map((one) => [one, one.scrollWidth > room(one)]);
  for (const [formula, isWide] of formulas) formula.classList.toggle("wide", isWide);
  for (const [block, scrolls] of shown("pre, table, math").map((one) => [one, one.scrollWidth > one.clientWidth])) {
    if (scrolls) block.tabIndex = 0;
    else block.removeAttribute("tabindex");
  }
}

for (const prose of document.querySelectorAll(".prose")) new ResizeObserver(() => markScrollers(prose)).observe(prose);

// A page that cannot be drawn, or whose signed address has expired, gives way to its text.
for (const cutting of document.querySelectorAll(".cutting")) {
  const giveWay = () => {
    let text = cutting.parentElement;
    text.hidden = true;
    while (text.matches(".sheet")) text = text.nextElementSibling;
    text.classList.remove("visually-hidden");
  };
  cutting.addEventListener("error", giveWay);
  if (cutting.complete && cutting.currentSrc && !cutting.naturalWidth) giveWay();
}

const searchSelected = document.querySelector(".search-selected");
if (searchSelected) {
  const LONGEST_QUERY = 2000;
  let settling;
  // With a delay, since a tap on the button clears the selection before it clicks.
  document.addEventListener("selectionchange", () => {
    clearTimeout(settling);
    settling = setTimeout(() => {
      const selection = getSelection();
      const text = selection.anchorNode?.parentElement?.closest(".prose") ? String(selection).trim() : "";
      searchSelected.hidden = !text;
      const address = new URL(searchSelected.href);
      address.searchParams.set("q", text.slice(0, LONGEST_QUERY));
      if (text) searchSelected.href = address;
    }, 300);
  });
}

// A vote leaves the page where the student was reading.
document.querySelector("#vote form")?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  // The second half of a double click would leave before the voter's cookie has come.
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const response = await fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
  form.ariaBusy = null;
  const note = document.createElement("p");
  if (response?.type === "opaqueredirect") {
    note.textContent = form.dataset.thanks;
    form.parentElement.focus({ preventScroll: true });
    form.parentElement.replaceChildren(note);
  } else {
    note.textContent = form.dataset.failed;
    form.parentElement.replaceChildren(form, note);
  }
});
