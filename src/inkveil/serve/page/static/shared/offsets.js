// The server and all files count code points. JavaScript counts UTF-16 units, of which an emoji has two.

function moved(spans, place) {
  return spans.map((span) => ({ ...span, start: place(span.start), end: place(span.end) }));
}

function countBelow(sorted, limit) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

const pairsIn = (text) => Array.from(text.matchAll(/[\u{10000}-\u{10ffff}]/gu), (match) => match.index);

export function toUnits(text, spans) {
  const pairs = pairsIn(text).map((unit, earlier) => unit - earlier);
  return moved(spans, (point) => point + countBelow(pairs, point));
}

export function toCodePoints(text, spans) {
  const pairs = pairsIn(text);
  return moved(spans, (unit) => unit - countBelow(pairs, unit));
}
