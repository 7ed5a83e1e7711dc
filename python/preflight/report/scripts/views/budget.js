// One plan at a time, and what more or less money would buy.

// A smaller relative change would round to 0%, and is shown as none.
const MIN_VISIBLE_CHANGE = 0.005;
// Diminishing returns are mentioned once they lower the conversion rate by this fraction.
const MIN_SPEND_PENALTY = 0.03;

function describeSpendToDate({ spend_to_date, budget, required_daily_spend }) {
  const [spent, dailySpend] = [spend_to_date, required_daily_spend].map((amount) =>
    formatMoney(amount),
  );
  if (!budget) return `${spent} spent. The present pace is ${dailySpend} a day.`;
  const advice =
    spend_to_date >= budget ? "The budget is used up." : `To finish it, spend ${dailySpend} a day.`;
  return `${spent} spent of ${formatMoney(budget)}. ${advice}`;
}

/** Returns the card of `row` of `pacing`, which starts with `controls`. */
function renderPacingCard(row, controls) {
  const { expected_conversions, conversions_low, conversions_high, conversion_event } = row;
  const total = row.budget ?? row.expected_spend;
  const attributes = {
    value: row.spend_to_date ?? 0,
    max: total || 1,
    "aria-label": "Share spent",
  };
  const renderRange = (low, high, format) => renderSubtext(`${format(low)} to ${format(high)}`);
  return renderCard(
    `Pacing: ${row.plan}`,
    controls,
    renderNote(
      `${formatPeriod(row)}, with ${row.remaining_days} ${row.remaining_days === 1 ? "day" : "days"} to go`,
    ),
    createElement("progress", attributes),
    renderParagraph(describeSpendToDate(row)),
    expected_conversions > 0 && [
      renderFigures(
        renderFigure(
          `${capitalize(formatEvent(conversion_event))} by the end`,
          formatCount(expected_conversions),
          renderRange(conversions_low, conversions_high, formatCount),
        ),
        renderFigure(
          "CPA by the end",
          formatMoney(row.expected_cpa),
          renderRange(row.cpa_low, row.cpa_high, formatMoney),
        ),
        row.roas != null && renderFigure("ROAS by the end", formatRoas(row.roas)),
        row.profit != null && renderFigure("Profit by the end", formatMoney(row.profit)),
        row.chance_on_target != null &&
          renderFigure("Chance of meeting the target", formatProbability(row.chance_on_target)),
      ),
      renderNote("Ranges are 80% ranges of the period's final result. ", row.calendar_note),
    ],
    row.account ? renderScopeNote("platform") : renderScopeNote("account", "platform"),
  );
}

function renderPlannedCard(plan) {
  const describeEvent = ({ budget, conversions, low, high, event, roas, profit, note }) =>
    renderParagraph(
      plan.events.length > 1 ? `${formatMoney(budget)} of it buys ` : "It buys ",
      `${formatCountForecast(conversions, low, high, event)}. `,
      roas != null && `ROAS ${formatRoas(roas)}. `,
      profit != null && `Profit ${formatMoney(profit)}. `,
      note,
    );
  const costIncrease = formatPercent(Math.round(100 / (1 + plan.spend_effect) - 100) / 100);
  return renderCard(
    "As planned",
    renderFigures(renderFigure("Planned budget", formatMoney(plan.planned_budget))),
    plan.events.filter((forecast) => forecast.conversions).map(describeEvent),
    plan.spend_effect < -MIN_SPEND_PENALTY &&
      renderNote(
        `The account would spend more than now, so each result costs ${costIncrease} more.`,
      ),
  );
}

function renderRecommendedCard(plan) {
  const { conversions, conversions_low, conversions_high, conversion_event } = plan;
  return renderCard(
    "As recommended",
    renderFigures(renderFigure("Recommended budget", formatMoney(plan.recommended_budget))),
    conversions > 0 &&
      renderParagraph(
        plan.events.length > 1 ? "Its largest part buys " : "It buys ",
        `${formatCountForecast(conversions, conversions_low, conversions_high, conversion_event)}.`,
      ),
    plan.expected_gain >= MIN_VISIBLE_CHANGE &&
      renderParagraph(`Results for each amount spent: ${formatChange(plan.expected_gain)}.`),
    plan.held_back >= MIN_VISIBLE_CHANGE * plan.planned_budget &&
      renderNote(
        `${formatMoney(plan.held_back)} is held back: no budget should take it without a larger `,
        "step or a finished test.",
      ),
  );
}

// Budgets are in the account's currency, in which the user enters them on the platform.
function describeAdvisedBudget(budget) {
  if (budget.is_this_week && Math.abs(budget.change) < MIN_VISIBLE_CHANGE) return "No change";
  if (budget.is_this_week && budget.budget_type !== "daily") return formatChange(budget.change);
  return `${formatBudget(budget.account_daily_budget, budget.account_currency)} a day`;
}

function renderBudgetTable(rows) {
  const renderName = (row) => [
    row.name,
    renderSubtext(formatBreadcrumb({ ...row, campaign: row.ad_set && row.campaign, ad_set: null })),
  ];
  const renderSpend = (row) => formatMoney(row.account_daily_spend, row.account_currency);
  const renderCurrentBudget = ({
    account_current_budget: amount,
    account_currency,
    budget_type,
  }) =>
    amount == null
      ? MISSING_VALUE
      : [formatBudget(amount, account_currency), " ", renderSubtext(budget_type)];
  return renderInteractiveTable({
    title: "budgets",
    rows,
    searchKeys: ["account", "campaign", "ad_set"],
    columns: [
      makeTextColumn("Campaign or ad set", "name", renderName),
      { title: "Daily spend", key: "account_daily_spend", render: renderSpend },
      rows.some((row) => row.account_current_budget != null) && {
        title: "Budget now",
        key: "account_current_budget",
        render: renderCurrentBudget,
      },
      { title: "Advised", key: "change", render: describeAdvisedBudget },
      makeTextColumn("Why", "reason"),
    ].filter(Boolean),
  });
}

