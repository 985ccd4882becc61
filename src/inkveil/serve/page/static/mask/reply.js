// Put the real values back into a reply.

import { $ } from "../shared/dom.js";
import { live } from "../shared/live.js";
import { restore } from "./conversation.js";

const MOST_LISTED = 5;

function show({ text, unknown }, error = "") {
  const listed = [...new Set(unknown)];
  const names = listed.slice(0, MOST_LISTED).join(", ") + (listed.length > MOST_LISTED ? " and more" : "");
  $("restored").textContent = text;
  $("restored").ariaBusy = false;
  $("restore-error").textContent = error;
  $("restore-notice").textContent = names && `In nothing that you copied, so left as they are: ${names}`;
}

/** Returns the function that restores the reply anew. `prepare` runs first each time. */
export function startReply(prepare) {
  const nothing = { text: "", unknown: [] };
  const update = live({
    waiting: () => ($("restored").ariaBusy = true),
    async work(signal) {
      if (!$("reply").value) return nothing;
      await prepare();
      return restore($("reply").value, signal);
    },
    done: show,
    failed: (error) => show(nothing, error.message),
  });
  $("reply").addEventListener("input", () => update());
  return update;
}
