// How past forecasts compare with what happened.

function renderBacktestChart() {
  const source = getRoute().account ? tables.backtest_accounts : tables.backtest_weeks;
  const rows = filterToScope(source).filter((week) => week.expected_conversions != null);
  const [weeks, control] = selectByRoute(
    "event",
    "Conversion event",
    groupRows(rows, "conversion_event").sort(
      (left, right) => sumColumn(right, "spend") - sumColumn(left, "spend"),
    ),
    ([week]) => capitalize(formatEvent(week.conversion_event)),
  );
  if (!weeks) return null;
  const hasIntervals = weeks.some((week) => week.conversions_low != null);
  return renderCard(
    "Forecast against actual",
    renderControls(control),
    renderScopeNote("platform"),
    renderBandChart({
      caption:
        `The line is each week's forecast${hasIntervals ? " inside its 80% range" : ""}, ` +
        "and the dark dots are what happened.",
      title: capitalize(formatEvent(weeks[0].conversion_event)),
      x: { ...encodeDate("end_date"), title: "Week ending" },
      rows: weeks.map((week) => ({
        ...week,
        end_date: addDays(week.as_of, FORECAST_DAYS),
        expected: week.expected_conversions,
        marked: week.conversions,
      })),
      columns: [
        makeTextColumn("Week ending", "end_date", (week) => formatDate(week.end_date)),
        makeNumberColumn("Spend", "spend", formatMoney),
        makeNumberColumn("Actual", "conversions", formatCount),
        makeNumberColumn("Forecast", "expected", formatCount),
        hasIntervals && { title: "80% range", render: formatConversionsInterval },
        makeNumberColumn("By average CPA", "average_conversions", formatCount),
      ].filter(Boolean),
    }),
    renderNote(
      "Each week was forecast from the days before it alone, at the money that was really spent. ",
      "Those days now hold their late conversions too, which flatters a little.",
    ),
  );
}

function describeAdCoverage() {
  const rows = filterToScope(tables.ad_coverage, true);
  const [coveredCount, totalCount] = ["covered_count", "week_count"].map((key) =>
    sumColumn(rows, key),
  );
  return (
    totalCount > 0 &&
    `A single ad's conversions in a week fell inside their 80% range ${formatCount(coveredCount)} ` +
      `times in ${formatCount(totalCount)}, counting weeks in which five or more were expected.`
  );
}

function renderLaunchAccuracy() {
  const rows = tables.tasks.filter((task) => task.forecast_error && task.status !== "skipped");
  if (rows.length === 0) return null;
  const formatWholePercent = (value) =>
    value == null ? MISSING_VALUE : `${Math.round(100 * value)}%`;
  const renderTask = (task) => [
    task.task === "roi" ? "ROAS" : task.title,
    // Such a task serves the account's average, and `reason` says why.
    renderSubtext(task.status === "trained" && !task.beats_average && task.reason),
  ];
  const renderLaunches = (task) =>
    task.launch_count ? `${task.covered_launch_count} of ${task.launch_count}` : "none yet";
  const columns = [
    makeTextColumn("Forecast", "title", renderTask),
    makeNumberColumn("Typical miss", "forecast_error", formatWholePercent),
    makeNumberColumn("The average's miss", "baseline_error", formatWholePercent),
    makeNumberColumn("Inside the 80% range", "coverage", formatWholePercent),
    { title: "Your launches inside it", render: renderLaunches },
  ];
  return renderCard(
    "New ads, from their tags, copy and pictures alone",
    renderScopeNote("account", "platform"),
    renderTable(columns, rows),
  );
}

function renderPastPlans() {
  if (tables.past_plans.length === 0) return null;
  const renderName = (plan) => [
    plan.plan,
    renderSubtext(`From ${formatDate(plan.start_date)}${plan.is_over ? "" : ", still running"}`),
  ];
  const columns = [
    makeTextColumn("Plan", "plan", renderName),
    makeNumberColumn("Planned", "budget", formatMoney),
    makeNumberColumn("Spent", "spend", formatMoney),
    makeNumberColumn("Forecast for that spend", "expected_conversions", formatCount),
    makeNumberColumn("Actual", "conversions", formatCount),
  ];
  return renderCard(
    "Past plans, counting only the ads that each named",
    renderScopeNote("account", "platform"),
    renderInteractiveTable({ title: "past plans", rows: tables.past_plans, columns }),
  );
}

function renderClickMetrics() {
  if (tables.click_metrics.length === 0) return null;
  const formatScore = (value) => value?.toFixed(4) ?? MISSING_VALUE;
  const columns = [
    makeTextColumn("Model", "learner"),
    makeNumberColumn("AUC", "auc", formatScore),
    makeNumberColumn("Log loss", "log_loss", formatScore),
  ];
  const title = "The click model, on held-out impressions";
  return renderCard(title, renderTable(columns, tables.click_metrics));
}

function renderAccuracyView() {
  return [
    renderCard(
      "How far to trust this",
      renderParagraph(pageData.sentences.accuracy),
      renderParagraph(pageData.sentences.adviceGain),
      renderScopeNote("account", "platform"),
      renderParagraph(describeAdCoverage()),
    ),
    renderBacktestChart(),
    renderLaunchAccuracy(),
    renderPastPlans(),
    renderClickMetrics(),
  ];
}
