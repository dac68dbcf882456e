import { type AnyNode, type Node, type Program, parse } from "acorn";
import { full } from "acorn-walk";
import { transform } from "sucrase";
import { MAX_CODE_LENGTH } from "../limits.ts";
import { unfence } from "./fences.ts";

/** Code that cannot run, with the line to blame. */
export class ScriptError extends Error {
  readonly line: number | undefined;

  constructor(message: string, line?: number) {
    super(message);
    this.line = line;
  }
}

/** Replaces `remove` characters at `at`. No edit adds or removes a line. */
interface Edit {
  at: number;
  insert: string;
  remove?: number;
}

/** Called at the top of every loop body. The guest's version throws once the time is up. */
const TICK = "$codemode_tick";

/**
 * Turns what an agent wrote into a module whose default export runs it. That may be a function,
 * bare statements whose last expression is the result, or either in Markdown fences.
 * Line numbers stay as they were.
 */
export function compileScript(code: string): string {
  if (code.length > MAX_CODE_LENGTH) {
    throw new ScriptError(
      `The code has ${code.length} characters; the limit is ${MAX_CODE_LENGTH}.`,
    );
  }
  const { source, program } = read(code);
  const edits = [...guardLoops(program), ...returnLastValue(program, source)].sort(
    (a, b) => a.at - b.at,
  );
  let body = "";
  let copied = 0;
  for (const { at, insert, remove = 0 } of edits) {
    body += source.slice(copied, at) + insert;
    copied = at + remove;
  }
  return `export default async (${TICK}) => {${body}${source.slice(copied)}\n}`;
}

/** An object literal or an anonymous function is an expression only inside parentheses. */
function asStatements(text: string): string[] {
  const start = text.replace(/^[ \t]*\/\/.*$/gm, "").trimStart();
  const expression = `(${text.trimEnd().replace(/;$/, "")}\n)`;
  if (/^(async\s+)?function\s*\(/.test(start)) return [expression];
  return start.startsWith("{") ? [expression, text] : [text];
}

type SyntaxFault = SyntaxError & { loc?: { line: number }; pos?: number };

/** Removing types moves no line. */
const withoutTypes = (text: string) =>
  transform(text, {
    transforms: ["typescript"],
    disableESTransforms: true,
    keepUnusedImports: true,
  }).code;

function read(code: string): { source: string; program: Program } {
  let failure: unknown;
  const sources = asStatements(unfence(code));
  for (const written of sources) {
    // `get<Item>(id)` is valid JavaScript too, as two comparisons.
    const readings = /[^=]>\(/.test(written) ? [withoutTypes, String] : [String, withoutTypes];
    const faults: SyntaxFault[] = [];
    for (const reading of readings) {
      try {
        const source = reading(written);
        return { source, program: parseModule(source) };
      } catch (error) {
        faults.push(error as SyntaxFault);
      }
    }
    // The reading that got further is the one that was meant.
    failure = faults.reduce((a, b) => ((b.loc?.line ?? 0) > (a.loc?.line ?? 0) ? b : a));
  }
  const { message, loc, pos } = failure as SyntaxFault;
  if (pos !== undefined && pos >= (sources.at(-1) ?? "").trimEnd().length) {
    throw new ScriptError("SyntaxError: the code ends too early. A bracket may be left open.");
  }
  const reason = message.replace(/ \(\d+:\d+\)$/, "");
  throw new ScriptError(`SyntaxError: ${reason}`, loc?.line);
}

function parseModule(source: string): Program {
  return parse(source, {
    ecmaVersion: "latest",
    sourceType: "module",
    allowReturnOutsideFunction: true,
    allowHashBang: false,
    locations: true,
  });
}

const MODULE_SYNTAX = /^(Import(Declaration|Expression)|Export(Named|All)Declaration)$/;
const LOOP = /^(For|ForIn|ForOf|While|DoWhile)Statement$/;

function guardLoops(program: Program): Edit[] {
  const edits: Edit[] = [];
  full(program, (node) => {
    if (MODULE_SYNTAX.test(node.type)) {
      throw new ScriptError("Scripts have no modules: use the globals.", node.loc?.start.line);
    }
    if (!LOOP.test(node.type)) return;
    const { body } = node as Node & { body: Node };
    edits.push({ at: body.start, insert: `{${TICK}();` }, { at: body.end, insert: "}" });
  });
  return edits;
}

/** The guest calls the returned value if it is a function. */
function returnLastValue(program: Program, source: string): Edit[] {
  const statements = program.body.filter((node) => node.type !== "EmptyStatement");
  const exported = statements.find((node) => node.type === "ExportDefaultDeclaration");
  if (exported) {
    const keyword = source.indexOf("default", exported.start);
    return [
      { at: exported.start, insert: "const", remove: "export".length },
      { at: keyword, insert: "$codemode_main =", remove: "default".length },
      { at: program.end, insert: "\n;return $codemode_main" },
    ];
  }
  const last = statements.findLast((node) => node.type !== "FunctionDeclaration");
  const results = finalExpressions(last);
  if (results.length > 0) return results.map(({ start }) => ({ at: start, insert: "return " }));

  const final = statements.at(-1);
  if (!final) throw new ScriptError("There is no code to run.");
  const declared = final.type === "VariableDeclaration" ? final.declarations.at(-1) : final;
  const name =
    declared && "id" in declared && declared.id.type === "Identifier" && declared.id.name;
  return name ? [{ at: final.end, insert: `;return ${name}` }] : [];
}

/** The expression statements with which `statement` can end. */
function finalExpressions(statement: AnyNode | null | undefined): Node[] {
  switch (statement?.type) {
    case "ExpressionStatement":
      return [statement];
    case "BlockStatement":
      return finalExpressions(statement.body.at(-1));
    case "IfStatement":
      return [statement.consequent, statement.alternate].flatMap(finalExpressions);
    case "TryStatement":
      return [statement.block, statement.handler?.body].flatMap(finalExpressions);
    default:
      return [];
  }
}
