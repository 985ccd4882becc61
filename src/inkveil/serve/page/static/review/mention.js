// Which stretch of the text a new span covers: one that is selected, or one that is typed and picked from a list.

import { $, fill } from "../shared/dom.js";
import { besides, finder } from "./spans.js";

const [CONTEXT, MOST_LISTED] = [18, 500];

let places = [];

function selectedPlace(text) {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  if (!range || !$("document").contains(range.startContainer)) return null;
  const before = new Range();
  before.setStart($("document"), 0);
  before.setEnd(range.startContainer, range.startOffset);
  const offset = before.toString().length;
  const value = text.slice(offset, offset + range.toString().length);
  const start = offset + value.length - value.trimStart().length;
  return value.trim() ? { start, end: start + value.trim().length } : null;
}

function list(text, value, selected) {
  places = value ? finder(value)(text) : [];
  if (selected) places = besides([selected], places);
  else if (value && !places.length) places = finder(value, { wholeWords: false })(text);
  const first = Math.max(0, places.indexOf(selected) - MOST_LISTED + 1);
  places = places.slice(first, first + MOST_LISTED);
  fill($("add-mention"), places.map(({ start, end }, index) => {
    const excerpt = text.slice(Math.max(0, start - CONTEXT), end + CONTEXT).toWellFormed();
    return new Option(`${first + index + 1}: …${excerpt}…`, index, false, places[index] === selected);
  }));
  $("add-mention").hidden = places.length < 2;
}

export const chosenMention = () => places[$("add-mention").selectedIndex];

export function clearMention() {
  $("add-text").value = "";
  list("", "");
}

export function startMention(currentText) {
  $("add-text").addEventListener("input", () => list(currentText(), $("add-text").value.trim()));
  document.addEventListener("selectionchange", () => {
    const text = currentText();
    const place = selectedPlace(text);
    if (!place) return;
    $("add-text").value = text.slice(place.start, place.end).replace(/\s+/g, " ");
    list(text, $("add-text").value, place);
  });
}
