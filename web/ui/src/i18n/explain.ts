// Turns the daemon's codes into sentences.
import { isKey, t, type Values } from ".";
import type { Problem } from "../api/problem";
import type { Notice } from "../api/types";
import { providerName } from "../state/models";
import { bytes, dollars, duration } from "./format";

const MENDED_UNDER_PROVIDERS = new Set<unknown>([
  "auth",
  "network",
  "isolation",
  "embedded_unavailable",
  "model_binding_unavailable",
  "no_credit",
  "no_model_configured",
  "not_an_api",
  "provider_rejected",
]);

export interface Explanation {
  text: string;
  /** The daemon's or the provider's own words. */
  detail: string | null;
  /** The page on which it can be mended. */
  remedy: string | null;
}

export function explain({ code, values, message }: Problem): Explanation {
  const key = [`error.${code}.${values.field}`, `error.${code}`, `kind.${values.kind}`].find(isKey);
  const detail = values.detail ?? values.cause ?? (code === "invalid_request" ? message : null);
  const providerPage = typeof values.provider === "string" ? `/providers/${values.provider}` : "/providers";
  return {
    text: key ? t(key, readable(values)) : message,
    detail: detail ? String(detail) : null,
    remedy: MENDED_UNDER_PROVIDERS.has(code) || MENDED_UNDER_PROVIDERS.has(values.kind) ? providerPage : null,
  };
}

export function explainNotice(notice: Notice): string {
  const key = `notice.${notice.code}`;
  return isKey(key) ? t(key, readable(notice)) : t("notice.unknown", notice);
}

function readable(values: Values): Values {
  const { provider, limit, spent, types, waitMs } = values;
  return {
    ...values,
    provider: typeof provider === "string" ? providerName(provider) : provider,
    limit: typeof limit === "number" ? (typeof spent === "number" ? dollars : bytes)(limit) : limit,
    spent: typeof spent === "number" ? dollars(spent) : spent,
    types: Array.isArray(types) ? types.join(", ") : types,
    wait: typeof waitMs === "number" ? duration(waitMs) : null,
  };
}
