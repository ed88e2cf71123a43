// Turns the daemon's codes into sentences.
import { isKey, type Key, t, type Values } from ".";
import type { Problem } from "../api/problem";
import type { Level, Notice } from "../api/types";
import { providerName } from "../state/models";
import { bytes, dollars, duration } from "./format";

const MENDED_UNDER_PROVIDERS = new Set<unknown>([
  "auth",
  "network",
  "isolation",
  "bad_stream",
  "cli_exited",
  "cli_model_not_offered",
  "cli_not_installed",
  "cli_not_started",
  "cli_override_invalid",
  "cli_protocol",
  "cli_start_timeout",
  "context_overflow",
  "embedded_unavailable",
  "model_binding_unavailable",
  "model_not_resolved",
  "no_credit",
  "no_model_configured",
  "not_an_api",
  "provider_rejected",
]);

interface Explanation {
  text: string;
  /** The daemon's or the provider's own words. */
  detail: string | null;
  /** The page on which an admin can mend it. */
  remedy: { href: string; label: Key } | null;
}

export function explain({ values, message, ...problem }: Problem): Explanation {
  // A failed refresh carries the code that a turn would have failed with.
  const code = String(values.failure ?? problem.code);
  // Every row of a list has the same faults.
  const field = String(values.field).replace(/\.\d+|\[\d+\]/g, "");
  const key = [`error.${code}.${field}`, `error.${code}`, `kind.${values.kind}`].find(isKey);
  const detail = values.detail ?? values.cause ?? (code === "invalid_request" ? message : null);
  // A violation's detail is the list of its failed checks.
  const checks = code === "isolation_violation" && String(detail).replace(/\w+/g, (check) => named("cliCheck", check));
  return {
    text: key ? t(key, { checks, ...readable(values) }) : message,
    detail: detail && !checks ? String(detail) : null,
    remedy: remedyFor(code, values),
  };
}

function remedyFor(code: string, { kind, provider }: Values): Explanation["remedy"] {
  if (code === "budget_exceeded") return { href: "/providers/budget", label: "problem.openBudget" };
  if (!MENDED_UNDER_PROVIDERS.has(code) && !MENDED_UNDER_PROVIDERS.has(kind)) return null;
  return {
    href: typeof provider === "string" ? `/providers/${provider}` : "/providers",
    label: "problem.openProviders",
  };
}

/** A custom pattern goes by the name that an admin gave it. */
export const privacyTypeName = (type: string) => named("privacyType", type);

/** A model that only switches its reasoning has Off and On. */
export function levelName(level: Level, isSwitch = false): string {
  return t(isSwitch ? (level === "none" ? "effort.off" : "effort.on") : `level.${level}`);
}

/** The words for a code of that group, or else the code itself. */
export function named(group: string, name: unknown): string {
  const key = `${group}.${name}`;
  return isKey(key) ? t(key) : String(name);
}

export function explainNotice(notice: Notice): string {
  const key = [`notice.${notice.code}.${notice.reason}`, `notice.${notice.code}`].find(isKey);
  return key ? t(key, readable(notice)) : t("notice.unknown", notice);
}

function readable(values: Values): Values {
  const { provider, limit, spent, types, level, levels, period, waitMs } = values;
  return {
    ...values,
    provider: typeof provider === "string" ? providerName(provider) : provider,
    limit: typeof limit === "number" ? (typeof spent === "number" ? dollars : bytes)(limit) : limit,
    spent: typeof spent === "number" ? dollars(spent) : spent,
    types: Array.isArray(types) ? types.map(privacyTypeName).join(", ") : types,
    level: named("level", level),
    levels: Array.isArray(levels) ? ["auto", ...levels].map((one) => named("level", one)).join(", ") : levels,
    period: named("period", period),
    wait: typeof waitMs === "number" ? duration(waitMs) : null,
  };
}
