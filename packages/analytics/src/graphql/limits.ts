import {
  type DocumentNode,
  GraphQLError,
  Kind,
  Lexer,
  type SelectionSetNode,
  Source,
  TokenKind,
} from "graphql";

/** Bounds the work of parsing and validation. The standard introspection query has about 200. */
export const MAX_TOKENS = 3000;
/** Open brackets of any kind. The parser, the validator and filters all recurse. */
export const MAX_DEPTH = 64;
/** Fields and spreads once fragments are expanded, which multiplies them. */
export const MAX_FIELDS = 1000;

const DEPTH_CHANGE: Partial<Record<TokenKind, number>> = { "{": 1, "[": 1, "}": -1, "]": -1 };

/** Runs before parsing. */
export function checkText(query: string): void {
  const lexer = new Lexer(new Source(query));
  let depth = 0;
  for (let tokens = 1; lexer.advance().kind !== TokenKind.EOF; tokens++) {
    depth += DEPTH_CHANGE[lexer.token.kind] ?? 0;
    if (depth > MAX_DEPTH)
      throw new GraphQLError(`The query is nested more than ${MAX_DEPTH} deep`);
    if (tokens > MAX_TOKENS) throw new GraphQLError(`The query has more than ${MAX_TOKENS} tokens`);
  }
}

/** Runs before validation, and ends on a cycle of fragments too. */
export function checkExpansion({ definitions }: DocumentNode): void {
  const fragments = new Map<string, SelectionSetNode>();
  const pending: (SelectionSetNode | undefined)[] = [];
  for (const node of definitions) {
    if (node.kind === Kind.FRAGMENT_DEFINITION) fragments.set(node.name.value, node.selectionSet);
    if (node.kind === Kind.OPERATION_DEFINITION) pending.push(node.selectionSet);
  }
  for (const set of pending) {
    for (const node of set?.selections ?? []) {
      pending.push(
        node.kind === Kind.FRAGMENT_SPREAD ? fragments.get(node.name.value) : node.selectionSet,
      );
    }
    if (pending.length - 1 > MAX_FIELDS) {
      throw new GraphQLError(
        `The query selects more than ${MAX_FIELDS} fields, with its fragments expanded`,
      );
    }
  }
}
