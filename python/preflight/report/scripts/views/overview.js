// The overview: last week, why it moved, whether the month will land, and what to do first.
const MAX_TOP_ACTIONS = 5;
const MAX_EXPANDED_ALERTS = 2;
const NO_DAILY_RESULTS = "History shows no recent week. Download results by day to see one here.";
const CHANGE_DIMENSIONS = { Funnel: "funnel", Campaigns: "campaign", Ads: "ad" };
const CHANGE_PERIODS = { "Last week": "week", "The month so far": "month" };

/** Returns the totals and ratios of `days` in the week that `weekIndex` counts back from the last. */
function sumWeek(days, weekIndex) {
  const rows = days.filter((day) => day.week_index === weekIndex);
  const [spend, clicks, conversions, revenue] = ["spend", "clicks", "conversions", "revenue"].map(
    (column) => sumColumn(rows, column),
  );
  const ratios = {
    cpa: divide(spend, conversions),
    cpc: divide(spend, clicks),
    roas: revenue ? divide(revenue, spend) : null,
  };
  return { spend, clicks, conversions, revenue: revenue || null, ...ratios };
}

function renderWeekFigures(days, event) {
  const [week, previousWeek] = [0, 1].map((weekIndex) => sumWeek(days, weekIndex));
  const firstDate = listValues(filterToScope(tables.coverage, true), "start_date").sort()[0];
  const hasTwoWeeks = firstDate <= addDays(days.at(-1).date, 1 - 2 * FORECAST_DAYS);
  // `direction` is the sign of a good change, or 0 if neither is better.
  const renderMetric = (label, key, format, direction) => {
    const change = hasTwoWeeks ? divide(week[key], previousWeek[key]) : null;
    const tone = ["bad", "", "good"][1 + Math.sign(direction * Math.round(100 * (change - 1)))];
    const comparison = change != null && [
      createElement("span", { class: tone }, formatChange(change - 1)),
      ` from ${format(previousWeek[key])}`,
    ];
    return renderFigure(label, format(week[key]), renderSubtext(comparison));
  };
  const hasConversions = week.conversions != null;
  return renderFigures(
    renderMetric("Spend", "spend", formatMoney, 0),
    hasConversions
      ? renderMetric(capitalize(formatEvent(event)), "conversions", formatCount, 1)
      : renderMetric("Clicks", "clicks", formatCount, 1),
    renderMetric(hasConversions ? "CPA" : "CPC", hasConversions ? "cpa" : "cpc", formatMoney, -1),
    week.revenue != null && renderMetric("Revenue", "revenue", formatMoney, 1),
    week.roas != null && renderMetric("ROAS", "roas", formatRoas, 1),
  );
}

/** Returns next week's conversions of `event` in the chosen scope, or null if none are forecast. */
function sumNextWeek(event) {
  const rows = filterToScope(tables.next_week, true).filter(
    (row) =>
      row.conversion_event === event && row.is_account_total !== Number(!!getRoute().platform),
  );
  const [low, expected, high] = ["low", "expected", "high"].map((key) => sumColumn(rows, key));
  const isSumOfRanges = rows.length > 1 || Boolean(getRoute().platform);
  return expected == null ? null : { low, expected, high, isSumOfRanges };
}

function renderDailyResults(days, event) {
  const hasConversions = sumColumn(days, "conversions") != null;
  // A day that a platform with spend has yet to report in full would look like a fall.
  const [lastDate] = listValues(
    days.filter((day) => day.week_index === 0 && day.spend),
    "last_date",
  )
    .filter((date) => date >= addDays(days.at(-1).date, -1))
    .sort();
  const completeDays = days.filter((day) => !lastDate || day.date <= lastDate);
  const totals = groupRows(completeDays, "date").map((rows) => ({
    date: rows[0].date,
    results: sumColumn(rows, hasConversions ? "conversions" : "clicks"),
    spend: sumColumn(rows, "spend"),
  }));
  const forecast = hasConversions && sumNextWeek(event);
  const events = groupRows(filterToScope(tables.calendar_events), "event", "start_date");
  return renderCard(
    "Results by day",
    renderDailyChart(
      hasConversions ? formatEvent(event) : "clicks",
      totals,
      forecast,
      events.map(([first]) => first),
    ),
    forecast &&
      renderParagraph(
        "At the present spend, next week should bring ",
        `${formatCountForecast(forecast.expected, forecast.low, forecast.high, event)}.`,
        forecast.isSumOfRanges &&
          " That range adds up those of its parts, so it errs on the wide side.",
      ),
    days.some((day) => day.is_spread) &&
      renderNote("Weekly totals are spread evenly over their days."),
  );
}

