export { bodyText, MAX_BODY_BYTES } from "./body-text.ts";
export { AttackScorer, type Explanation, type RequestScores } from "./scorer.ts";
export { ATTACK_CLASSES, type AttackClass, classOf, type Scores } from "./scores.ts";
