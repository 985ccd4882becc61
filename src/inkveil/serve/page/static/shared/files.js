// Take files from the user, and hand files back.

import { element } from "./dom.js";

/** Call `take(files)` for those chosen in `input`, or dropped on `zone`. */
export function onFiles(input, zone, take) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = ""; // so that the same file can be chosen again
    if (files.length) take(files);
  });
  zone?.addEventListener("dragover", ({ dataTransfer }) => {
    zone.classList.toggle("dragging", dataTransfer.types.includes("Files"));
  });
  zone?.addEventListener("dragleave", () => zone.classList.remove("dragging"));
  zone?.addEventListener("drop", ({ dataTransfer }) => {
    zone.classList.remove("dragging");
    if (dataTransfer.files.length) take([...dataTransfer.files]);
  });
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
