import {
  BarController,
  BarElement,
  CategoryScale,
  type ChartConfiguration,
  Chart as ChartJs,
  type ChartType,
  Filler,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import { useEffect, useRef } from "preact/hooks";
import { useStore } from "./store.ts";
import { theme } from "./theme.ts";

ChartJs.register(BarController, BarElement, LineController, LineElement, PointElement);
ChartJs.register(CategoryScale, LinearScale, Filler, Legend, Tooltip);
ChartJs.defaults.set({
  animation: false,
  maintainAspectRatio: false,
  plugins: {
    legend: {
      position: "bottom",
      labels: { usePointStyle: true, pointStyle: "circle", boxHeight: 7, padding: 16 },
    },
    tooltip: { padding: 10, boxPadding: 4, usePointStyle: true },
  },
});

/** Series colours that read well on both themes. */
export const COLORS = {
  indigo: "#5b6cf0",
  green: "#1fa97a",
  teal: "#5ccfbb",
  sky: "#4aa8e8",
  amber: "#f0a830",
  orange: "#e8763a",
  red: "#e04b59",
  violet: "#a578e8",
  grey: "#98a1b5",
} as const;

/** Any Chart.js chart, themed. `label` is what a screen reader gets in its place. */
export function Chart<Type extends ChartType>(props: {
  label: string;
  config: ChartConfiguration<Type>;
  height?: number;
}) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const chart = useRef<ChartJs<Type>>(null);
  const activeTheme = useStore(theme);

  useEffect(() => {
    if (!canvas.current) return;
    // A canvas cannot use CSS variables, so the theme's colours are read from its own style.
    const { color, borderTopColor, fontFamily } = getComputedStyle(canvas.current);
    ChartJs.defaults.set({ color, borderColor: borderTopColor, font: { family: fontFamily } });
    // Chart.js writes those colours into the options that it is given, so it gets copies.
    const options = { ...props.config.options };
    const created = new ChartJs(canvas.current, {
      ...props.config,
      options,
    } as typeof props.config);
    chart.current = created;
    return () => created.destroy();
  }, [activeTheme, props.config.type]);

  useEffect(() => {
    if (!chart.current) return;
    const { data, options } = props.config;
    // Series that were hidden through the legend stay hidden when new data arrives.
    const previous = chart.current.data.datasets;
    const datasets = data.datasets.map((next) =>
      Object.assign(previous.find(({ label }) => label === next.label) ?? {}, next),
    );
    Object.assign(chart.current, { data: { ...data, datasets }, options: { ...options } });
    chart.current.update();
  }, [props.config]);

  return (
    <div class="chart" style={{ height: `${props.height ?? 230}px` }}>
      <canvas ref={canvas} role="img" aria-label={props.label} />
    </div>
  );
}
