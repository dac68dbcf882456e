export { bodyText } from "./body-text.ts";
export { MAX_FORM_BYTES } from "./form-start.ts";
export { AttackScorer, type Explanation, type RequestScores } from "./scorer.ts";
export { ATTACK_CLASSES, type AttackClass, classOf, type Scores } from "./scores.ts";
export { MAX_BODY_BYTES } from "./values.ts";
