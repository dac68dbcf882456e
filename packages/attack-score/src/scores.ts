export const ATTACK_CLASSES = ["attack", "likely_attack", "likely_clean", "clean"] as const;
export type AttackClass = (typeof ATTACK_CLASSES)[number];

/** Cloudflare's scale: 1 is almost certainly an attack, 99 almost certainly clean. */
export interface Scores {
  /** The lowest of the three below. */
  readonly score: number;
  readonly sqli: number;
  readonly xss: number;
  readonly rce: number;
  readonly class: AttackClass;
}

export const CLEANEST = 99;

export function classOf(score: number): AttackClass {
  if (score <= 20) return "attack";
  if (score <= 50) return "likely_attack";
  return score <= 80 ? "likely_clean" : "clean";
}

export function scoresOf(sqli = CLEANEST, xss = CLEANEST, rce = CLEANEST): Scores {
  const score = Math.min(sqli, xss, rce);
  return { score, sqli, xss, rce, class: classOf(score) };
}
