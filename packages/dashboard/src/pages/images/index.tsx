import "./images.css";
import type { Report } from "@selvedge/analytics";
import { FITS, OUTPUT_FORMATS } from "@selvedge/image-url";
import { useEffect, useState } from "preact/hooks";
import {
  Async,
  Card,
  CopyButton,
  Empty,
  Form,
  may,
  Page,
  Select,
  Stack,
  setParams,
  TextField,
  useResource,
  useRoute,
  zoneApi,
} from "../../kit/index.ts";
import { Comparison } from "./comparison.tsx";
import { loadDescription, loadOriginal, loadPicture } from "./load.ts";
import {
  fullSizeUrl,
  type ImageOptions,
  imageUrl,
  mistakesIn,
  OPTION_NAMES,
  srcset,
} from "./url.ts";

const DEFAULTS: ImageOptions = { width: "800", format: "auto" };
const FORMATS = ["auto", ...OUTPUT_FORMATS.filter((format) => format !== "json")];
/** Each change costs an encode, so typing is given time to finish. */
const SETTLE_MS = 350;
const IMAGE_URL = /^\/(?:_edge|cdn-cgi)\/image\/[^/]+\/(.+)/;

const choices = (unset: string, values: readonly string[]) => [
  { value: "", label: unset },
  ...values,
];

/** The site's most requested images, whether they were asked for as they are or resized. */
async function popularSources(signal: AbortSignal): Promise<string[]> {
  if (!may("analytics:read")) return [];
  const types = ["jpeg", "png", "gif", "webp", "avif"].map((type) => `contentType=${type}`);
  const query = {
    since: "-24h",
    metrics: "requests",
    by: "path",
    filter: [...types, "status=200"],
    limit: 50,
  };
  const { rows } = await zoneApi<Report>("/analytics/http", { query, signal });
  const sources = rows.map(({ path }) =>
    String(path).replace(IMAGE_URL, (_, source) =>
      /^https?:/.test(source) ? source : `/${source}`,
    ),
  );
  return [...new Set(sources)];
}

function useSettled(value: string): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

export function ImagesPage() {
  const { params } = useRoute();
  const suggestions = useResource(popularSources).data ?? [];
  const source = params.get("source") ?? suggestions[0] ?? "";
  const options: ImageOptions = Object.fromEntries(
    [...OPTION_NAMES, "more" as const].map((name) => [name, params.get(name) ?? DEFAULTS[name]]),
  );
  const mistakes = mistakesIn(options);
  const bind = (name: keyof ImageOptions | "source") => ({
    path: name,
    value: name === "source" ? source : (options[name] ?? ""),
    onChange: (value: string) => setParams({ source, [name]: value }, { replace: true }),
  });

  return (
    <Page
      title="Images"
      description="Try options on one of your images, then copy the URL into a page."
    >
      <div class="playground">
        <Card title="Options">
          <Form check={mistakes}>
            <TextField
              label="Source"
              hint="A path on your site, or a URL on an allowed origin."
              placeholder="/photos/denim.jpg"
              list="sources"
              mono
              {...bind("source")}
            />
            <datalist id="sources">
              {suggestions.map((path) => (
                <option key={path} value={path} />
              ))}
            </datalist>
            <div class="option-pairs">
              <TextField label="Width" type="number" min={1} {...bind("width")} />
              <TextField label="Height" type="number" min={1} {...bind("height")} />
              <Select label="Fit" options={choices("default", FITS)} {...bind("fit")} />
              <Select
                label="Gravity"
                options={choices("centre", ["auto", "face", "left", "right", "top", "bottom"])}
                {...bind("gravity")}
              />
              <Select label="Format" options={choices("default", FORMATS)} {...bind("format")} />
              <TextField label="Quality" placeholder="85, or auto" {...bind("quality")} />
              <TextField
                label="Sharpen"
                type="number"
                min={0}
                max={10}
                step="any"
                {...bind("sharpen")}
              />
              <TextField label="Blur" type="number" min={0} max={250} {...bind("blur")} />
            </div>
            <Select
              label="Rotate"
              options={choices("none", ["90", "180", "270"])}
              {...bind("rotate")}
            />
            <TextField
              label="More options"
              placeholder="saturation=0,flip=h"
              mono
              {...bind("more")}
            />
          </Form>
        </Card>
        {mistakes ? (
          <Card title="Result">
            <Empty title="Correct the options" />
          </Card>
        ) : source.trim() ? (
          <Result source={source} options={options} />
        ) : (
          <Card title="Result">
            <Empty title="Pick a source">
              {may("analytics:read") &&
                "Images that your site served today are suggested as you type."}
            </Empty>
          </Card>
        )}
      </div>
    </Page>
  );
}

function Result({ source, options }: { source: string; options: ImageOptions }) {
  const url = imageUrl(source, options);
  const [settledSource, settledUrl] = [useSettled(source), useSettled(url)];
  const before = useResource((signal) => loadOriginal(settledSource, signal), [settledSource]);
  const after = useResource((signal) => loadPicture(settledUrl, signal), [settledUrl]);
  const sizeUrl = useSettled(fullSizeUrl(source, options));
  const full = useResource((signal) => loadDescription(sizeUrl, signal), [sizeUrl]);
  const snippets = {
    URL: location.origin + url,
    ...(full.data && after.data && { srcset: srcset(source, options, full.data, after.data) }),
  };
  return (
    <Stack>
      <Card title="Result">
        <Async of={after}>
          {(result) => (
            <Async of={before}>
              {(original) => <Comparison before={original} after={result} />}
            </Async>
          )}
        </Async>
      </Card>
      {Object.entries(snippets).map(([name, text]) => (
        <Card
          key={name}
          title={name}
          actions={<CopyButton text={text}>{`Copy ${name}`}</CopyButton>}
        >
          <pre>{text}</pre>
        </Card>
      ))}
    </Stack>
  );
}
