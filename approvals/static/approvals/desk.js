// Keyboard shortcuts, and manners for live updates. Every page works without this.

const typing = (element) => element.matches("input, textarea, select");
const showKeys = () => document.querySelectorAll(".keys").forEach((hint) => (hint.hidden = false));

function step(by) {
  const rows = [...document.querySelectorAll(".requests .open")];
  const at = rows.indexOf(document.activeElement);
  rows[at < 0 ? 0 : at + by]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (typing(event.target)) return event.key === "Escape" && event.target.blur();
  if (event.key === "j" || event.key === "k") return step(event.key === "j" ? 1 : -1);
  const target = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!target) return;
  event.preventDefault();
  target.focus();
  // A button is only given the focus: no single key decides anything.
  if (target.matches("a, summary")) target.click();
});

// An update must not take away a comment that is not sent yet.
// While a preview runs, updates go on, and `hx-preserve` carries the comment over.
const commenting = () => document.querySelector("#comment")?.value && !document.querySelector("#preview progress");
const unsent = () => commenting() || document.querySelector("[data-unsaved], #decide :checked, #preview input:focus");
const writing = (event) => event.detail.target.id !== "banner" && unsent();

document.addEventListener("htmx:beforeRequest", (event) => {
  if (document.hidden) event.preventDefault();
});

function tellOfChange(page) {
  const now = new DOMParser().parseFromString(page, "text/html").querySelector("#state");
  const notice = document.querySelector("#changed");
  if (!now || !notice || now.dataset.version === document.querySelector("#state").dataset.version) return;
  notice.querySelector("strong").textContent = now.textContent;
  notice.hidden = false;
}

let unfolded = [];
const folds = () => [...document.querySelectorAll("#live summary")];
document.addEventListener("htmx:beforeSwap", (event) => {
  if (writing(event)) {
    event.detail.shouldSwap = false;
    tellOfChange(event.detail.serverResponse);
  }
  unfolded = folds().filter((each) => each.parentNode.open).map((each) => each.textContent);
});
document.addEventListener("htmx:afterSwap", () => {
  folds().forEach((each) => (each.parentNode.open = unfolded.includes(each.textContent)));
  showKeys();
});

showKeys();
