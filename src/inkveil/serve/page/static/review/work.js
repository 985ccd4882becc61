// The documents under review, the place in them and the steps that can be undone. Every change is saved.
// A document is `{key, id, text, lang, source, spans, doubt, finished}`.

const MOST_STEPS = 500;

const leastCertainFirst = (a, b) => b.doubt - a.doubt || a.key - b.key;

export class Work {
  #storage;
  #byKey = new Map();
  #position;
  #steps = [];
  documents = [];

  constructor(storage, records = new Map()) {
    const under = (prefix) => [...records].filter(([key]) => key.startsWith(prefix)).map(([, value]) => value);
    this.#storage = storage;
    this.#steps = under("step/").sort((a, b) => a.number - b.number);
    this.#position = records.get("position");
    this.#take(under("document/"));
  }

  get current() {
    return this.#byKey.get(this.#position) ?? this.documents[0];
  }

  get canUndo() {
    return this.#steps.length > 0;
  }

  #take(documents) {
    for (const item of documents) this.#byKey.set(item.key, item);
    this.documents = [...this.#byKey.values()].sort(leastCertainFirst);
  }

  /** Returns the records to save. */
  #change(changes) {
    const documents = changes.map((change) => ({ ...this.#byKey.get(change.key), ...change }));
    this.#take(documents);
    return documents.map((item) => [`document/${item.key}`, item]);
  }

  #save(records, position) {
    this.#position = position;
    this.#storage.write([...records, ["position", position]]);
  }

  append(documents) {
    const records = this.#change(documents.map((item, index) => ({ ...item, key: this.#byKey.size + index })));
    this.#save(records, this.documents.find((item) => !item.finished)?.key);
  }

  goTo(item) {
    this.#save([], item.key);
  }

  /** `chosen` is the index of the span to go back to on undoing. */
  apply(changes, description, chosen) {
    const before = changes.map(({ key }) => this.#byKey.get(key)).map(({ key, spans, finished }) => ({ key, spans, finished }));
    const step = { number: (this.#steps.at(-1)?.number ?? 0) + 1, description, position: this.current.key, chosen, before };
    this.#steps.push(step);
    const forgotten = this.#steps.splice(0, this.#steps.length - MOST_STEPS).map(({ number }) => [`step/${number}`]);
    this.#save([...this.#change(changes), [`step/${step.number}`, step], ...forgotten], step.position);
  }

  undo() {
    const step = this.#steps.pop();
    this.#save([...this.#change(step.before), [`step/${step.number}`]], step.position);
    return step;
  }
}
