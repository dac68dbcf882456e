import { Moon, Sun } from "lucide-preact";
import { Button } from "./buttons.tsx";
import { useStore } from "./store.ts";
import { theme, toggleTheme } from "./theme.ts";

export function ThemeButton() {
  const isDark = useStore(theme) === "dark";
  const label = isDark ? "Use the light theme" : "Use the dark theme";
  return <Button variant="quiet" icon={isDark ? Sun : Moon} label={label} onClick={toggleTheme} />;
}
