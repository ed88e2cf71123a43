import { outer } from "./base";
import { Problem } from "./problem";
import type { paths } from "./schema";
import type { Attachment } from "./types";

const PREFIX = "/api/v1";

type Method = "get" | "post" | "put" | "patch" | "delete";
type Paths = { [P in keyof paths as P extends `${typeof PREFIX}${infer Rest}` ? Rest : never]: paths[P] };
type PathWith<M extends Method> = { [P in keyof Paths]: Paths[P][M] extends object ? P : never }[keyof Paths];
type Json<T> = { content: { "application/json": T } };
type Answer<Route> = Route extends { responses: { 200: Json<infer T> } | { 201: Json<infer T> } } ? T : void;
type Options<Route> = (Route extends { parameters: { path: infer T } } ? { path: T } : unknown) &
  (Route extends { parameters: { query?: infer T } } ? { query?: T } : unknown) &
  (Route extends { requestBody: Json<infer T> } ? { body: T } : unknown);
type Arguments<Route> = object extends Options<Route> ? [options?: Options<Route>] : [options: Options<Route>];

interface AnyOptions {
  path?: Record<string, string>;
  query?: Record<string, string | number | boolean | null | undefined>;
  body?: unknown;
}

/** Fires `unauthenticated` whenever the daemon no longer knows this browser's login. */
export const loginEvents = new EventTarget();

export function address(template: string, { path = {}, query = {} }: AnyOptions): string {
  const filled = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(path[name] ?? ""));
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value != null) search.set(name, String(value));
  return outer(PREFIX) + filled + (search.size ? `?${search}` : "");
}

async function exchange(url: string, init: RequestInit): Promise<unknown> {
  const response = await fetch(url, init).catch(() => {
    throw new Problem("daemon_unreachable");
  });
  if (response.ok && response.headers.get("content-type")?.startsWith("text/event-stream")) {
    // The turn goes on without this stream, and its frames come over the websocket.
    return response.body?.cancel();
  }
  const body: unknown = await response.json().catch(() => undefined);
  if (response.ok && body !== undefined) return body;
  const problem = Problem.fromAnswer(response.status, body);
  if (problem.code === "unauthenticated") loginEvents.dispatchEvent(new Event("unauthenticated"));
  throw problem;
}

function caller<M extends Method>(method: M) {
  return <P extends PathWith<M>>(template: P, ...[given]: Arguments<Paths[P][M]>) => {
    const options = (given ?? {}) as AnyOptions;
    const json = options.body !== undefined && {
      body: JSON.stringify(options.body),
      headers: { "content-type": "application/json" },
    };
    const answer = exchange(address(template, options), { method: method.toUpperCase(), ...json });
    return answer as Promise<Answer<Paths[P][M]>>;
  };
}

/** The HTTP API, typed by its own description. Every failure is a `Problem`. */
export const api = {
  get: caller("get"),
  post: caller("post"),
  put: caller("put"),
  patch: caller("patch"),
  delete: caller("delete"),
};

export function uploadTo(
  route: keyof Paths,
  file: File,
  path?: AnyOptions["path"],
  query?: AnyOptions["query"],
): Promise<unknown> {
  const body = new FormData();
  body.set("file", file);
  return exchange(address(route, { path, query }), { method: "POST", body });
}

export function upload(conversation_id: string, file: File): Promise<Attachment> {
  return uploadTo("/conversations/{conversation_id}/attachments", file, { conversation_id }) as Promise<Attachment>;
}

export function attachmentAddress(conversation_id: string, attachment_id: string): string {
  const route: keyof Paths = "/conversations/{conversation_id}/attachments/{attachment_id}";
  return address(route, { path: { conversation_id, attachment_id } });
}

export function exportAddress(conversation_id: string, format: "markdown" | "json"): string {
  const route: keyof Paths = "/conversations/{conversation_id}/export";
  return address(route, { path: { conversation_id }, query: { format } });
}
