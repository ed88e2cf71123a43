import { computed, signal } from "@preact/signals";
import { outer } from "../api/base";
import { api, loginEvents } from "../api/http";
import { Problem } from "../api/problem";
import type { Schema, User } from "../api/types";
import { navigate } from "./router";
import { forgetDrafts } from "./storage";

type Session =
  | { stage: "setup" | "login" }
  | { stage: "unreachable"; problem: Problem }
  | { stage: "in"; user: User; isFirstRun?: boolean };

export const session = signal<Session>({ stage: "login" });
export const user = computed(() => (session.value.stage === "in" ? session.value.user : null));

// These only decide which controls show. The daemon enforces the roles.
export const isAdmin = computed(() => user.value?.role === "owner" || user.value?.role === "admin");
export const canChat = computed(() => user.value !== null && user.value.role !== "guest");

loginEvents.addEventListener("unauthenticated", () => {
  if (user.value) session.value = { stage: "login" };
});

let firstUserId: string | undefined;

/** A page that has been another user's still holds their data, so it gives way to a fresh one. */
function enter(next: Session): void {
  if (next.stage === "in" && next.user.id !== (firstUserId ??= next.user.id)) location.reload();
  else session.value = next;
}

export async function loadSession(): Promise<void> {
  enter(await currentSession().catch((error): Session => ({ stage: "unreachable", problem: Problem.from(error) })));
}

async function currentSession(): Promise<Session> {
  try {
    return { stage: "in", ...(await api.get("/auth/me")) };
  } catch (error) {
    if (Problem.from(error).code !== "unauthenticated") throw error;
    return { stage: (await api.get("/setup")).needed ? "setup" : "login" };
  }
}

/** The role may have changed. */
export async function reloadUser(): Promise<void> {
  const me = await api.get("/auth/me");
  if (user.value) enter({ stage: "in", user: me.user });
}

export async function setUp(body: Schema["Setup"]): Promise<void> {
  const { user } = await api.post("/setup", { body });
  navigate("/setup", { replace: true });
  enter({ stage: "in", user, isFirstRun: true });
}

export async function logIn(body: Schema["Login"]): Promise<void> {
  enter({ stage: "in", user: (await api.post("/auth/login", { body })).user });
}

export async function logOut(): Promise<void> {
  await api.post("/auth/logout");
  forgetDrafts();
  // A fresh page holds nothing of this user's.
  location.assign(outer("/"));
}
