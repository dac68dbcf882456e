import type { Span } from "./error.ts";
import type { Token } from "./lexer.ts";

export type LogicalOperator = "or" | "xor" | "and";

export type Operator =
  | "eq"
  | "ne"
  | "lt"
  | "le"
  | "gt"
  | "ge"
  | "contains"
  | "matches"
  | "wildcard"
  | "strict wildcard"
  | "bitwise_and";

/** A value in braces. `to` is `from` unless it is a range. */
export interface Member {
  readonly from: Token;
  readonly to: Token;
}

export type Node = Span &
  (
    | { kind: "literal"; token: Token }
    | { kind: "name"; token: Token }
    | { kind: "call"; name: Token; args: Node[] }
    | { kind: "index"; target: Node; key: Token }
    | { kind: "compare"; left: Node; operator: Operator; at: Span; right: Token }
    | { kind: "in-set"; left: Node; members: Member[] }
    | { kind: "in-list"; left: Node; list: Token }
    | { kind: "not"; operand: Node }
    | { kind: "logical"; operator: LogicalOperator; left: Node; right: Node }
  );

export type NodeOf<Kind extends Node["kind"]> = Extract<Node, { kind: Kind }>;
