/** Keeps slow answers up with quick changes. */

import { effect, untracked } from "@preact/signals";

/**
 * Answers `question` whenever the signals that it reads change, unless it is `undefined`. One answer is under way
 * at a time: changes abort its `superseded`, and are then served by one more.
 */
export function follow<Question>(
  question: () => Question | undefined,
  answer: (question: Question, superseded: AbortSignal) => Promise<void>,
  onIdle?: () => void,
): void {
  let waiting: Question | undefined;
  let running: AbortController | undefined;
  const answerWaiting = async (): Promise<void> => {
    while (waiting !== undefined) {
      const asked = waiting;
      waiting = undefined;
      running = new AbortController();
      await answer(asked, running.signal);
    }
    running = undefined;
    onIdle?.();
  };
  effect(() => {
    waiting = question();
    if (running) running.abort();
    else if (waiting !== undefined) void untracked(answerWaiting);
  });
}
