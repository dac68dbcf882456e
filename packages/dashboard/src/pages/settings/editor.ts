import { splitLines } from "../../kit/format.ts";
import { fieldError } from "../../kit/problems.ts";

/** The part of JSON Schema that decides how a setting is edited. */
export interface Schema {
  type?: string;
  enum?: unknown[];
  items?: Schema;
  minimum?: number;
  maximum?: number;
}

/** How a setting's value becomes the text of a control, and back. */
export interface Editor {
  control: "choice" | "number" | "text" | "lines" | "json";
  choices?: string[];
  toText(value: unknown): string;
  fromText(text: string): unknown;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw fieldError("value", `This is not valid JSON: ${(error as SyntaxError).message}.`);
  }
}

export function editorFor(schema: Schema): Editor {
  const values = schema.type === "boolean" ? [true, false] : schema.enum;
  if (values) {
    const fromText = (text: string) => values.find((value) => String(value) === text);
    return { control: "choice", choices: values.map(String), toText: String, fromText };
  }
  if (schema.type === "integer" || schema.type === "number") {
    return { control: "number", toText: String, fromText: Number };
  }
  if (schema.type === "string") return { control: "text", toText: String, fromText: String };
  if (schema.type === "array" && schema.items?.type === "string") {
    return {
      control: "lines",
      toText: (value) => (value as string[]).join("\n"),
      fromText: splitLines,
    };
  }
  return {
    control: "json",
    toText: (value) => JSON.stringify(value, null, 2),
    fromText: parseJson,
  };
}
