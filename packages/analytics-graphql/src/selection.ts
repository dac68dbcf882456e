import {
  GraphQLIncludeDirective,
  type GraphQLResolveInfo,
  GraphQLSkipDirective,
  getDirectiveValues,
  Kind,
  type SelectionNode,
  type SelectionSetNode,
} from "graphql";

export interface Selected {
  /** Paths such as `count` and `sum_countryMap`, whatever their aliases. */
  paths: Set<string>;
  /** Bounds the values in each row of the answer. */
  size: number;
}

function isIncluded(node: SelectionNode, { variableValues }: GraphQLResolveInfo): boolean {
  return (
    getDirectiveValues(GraphQLSkipDirective, node, variableValues)?.if !== true &&
    getDirectiveValues(GraphQLIncludeDirective, node, variableValues)?.if !== false
  );
}

/** What the query asks of the field being resolved. The dimensions among it decide the grouping. */
export function selectedBy(info: GraphQLResolveInfo): Selected {
  const selected: Selected = { paths: new Set(), size: 0 };
  const walk = (set: SelectionSetNode | undefined, prefix: string) => {
    for (const node of set?.selections.filter((node) => isIncluded(node, info)) ?? []) {
      selected.size++;
      if (node.kind === Kind.FIELD) {
        selected.paths.add(prefix + node.name.value);
        walk(node.selectionSet, `${prefix}${node.name.value}_`);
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
