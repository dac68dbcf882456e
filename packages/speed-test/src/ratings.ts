import type { ClassificationName, Scores } from "@cloudflare/speedtest";

export const USES = { streaming: "Video streaming", gaming: "Online games", calls: "Video calls" };

export type Rating = ClassificationName;
export type Ratings = Partial<Record<keyof typeof USES, Rating>>;

const GRADES: Rating[] = ["bad", "poor", "average", "good", "great"];
/** On the AIM scale, the points that each grade above the first takes. */
const STEPS = { streaming: [15, 20, 40, 60], gaming: [5, 15, 25, 30], rtc: [5, 15, 25, 40] };
const POINTS_FOR_NO_LOSS = 10;

/**
 * The library scores a link whose packet loss was not measured like one that loses 5 to 25%.
 * Most sites have no TURN server, so here such a link counts as losing nothing.
 */
export function rate(scores: Scores, isLossMeasured: boolean): Ratings {
  const grade = (use: keyof typeof STEPS) => {
    const score = scores[use];
    // The library raises a negative sum to zero, so zero may stand for far less.
    if (!score || isLossMeasured || score.points === 0) return score?.classificationName;
    return GRADES[STEPS[use].filter((step) => score.points + POINTS_FOR_NO_LOSS >= step).length];
  };
  return { streaming: grade("streaming"), gaming: grade("gaming"), calls: grade("rtc") };
}
