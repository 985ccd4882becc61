// Start the page, and show the view that the address names.

import { startFilters } from "./filters/view.js";
import { startMask } from "./mask/view.js";
import { startReview } from "./review/view.js";
import { call } from "./shared/api.js";
import { $ } from "./shared/dom.js";

const STARTERS = { mask: startMask, review: startReview, filters: startFilters };
const started = new Set();

function fail(error) {
  $("page-error").textContent = `${error.message} Reload the page to try again.`;
}

function show(options) {
  const wanted = location.hash.slice(1);
  const current = Object.hasOwn(STARTERS, wanted) ? wanted : "mask";
  for (const link of document.querySelectorAll("nav a")) {
    const isCurrent = link.hash === `#${current}`;
    $(`${link.hash.slice(1)}-view`).hidden = !isCurrent;
    link.ariaCurrent = isCurrent ? "page" : null;
    if (isCurrent) document.title = `${link.textContent} · inkveil`;
  }
  if (!started.has(current)) {
    started.add(current);
    STARTERS[current](options).catch(fail);
  }
}

// A file that misses its target would otherwise replace the page.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => {
    if (event.dataTransfer.types.includes("Files")) event.preventDefault();
  });
}

call("v1/options").then((options) => {
  addEventListener("hashchange", () => show(options));
  show(options);
}, fail);
