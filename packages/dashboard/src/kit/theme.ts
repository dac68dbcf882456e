import { createStore } from "./store.ts";

export type Theme = "light" | "dark";

const STORAGE_KEY = "selvedge.theme.v1";
const systemDark = matchMedia("(prefers-color-scheme: dark)");

function currentTheme(): Theme {
  const chosen = localStorage.getItem(STORAGE_KEY);
  if (chosen === "light" || chosen === "dark") return chosen;
  return systemDark.matches ? "dark" : "light";
}

/** The system's theme, until the person picks one. */
export const theme = createStore(currentTheme());

function applyTheme(): void {
  document.documentElement.style.colorScheme = currentTheme();
  theme.set(currentTheme());
}

export function toggleTheme(): void {
  localStorage.setItem(STORAGE_KEY, theme.get() === "dark" ? "light" : "dark");
  applyTheme();
}

systemDark.addEventListener("change", applyTheme);
applyTheme();
