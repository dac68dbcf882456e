import type { Dataset, EventOf } from "../dataset.ts";
import { firewall } from "./firewall.ts";
import { http } from "./http.ts";
import { speed } from "./speed.ts";
import { vitals } from "./vitals.ts";

const definitions = { http, firewall, speed, vitals };

export type DatasetName = keyof typeof definitions;
export type AnalyticsEvent<D extends DatasetName> = EventOf<(typeof definitions)[D]>;

export const datasets: Readonly<Record<DatasetName, Dataset>> = definitions;
export const DATASET_NAMES = Object.keys(definitions) as [DatasetName, ...DatasetName[]];
