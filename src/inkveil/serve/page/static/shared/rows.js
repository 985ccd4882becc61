// Read a user's file as text, or as rows of JSON. Errors name the place and never quote the content.

const LARGEST_MB = 50;
const BYTE_ORDERS = { "255,254": "utf-16le", "254,255": "utf-16be" };

export async function readText(file) {
  if (file.size > LARGEST_MB * 2 ** 20) throw new Error(`${file.name}: is larger than ${LARGEST_MB} MB.`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name}: cannot be read. If it is a folder, choose the files in it.`);
  });
  const encoding = BYTE_ORDERS[new Uint8Array(bytes.slice(0, 2)).join()] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    if (!text.includes("\0") && !text.startsWith("%PDF-")) return text;
  } catch {
    // Reported below.
  }
  throw new Error(`${file.name}: is not plain text in UTF-8 or UTF-16. Save it as UTF-8 text.`);
}

export const linesOf = (text) => text.split(/\r\n|\r|\n/);

function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function checked(row, place, number) {
  if (row === undefined) throw new Error(`${place}: is not valid JSON.`);
  if (typeof row?.text !== "string") throw new Error(`${place}: has no string in the field "text".`);
  if (!row.text.isWellFormed()) throw new Error(`${place}: the text holds half of a surrogate pair.`);
  return { row, place, number };
}

/** `{row, place, number}` for each row of JSON Lines or of a JSON array, or null if `text` is plain text. */
export function rowsOf(name, text) {
  const whole = parsed(text);
  const lines = linesOf(text);
  const first = [whole ?? parsed(lines.find((line) => line.trim()))].flat()[0];
  if (!/\.(jsonl?|ndjson)$/i.test(name) && typeof first?.text !== "string") return null;
  if (whole) return [whole].flat().map((row, index) => checked(row, `${name}, row ${index + 1}`, index + 1));
  return lines.flatMap((line, index) =>
    line.trim() ? [checked(parsed(line), `${name}, line ${index + 1}`, index + 1)] : [],
  );
}
