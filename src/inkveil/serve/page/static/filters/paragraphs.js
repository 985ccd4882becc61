// The paragraphs that the filters are tried on: `{text, place, harmful}`.

import { call } from "../shared/api.js";
import { linesOf, readText, rowsOf } from "../shared/rows.js";
import { counted, number } from "../shared/wording.js";

const [MOST, MOST_CHARACTERS, LONGEST] = [2000, 1_000_000, 100_000];

export async function builtIn() {
  const topics = Object.entries(await call("static/filters/paragraphs.json"));
  const paragraphs = topics.flatMap(([place, texts]) => texts.map((text) => ({ text, place, harmful: false })));
  const description = `${paragraphs.length} harmless paragraphs of our own, many written to trip a filter. Your own text gives truer shares.`;
  return { paragraphs, description };
}

/** Blank lines part paragraphs. In a text without any, each line is one. */
function split(name, text) {
  const whole = linesOf(text).join("\n").trim();
  const blocks = whole.split(/\n\s*\n/);
  return (blocks.length > 1 ? blocks : whole.split("\n")).map((block, index) => ({
    row: { text: block },
    place: `${name}, paragraph ${index + 1}`,
  }));
}

function leading(rows) {
  let characters = 0;
  return rows.slice(0, MOST).filter(({ row, place }) => {
    if (characters > MOST_CHARACTERS) return false;
    if (row.text.length > LONGEST) throw new Error(`${place}: has more than ${number(LONGEST)} characters.`);
    return (characters += row.text.length) <= MOST_CHARACTERS;
  });
}

export async function fromFile(file) {
  const text = await readText(file);
  const all = (rowsOf(file.name, text) ?? split(file.name, text)).filter(({ row }) => row.text.trim());
  if (!all.length) throw new Error(`${file.name}: holds no text.`);
  const rows = leading(all);
  const labels = rows.map(({ row }) => String(row.label ?? row.metadata?.label ?? ""));
  const { results: truths } = await call("page/truths", { body: { labels } });
  if (truths.includes(null)) {
    throw new Error(`${rows[truths.indexOf(null)].place}: has an unknown label. Use "harmless" and "harmful", or none.`);
  }
  const paragraphs = rows.map(({ row, place }, index) => ({ text: row.text, place, harmful: truths[index] === "harmful" }));
  const amount = `${rows.length < all.length ? `the first ${number(rows.length)} of ` : ""}${counted(all.length, "paragraph")}`;
  const assumed = truths.includes("unlabelled") ? " Those without a label are taken to be harmless." : "";
  return { paragraphs, description: `${file.name}: ${amount}.${assumed}` };
}
