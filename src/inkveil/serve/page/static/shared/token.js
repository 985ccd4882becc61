// The token that the server may ask for.

import { $ } from "./dom.js";
import { recall, retain } from "./tab.js";

let asking = null;

export const token = () => recall("token");

/** Resolves once the user has given one. Requests that are refused together share the question. */
export function askForToken() {
  const dialog = $("token-dialog");
  asking ??= new Promise((resolve, reject) => {
    dialog.querySelector("form").onsubmit = (event) => {
      event.preventDefault();
      const given = $("token").value.trim();
      if (!/^[ -~]+$/.test(given)) {
        $("token-error").textContent = "A token has only ASCII letters, digits and signs.";
        return;
      }
      retain("token", given);
      dialog.close();
      resolve();
    };
    dialog.oncancel = () => reject(new Error("This server needs a token."));
    $("token").value = "";
    dialog.showModal();
    $("token-error").textContent = token() ? "The server refused that token." : "";
  }).finally(() => (asking = null));
  return asking;
}
