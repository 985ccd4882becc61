// Show a masked text: what was found, why, and the result.

import { $ } from "../shared/dom.js";
import { Choosable, highlight } from "../shared/marks.js";
import { toUnits } from "../shared/offsets.js";
import { explain } from "../shared/why.js";
import { counted } from "../shared/wording.js";

let [text, spans] = ["", []];
const found = new Choosable($("found"), (index) => explain($("why"), text, spans[index]));

export function showBusy(isBusy) {
  $("found").ariaBusy = $("result").ariaBusy = isBusy;
  $("copy").disabled = isBusy || !$("result").textContent;
  $("copied").textContent = "";
}

export function showMasked(original = "", result = { text: "", spans: [] }) {
  [text, spans] = [original, toUnits(original, result.spans)];
  const standIns = result.spans
    .map(({ output_start: start, output_end: end, label }) => ({ start, end, label }))
    .filter(({ start, end }) => start < end);
  found.show(text, spans, 0);
  explain($("why"), text, spans[0]);
  highlight($("result"), result.text, toUnits(result.text, standIns));
  $("found-count").textContent = text && counted(spans.length, "span");
  showBusy(false);
}
