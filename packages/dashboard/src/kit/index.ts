export { ApiError, type ApiRequest, accountPath, api, apiFetch, zoneApi, zonePath } from "./api.ts";
export { type Action, type Resource, useAction, useResource } from "./async.ts";
export { Button, CopyButton, type Option, Segmented, saveFile } from "./buttons.tsx";
export { Chart, COLORS } from "./chart.tsx";
export { ConfirmButton, Dialog } from "./dialog.tsx";
export {
  addition,
  type Change,
  edited,
  replacement,
  saveDocument,
  settingChange,
  useDocument,
} from "./document.ts";
export { Checkbox, Field, FieldGroup, FileField, Select, TextArea, TextField } from "./fields.tsx";
export { FilterChips, type Filters, useFilters } from "./filters.tsx";
export { Form } from "./form.tsx";
export * from "./format.ts";
export { Badge, Card, Grid, Page, Row, Stack, Stat, Stats, type Tone } from "./layout.tsx";
export { fieldError, InputError } from "./problems.ts";
export * from "./report.tsx";
export * from "./report-views.tsx";
export { isAdmin, may } from "./session.ts";
export { useSetting, type ZoneSetting } from "./setting.ts";
export { Async, Empty, ErrorNotice, Loading, Notice } from "./states.tsx";
export { type Column, Table, type TopItem, TopList } from "./tables.tsx";
export { type Series, TimeChart } from "./time-chart.tsx";
export { type TimeRange, TimeRangePicker, useTimeRange, zoomTo } from "./time-range.tsx";
export { Toggle } from "./toggle.tsx";
export { setParams, useChoice, useParam, useRoute } from "./url-state.ts";
export { useView } from "./views.tsx";
