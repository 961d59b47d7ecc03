/**
 * Wraps a job so that runs never overlap. Any number of calls during a run lead to one more run after it, so a slow
 * worker gets the latest text and no queue of old ones.
 */
export function oneAtATime(job: () => Promise<void>): () => Promise<void> {
  let isRunning = false;
  let isWanted = false;
  return async () => {
    isWanted = true;
    if (isRunning) return;
    isRunning = true;
    try {
      while (isWanted) {
        isWanted = false;
        await job();
      }
    } finally {
      isRunning = false;
    }
  };
}
