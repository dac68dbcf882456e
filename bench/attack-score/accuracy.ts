import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { sharedPath } from "@selvedge/testing";
import { figure, section, target } from "../report.ts";

/** Percentages are of values that score 20 or less; each generated family weighs the same. */
interface Row {
  groups: number;
  mostlyRight: number;
  values: number;
  flagged: number;
  libinjection: number;
}

/** The shipped weights have seen everything, so this trains again with the test part held out. */
export function accuracy(): void {
  const trainer = "run --quiet --release --locked -p selvedge-attack-trainer --".split(" ");
  const harmless = sharedPath("data", "harmless-text");
  if (!existsSync(harmless)) {
    section(`Accuracy was not measured: it needs ${harmless}`);
    return;
  }
  const output = execFileSync("cargo", [...trainer, "test", "--json", "--harmless", harmless], {
    cwd: new URL("../../wasm", import.meta.url),
    encoding: "utf8",
  });
  const { real, generated, ...kinds }: Record<"real" | "generated" | "sqli" | "xss" | "rce", Row> =
    JSON.parse(output);

  section("Held-out harmless values that score 20 or less");
  for (const [name, row] of Object.entries({ real, "generated hard cases": generated })) {
    target(`${name}, of ${row.values}`, row.flagged, { atMost: 0.05 }, "%");
    figure("  libinjection", row.libinjection, "%");
  }

  section("Held-out attack families that score 20 or less");
  for (const [name, row] of Object.entries(kinds)) {
    figure(
      `${name}: ${row.groups} families, ${row.mostlyRight} of them over 90%`,
      row.flagged,
      "%",
    );
    figure("  libinjection", row.libinjection, "%");
  }
  const total = (of: (row: Row) => number) =>
    Object.values(kinds).reduce((sum, row) => sum + of(row), 0);
  const mean = total((row) => row.flagged * row.groups) / total((row) => row.groups);
  target("mean over all families", mean, { atLeast: 97 }, "%");
}
