// The desk works without this script. It follows running jobs, and shows that an upload is under way.

const POLL_MILLISECONDS = 1000;

// While the page has a [data-refresh], its [data-live] parts are taken from that address again and again.
async function refresh() {
  const address = document.querySelector("[data-refresh]")?.dataset.refresh;
  if (!address) return;
  const response = document.hidden ? null : await fetch(address).catch(() => null);
  if (response?.redirected || response?.status === 404) return location.assign(address);
  if (response?.ok) {
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const part of page.querySelectorAll("[data-live]")) replace(document.getElementById(part.id), part);
    const announcer = document.getElementById("announcer");
    if (!document.querySelector("[data-refresh]")) announcer.textContent = announcer.dataset.ended;
  }
  setTimeout(refresh, POLL_MILLISECONDS);
}

function replace(old, fresh) {
  for (const details of fresh.querySelectorAll("details[id]")) details.open = document.getElementById(details.id)?.open;
  if (old.isEqualNode(fresh)) return;
  const stops = (part) => [...part.querySelectorAll("a, summary, button")];
  const focused = stops(old).find((stop) => stop === document.activeElement);
  old.replaceWith(fresh);
  if (focused) stops(fresh).find((stop) => stop.isEqualNode(focused))?.focus({ preventScroll: true });
}

setTimeout(refresh, POLL_MILLISECONDS);

for (const form of document.querySelectorAll("form[data-busy]")) {
  const button = form.querySelector("button");
  const label = button.textContent;
  form.addEventListener("submit", () => Object.assign(button, { disabled: true, textContent: form.dataset.busy }));
  addEventListener("pageshow", () => Object.assign(button, { disabled: false, textContent: label }));
}

for (const zone of document.querySelectorAll(".drop")) {
  const input = zone.querySelector("input");
  zone.addEventListener("dragover", (event) => {
    event.preventDefault();
    zone.classList.add("over");
  });
  zone.addEventListener("dragleave", () => zone.classList.remove("over"));
  zone.addEventListener("drop", (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    if (input.multiple || event.dataTransfer.files.length === 1) input.files = event.dataTransfer.files;
  });
}
