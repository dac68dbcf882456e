import type { Operation } from "./archive.ts";

const segmentsOf = (path: string) => path.split("/").filter(Boolean);
const isTemplate = (segment: string) => segment.includes("{");

/** Whether a segment such as `{name}.json` can stand for `actual`. */
function fits(segment: string, actual: string): boolean {
  if (!isTemplate(segment)) return segment === actual;
  const prefix = segment.slice(0, segment.indexOf("{"));
  const suffix = segment.slice(segment.lastIndexOf("}") + 1);
  return actual.startsWith(prefix) && actual.endsWith(suffix);
}

/** The operation that serves a concrete path or a template. Fixed segments beat parameters. */
export function findOperation(
  operations: Operation[],
  method: string,
  path: string,
): Operation | undefined {
  const actual = segmentsOf(path.replace(/\?.*/s, ""));
  let best: { operation: Operation; shape: string } | undefined;
  for (const operation of operations) {
    if (operation.method !== method) continue;
    if (operation.path === path) return operation;
    const segments = segmentsOf(operation.path);
    if (segments.length !== actual.length) continue;
    if (!segments.every((segment, at) => fits(segment, actual[at] ?? ""))) continue;
    const shape = segments.map((segment) => (/^\{[^{]*\}$/.test(segment) ? 0 : 1)).join("");
    if (!best || shape > best.shape) best = { operation, shape };
  }
  return best?.operation;
}

/** These bound the time that one suggestion takes. */
const MAX_COMPARED = { segments: 12, characters: 48 };
const WRONG_METHOD_COST = 0.25;
/** Above a near miss in spelling, or `/zones/{id}` would be nearest to every typo. */
const PARAMETER_COST = 0.3;

/** The operations that a mistaken method or path most likely meant, nearest first. */
export function nearestOperations(
  operations: Operation[],
  method: string,
  path: string,
  limit = 3,
): Operation[] {
  const actual = segmentsOf(path.toLowerCase())
    .slice(0, MAX_COMPARED.segments)
    .map((segment) => segment.slice(0, MAX_COMPARED.characters));
  const costs = new Map<string, number>();
  const segmentCost = (segment: string, other: string) => {
    if (isTemplate(segment)) return /[\d{]/.test(other) ? 0 : PARAMETER_COST;
    const key = `${segment}/${other}`;
    const cost = costs.get(key) ?? spellingCost(segment, other);
    costs.set(key, cost);
    return cost;
  };
  return operations
    .map((operation) => ({
      operation,
      cost:
        editDistance(segmentsOf(operation.path.toLowerCase()), actual, segmentCost) +
        (operation.method === method ? 0 : WRONG_METHOD_COST),
    }))
    .sort((a, b) => a.cost - b.cost)
    .slice(0, limit)
    .map(({ operation }) => operation);
}

/** Past this share of wrong letters, a name is no near miss. */
const MAX_MISSPELLING = 0.45;

/** The one of `names` that `written` most likely meant, if any is near. */
export function nearestName(written: string, names: string[]): string | undefined {
  const bare = (name: string) =>
    name.slice(0, MAX_COMPARED.characters).toLowerCase().replace(/[-_]/g, "");
  const [best] = names
    .map((name) => ({ name, cost: spellingCost(bare(name), bare(written)) }))
    .sort((a, b) => a.cost - b.cost);
  return best && best.cost <= MAX_MISSPELLING ? best.name : undefined;
}

function spellingCost(a: string, b: string): number {
  const edits = editDistance([...a], [...b], (x, y) => (x === y ? 0 : 1));
  const share = edits / Math.max(a.length, b.length);
  return a.includes(b) || b.includes(a) ? share / 2 : share;
}

function editDistance(a: string[], b: string[], replace: (x: string, y: string) => number): number {
  let row = Array.from({ length: b.length + 1 }, (_, at) => at);
  for (const [i, x] of a.entries()) {
    const next = [i + 1];
    for (const [j, y] of b.entries()) {
      const skip = Math.min(next[j] ?? 0, row[j + 1] ?? 0) + 1;
      next.push(Math.min(skip, (row[j] ?? 0) + replace(x, y)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

/** A sentence for an error message, or nothing where there is nothing to suggest. */
export function suggestOperations(operations: Operation[], method: string, path: string): string {
  const nearest = nearestOperations(operations, method, path);
  if (nearest.length === 0) return "";
  return `Nearest operations: ${nearest.map((one) => `${one.method} ${one.path}`).join(", ")}`;
}
