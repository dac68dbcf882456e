/** A benchmark's output: its figures, and its targets with their verdicts. */

const NAME_WIDTH = 64;

export function section(title: string): void {
  console.log(`\n${title}`);
}

export function figure(name: string, value: number, unit = ""): void {
  console.log(`  ${name.padEnd(NAME_WIDTH)} ${format(value)} ${unit}`);
}

type Bound = { atMost: number } | { atLeast: number };

/** A missed target is printed as such, and makes the run exit with 1. */
export function target(name: string, value: number, bound: Bound, unit = "×"): void {
  const [met, goal] =
    "atMost" in bound
      ? [value <= bound.atMost, `at most ${bound.atMost}`]
      : [value >= bound.atLeast, `at least ${bound.atLeast}`];
  if (!met) process.exitCode = 1;
  figure(name, value, `${unit}  ${met ? "met" : "MISSED"}: ${goal}`);
}

function format(value: number): string {
  const digits =
    Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString("en-US", digits).padStart(10);
}
