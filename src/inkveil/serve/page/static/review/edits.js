// What each decision changes, as `{changes, count}`: the documents' new `{key, spans, finished}`, and how many mentions.
// `reach` is "one" mention, all in the "document", or "all" in every document.

import { besides, finder, isMasked, isOpen, withAdded } from "./spans.js";

const isSame = (a, b) => a?.start === b.start && a.end === b.end && a.label === b.label && a.state === b.state;

function edit(work, place, reach, change) {
  const find = finder(work.current.text.slice(place.start, place.end));
  const changes = [];
  let count = 0;
  for (const item of reach === "all" ? work.documents : [work.current]) {
    const places = besides(item === work.current ? [place] : [], reach === "one" ? [] : find(item.text));
    if (!places.length) continue;
    const spans = change(item.spans, places);
    const before = new Map(item.spans.map((span) => [span.start, span]));
    const changed = spans.filter((span) => !isSame(before.get(span.start), span)).length;
    if (changed) changes.push({ key: item.key, spans, finished: item.finished });
    count += changed;
  }
  return { changes, count };
}

function at(spans, places, change) {
  const ends = new Map(places.map(({ start, end }) => [start, end]));
  return spans.map((span) => (ends.get(span.start) === span.end ? { ...span, ...change } : span));
}

/** Mentions that were not found at all are masked too. */
export const accept = (work, span, reach) =>
  edit(work, span, reach, (spans, places) => {
    const marked = new Set(spans.map(({ start, end }) => `${start}:${end}`));
    const missed = places.filter(({ start, end }) => !marked.has(`${start}:${end}`));
    return withAdded(at(spans, places, { state: "accepted" }), missed, span.label);
  });

export const reject = (work, span, reach) =>
  edit(work, span, reach, (spans, places) => at(spans, places, { state: "rejected" }));

export const relabel = (work, span, reach, label) =>
  edit(work, span, reach, (spans, places) => at(spans, places, { state: "accepted", label }));

export const add = (work, place, reach, label) =>
  edit(work, place, reach, (spans, places) => withAdded(spans, places, label));

/** Settle all that is open as it stands. */
export function finish({ current: { key, spans } }) {
  const settled = spans.map((span) => (isOpen(span) ? { ...span, state: isMasked(span) ? "accepted" : "rejected" } : span));
  return { changes: [{ key, spans: settled, finished: true }], count: spans.filter(isOpen).length };
}
