/** Whatever went wrong, as a code to translate: the daemon's own, or one for a fault on the way to it. */
export class Problem extends Error {
  constructor(
    readonly code: string,
    readonly values: Record<string, unknown> = {},
  ) {
    super(typeof values.message === "string" ? values.message : code);
  }

  /** From the body of a refusal. Anything else with that status was written by a proxy. */
  static fromAnswer(status: number, body: unknown): Problem {
    if (body && typeof body === "object" && "code" in body && typeof body.code === "string") {
      return new Problem(body.code, { ...body });
    }
    return new Problem(status === 413 ? "proxy_too_large" : "proxy_answer", { status });
  }

  static from(error: unknown): Problem {
    if (error instanceof Problem) return error;
    console.error(error);
    return new Problem("page_error", { detail: String(error) });
  }
}
