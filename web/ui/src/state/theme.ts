import { effect, signal } from "@preact/signals";
import { recall, remember } from "./storage";

export const THEMES = ["system", "light", "dark"] as const;

export const theme = signal(THEMES.find((name) => name === recall("theme")) ?? "system");

effect(() => {
  document.documentElement.dataset.theme = theme.value;
  remember("theme", theme.value);
});
