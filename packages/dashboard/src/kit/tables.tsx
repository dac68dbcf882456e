import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount, formatPercent } from "./format.ts";
import { Empty } from "./states.tsx";

export interface Column<Row> {
  header: string;
  cell: (row: Row, index: number) => ComponentChildren;
  /** Right-aligned and never wrapped: for figures and buttons. */
  end?: boolean;
  /** Breaks anywhere, and has a line to itself on a phone: for paths, names and expressions. */
  wide?: boolean;
}

const classOf = ({ end, wide }: Column<never>) => (end ? "end" : wide ? "wide" : undefined);

/** Lays each row out as a block of labelled values while the columns do not fit side by side. */
function StackIfTight({ children }: { children: ComponentChildren }) {
  const ref = useRef<HTMLDivElement>(null);
  function fit() {
    const box = ref.current;
    if (!box) return;
    // If the page shrank while this measures, a browser without scroll anchoring would jump.
    box.style.height = `${box.offsetHeight}px`;
    box.classList.remove("stacked");
    box.classList.toggle("stacked", box.scrollWidth > box.clientWidth);
    box.style.height = "";
  }
  useLayoutEffect(fit);
  useLayoutEffect(() => {
    // A cell may also grow by itself, once it has loaded something.
    const observer = new ResizeObserver(() => requestAnimationFrame(fit));
    for (const each of [ref.current, ref.current?.firstElementChild])
      each && observer.observe(each);
    return () => observer.disconnect();
  }, []);
  return <div ref={ref}>{children}</div>;
}

export function Table<Row>(props: {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  /** Needed when cells hold state and rows come and go. */
  rowKey?: (row: Row) => string;
  empty?: ComponentChildren;
}) {
  if (props.rows.length === 0) return <>{props.empty ?? <Empty title="Nothing here yet" />}</>;
  return (
    <StackIfTight>
      <table aria-label={props.label}>
        <thead>
          <tr>
            {props.columns.map((column) => (
              <th key={column.header} scope="col" class={classOf(column)}>
                {column.header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {props.rows.map((row, index) => (
            <tr key={props.rowKey?.(row) ?? index}>
              {props.columns.map((column) => (
                <td key={column.header} class={classOf(column)} data-label={column.header}>
                  {column.cell(row, index)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </StackIfTight>
  );
}

export interface TopItem {
  key: string;
  label?: string;
  value: number;
}

/** A ranking with a bar behind each row. With `onSelect`, each row is a button. */
export function TopList(props: {
  items: readonly TopItem[];
  /** What the shares are of, which is more than the items shown. Null while it loads. */
  total: number | null;
  format?: (value: number) => string;
  onSelect?: (key: string) => void;
}) {
  const { items, total, format = formatCount, onSelect } = props;
  if (items.length === 0) return <Empty title="No data" />;
  return (
    <ol class="top-list">
      {items.map(({ key, label = key || "(none)", value }) => {
        const share = total ? Math.min(1, value / total) : 0;
        const content = (
          <>
            <span class="top-label" title={label}>
              {label}
            </span>
            <span>{format(value)}</span>
            <span class="top-share">{total ? formatPercent(share) : "–"}</span>
          </>
        );
        return (
          <li key={key} style={{ "--share": `${share * 100}%` }}>
            {onSelect ? (
              <button type="button" onClick={() => onSelect(key)}>
                {content}
              </button>
            ) : (
              <div>{content}</div>
            )}
          </li>
        );
      })}
    </ol>
  );
}
