import { useState } from "preact/hooks";
import {
  formatBytes,
  formatPercent,
  Notice,
  Segmented,
  Stat,
  Stats,
  useChoice,
} from "../../kit/index.ts";
import type { Picture } from "./load.ts";

const describe = ({ type, width, height }: Picture) =>
  `${type.replace("image/", "").toUpperCase()}, ${width} × ${height}`;

export function Comparison({ before, after }: { before: Picture; after: Picture }) {
  const [view, setView] = useChoice("view", ["side", "wipe"], "side");
  const saving = 1 - after.bytes / before.bytes;
  return (
    <>
      <Stats>
        <Stat label="Before" value={formatBytes(before.bytes)} hint={describe(before)} />
        <Stat label="After" value={formatBytes(after.bytes)} hint={describe(after)} />
        <Stat
          label={saving < 0 ? "Larger by" : "Smaller by"}
          value={formatPercent(Math.abs(saving))}
          hint={formatBytes(Math.abs(before.bytes - after.bytes))}
        />
      </Stats>
      {after.warning && <Notice tone="warn">{after.warning.replace(/cf-images 299 /g, "")}</Notice>}
      {view === "wipe" ? (
        <Wipe before={before} after={after} />
      ) : (
        <div class="pictures side-by-side">
          <img src={before.src} alt="Before" />
          <img src={after.src} alt="After" />
        </div>
      )}
      <div>
        <Segmented
          label="Comparison"
          value={view}
          options={[
            { value: "side", label: "Side by side" },
            { value: "wipe", label: "Slider" },
          ]}
          onChange={setView}
        />
      </div>
    </>
  );
}

function Wipe({ before, after }: { before: Picture; after: Picture }) {
  const [split, setSplit] = useState(50);
  return (
    <div class="pictures wipe" style={{ "--split": `${split}%`, maxWidth: `${after.width}px` }}>
      <img src={after.src} alt="After" />
      <img src={before.src} alt="Before" />
      <input
        type="range"
        aria-label="Before on the left, after on the right"
        value={split}
        onInput={(event) => setSplit(event.currentTarget.valueAsNumber)}
      />
    </div>
  );
}
