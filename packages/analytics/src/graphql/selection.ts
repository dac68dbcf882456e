import {
  GraphQLIncludeDirective,
  type GraphQLResolveInfo,
  GraphQLSkipDirective,
  getDirectiveValues,
  Kind,
  type SelectionNode,
  type SelectionSetNode,
} from "graphql";

/** How often each path, such as `count` or `sum_countryMap`, is selected under any alias. */
export type Selected = ReadonlyMap<string, number>;

/** Bounds the values that each row of the answer has at and below a path. */
export function widthOf(selected: Selected, prefix = ""): number {
  return selected
    .entries()
    .reduce((sum, [path, times]) => sum + (path.startsWith(prefix) ? times : 0), 0);
}

function isIncluded(node: SelectionNode, { variableValues }: GraphQLResolveInfo): boolean {
  return (
    getDirectiveValues(GraphQLSkipDirective, node, variableValues)?.if !== true &&
    getDirectiveValues(GraphQLIncludeDirective, node, variableValues)?.if !== false
  );
}

/** What the query asks of the field being resolved. The dimensions among it decide the grouping. */
export function selectedBy(info: GraphQLResolveInfo): Selected {
  const selected = new Map<string, number>();
  const walk = (set: SelectionSetNode | undefined, prefix: string) => {
    for (const node of set?.selections.filter((node) => isIncluded(node, info)) ?? []) {
      if (node.kind === Kind.FIELD) {
        const path = prefix + node.name.value;
        selected.set(path, (selected.get(path) ?? 0) + 1);
        walk(node.selectionSet, `${path}_`);
      } else {
        walk(
          (node.kind === Kind.FRAGMENT_SPREAD ? info.fragments[node.name.value] : node)
            ?.selectionSet,
          prefix,
        );
      }
    }
  };
  for (const field of info.fieldNodes) walk(field.selectionSet, "");
  return selected;
}
