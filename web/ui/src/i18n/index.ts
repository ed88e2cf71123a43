import { signal } from "@preact/signals";
import { recall, remember } from "../state/storage";
import english from "./en";

export type Key = keyof typeof english;
export type Values = Record<string, unknown>;

export const LANGUAGES = { en: "English", de: "Deutsch", fr: "Français" };
export type Language = keyof typeof LANGUAGES;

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
