import {
  type DocumentNode,
  type GraphQLSchema,
  getNullableType,
  Kind,
  parseType,
  TypeInfo,
  type VariableDefinitionNode,
  visit,
  visitWithTypeInfo,
} from "graphql";

type Values = Record<string, unknown>;

/**
 * Cloudflare does not check how variables are declared, and its own examples rely on that: they
 * declare `$filter: filter`, or nothing at all. So each variable of a one-operation document is
 * declared afresh, with the type of the place where it is used. Its value is still checked.
 */
export function redeclareVariables(
  schema: GraphQLSchema,
  document: DocumentNode,
  given: Values,
): { document: DocumentNode; values: Values } {
  const operation = document.definitions.find((node) => node.kind === Kind.OPERATION_DEFINITION);
  const declared = new Map(
    operation?.variableDefinitions?.map((node) => [node.variable.name.value, node]),
  );
  const definitions = new Map<string, VariableDefinitionNode>();
  const types = new Map<string, string>();
  const values = new Map<string, unknown>();
  const typeInfo = new TypeInfo(schema);

  const renamed = visit(
    document,
    visitWithTypeInfo(typeInfo, {
      VariableDefinition: () => null,
      Variable: {
        leave(node) {
          const name = node.name.value;
          const expected = typeInfo.getInputType();
          const original = declared.get(name);
          // Validation then reports the unknown argument, or the variable that has no value.
          if (!expected || (!original && !Object.hasOwn(given, name))) return undefined;
          const isRequired =
            original?.type.kind === Kind.NON_NULL_TYPE ||
            (expected !== getNullableType(expected) && typeInfo.getDefaultValue() === undefined);
          const type = `${getNullableType(expected)}${isRequired ? "!" : ""}`;
          // One variable may serve places of different types, such as the filters of two nodes.
          const alias =
            (types.get(name) ?? type) === type ? name : `${name}_as_${type.replace(/\W/g, "_")}`;
          const variable = { ...node, name: { ...node.name, value: alias } };
          types.set(alias, type);
          definitions.set(alias, {
            ...original,
            kind: Kind.VARIABLE_DEFINITION,
            variable,
            type: parseType(type, { noLocation: true }),
          });
          if (Object.hasOwn(given, name)) values.set(alias, given[name]);
          return variable;
        },
      },
    }),
  );
  const variableDefinitions = [...definitions.values()];
  return {
    document: visit(renamed, { OperationDefinition: (node) => ({ ...node, variableDefinitions }) }),
    values: Object.fromEntries(values),
  };
}
