// Turn the user's files into documents with drafted spans.

import { call, inBatches } from "../shared/api.js";
import { toUnits } from "../shared/offsets.js";
import { readText, rowsOf } from "../shared/rows.js";
import { number } from "../shared/wording.js";
import { besides, doubt, isLabelName, labelName, united } from "./spans.js";

const [MOST_DOCUMENTS, LONGEST] = [5000, 200_000];

const scalar = (value) => (["string", "number"].includes(typeof value) && value !== "" ? String(value) : undefined);

function givenSpans({ text, spans }, place) {
  if (spans == null) return undefined;
  if (!Array.isArray(spans)) throw new Error(`${place}: "spans" is not a list.`);
  const points = [...text];
  const checked = spans.filter((span) => span?.identifier !== "NO_MASK").map((span) => {
    const fields = Array.isArray(span) ? { start: span[0], end: span[1], label: span[2] } : span;
    const { start, end, label, score, text: value } = fields ?? {};
    if (!Number.isInteger(start) || !Number.isInteger(end) || start < 0 || start >= end || end > points.length) {
      throw new Error(`${place}: a span's "start" and "end" must be whole numbers, in order and within the text.`);
    }
    if (typeof label !== "string" || !isLabelName(labelName(label))) {
      throw new Error(`${place}: a span has no "label" of letters, digits and underscores.`);
    }
    if (typeof value === "string" && value !== points.slice(start, end).join("")) {
      throw new Error(`${place}: a span's "text" is not what its offsets point at. They must count code points.`);
    }
    const isScored = typeof score === "number" && score >= 0 && score <= 1;
    return { start, end, label, score: isScored ? score : null, state: "found", reason: "labelled in your file" };
  });
  return united(toUnits(text, checked));
}

export async function documentsIn(file) {
  const text = await readText(file);
  const rows = rowsOf(file.name, text) ?? [{ row: { text, id: file.name }, place: file.name }];
  const documents = rows.filter(({ row }) => row.text.trim()).map(({ row, place, number: line }) => {
    if (row.text.length > LONGEST) throw new Error(`${place}: has more than ${number(LONGEST)} characters. Split it.`);
    const id = scalar(row.id) ?? `${file.name}:${line}`;
    return { id, text: row.text, lang: scalar(row.lang ?? row.language), source: scalar(row.source), given: givenSpans(row, place) };
  });
  if (!documents.length) throw new Error(`${file.name}: holds no text.`);
  return documents;
}

/** Leave out what is loaded already, and give the rest ids of their own, as `eval` requires. */
function unseen(documents, loaded) {
  const texts = new Map(loaded.map(({ id, text }) => [id, text]));
  return documents.flatMap((item) => {
    let id = item.id;
    for (let copy = 2; texts.has(id); id = `${item.id}#${copy++}`) if (texts.get(id) === item.text) return [];
    texts.set(id, item.text);
    return [{ ...item, id }];
  });
}

function withDraft({ given, ...item }, draft) {
  // Where the file has labels, they stand, and whatever else is found is only suggested.
  const drafted = toUnits(item.text, draft).map(({ suggested, validated, ...span }) => ({
    ...span,
    state: suggested || given ? "suggested" : "found",
  }));
  const spans = besides(given ?? [], drafted);
  return { ...item, spans, doubt: spans.reduce((most, span) => Math.max(most, doubt(span)), 0), finished: false };
}

export async function drafted(documents, loaded, settings, progress) {
  if (documents.length + loaded.length > MOST_DOCUMENTS) {
    throw new Error(`Review holds ${number(MOST_DOCUMENTS)} documents. Load fewer, or export and erase the earlier ones.`);
  }
  const fresh = unseen(documents, loaded);
  const ask = (batch) => call("page/drafts", { body: { texts: batch.map(({ text }) => text), ...settings } });
  const drafts = await inBatches(fresh, ask, { progress });
  return fresh.map((item, index) => withDraft(item, drafts[index]));
}