function renderAdBudgetTable(rows) {
  const renderAd = (row) =>
    renderAdCell((row.has_run ? pastAdsById : candidatesById).get(row.ad_id), row);
  const renderRecommended = ({ planned_budget: planned, recommended_budget: recommended }) =>
    Math.abs(recommended - planned) <= MIN_VISIBLE_CHANGE * planned
      ? "No change"
      : formatMoney(recommended);
  return renderInteractiveTable({
    title: "ad budgets",
    rows,
    searchKeys: ["name", "ad_id", "campaign", "ad_set"],
    columns: [
      makeTextColumn("Ad", "name", renderAd),
      { title: "Verdict", key: "verdict", render: (row) => renderBadge(row.verdict) },
      makeNumberColumn("Planned", "planned_budget", formatMoney),
      { title: "Recommended", key: "recommended_budget", render: renderRecommended },
    ],
  });
}

function renderPlan() {
  const budgets = filterToScope(tables.budgets);
  const adBudgets = filterToScope(tables.ad_budgets);
  const names = listValues([...budgets, ...adBudgets], "plan");
  const [name, control] = selectByRoute("plan", "Plan", names);
  if (!name) {
    return renderCard(
      "No plan",
      renderParagraph(describeAbsence("No ad is running, and plans/ has no plan.")),
    );
  }
  const isOfPlan = (row) => row.plan === name;
  const plan = tables.plans.find(isOfPlan);
  const pacingRows = filterToScope(tables.pacing).filter(isOfPlan);
  const [planBudgets, planAdBudgets] = [budgets, adBudgets].map((rows) => rows.filter(isOfPlan));
  const isPresentPace = planBudgets.some((budget) => budget.is_this_week);
  const isAhead =
    plan && !isPresentPace && !(plan.start_date && plan.start_date <= summary.last_date);
  let period = "Next week, at last week's total spend";
  if (plan && !isPresentPace)
    period = plan.start_date ? formatPeriod(plan) : `${plan.days} days, without dates`;
  return [
    renderControls(control || createElement("strong", {}, name), renderNote(period)),
    pacingRows.length > 0
      ? pacingRows.map((row) => renderPacingCard(row))
      : isAhead && [
          renderColumns(renderPlannedCard(plan), renderRecommendedCard(plan)),
          renderScopeNote("account", "platform"),
        ],
    planBudgets.length > 0 &&
      renderCard(
        `Budgets: ${name}`,
        renderNote("No budget moves by more than one step in a week."),
        renderBudgetTable(planBudgets),
      ),
    planAdBudgets.length > 0 &&
      renderCard(
        `Each ad's share: ${name}`,
        renderTruncationNote(
          tables.ad_budgets.length,
          tables.ad_budgets[0].total_count,
          "plan_recommendation",
        ),
        renderAdBudgetTable(planAdBudgets),
      ),
  ];
}

function renderBudgetCurve() {
  const [points, control] = selectByRoute(
    "segment",
    "Account and event",
    groupRows(filterToScope(tables.budget_curve_points), "account", "conversion_event"),
    ([point]) => formatSegment(point),
  );
  if (!points) return null;
  const title = capitalize(formatEvent(points[0].conversion_event));
  const targetPoint = points.find((point) => point.is_at_target);
  return renderCard(
    "What a week's budget buys",
    renderControls(control),
    renderScopeNote("platform"),
    renderBandChart({
      caption: "The running ads' forecast with its 80% range. The dark dot is the present spend.",
      title,
      x: encodeNumber("weekly_budget", { title: "Weekly budget", scale: { zero: false } }),
      rows: points.map((point) => ({
        ...point,
        expected: point.conversions,
        marked: point.multiple === 1 ? point.conversions : null,
      })),
      columns: [
        makeNumberColumn("Weekly budget", "weekly_budget", formatMoney),
        makeNumberColumn(title, "conversions", formatCount),
        { title: "80% range", render: formatConversionsInterval },
        makeNumberColumn("CPA", "expected_cpa", formatMoney),
        points[0].roas != null && makeNumberColumn("ROAS", "roas", formatRoas),
        points[0].profit != null && makeNumberColumn("Profit", "profit", formatMoney),
      ].filter(Boolean),
    }),
    targetPoint &&
      renderParagraph(
        `The most at your target is ${formatMoney(targetPoint.weekly_budget)} a week.`,
      ),
  );
}

function renderMarginalReturns() {
  const rows = filterToScope(tables.marginal_returns);
  if (rows.length === 0) return null;
  const columns = [
    makeTextColumn("Where", "platform", (row) => capitalize(formatSegment(row))),
    makeNumberColumn("Daily spend", "daily_spend", formatMoney),
    makeNumberColumn("Forecast CPA", "expected_cpa", formatMoney),
    makeNumberColumn("Marginal CPA", "marginal_cpa", formatMoney),
    sumColumn(rows, "marginal_roas") &&
      makeNumberColumn("Marginal ROAS", "marginal_roas", formatRoas),
  ].filter(Boolean);
  return renderCard(
    "What more spend would buy",
    renderInteractiveTable({ title: "marginal returns", rows, columns }),
    renderNote("Platforms count conversions differently, so compare them with care."),
  );
}

function renderBudgetView() {
  return [renderColumns(renderBudgetCurve(), renderMarginalReturns()), renderPlan()];
}
