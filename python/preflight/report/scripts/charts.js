// The charts, as Vega-Lite specifications. Each has its figures in a table for touch and keyboard.
const FORECAST_DAYS = 7;
const CHART_HEIGHT = 220;
const CHART_ROW_HEIGHT = 30;
const MAX_LABEL_WIDTH = 130;
// Colours are CSS variables, so that they follow dark mode and print.
const COLORS = {
  accent: "var(--accent)",
  good: "var(--success)",
  bad: "var(--danger)",
  event: "var(--warning)",
  text: "var(--text)",
};
const CHART_CONFIG = {
  aria: false,
  background: null,
  font: "system-ui, sans-serif",
  view: { stroke: null },
  text: { color: COLORS.text, fontSize: 12 },
  axis: {
    domain: false,
    ticks: false,
    tickCount: 4,
    gridColor: "var(--border)",
    labelColor: "var(--text-muted)",
    labelFontSize: 12,
    labelPadding: 6,
    labelOverlap: true,
    labelSeparation: 8,
    titleColor: "var(--text-muted)",
    titleFontSize: 12,
    titleFontWeight: "normal",
  },
};

// A chart is drawn once its container is in the document and has a width.
const pendingCharts = [];
let drawnCharts = [];

/** Draws the pending charts, and releases those that have left the document. */
async function drawCharts() {
  for (const { container, view } of drawnCharts) if (!container.isConnected) view.finalize();
  drawnCharts = drawnCharts.filter(({ container }) => container.isConnected);
  for (const { container, specification } of pendingCharts.splice(0)) {
    // `ast` interprets expressions, since the content security policy forbids compiling them.
    const options = { actions: false, ast: true, renderer: "svg", config: CHART_CONFIG };
    const { view } = await vegaEmbed(container, specification, options);
    // The container has the label, and the table has the figures.
    container.querySelector("svg").ariaHidden = "true";
    drawnCharts.push({ container, view });
  }
}

/** Returns a chart of the Vega-Lite `layers`, above `caption` and a table of `rows` by `columns`. */
function renderChart({ caption, layers, rows, columns, height = CHART_HEIGHT }) {
  const container = createElement("div", { class: "chart", role: "img", "aria-label": caption });
  // Vega-Lite adds properties to rows, and its tooltip shows this one.
  const values = rows.map((row) => ({
    ...row,
    tooltip: Object.fromEntries(columns.map((column) => [column.title, column.render(row)])),
  }));
  const specification = {
    width: "container",
    height,
    autosize: { type: "fit-x", contains: "padding" },
    data: { values },
    layer: layers.filter(Boolean),
  };
  pendingCharts.push({ container, specification });
  return createElement(
    "figure",
    {},
    container,
    createElement("figcaption", { class: "muted" }, caption),
    createElement(
      "details",
      {},
      createElement("summary", {}, "Show the figures"),
      renderTable(columns, rows),
    ),
  );
}

/** Returns a layer of `mark` with `encoding`, whose tooltip shows the row's figures. */
function makeLayer(mark, encoding) {
  return { mark: { ...mark, tooltip: { signal: "datum.tooltip" } }, encoding };
}

function encodeNumber(field, options) {
  return { field, type: "quantitative", title: null, ...options };
}

function encodeDate(field) {
  const axis = { format: "%-d %b", tickCount: 6, grid: false };
  return { field, type: "temporal", title: null, scale: { type: "utc" }, axis };
}

/** Returns an axis with one band for each row, labelled with the start of its `label`. */
function encodeRowLabels(rows) {
  // Labels may repeat, so the band is the row's index.
  const labelExpr = `${JSON.stringify(rows.map((row) => row.label))}[datum.value]`;
  const axis = {
    labelExpr,
    labelLimit: MAX_LABEL_WIDTH,
    labelOverlap: false,
    tickCount: rows.length,
  };
  return { field: "index", type: "ordinal", title: null, axis };
}

/**
 * Returns a bar for each of `days`, which have `date`, `results` and `spend`. `forecast` is next
 * week's total as `low`, `expected` and `high`. `events` are rows of `calendar_events`.
 */
