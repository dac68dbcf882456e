import { stem, words } from "./terms.ts";

// General English and computing words only: nothing here is particular to one API.

export type Action = "list" | "read" | "create" | "update" | "delete";

const VERBS: Record<Action, string> = {
  list: "list which search find browse enumerate",
  read: "get read retrieve fetch show see view look what who how download return inspect details",
  create: "create add make new register start open upload submit post insert generate record issue",
  update: "update change edit modify set rename replace patch turn switch configure adjust toggle",
  delete: "delete remove revoke cancel destroy drop erase clear discard",
};

/** A word in a query also finds the others of its group, at a discount. */
const SYNONYMS = [
  ...Object.values(VERBS).map((verbs) => verbs.split(" ").slice(0, 4).join(" ")),
  "clear purge flush invalidate evict",
  "enable activate",
  "disable deactivate pause suspend",
  "verify validate valid check test",
  "run execute invoke trigger",
  "download export",
  "upload import",
  "send email mail",
  "move transfer",
  "block ban deny firewall",
  "rotate roll regenerate",
  "search find query lookup",
  "site website domain zone",
  "image picture photo",
  "file document attachment",
  "user member person people someone",
  "customer client contact",
  "supplier vendor contact",
  "organization org company",
  "repository repo",
  "setting configuration config preference",
  "analytics statistics stats metrics traffic",
  "money funds balance",
  "invoice bill",
  "health healthy status",
  "certificate cert ssl tls",
  "database db",
];

const ACTIONS = new Map(
  Object.entries(VERBS).flatMap(([action, verbs]) =>
    verbs.split(" ").map((verb) => [stem(verb), action as Action] as const),
  ),
);

const GROUPS = SYNONYMS.map((group) => group.split(" ").map(stem));

/** What a phrase asks for, judged by its leading verb. */
export function actionOf(phrase: string): Action | undefined {
  const text = phrase.replace(/^\s*(how (do|can) (i|we)|how to|i (want|need) to|please)\s+/i, "");
  const [first = "", second] = words(text);
  if (first === "set" && second === "up") return "create";
  return ACTIONS.get(stem(first));
}

export const isVerb = (term: string): boolean => ACTIONS.has(term);

export function synonymsOf(term: string): string[] {
  return GROUPS.filter((group) => group.includes(term)).flatMap((group) =>
    group.filter((other) => other !== term),
  );
}
