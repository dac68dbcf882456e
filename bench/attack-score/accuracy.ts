import { execFileSync } from "node:child_process";
import { existsSync, globSync } from "node:fs";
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
  const richText = sharedPath("data", "rich-text");
  const missing = [harmless, richText].filter((path) => !existsSync(path));
  if (missing.length > 0) {
    section(`Accuracy was not measured: it needs ${missing.join(" and ")}`);
    return;
  }
  const documents = globSync(`${richText}/*/`)
    .sort()
    .flatMap((folder) => ["--documents", folder]);
  const output = execFileSync(
    "cargo",
    [...trainer, "test", "--json", "--harmless", harmless, ...documents],
    {
      cwd: new URL("../../wasm", import.meta.url),
      encoding: "utf8",
    },
  );
  const {
    real,
    generated,
    sqli,
    xss,
    rce,
    "with-code": withCode,
    ...posts
  }: Record<"real" | "generated" | "sqli" | "xss" | "rce" | "with-code", Row> = JSON.parse(output);
  const kinds = { sqli, xss, rce };

  section("Held-out harmless values that score 20 or less");
  const flagged = (name: string, row: Omit<Row, "groups" | "mostlyRight">, atMost?: number) => {
    if (atMost === undefined) figure(`${name}, of ${row.values}`, row.flagged, "%");
    else target(`${name}, of ${row.values}`, row.flagged, { atMost }, "%");
    figure("  libinjection", row.libinjection, "%");
  };
  const sources: Row[] = Object.values(posts);
  flagged("real plain values", real, 0);
  flagged("generated hard cases", generated, 0.3);
  flagged(
    "real rich text",
    {
      values: sum(sources, "values"),
      flagged: mean(sources, "flagged", "values"),
      libinjection: mean(sources, "libinjection", "values"),
    },
    0.1,
  );
  flagged("real rich text with blocks of code", withCode);

  section("Held-out attack families that score 20 or less");
  for (const [name, row] of Object.entries(kinds)) {
    figure(
      `${name}: ${row.groups} families, ${row.mostlyRight} of them over 90%`,
      row.flagged,
      "%",
    );
    figure("  libinjection", row.libinjection, "%");
  }
  target(
    "mean over all families",
    mean(Object.values(kinds), "flagged", "groups"),
    { atLeast: 95 },
    "%",
  );
}

function sum(rows: Row[], column: keyof Row): number {
  return rows.reduce((total, row) => total + row[column], 0);
}

function mean(rows: Row[], column: keyof Row, weight: keyof Row): number {
  return rows.reduce((total, row) => total + row[column] * row[weight], 0) / sum(rows, weight);
}
