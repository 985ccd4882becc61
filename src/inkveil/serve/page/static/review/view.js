// The view Review.

import { call } from "../shared/api.js";
import { $, offer, reporting } from "../shared/dom.js";
import { onFiles } from "../shared/files.js";
import { counted, number } from "../shared/wording.js";
import { showWork, startDesk } from "./desk.js";
import { startExporting } from "./exporting.js";
import { documentsIn, drafted } from "./loading.js";
import { Storage } from "./storage.js";
import { Work } from "./work.js";

const storage = new Storage(showSaving);
let work;
let last = Promise.resolve();

const settings = () => ({ policy: $("review-policy").value, tier: $("review-tier").value });

function showSaving(error) {
  $("saved").textContent = error ? "Not saved." : storage.isSaved ? "Saved." : "Saving…";
  $("storage-error").textContent = error ? `Your work is not saved. ${error.message}` : "";
}

/** Opening, loading and erasing take turns, since each depends on what the last one left. */
function inTurn(task) {
  last = last.then(() => reporting($("review-error"), task));
}

async function open() {
  try {
    work = new Work(storage, await storage.read());
  } catch (error) {
    work = new Work(storage);
    showSaving(error);
  }
  showWork(work);
}

async function load(read) {
  let outcome = "";
  try {
    const documents = await read();
    const progress = (done) => ($("review-loading").textContent = `Reading ${number(done + 1)} of ${number(documents.length)}…`);
    const fresh = await drafted(documents, work.documents, settings(), progress);
    if (fresh.length) work.append(fresh);
    showWork(work);
    const repeated = documents.length - fresh.length;
    outcome = `Loaded ${counted(fresh.length, "document")}${repeated ? `; ${number(repeated)} were here already` : ""}.`;
  } catch (error) {
    throw new Error(`Nothing was loaded. ${error.message}`);
  } finally {
    $("review-loading").textContent = outcome;
  }
}

async function samples() {
  return (await call("static/samples.json")).map(({ name, lang, text }) => ({ id: name, lang, text }));
}

async function erase() {
  await storage.erase();
  work = new Work(storage);
  showWork(work);
  $("saved").textContent = $("storage-error").textContent = $("exported").textContent = "";
  $("review-loading").textContent = "The saved work is erased.";
}

export async function startReview(options) {
  offer($("review-policy"), Object.keys(options.policies), options.defaults.policy);
  offer($("review-tier"), options.tiers, options.defaults.tier);
  $("origin").textContent = location.origin;
  startDesk(options.labels);
  startExporting(options, () => work, settings);
  inTurn(open);

  onFiles($("review-files"), $("review-view"), (files) =>
    inTurn(() => load(async () => (await Promise.all(files.map(documentsIn))).flat())),
  );
  $("review-samples").addEventListener("click", () => inTurn(() => load(samples)));
  $("erase").addEventListener("click", () => $("erase-dialog").showModal());
  $("erase-no").addEventListener("click", () => $("erase-dialog").close());
  $("erase-yes").addEventListener("click", () => {
    $("erase-dialog").close();
    inTurn(erase);
  });
  addEventListener("beforeunload", (event) => {
    if (!storage.isSaved) event.preventDefault();
  });
}
