import { serialise } from "../serialise.ts";

/**
 * Agents scan operations with `JSON.stringify(operation).includes(word)`, and one schema that
 * contains itself would end the scan. Such a value is written as a result is instead.
 */
export function letStringifyTakeCycles(
  maxLength: number,
  refOf: (value: object) => string | undefined,
  notices: Set<string>,
): void {
  const { stringify } = JSON;
  JSON.stringify = (value: unknown, ...rest: unknown[]) => {
    try {
      return Reflect.apply(stringify, JSON, [value, ...rest]);
    } catch (error) {
      if (!(error instanceof TypeError && error.message.includes("circular"))) throw error;
      notices.add(
        `JSON.stringify met a cycle. It marked it, and wrote at most ${maxLength} characters.`,
      );
      return serialise(value, maxLength, { nameOf: refOf }).json;
    }
  };
}
