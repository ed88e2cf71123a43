import { signal } from "@preact/signals";
import { recall, remember } from "../state/storage";
import first from "./en";
import type later from "./en/later";

export type Key = keyof typeof first | keyof typeof later;
export type Values = Record<string, unknown>;

export const LANGUAGES = { en: "English", de: "Deutsch", fr: "Français" };
export type Language = keyof typeof LANGUAGES;

const english = { ...first } as Record<Key, string>;

const CATALOGS: Record<Language, () => Promise<{ default: Record<Key, string> }>> = {
  en: async () => ({ default: english }),
  de: () => import("./de"),
  fr: () => import("./fr"),
};

const catalog = signal<Record<Key, string>>(english);
export const language = signal<Language>("en");

export function t(key: Key, values: Values = {}): string {
  return catalog.value[key].replace(/\{(\w+)\}/g, (_, name: string) => String(values[name] ?? "?"));
}

/** The English texts that only code loaded on demand may use. The other languages come whole. */
export async function loadLaterTexts(): Promise<void> {
  Object.assign(english, (await import("./en/later")).default);
}

/** For keys made from a code that the daemon sent, which may be newer than the catalogs. */
export function isKey(key: string): key is Key {
  return Object.hasOwn(english, key);
}

export async function chooseLanguage(chosen: Language): Promise<void> {
  await show(chosen);
  remember("language", chosen);
}

export async function startInPreferredLanguage(): Promise<void> {
  const wishes = [recall("language") ?? "", ...navigator.languages.map((tag) => tag.slice(0, 2))];
  const wish = wishes.find((code): code is Language => Object.hasOwn(LANGUAGES, code));
  // English is better than no page.
  await show(wish ?? "en").catch(console.error);
}

async function show(next: Language): Promise<void> {
  catalog.value = (await CATALOGS[next]()).default;
  language.value = document.documentElement.lang = next;
}
