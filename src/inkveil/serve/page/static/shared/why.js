// Say why a span was found.

import { element } from "./dom.js";
import { tinted } from "./marks.js";

export function explain(panel, text, span) {
  if (!span) return panel.replaceChildren();
  const origin = [span.source, span.subtype].filter(Boolean).join(", ");
  panel.replaceChildren(
    element(
      "p",
      { className: "row" },
      tinted(element("span", { className: "tag" }, span.label), span.label),
      element("strong", {}, text.slice(span.start, span.end)),
      element("span", { className: "hint push" }, span.score == null ? "" : `score ${span.score.toFixed(2)}`),
    ),
    element("p", {}, span.reason ?? "", element("span", { className: "hint" }, origin && ` (${origin})`)),
  );
}
