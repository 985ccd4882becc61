// Notice each way in which the result is taken away.

import { $ } from "../shared/dom.js";

export function onCopy(taken) {
  const selectAll = () => getSelection().selectAllChildren($("result"));

  for (const type of ["copy", "dragstart"]) {
    document.addEventListener(type, () => {
      if (!$("mask-view").hidden && getSelection().containsNode($("result"), true)) taken();
    });
  }

  // Selecting the whole page would take the original text along.
  $("result").addEventListener("keydown", (event) => {
    if (event.key.toLowerCase() !== "a" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    selectAll();
  });

  $("copy").addEventListener("click", async () => {
    const stored = taken();
    let isCopied = true;
    try {
      await navigator.clipboard.writeText($("result").textContent);
    } catch {
      // There is no `navigator.clipboard` over plain HTTP from another machine.
      selectAll();
      isCopied = document.execCommand("copy");
    }
    if (await stored) $("copied").textContent = isCopied ? "Copied" : "Selected: copy it yourself";
  });
}