function renderMetricChanges(event) {
  const eventRows = filterToScope(tables.metric_changes).filter(
    (row) => row.conversion_event === event,
  );
  if (eventRows.length === 0) return null;
  let rows = eventRows;
  // Each choice narrows `rows`, and offers only what the earlier ones have left.
  const narrowRows = (key, label, getLabel) => {
    const labels = [...new Set(rows.map(getLabel))];
    const [chosenLabel, control] = selectByRoute(key, label, labels);
    rows = rows.filter((row) => getLabel(row) === chosenLabel);
    return control;
  };
  const findLabel = (labels, value) => Object.keys(labels).find((key) => labels[key] === value);
  const controls = [
    narrowRows("segment", "Account and platform", formatSegment),
    narrowRows("metric", "Metric", (row) => row.metric.toUpperCase()),
    narrowRows("period", "Period", (row) => findLabel(CHANGE_PERIODS, row.period)),
    narrowRows("by", "Split by", (row) => findLabel(CHANGE_DIMENSIONS, row.dimension)),
  ];
  const [change] = rows;
  const metricName = change.metric.toUpperCase();
  const formatValue = change.metric === "cpa" ? formatMoney : formatRoas;
  const steps = rows.map(({ driver, kind, contribution }) => ({
    // A long label is cut at its end, so the kind moves to its start.
    label: capitalize(kind ? `${kind}: ${driver.replace(`: ${kind}`, "")}` : driver),
    contribution,
  }));
  if (change.total_count > rows.length) {
    const remainder = change.value - change.previous_value - sumColumn(rows, "contribution");
    steps.push({ label: `${change.total_count - rows.length} others`, contribution: remainder });
  }
  return renderCard(
    `Why ${metricName} moved`,
    renderControls(...controls),
    renderParagraph(
      `${capitalize(formatSegment(change))}: ${metricName} went from `,
      `${formatValue(change.previous_value)} to ${formatValue(change.value)}`,
      change.is_within_chance ? ", which is within chance." : ".",
    ),
    renderWaterfallChart({
      caption: `What each cause added to ${metricName}, ${formatPeriod(change)}.`,
      start: change.previous_value,
      steps,
      formatValue,
      isLowerBetter: change.metric === "cpa",
    }),
  );
}

function renderAlert(alert) {
  const title = [capitalize(alert.kind), formatBreadcrumb(alert)].filter(Boolean).join(", ");
  return renderParagraph(createElement("strong", {}, `${title}. `), alert.message);
}

function renderAlerts() {
  const alerts = filterToScope(getRoute().account ? tables.account_alerts : tables.alerts);
  const collapsedAlerts = alerts.slice(MAX_EXPANDED_ALERTS);
  const noAlerts = tables.alerts.length ? "None for this choice." : pageData.sentences.noAlerts;
  const card = renderCard(
    "Alerts",
    alerts.length
      ? alerts.slice(0, MAX_EXPANDED_ALERTS).map(renderAlert)
      : renderParagraph(noAlerts),
    collapsedAlerts.length > 0 &&
      createElement(
        "details",
        { class: "prints-open" },
        createElement("summary", {}, `${collapsedAlerts.length} more`),
        collapsedAlerts.map(renderAlert),
      ),
  );
  card.classList.toggle("alert", alerts.length > 0);
  return card;
}

function renderTopActions() {
  const actions = listChanges();
  const topActions = actions.slice(0, MAX_TOP_ACTIONS);
  const link = createElement(
    "a",
    { href: getViewAddress("actions") },
    `Showing ${topActions.length} of ${formatCount(actions.length)}. See all, with their reasons`,
  );
  return renderCard(
    "Do first",
    actions.length
      ? [renderActionList(topActions, { isBrief: true }), renderParagraph(link)]
      : renderParagraph(describeNoActions()),
  );
}

function renderDigest() {
  const copyDigest = async (event) => {
    await navigator.clipboard.writeText(pageData.sentences.digest);
    event.target.textContent = "Copied";
  };
  return createElement(
    "details",
    { class: "card" },
    createElement("summary", {}, "A digest to paste into a chat or an email"),
    createElement("pre", {}, pageData.sentences.digest),
    createElement("button", { onclick: copyDigest }, "Copy"),
  );
}

function renderOverview() {
  const getWeekSpend = (rows) => sumWeek(rows, 0).spend;
  const daysByEvent = groupRows(filterToScope(tables.daily_results, true), "conversion_event").sort(
    (left, right) => getWeekSpend(right) - getWeekSpend(left),
  );
  const [days, eventControl] = selectByRoute("event", "Conversion event", daysByEvent, ([day]) =>
    day.conversion_event ? capitalize(formatEvent(day.conversion_event)) : "Other ads",
  );
  const event = days?.[0].conversion_event;
  const lastDates = listValues(days ?? [], "last_date").sort();
  const lastDate = formatDate(lastDates.at(-1));
  const period =
    lastDates.length > 1
      ? `Each account's and platform's last whole week, to ${lastDate} at the latest`
      : `The week to ${lastDate}`;
  const [pacing, pacingControl] = selectByRoute(
    "pacing",
    "Plan in progress",
    filterToScope(tables.pacing),
    (row) => `${row.plan}, ${formatEvent(row.conversion_event)}`,
  );
  return [
    days
      ? [
          renderControls(renderNote(`${period}, against the week before`), eventControl),
          renderWeekFigures(days, event),
        ]
      : renderCard("Last week", renderParagraph(describeAbsence(NO_DAILY_RESULTS))),
    renderColumns(days && renderDailyResults(days, event), renderTopActions()),
    renderColumns(
      renderAlerts(),
      renderCard(
        "How the advice has done",
        renderParagraph(pageData.sentences.adviceGain),
        renderParagraph(pageData.sentences.accuracy),
        renderScopeNote("account", "platform"),
      ),
    ),
    renderColumns(
      days && renderMetricChanges(event),
      pacing && renderPacingCard(pacing, renderControls(pacingControl)),
    ),
    renderDigest(),
    createElement("div", { class: "print-only" }, renderActionGroups()),
  ];
}
