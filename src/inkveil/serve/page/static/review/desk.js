// Show the current document, and carry out decisions on it.

import { $, fill, offer, reporting } from "../shared/dom.js";
import { Choosable } from "../shared/marks.js";
import { explain } from "../shared/why.js";
import { counted } from "../shared/wording.js";
import * as edits from "./edits.js";
import { startKeys } from "./keys.js";
import { chosenMention, clearMention, startMention } from "./mention.js";
import { isLabelName, isOpen, labelName, leastCertain } from "./spans.js";

let work, builtInLabels, shownKey;
const text = new Choosable($("document"), showChosen);

function showChosen() {
  const span = work.current?.spans[text.index];
  explain($("chosen"), work.current?.text, span);
  $("decision").disabled = !span;
}

function showList() {
  const { documents, current } = work;
  const list = $("documents");
  if (list.length !== documents.length) fill(list, documents.map(() => new Option()));
  [...list.options].forEach((option, index) => {
    const { id, spans, finished } = documents[index];
    const title = `${index + 1}/${documents.length} · ${id} · ${finished ? "✓ finished" : `${spans.filter(isOpen).length} open`}`;
    if (option.textContent !== title) option.textContent = title;
  });
  list.selectedIndex = documents.indexOf(current);
  // Not `disabled`, which would take the focus away from the keyboard's user.
  $("previous").ariaDisabled = current === documents[0];
  $("next").ariaDisabled = current === documents.at(-1);
  $("undo").ariaDisabled = !work.canUndo;
  $("progress").max = documents.length || 1;
  $("progress").value = documents.filter(({ finished }) => finished).length;
}

function show(message = "", chosen = leastCertain(work.current?.spans ?? [])) {
  const { key, text: content = "", spans = [] } = work.current ?? {};
  const wasDeciding = $("decision").contains(document.activeElement);
  $("desk").hidden = !work.current;
  $("review-empty").hidden = Boolean(work.current);
  if (key !== shownKey) $("document").scrollTop = 0;
  shownKey = key;
  text.show(content, spans, chosen);
  text.marks.forEach((mark, index) => (mark.dataset.state = spans[index].state));
  text.reveal();
  showChosen();
  if (wasDeciding && $("decision").disabled) text.focus();
  showList();
  clearMention();
  offer($("labels"), [...new Set([...builtInLabels, ...spans.map(({ label }) => label)])]);
  $("edit-error").textContent = "";
  $("last-step").textContent = message;
}

function goTo(index) {
  if (!work.documents[index]) return;
  work.goTo(work.documents[index]);
  show();
}

function decide(verb, edit, place, label) {
  const { changes, count } = edit(work, place, $("reach").value, label);
  if (!count && edit === edits.add) throw new Error("That is masked already. To shorten a span, reject it and add the part.");
  const where = changes.length > 1 ? ` in ${counted(changes.length, "document")}` : "";
  const description = `${verb} ${counted(count, "mention")}${where}.`;
  if (count) work.apply(changes, description, text.index);
  show(count ? description : "Nothing to change.");
}

function finish() {
  const { documents, current } = work;
  const index = documents.indexOf(current);
  const next = [...documents.slice(index + 1), ...documents.slice(0, index)].find(({ finished }) => !finished);
  if (!current.finished) work.apply(edits.finish(work).changes, `Finished ${current.id}.`, text.index);
  if (next) work.goTo(next);
  show(next ? `Finished ${current.id}.` : "All documents are finished. Export them when you are ready.");
}

function undo() {
  if (!work.canUndo) return;
  const { description, chosen } = work.undo();
  show(`Undone: ${description}`, chosen);
}

function labelIn(field) {
  const typed = field.value.trim() || field.placeholder;
  // A label from the user's file keeps its spelling.
  if (work.documents.some(({ spans }) => spans.some(({ label }) => label === typed))) return typed;
  if (isLabelName(labelName(typed))) return labelName(typed);
  throw new Error("A label begins with a letter, and has at most 40 letters, digits and underscores.");
}

function onSubmit(form, action) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    reporting($("edit-error"), () => {
      action();
      form.reset();
      text.focus();
    });
  });
}

export function showWork(shown) {
  work = shown;
  show();
  if (work.current && document.activeElement.matches("body, #review-files, #review-samples")) text.focus();
}

export function startDesk(labels) {
  const span = () => work.current.spans[text.index];
  builtInLabels = labels;
  $("documents").addEventListener("change", () => goTo($("documents").selectedIndex));
  $("previous").addEventListener("click", () => goTo($("documents").selectedIndex - 1));
  $("next").addEventListener("click", () => goTo($("documents").selectedIndex + 1));
  $("accept").addEventListener("click", () => decide("Accepted", edits.accept, span()));
  $("reject").addEventListener("click", () => decide("Rejected", edits.reject, span()));
  $("finish").addEventListener("click", finish);
  $("undo").addEventListener("click", undo);
  onSubmit($("relabel"), () => decide("Relabelled", edits.relabel, span(), labelIn($("new-label"))));
  onSubmit($("add"), () => {
    if (!chosenMention()) throw new Error("This document does not hold that text. Capitals count.");
    decide("Added", edits.add, chosenMention(), labelIn($("add-label")));
  });
  startMention(() => work?.current?.text ?? "");
  startKeys(() => text.focus());
}
