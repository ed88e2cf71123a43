// Answers need not come in the order of their requests.
import { Problem } from "./problem";

/** A line of work, in which each piece waits for the one before, however that ends. */
export function oneAtATime() {
  let last: Promise<unknown> = Promise.resolve();
  return <T>(work: () => Promise<T>): Promise<T> => {
    const done = last.then(work);
    last = done.catch(() => {});
    return done;
  };
}

/** Only the latest load counts. One that is overtaken ends with the latest, so that its caller finds a fresh value. */
export function latestOnly() {
  let latest: Promise<void>;
  return <T>(answer: Promise<T>, take: (value: T) => void, fail: (problem: Problem) => void): Promise<void> => {
    const own: Promise<void> = answer.then(
      (value) => (own === latest ? take(value) : latest),
      (error) => (own === latest ? fail(Problem.from(error)) : latest),
    );
    return (latest = own);
  };
}
