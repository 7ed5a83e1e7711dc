// Every ad that has run.
const AD_SEARCH_KEYS = ["name", "ad_id", "headline", "body", "account", "campaign", "ad_set"];
const ESTIMATE_NOTE =
  "An estimate allows for luck. Its range is the 80% range of the underlying rate, and one " +
  "week's result can fall well outside it.";

/** Returns the Column of estimates, which sorts best first for the goal of the first of `rows`. */
function makeEstimateColumn(rows) {
  const goal = rows.find((row) => row.goal)?.goal;
  const isCostGoal = !["fraction", "ratio"].includes(pageData.taskUnits[goal]);
  return { title: "Estimate", key: "estimate", render: renderEstimate, ascendingFirst: isCostGoal };
}

/** Returns the Columns of lifetime totals, with conversions only if any of `rows` reports them. */
function makeTotalColumns(rows) {
  const spendColumn = makeNumberColumn("Spend", "spend", formatMoney);
  if (sumColumn(rows, "conversions") == null) return [spendColumn];
  return [
    spendColumn,
    makeNumberColumn("Conversions", "conversions", formatCount),
    { ...makeNumberColumn("CPA so far", "cpa", formatMoney), ascendingFirst: true },
  ];
}

function getFatigueLabel(row) {
  return row.fatigue === "tiring" ? row.fatigue : null;
}

function renderAdsView() {
  const rows = filterToScope([...pastAdsById.values()], true).map((ad) => ({
    ...ad,
    verdict: formatVerdict(ad.verdict),
  }));
  if (rows.length === 0) return renderCard("No ads", renderParagraph("History has no such ads."));
  const renderVerdict = (ad) => [renderBadge(ad.verdict), renderSubtext(getFatigueLabel(ad))];
  const hasRunningAds = rows.some((ad) => ad.estimate != null);
  return renderCard(
    hasRunningAds ? "Running ads first" : "No ad is running",
    renderNote(hasRunningAds && ESTIMATE_NOTE, " Spend and conversions are lifetime totals."),
    renderInteractiveTable({
      title: "ads",
      rows,
      filterKeys: ["verdict", "campaign", "ad_set"],
      searchKeys: AD_SEARCH_KEYS,
      pageSize: 20,
      columns: [
        makeTextColumn("Ad", "name", (ad) => renderAdCell(pastAdsById.get(ad.ad_id))),
        { ...makeTextColumn("Verdict", "verdict", renderVerdict), className: null },
        hasRunningAds && makeEstimateColumn(rows),
        hasRunningAds && makeNumberColumn("Daily spend", "daily_spend", formatMoney),
        ...makeTotalColumns(rows),
      ].filter(Boolean),
    }),
  );
}
