// Small values that last as long as the tab, or as the page where the browser forbids storage.

const values = new Map();

export function recall(key) {
  try {
    return values.has(key) ? values.get(key) : JSON.parse(sessionStorage.getItem(`inkveil.${key}`));
  } catch {
    return null;
  }
}

export function retain(key, value) {
  values.set(key, value);
  try {
    sessionStorage.setItem(`inkveil.${key}`, JSON.stringify(value));
  } catch {
    // The map still has it.
  }
}
