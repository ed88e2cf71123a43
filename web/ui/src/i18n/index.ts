import { signal } from "@preact/signals";
import { recall, remember } from "../state/storage";
import type de from "./de";
import type first from "./en";
import type later from "./en/later";
import type fr from "./fr";

export type Key = keyof typeof first | keyof typeof later;
export type Values = Record<string, unknown>;

export const LANGUAGES = { en: "English", de: "Deutsch", fr: "Français" };
export type Language = keyof typeof LANGUAGES;

type Complete<Catalog extends Record<Key, string>> = Catalog;
/** Does not compile while a translation lacks a key. */
export type Translation = Complete<typeof de> | Complete<typeof fr>;

// The build cuts each language in two, along the line between en/index.ts and en/later.ts.
const CATALOGS = {
  en: { first: () => import("texts:en-first"), later: () => import("texts:en-later") },
  de: { first: () => import("texts:de-first"), later: () => import("texts:de-later") },
  fr: { first: () => import("texts:fr-first"), later: () => import("texts:fr-later") },
};

const texts: Record<Language, Record<string, string>> = { en: {}, de: {}, fr: {} };
let wanted: Language = "en";
let needsLaterTexts = false;

export const language = signal<Language>("en");

export function t(key: Key, values: Values = {}): string {
  return texts[language.value][key]!.replace(/\{(\w+)\}/g, (_, name: string) => String(values[name] ?? "?"));
}

/** The texts that only code loaded on demand may use. */
export async function loadLaterTexts(): Promise<void> {
  needsLaterTexts = true;
  await Promise.all([load(language.peek(), "later"), load(wanted, "later")]);
}

/** For keys made from a code that the daemon sent, which may be newer than the catalogs. */
export function isKey(key: string): key is Key {
  return Object.hasOwn(texts[language.value], key);
}

export async function chooseLanguage(chosen: Language): Promise<void> {
  await show(chosen);
  remember("language", language.peek());
}

export async function startInPreferredLanguage(): Promise<void> {
  const wishes = [recall("language") ?? "", ...navigator.languages.map((tag) => tag.slice(0, 2))];
  const wish = wishes.find((code): code is Language => Object.hasOwn(LANGUAGES, code));
  // English is better than no page.
  await show(wish ?? "en").catch(() => show("en"));
}

async function show(next: Language): Promise<void> {
  wanted = next;
  try {
    await Promise.all([load(next, "first"), needsLaterTexts && load(next, "later")]);
    // A later choice may have overtaken it.
    if (wanted === next) language.value = document.documentElement.lang = next;
  } finally {
    if (wanted === next) wanted = language.peek();
  }
}

async function load(of: Language, part: "first" | "later"): Promise<void> {
  Object.assign(texts[of], (await CATALOGS[of][part]()).default);
}