function renderDailyChart(resultName, days, forecast, events = []) {
  const [firstDate, lastDate] = [days[0].date, days.at(-1).date];
  const endDate = addDays(lastDate, forecast ? FORECAST_DAYS + 1 : 1);
  const visibleEvents = events
    .filter((event) => event.end_date >= firstDate && event.start_date < endDate)
    .map((event) => ({
      name: event.event,
      start: [event.start_date, firstDate].sort().at(-1),
      end: [addDays(event.end_date, 1), endDate].sort()[0],
    }));
  const eventLayer = (mark, encoding) => ({ data: { values: visibleEvents }, mark, encoding });
  const forecastLayer = (mark, encoding) => ({
    data: { values: [{ start: addDays(lastDate, 1), end: endDate }] },
    mark,
    encoding: { x: encodeDate("start"), x2: { field: "end" }, ...encoding },
  });
  const perDay = (total) => ({ datum: total / FORECAST_DAYS, type: "quantitative" });
  const captions = [
    `${capitalize(resultName)} a day.`,
    forecast && "The band is next week's 80% range at the present spend, as a daily average.",
  ];
  return renderChart({
    caption: captions.filter(Boolean).join(" "),
    rows: days.map((day) => ({ ...day, next_date: addDays(day.date, 1) })),
    columns: [
      makeTextColumn("Day", "date", (day) => formatDate(day.date)),
      makeNumberColumn(capitalize(resultName), "results", formatCount),
      makeNumberColumn("Spend", "spend", formatMoney),
    ],
    layers: [
      visibleEvents.length > 0 &&
        eventLayer(
          { type: "rect", color: COLORS.event, opacity: 0.15 },
          { x: encodeDate("start"), x2: { field: "end" } },
        ),
      makeLayer(
        { type: "bar", color: COLORS.accent, stroke: "var(--background)", orient: "vertical" },
        {
          x: encodeDate("date"),
          x2: { field: "next_date" },
          y: encodeNumber("results"),
          y2: { datum: 0 },
        },
      ),
      forecast &&
        forecastLayer(
          { type: "rect", color: COLORS.accent, opacity: 0.25 },
          { y: perDay(forecast.low), y2: perDay(forecast.high) },
        ),
      forecast &&
        forecastLayer(
          { type: "rule", color: COLORS.accent, strokeWidth: 2 },
          { y: perDay(forecast.expected) },
        ),
      visibleEvents.length > 0 &&
        eventLayer(
          { type: "text", align: "left", y: -8, limit: MAX_LABEL_WIDTH },
          { x: encodeDate("start"), text: { field: "name" } },
        ),
    ],
  });
}

/** Returns a waterfall from `start` through the `contribution` of each of `steps`. */
function renderWaterfallChart({ caption, start, steps, formatValue, isLowerBetter }) {
  let total = start;
  const rows = steps.map(({ label, contribution }, index) => ({
    index,
    label,
    from: total,
    to: (total += contribution),
    text: `${contribution < 0 ? "−" : "+"}${formatValue(Math.abs(contribution))}`,
    color: contribution < 0 === isLowerBetter ? COLORS.good : COLORS.bad,
  }));
  const y = encodeRowLabels(rows);
  const x = encodeNumber("from", { scale: { zero: false } });
  const color = { field: "color", type: "nominal", scale: null };
  return renderChart({
    caption,
    rows,
    height: CHART_ROW_HEIGHT * rows.length,
    columns: [makeTextColumn("Cause", "label"), makeNumberColumn("Contribution", "text", String)],
    layers: [
      makeLayer({ type: "bar", height: 18 }, { y, x, x2: { field: "to" }, color }),
      makeLayer({ type: "text", x: "width", dx: 8, align: "left" }, { y, text: { field: "text" } }),
    ],
  });
}

/** Returns the estimates of `ads`, which share a goal, on one axis with their benchmarks. */
function renderIntervalChart(caption, ads) {
  const [{ goal }] = ads;
  const rows = ads.map(({ name, estimate, estimate_low, estimate_high, benchmark }, index) => {
    return { index, label: name, goal, estimate, estimate_low, estimate_high, benchmark };
  });
  const y = encodeRowLabels(rows);
  const axis = { format: pageData.taskUnits[goal] === "fraction" ? "~%" : undefined };
  const encodeValue = (field) => encodeNumber(field, { title: formatGoalName(goal), axis });
  const formatValue = (value) => formatTaskValue(value, goal);
  return renderChart({
    caption,
    rows,
    height: CHART_ROW_HEIGHT * rows.length,
    columns: [
      makeTextColumn("Ad", "label"),
      makeNumberColumn(`Estimated ${formatGoalName(goal)}`, "estimate", formatValue),
      { title: "80% range", render: formatInterval },
      makeNumberColumn("Benchmark", "benchmark", formatValue),
    ],
    layers: [
      makeLayer(
        { type: "bar", height: 10, cornerRadius: 5, color: COLORS.accent, opacity: 0.35 },
        { y, x: encodeValue("estimate_low"), x2: { field: "estimate_high" } },
      ),
      makeLayer(
        { type: "tick", size: CHART_ROW_HEIGHT, thickness: 2, color: COLORS.text, opacity: 1 },
        { y, x: encodeValue("benchmark") },
      ),
      makeLayer(
        { type: "circle", size: 120, color: COLORS.accent, opacity: 1 },
        { y, x: encodeValue("estimate") },
      ),
    ],
  });
}

/**
 * Returns a line of `expected` inside a band from `conversions_low` to `conversions_high`, along
 * the encoding `x`. The rows' `marked` values are drawn as dots.
 */
function renderBandChart({ caption, rows, columns, x, title }) {
  const encodeValue = (field) => encodeNumber(field, { title });
  return renderChart({
    caption,
    rows,
    columns,
    layers: [
      rows.some((row) => row.conversions_low != null) && {
        mark: { type: "area", color: COLORS.accent, opacity: 0.2 },
        encoding: { x, y: encodeValue("conversions_low"), y2: { field: "conversions_high" } },
      },
      { mark: { type: "line", color: COLORS.accent }, encoding: { x, y: encodeValue("expected") } },
      makeLayer(
        { type: "circle", size: 40, color: COLORS.accent },
        { x, y: encodeValue("expected") },
      ),
      makeLayer(
        { type: "circle", size: 110, color: COLORS.text, opacity: 1 },
        { x, y: encodeValue("marked") },
      ),
    ],
  });
}
