import { decodeDocument, type Setting, timeLeft } from "@selvedge/contract/documents";
import { allows } from "@selvedge/contract/scopes";
import { z } from "zod";
import type { Env } from "../env.ts";
import {
  type CheckedSetting,
  type Feature,
  type Operation,
  operation,
  requireMatch,
  Tagged,
  ZONE,
} from "../http/index.ts";
import { updateDocument, zoneOf } from "../zone/client.ts";

function entrySchema<T>(value: z.ZodType<T>) {
  return z.object({
    id: z.string(),
    value,
    editable: z.boolean(),
    modified_on: z.iso.datetime().nullable(),
    time_remaining: z.number().optional().describe("Seconds until it ends, for one that does"),
  });
}

async function readEntry<T>(env: Env, setting: Setting<T>) {
  const stored = await zoneOf(env).read(setting.name);
  const value = decodeDocument(setting, stored);
  const leftMs = stored && value !== setting.initial ? timeLeft(setting, stored) : 0;
  const entry = {
    id: setting.id,
    value,
    editable: true,
    modified_on: stored ? new Date(stored.modifiedAt).toISOString() : null,
    ...(setting.lastsMs && { time_remaining: Math.ceil(leftMs / 1000) }),
  };
  return new Tagged(entry, stored?.revision ?? 0);
}

function operationsOf(setting: CheckedSetting<unknown>): Operation[] {
  const { id, area, title, description, schema, path = `settings/${id}` } = setting;
  const common = { path: `${ZONE}/${path}`, description, result: entrySchema(schema) };
  return [
    operation({
      ...common,
      id: `settings-get-${id}`,
      method: "GET",
      summary: `Get the ${title} setting`,
      scope: `${area}:read`,
      handle: ({ env }) => readEntry(env, setting),
    }),
    operation({
      ...common,
      id: `settings-change-${id}`,
      method: "PATCH",
      summary: `Change the ${title} setting`,
      scope: `${area}:write`,
      body: z.object({ value: schema }),
      async handle({ body, env, request }) {
        await setting.check?.(body.value, env);
        await updateDocument(env, setting, (_, revision) => {
          requireMatch(request, revision);
          return body.value;
        });
        return readEntry(env, setting);
      },
    }),
  ];
}

/** The routes of every feature's settings. */
export function settingsFeature(settings: CheckedSetting<unknown>[]): Feature {
  const list = operation({
    id: "settings-list",
    method: "GET",
    path: `${ZONE}/settings`,
    summary: "List the zone's settings",
    description: "Gives the settings that the caller may read, each with its JSON Schema.",
    scope: null,
    result: z.array(
      entrySchema(z.unknown()).extend({
        path: z.string().describe("Where it is changed, below the zone"),
        area: z.string(),
        title: z.string(),
        description: z.string(),
        default: z.unknown(),
        schema: z.record(z.string(), z.unknown()),
      }),
    ),
    handle: ({ env, principal: { scopes } }) =>
      Promise.all(
        settings
          .filter(({ area }) => allows(scopes, `${area}:read`))
          .map(async (setting) => ({
            ...(await readEntry(env, setting)).result,
            editable: allows(scopes, `${setting.area}:write`),
            path: setting.path ?? `settings/${setting.id}`,
            area: setting.area,
            title: setting.title,
            description: setting.description,
            default: setting.initial,
            schema: z.toJSONSchema(setting.schema, { unrepresentable: "any" }),
          })),
      ),
  });
  return { name: "Settings", operations: [list, ...settings.flatMap(operationsOf)] };
}
