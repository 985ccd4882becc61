// Work that follows typing.

const PAUSE_MS = 200;

/**
 * Returns `update(delay)`, which drops whatever is waiting or under way and starts `work(signal)` after the delay.
 * Only the newest run reaches `done` or `failed`.
 */
export function live({ waiting, work, done, failed }) {
  let timer, controller;
  return (delay = PAUSE_MS) => {
    clearTimeout(timer);
    controller?.abort();
    const { signal } = (controller = new AbortController());
    waiting();
    timer = setTimeout(async () => {
      try {
        const result = await work(signal);
        if (!signal.aborted) done(result);
      } catch (error) {
        if (!signal.aborted) failed(error);
      }
    }, delay);
  };
}
