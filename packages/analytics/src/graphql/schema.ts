import {
  assertEnumType,
  assertScalarType,
  buildSchema,
  type GraphQLSchema,
  valueFromASTUntyped,
} from "graphql";
import { datasets } from "../index.ts";
import { CONFIDENCE_TYPE, hasConfidence, sumsOf } from "./confidence.ts";
import {
  type Aggregate,
  capitalized,
  type Dimension,
  type Node,
  operatorsOf,
  typeNameOf,
} from "./node.ts";
import { SCALARS } from "./scalars.ts";

const block = (keyword: string, name: string, fields: string[]) =>
  `${keyword} ${name} {\n${fields.join("\n")}\n}`;
const described = (note: string | undefined, field: string) =>
  note ? `${JSON.stringify(note)} ${field}` : field;

function dimensionField(node: Node, name: string, dimension: Dimension): string {
  const stored =
    dimension.kind === "field" ? datasets[node.dataset].fields[dimension.field] : undefined;
  return described(
    dimension.kind === "constant" ? dimension.note : stored?.description,
    `${name}: ${dimension.type}!`,
  );
}

function aggregateField(name: string, aggregate: Aggregate): string {
  return described("note" in aggregate ? aggregate.note : undefined, `${name}: ${aggregate.type}!`);
}

function argumentTypes(node: Node): string[] {
  const filter = typeNameOf(node, "Filter_InputObject");
  const dimensions = Object.entries(node.dimensions);
  const conditions = dimensions.flatMap(([name, dimension]) =>
    operatorsOf(dimension).map(
      (suffix) =>
        `${name}${suffix}: ${suffix.endsWith("in") ? `[${dimension.type}!]` : dimension.type}`,
    ),
  );
  const sortKeys = Object.keys({ ...node.dimensions, ...node.aggregates });
  return [
    block("input", filter, [`AND: [${filter}!]`, `OR: [${filter}!]`, ...conditions]),
    block(
      "enum",
      typeNameOf(node, "OrderBy"),
      sortKeys.flatMap((key) => [`${key}_ASC`, `${key}_DESC`]),
    ),
  ];
}

function confidenceTypes(node: Node): string[] {
  const name = typeNameOf(node, "Confidence");
  const fields = ["level: float64!", "count: Confidence!"];
  const sums = sumsOf(node).map((sum) => `${sum}: Confidence!`);
  if (sums.length === 0) return [block("type", name, fields)];
  const sumName = typeNameOf(node, "SumConfidence");
  return [block("type", name, [...fields, `sum: ${sumName}`]), block("type", sumName, sums)];
}

function resultTypes(node: Node): string[] {
  const dimensions = Object.entries(node.dimensions).map(([name, dimension]) =>
    dimensionField(node, name, dimension),
  );
  if (!node.aggregates) return [block("type", typeNameOf(node), dimensions)];

  const types: string[] = [];
  const top: string[] = [];
  const sections = new Map([["dimensions", dimensions]]);
  const addTo = (section: string, field: string) =>
    sections.set(section, [...(sections.get(section) ?? []), field]);
  for (const [path, aggregate] of Object.entries(node.aggregates)) {
    const [section = "", name] = path.split("_");
    if (name) addTo(section, aggregateField(name, aggregate));
    else top.push(aggregateField(section, aggregate));
  }
  for (const [name, { key, dimension, sums }] of Object.entries(node.breakdowns ?? {})) {
    const element = typeNameOf(node, `${capitalized(name)}Elem`);
    types.push(
      block("type", element, [
        dimensionField(node, key, dimension),
        ...Object.keys(sums).map((sum) => `${sum}: uint64!`),
      ]),
    );
    addTo("sum", `${name}: [${element}!]!`);
  }
  for (const [section, fields] of sections) {
    const type = typeNameOf(node, capitalized(section));
    types.push(block("type", type, fields));
    top.push(`${section}: ${type}`);
  }
  if (hasConfidence(node)) {
    types.push(...confidenceTypes(node));
    top.push(`confidence(level: float64!): ${typeNameOf(node, "Confidence")}!`);
  }
  return [...types, block("type", typeNameOf(node), top)];
}

function nodeField(node: Node): string {
  const type = typeNameOf(node);
  return described(
    node.description,
    `${node.name}(filter: ${type}Filter_InputObject, limit: uint64! = 100, orderBy: [${type}OrderBy!]): [${type}!]!`,
  );
}

const FRAME = `
  type Query { viewer: viewer }
  type viewer {
    zones(filter: ZoneFilter_InputObject, limit: uint64): [zone!]!
    accounts(filter: AccountFilter_InputObject): [account!]!
  }
  input AccountFilter_InputObject { accountTag: string! }
  input ZoneFilter_InputObject { zoneTag: string, zoneTag_gt: string, zoneTag_in: [string!] }
  type Settings {
    availableFields: [string!]!
    enabled: bool!
    maxDuration: uint64!
    maxNumberOfFields: uint64!
    maxPageSize: uint64!
    notOlderThan: uint64!
  }`;

/** Cloudflare's schema, with its names, for the nodes that Selvedge has. */
export function createSchema(nodes: Node[]): GraphQLSchema {
  const scope = ["settings: ZoneSettings", ...nodes.map(nodeField)];
  const schema = buildSchema(
    [
      FRAME,
      CONFIDENCE_TYPE,
      ...Object.keys(SCALARS).map((name) => `scalar ${name}`),
      block("type", "zone", ["zoneTag: string!", ...scope]),
      block("type", "account", ["accountTag: string!", ...scope]),
      block(
        "type",
        "ZoneSettings",
        nodes.map(({ name }) => `${name}: Settings`),
      ),
      ...nodes.flatMap((node) => [...argumentTypes(node), ...resultTypes(node)]),
    ].join("\n"),
  );
  for (const [name, coerce] of Object.entries(SCALARS)) {
    const scalar = assertScalarType(schema.getType(name));
    scalar.coerceInputValue = coerce;
    scalar.coerceInputLiteral = (literal) => coerce(valueFromASTUntyped(literal));
  }
  // Cloudflare takes an order in quotes too, and its dashboard's queries, which people copy, have them.
  for (const node of nodes) {
    const order = assertEnumType(schema.getType(typeNameOf(node, "OrderBy")));
    order.coerceInputLiteral = (literal) => order.coerceInputValue(valueFromASTUntyped(literal));
  }
  return schema;
}
