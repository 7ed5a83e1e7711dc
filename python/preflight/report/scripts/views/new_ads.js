// The candidates: their forecasts beside the benchmark, and their verdicts.
const MAX_CHARTED_CANDIDATES = 12;

function renderCandidateChart(candidates) {
  const [comparable, control] = selectByRoute(
    "segment",
    "Account and event",
    groupRows(candidates, "account", "conversion_event", "goal"),
    ([ad]) => formatSegment({ ...ad, platform: null }),
  );
  const charted = comparable.slice(0, MAX_CHARTED_CANDIDATES);
  const caption =
    "The dot is the forecast, and the bar the 80% range of the result once the ad has run. " +
    `The dark line is the benchmark. Showing ${charted.length} of ${formatCount(comparable.length)}.`;
  return renderCard(
    "Forecasts beside the benchmark",
    renderControls(control),
    renderIntervalChart(caption, charted),
  );
}

function renderNewAdsView() {
  const rows = filterToScope([...candidatesById.values()]);
  if (rows.length === 0) {
    const advice = 'List ideas in the candidates directory, or run preflight score --headline "…".';
    return renderCard("No new ads", renderParagraph(advice));
  }
  const renderCandidate = (ad) => [
    renderAdCell(ad),
    ad.headline && createElement("q", {}, ad.headline),
  ];
  return [
    renderCandidateChart(rows),
    renderCard(
      "Verdicts",
      renderTruncationNote(candidatesById.size, summary.candidate_count, "creative_scorecard"),
      renderInteractiveTable({
        title: "new ads",
        rows,
        filterKeys: ["verdict", "campaign", "ad_set"],
        searchKeys: AD_SEARCH_KEYS,
        columns: [
          makeTextColumn("Ad", "name", renderCandidate),
          { title: "Verdict", key: "verdict", render: (ad) => renderBadge(ad.verdict) },
          { ...makeEstimateColumn(rows), title: "Forecast" },
          makeTextColumn("Why", "verdict_reason"),
        ],
      }),
    ),
  ];
}
