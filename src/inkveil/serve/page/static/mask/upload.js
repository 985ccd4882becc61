// Mask a file, and hand it back in its own format.

import { $, element, reporting } from "../shared/dom.js";
import { download, onFiles } from "../shared/files.js";
import { counted, number } from "../shared/wording.js";
import { storeFile } from "./conversation.js";

function bytesOf(base64) {
  const binary = atob(base64);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

async function masked(files, settings, limit) {
  const [file] = files;
  if (files.length > 1) throw new Error("Drop one file at a time. The command inkveil mask takes whole folders.");
  if (file.size > limit) throw new Error(`${file.name}: is larger than ${number(limit / 2 ** 20)} MB.`);
  const uninspectable = $("drop-unreadable").checked ? "drop" : "block";
  const form = new FormData();
  for (const entry of Object.entries({ file, ...settings, uninspectable, reply: "json" })) form.set(...entry);
  const result = await storeFile(form);
  if (result.dropped) throw new Error(`${file.name}: none of it can be read, so there is no masked file.`);
  return result;
}

function handBack({ name, content, values, notes }) {
  const save = () => download(name, bytesOf(content));
  $("file-outcome").replaceChildren(
    element("p", { className: "row" }, `${counted(values, "value")} masked.`,
      element("button", { className: "push", onclick: save }, `Save ${name}`)),
    ...notes.map((note) => element("p", { className: "hint" }, note)),
  );
  save();
}

export function startUpload(options, settings, onStored) {
  let newest;
  onFiles($("mask-file"), $("mask-view"), (files) =>
    reporting($("file-error"), async () => {
      newest = files;
      $("file-outcome").textContent = `Masking ${files[0].name}…`;
      try {
        const result = await masked(files, settings(), options.limits.upload_bytes);
        onStored();
        if (newest === files) handBack(result);
      } catch (error) {
        if (newest !== files) return;
        $("file-outcome").replaceChildren();
        throw error;
      }
    }),
  );
}
