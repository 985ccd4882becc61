// Requests to the server. Paths are relative, so the page also works under a proxy's prefix.

import { askForToken, token } from "./token.js";

const RETRIES_WHEN_BUSY = 3;

function sentence(text) {
  return text[0].toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

async function send(path, { body, signal, method = body ? "POST" : "GET" }) {
  const headers = token() ? { Authorization: `Bearer ${token()}` } : {};
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  try {
    return await fetch(path, { method, headers, body, signal });
  } catch {
    signal?.throwIfAborted();
    throw new Error("The server cannot be reached. Is inkveil serve still running?");
  }
}

/** The JSON reply. A refusal throws an error with its `status`; so does an aborted call, however late, without one. */
export async function call(path, request = {}) {
  for (let retries = 0; ; ) {
    const response = await send(path, request);
    const content = response.status === 204 ? {} : await response.json().catch(() => null);
    request.signal?.throwIfAborted();
    if (response.ok && content) return content;
    if (response.status === 401) {
      await askForToken();
    } else if (response.status === 429 && retries++ < RETRIES_WHEN_BUSY) {
      await new Promise((resolve) => setTimeout(resolve, 1000 * retries));
    } else {
      const message = String(content?.error || `the server's reply (status ${response.status}) cannot be read`);
      throw Object.assign(new Error(sentence(message)), { status: response.status });
    }
  }
}

/** One result for each item. `ask` gets them in batches small enough to leave the server free for others. */
export async function inBatches(items, ask, { most = 50, characters = 100_000, progress } = {}) {
  const results = [];
  for (let start = 0, end = 0; start < items.length; start = end) {
    let size = items[end++].text.length;
    while (end < items.length && end - start < most && (size += items[end].text.length) <= characters) end++;
    progress?.(start);
    results.push(...(await ask(items.slice(start, end))).results);
  }
  return results;
}
