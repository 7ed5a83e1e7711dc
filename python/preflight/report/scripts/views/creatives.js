// The creatives: the gallery, what to make next, findings, funnels, and two ads compared.

function listCreativeWarnings(creative) {
  const funnelWarning = creative.weakest_step && `weak at ${creative.weakest_step}`;
  return [getFatigueLabel(creative), funnelWarning].filter(Boolean);
}

function renderCreativeLink(creative) {
  return renderLinkButton(creative.creative, () => openCreativeDialog(creative));
}

function describeCreative(creative) {
  const labels = [formatBreadcrumb(creative), creative.status, ...listCreativeWarnings(creative)];
  return labels.filter(Boolean).join(" · ");
}

/** Returns the picture, the name and the actual results of `creative`. */
function renderCreativeTile(creative) {
  const { spend, conversions, conversion_event, cpa } = creative;
  const results = [
    `${formatMoney(spend)} spent`,
    conversions != null && formatConversions(conversions, conversion_event),
    cpa != null && `CPA ${formatMoney(cpa)}`,
  ];
  return createElement(
    "div",
    { class: "tile" },
    renderPicture(pastAdsById.get(creative.largest_ad_id), "cover"),
    renderCreativeLink(creative),
    creative.estimate != null && createElement("div", {}, `Estimated ${formatEstimate(creative)}`),
    renderSubtext(results.filter(Boolean).join(" · ")),
    renderSubtext(describeCreative(creative)),
  );
}

/** Returns the creatives of the account and event of `row` that `names` lists. */
function findCreatives(row, names) {
  const findCreative = (creative) => creativesByKey.get(getCreativeKey({ ...row, creative }));
  return (names ?? []).map(findCreative).filter(Boolean);
}

function renderGallery() {
  const rows = filterToScope(tables.creatives).filter(
    (creative) => !getRoute().platform || filterToScope(listCreativeAds(creative), true).length,
  );
  if (rows.length === 0)
    return renderCard("No creatives", renderParagraph(describeAbsence("History has none.")));
  const hasPictures = rows.some((row) => pastAdsById.get(row.largest_ad_id)?.thumbnail_url);
  const renderName = (row) => [renderCreativeLink(row), renderSubtext(describeCreative(row))];
  return renderCard(
    "Running creatives first, and the best first",
    renderNote("Each is totalled over all of its ads. ", ESTIMATE_NOTE),
    renderScopeNote("platform"),
    renderInteractiveTable({
      title: "creatives",
      rows,
      filterKeys: ["status"],
      searchKeys: ["creative", "account", "largest_ad_id"],
      pageSize: 12,
      renderTile: hasPictures ? renderCreativeTile : undefined,
      columns: [
        makeTextColumn("Creative", "creative", renderName),
        makeEstimateColumn(rows),
        {
          title: "Ads running",
          key: "running_ads",
          render: (row) => `${row.running_ads} of ${row.ads}`,
        },
        ...makeTotalColumns(rows),
        makeNumberColumn("Age in days", "age_days", formatCount),
      ],
    }),
  );
}

function renderBriefs() {
  const [briefs, control] = selectByRoute(
    "segment",
    "Account and event",
    groupRows(filterToScope(tables.briefs), "account", "conversion_event"),
    ([brief]) => formatSegment(brief),
  );
  const paces = filterToScope(tables.actions).filter((row) => row.action === "make creatives");
  const describePace = (row) => [formatBreadcrumb(row), row.reason].filter(Boolean).join(": ");
  const renderBrief = (brief) =>
    renderCard(
      brief.shared ? `Build on ${brief.shared}` : "Build on the best creatives",
      renderParagraph(brief.brief),
      createElement(
        "div",
        { class: "gallery precedents" },
        findCreatives(brief, brief.precedents).map(renderCreativeTile),
      ),
    );
  const noBriefs =
    "No creative has clearly beaten the benchmark yet, so there is none to build on.";
  return [
    renderControls(control),
    renderScopeNote("platform"),
    briefs?.map(renderBrief) ?? renderCard("No briefs", renderParagraph(noBriefs)),
    paces.length > 0 && renderCard("How many to make", renderBulletList(paces.map(describePace))),
  ];
}

function renderFindings() {
  const rows = filterToScope(tables.findings);
  const renderTag = (row) => [
    row.value,
    renderSubtext([row.factor_name, formatBreadcrumb(row)].filter(Boolean).join(" · ")),
  ];
  const renderEffect = (row) => [
    `${formatChange(row.effect)} ${formatGoalName(row.task)} `,
    renderSubtext(`${formatChange(row.effect_low)} to ${formatChange(row.effect_high)}`),
  ];
  return renderCard(
    "What goes with better or worse results",
    renderScopeNote("platform"),
    rows.length
      ? renderInteractiveTable({
          title: "findings",
          rows,
          columns: [
            makeTextColumn("Tag or word", "value", renderTag),
            makeNumberColumn("Ads", "ads", formatCount),
            { title: "Effect, and its 99% range", key: "effect", render: renderEffect },
            { title: "Finding", key: "finding", render: (row) => renderBadge(row.finding) },
          ],
        })
      : renderParagraph("No tag or word stands out from chance yet."),
    renderNote(
      "These allow for campaign and time, but they are patterns, not the results of tests.",
    ),
  );
}

function renderFunnel() {
  const [steps, control] = selectByRoute(
    "segment",
    "Account and event",
    groupRows(filterToScope(tables.funnel_steps), "account", "conversion_event"),
    ([step]) => formatSegment(step),
  );
  if (!steps) return renderCard("No funnel", renderParagraph("History has no steps to compare."));
  const renderLosers = (step) =>
    renderBulletList(findCreatives(step, step.losing_creatives).map(renderCreativeLink)) ??
    "None clearly";
  const columns = [
    makeTextColumn("Step", "step", (step) => capitalize(step.step)),
    makeNumberColumn("Entered", "entered", formatCount),
    makeNumberColumn("Passed", "passed", formatCount),
    makeNumberColumn("Rate", "rate", formatPercent),
    makeTextColumn("Creatives that lose most", "losing_creatives", renderLosers),
  ];
  return renderCard(
    "Where people are lost",
    renderControls(control),
    renderScopeNote("platform"),
    renderTable(columns, steps),
  );
}

function renderCreativesView() {
  const renderers = {
    Gallery: renderGallery,
    Briefs: renderBriefs,
    Findings: renderFindings,
    Funnel: renderFunnel,
    Compare: renderComparison,
  };
  const { account, platform, tab } = getRoute();
  const currentTab = Object.hasOwn(renderers, tab) ? tab : "Gallery";
  const renderTab = (name) => {
    const href = formatRoute({ view: "creatives", account, platform, tab: name });
    return createElement("a", { href, "aria-current": name === currentTab ? "true" : null }, name);
  };
  const attributes = { class: "tabs", "aria-label": "Creatives" };
  return [
    createElement("nav", attributes, Object.keys(renderers).map(renderTab)),
    renderers[currentTab](),
  ];
}
