// Single-key shortcuts. They work while the focus is on the desk and not in a field.

import { $ } from "../shared/dom.js";

const BUTTONS = { a: "accept", r: "reject", u: "undo", f: "finish", j: "next", k: "previous" };
const FIELDS = { l: "new-label", n: "add-text" };

export function startKeys(focusText) {
  $("desk").addEventListener("keydown", (event) => {
    const key = event.key?.toLowerCase();
    if (key === "escape") return focusText();
    if (event.target.matches("input, select") || event.altKey) return;
    if (event.ctrlKey || event.metaKey) {
      if (key !== "z" || event.shiftKey) return;
      $("undo").click();
    } else if (key in BUTTONS) {
      // A key held a moment too long must not decide on spans unseen.
      if (!event.repeat) $(BUTTONS[key]).click();
    } else if (key in FIELDS) {
      $(FIELDS[key]).focus();
    } else {
      return;
    }
    event.preventDefault();
  });
}
