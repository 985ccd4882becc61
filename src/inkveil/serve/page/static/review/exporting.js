// Hand back the masked texts, and the labels that `eval` and `train` read.

import { call, inBatches } from "../shared/api.js";
import { $, offer, reporting } from "../shared/dom.js";
import { download } from "../shared/files.js";
import { toCodePoints } from "../shared/offsets.js";
import { counted } from "../shared/wording.js";
import { isMasked, labelName } from "./spans.js";

const jsonLines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");
const asLoaded = (documents) => documents.toSorted((a, b) => a.key - b.key);

const spansOf = ({ text, spans }) =>
  toCodePoints(text, spans.filter(isMasked)).map(({ start, end, label }) => ({ start, end, label }));

async function masked(documents, settings) {
  // One conversation, so that a person has one stand-in throughout.
  const { conversation } = await call("v1/conversations", { method: "POST" });
  const common = { ...settings, operator: $("export-operator").value, conversation };
  try {
    return await inBatches(documents, (batch) => {
      const spans = batch.map((item) => spansOf(item).map((span) => ({ ...span, label: labelName(span.label) })));
      return call("v1/mask/batch", { body: { texts: batch.map(({ text }) => text), spans, ...common } });
    });
  } finally {
    await call(`v1/conversations/${conversation}`, { method: "DELETE" }).catch(() => {}); // it expires anyway
  }
}

async function oneText({ current }, settings) {
  const [{ text }] = await masked([current], settings);
  return ["masked.txt", text, [current]];
}

async function allTexts(work, settings) {
  const documents = asLoaded(work.documents);
  const results = await masked(documents, settings);
  return ["masked.jsonl", jsonLines(documents.map(({ id }, index) => ({ id, text: results[index].text }))), documents];
}

function labels(work) {
  const documents = asLoaded(work.documents).filter(({ finished }) => finished || $("export-unfinished").checked);
  if (!documents.length) throw new Error("No document is finished. Finish one, or tick the box for unfinished ones.");
  const rows = documents.map((item) => {
    const { id, text, lang, source = "review" } = item;
    return { inkveil_format: 1, id, text, lang, source, spans: spansOf(item) };
  });
  return ["labels.jsonl", jsonLines(rows), documents];
}

export function startExporting(options, currentWork, settings) {
  // The key is thrown away, so nobody could ever decrypt.
  offer($("export-operator"), options.operators.filter((name) => !["encrypt", "keep"].includes(name)), options.defaults.operator);
  for (const [id, make] of Object.entries({ "export-text": oneText, "export-texts": allTexts, "export-labels": labels })) {
    $(id).addEventListener("click", () =>
      reporting($("export-error"), async () => {
        let outcome = "";
        $("exported").textContent = "Exporting…";
        try {
          const [name, content, documents] = await make(currentWork(), settings());
          const unfinished = documents.filter(({ finished }) => !finished).length;
          download(name, content);
          outcome = `${name}: ${counted(documents.length, "document")}${unfinished ? `, ${unfinished} unfinished` : ""}.`;
        } finally {
          $("exported").textContent = outcome;
        }
      }),
    );
  }
}
