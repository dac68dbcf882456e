import { stem, words } from "./terms.ts";

// General English and computing words only: nothing here is particular to one API.

export type Action = "list" | "read" | "create" | "update" | "delete";

/** Verbs that say which kind of operation is wanted, and nothing about its subject. */
const PLAIN_VERBS: Record<Action, string> = {
  list: "list which find browse enumerate",
  read: "get read retrieve fetch show see view look what who how why when where return inspect",
  create: "create add make new register start open generate record",
  update: "update change edit modify set rename replace patch turn switch configure adjust",
  delete: "delete remove destroy drop erase discard",
};

/** Verbs that imply a kind, and are worth finding for themselves too. */
const TELLING_VERBS: Record<Action, string> = {
  list: "search",
  read: "download export",
  create: "upload submit post insert issue send invite give apply assign attach block move run",
  update: "enable disable toggle",
  delete: "revoke clear detach",
};

/** A word in a query also finds the others of its group, at a discount. */
const SYNONYMS = [
  ...Object.values(PLAIN_VERBS).map((verbs) => verbs.split(" ").slice(0, 4).join(" ")),
  "clear purge flush invalidate evict",
  "enable activate",
  "disable deactivate pause suspend",
  "verify validate valid check test",
  "run execute invoke trigger",
  "download export",
  "upload import",
  "send email mail",
  "move transfer",
  "apply assign allocate attach link",
  "invite member",
  "block ban deny firewall",
  "ban suspend",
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
  "restart reboot",
  "stop cancel abort",
  "comment note reply",
];

const byVerb = (table: Record<Action, string>) =>
  new Map(
    Object.entries(table).flatMap(([action, verbs]) =>
      verbs.split(" ").map((verb) => [stem(verb), action as Action] as const),
    ),
  );
const PLAIN = byVerb(PLAIN_VERBS);
const TELLING = byVerb(TELLING_VERBS);

const GROUPS = SYNONYMS.map((group) => group.split(" ").map(stem));

/** What a phrase asks for, judged by its leading verb. */
export function actionOf(phrase: string): Action | undefined {
  const text = phrase.replace(/^\s*(how (do|can) (i|we)|how to|i (want|need) to|please)\s+/i, "");
  const [first = "", second] = words(text);
  if (first === "set" && second === "up") return "create";
  // "See if" asks for a test, which may well be a POST.
  if (second === "if" || second === "whether") return undefined;
  return PLAIN.get(stem(first)) ?? TELLING.get(stem(first));
}

export const isPlainVerb = (term: string): boolean => PLAIN.has(term);

export function synonymsOf(term: string): string[] {
  return GROUPS.filter((group) => group.includes(term)).flatMap((group) =>
    group.filter((other) => other !== term),
  );
}
