// The word list and the threshold, as the user has set them.

import { $, reporting } from "../shared/dom.js";
import { download, onFiles } from "../shared/files.js";
import { linesOf, readText } from "../shared/rows.js";

// Harmless text scores near 0, so the steps are finest there.
const THRESHOLDS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];
const EXAMPLE = [
  "# One word or phrase a line", "sex", "sexual", "breast", "nipple", "anal", "penis", "vagina", "naked",
  "strip", "butt", "cock", "bastard", "screw", "kill", "slave", "retard", "suicide", "Schwanz", "chatte", "sega", "polla",
];

export function words() {
  const lines = $("use-words").checked ? linesOf($("words").value) : [];
  return lines.map((line) => line.trim().toWellFormed()).filter((line) => line && !/^#(\s|$)/.test(line));
}

/** Null if the classifier is off. */
export const threshold = () => ($("use-classifier").checked ? THRESHOLDS[$("threshold").value] : null);

function showThreshold() {
  $("threshold-value").value = $("threshold").ariaValueText = THRESHOLDS[$("threshold").value];
}

function toml() {
  const quoted = words().map((word) => `    ${JSON.stringify(word).replaceAll("\x7f", "\\u007f")},\n`).join("");
  const list = quoted && `\n[filters.word_list]\nwords = [\n${quoted}]\n`;
  return `version = 1\n${list}${threshold() ? `\n[filters.toxicity]\nthreshold = ${threshold()}\n` : ""}`;
}

export function startSettings({ onWords, onClassifier, onThreshold }) {
  $("words").value = EXAMPLE.join("\n");
  Object.assign($("threshold"), { max: THRESHOLDS.length - 1, value: THRESHOLDS.indexOf(0.5) });
  showThreshold();
  $("words").addEventListener("input", () => onWords());
  $("use-words").addEventListener("change", () => onWords(0));
  $("use-classifier").addEventListener("change", () => onClassifier(0));
  $("threshold").addEventListener("input", () => {
    showThreshold();
    onThreshold();
  });
  onFiles($("word-file"), null, ([file]) =>
    reporting($("words-error"), async () => {
      if (/\.jsonl?$/i.test(file.name)) throw new Error(`${file.name}: give a text file with one entry a line.`);
      $("words").value = await readText(file);
      onWords(0);
    }),
  );
  $("export-filters").addEventListener("click", () => download("filters.toml", toml()));
}
