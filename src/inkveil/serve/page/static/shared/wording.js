// Numbers in sentences.

export const number = (value) => value.toLocaleString("en");

export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (part, whole) =>
  whole ? (part / whole).toLocaleString("en", { style: "percent", maximumFractionDigits: 1 }) : "–";
