// The dialogs with the details of an ad or a creative, and with an enlarged picture.
const dialog = document.getElementById("details");
const pictureDialog = document.getElementById("picture");

function renderCloseButton() {
  return createElement("form", { method: "dialog" }, createElement("button", {}, "Close"));
}

function openPictureDialog(ad) {
  const image = createElement("img", { src: ad.thumbnail_url, alt: `The picture of ${ad.name}` });
  pictureDialog.replaceChildren(renderCloseButton(), image);
  pictureDialog.showModal();
}

/** Shows the dialog with `title` and `children`, replacing any content that it has. */
function openDialog(title, ...children) {
  dialog.replaceChildren();
  populateElement(dialog, {}, [
    renderCloseButton(),
    createElement("h2", { id: "details-title" }, title),
    children,
  ]);
  if (!dialog.open) dialog.showModal();
  dialog.querySelector("button").focus();
  drawCharts();
}

/** Returns `content` under the heading `title`, or a falsy value if there is no content. */
function renderSection(title, content) {
  return content && [createElement("h3", {}, title), content];
}

/** Returns a cell for `row` that opens `ad`. If the page lacks `ad`, it shows the row's name. */
function renderAdCell(ad, row = ad) {
  const idLabel = ad?.platform_ad_id && ad.platform_ad_id !== ad.name && `ID ${ad.platform_ad_id}`;
  return [
    renderPicture(ad),
    ad ? renderLinkButton(ad.name, () => openAdDialog(ad)) : row.name,
    renderSubtext([formatBreadcrumb({ ...ad, ...row }), idLabel].filter(Boolean).join(" · ")),
  ];
}

function renderAdTable(relatedAds) {
  if (relatedAds.length === 0) return null;
  const columns = [
    makeTextColumn("Ad", "name", renderAdCell),
    makeTextColumn("Verdict", "verdict", (ad) => renderBadge(ad.verdict)),
    makeNumberColumn("Spend", "spend", formatMoney),
    makeNumberColumn("CTR", "ctr", formatPercent),
    makeNumberColumn("CPA so far", "cpa", formatMoney),
  ];
  return renderInteractiveTable({ title: "related ads", rows: relatedAds, columns });
}

/** Returns the funnel of the creative of `row`, an ad or a creative, if it has one. */
function renderFunnelTable(row) {
  const creative = creativesByKey.get(getCreativeKey(row));
  if (!creative?.funnel) return null;
  const steps = creative.funnel.map(([name, rate, accountRate]) => ({
    name,
    rate: Number(rate),
    accountRate: Number(accountRate),
  }));
  const renderStepName = ({ name }) => [
    `${name} `,
    name === creative.weakest_step &&
      createElement("span", { class: "verdict stop" }, "loses most"),
  ];
  const columns = [
    { title: "Step", render: renderStepName },
    { title: "This creative", render: (step) => formatPercent(step.rate) },
    { title: "The account", render: (step) => formatPercent(step.accountRate) },
  ];
  return renderTable(columns, steps);
}

function renderAdCopy({ headline, body }) {
  if (!headline && !body) return null;
  return createElement(
    "p",
    { class: "ad-copy" },
    headline && createElement("strong", {}, `${headline}\n`),
    body,
  );
}

/** Returns the spend and the conversions of `row`, an ad or a creative, as a sentence. */
function describeTotals({ spend, conversions, conversion_event }) {
  if (conversions == null) return `It has spent ${formatMoney(spend)}.`;
  return `So far ${formatMoney(spend)} has bought ${formatConversions(conversions, conversion_event)}.`;
}

/** Returns sentences on the forecast, budget, totals and fatigue of `ad`, where it has them. */
function describeAd(ad) {
  const sentences = [];
  if (ad.estimate != null) {
    const subject = ad.is_candidate ? "its result once it has run" : "its underlying rate";
    sentences.push(
      `Estimated ${formatEstimate(ad)}. The 80% range of ${subject} is ${formatInterval(ad)}.`,
    );
  }
  if (ad.next_week_forecast) {
    const [low, expected, high] = ad.next_week_forecast;
    const forecast = formatCountForecast(expected, low, high, ad.conversion_event);
    sentences.push(`At its present spend, next week should bring ${forecast}.`);
  }
  if (ad.daily_spend != null) {
    sentences.push(`It spends ${formatMoney(ad.daily_spend)} a day.`);
  }
  if (ad.spend != null) {
    sentences.push(describeTotals(ad));
  }
  if (ad.fatigue) {
    const frequency = ad.frequency ? ` Frequency ${formatCount(ad.frequency)}.` : "";
    sentences.push(`Fatigue: ${ad.fatigue}.${frequency}`);
  }
  if (ad.unfamiliar) {
    sentences.push(
      `No past ad had a ${ad.unfamiliar} like this one's, so trust the forecast less.`,
    );
  }
  return sentences;
}

function renderRelatedAdsSection(ad) {
  if (ad.is_candidate) {
    const similarAds = (ad.similar_ad_ids ?? []).map((id) => pastAdsById.get(id)).filter(Boolean);
    return renderSection("Past ads like it", renderAdTable(similarAds));
  }
  const otherAds = listCreativeAds(ad).filter((other) => other !== ad);
  return renderSection("The same creative elsewhere", renderAdTable(otherAds));
}

/** Returns the chart of `ad` if it has several days. `daily_metrics` has three numbers a day. */
function renderAdDays(ad) {
  const days = [];
  for (let offset = 0; offset < ad.daily_metrics?.length; offset += 3) {
    const [ageDays, spend, results] = ad.daily_metrics.slice(offset, offset + 3);
    days.push({ date: addDays(summary.last_date, -ageDays), spend, results });
  }
  if (days.length < 2) return null;
  const [low, expected, high] = ad.next_week_forecast ?? [];
  const resultName = ad.conversions == null ? "clicks" : formatEvent(ad.conversion_event);
  return renderDailyChart(resultName, days, expected != null && { low, expected, high });
}

/** Opens the dialog for `ad`, a past ad or a candidate. */
function openAdDialog(ad) {
  const identifiers = [formatBreadcrumb(ad), ad.platform_ad_id && `ID ${ad.platform_ad_id}`];
  openDialog(
    ad.name,
    renderPicture(ad, "preview"),
    renderNote(identifiers.filter(Boolean).join(" · ")),
    createElement("p", {}, renderBadge(ad.verdict), " ", ad.verdict_reason),
    renderBulletList(describeAd(ad)),
    renderSection("Copy", renderAdCopy(ad)),
    renderSection("By day", renderAdDays(ad)),
    renderSection("Why, beside a typical ad", renderBulletList(ad.reasons)),
    renderSection(
      "What might help",
      renderBulletList(ad.suggestions) ?? renderNote(ad.no_suggestion_reason),
    ),
    renderSection("Funnel", !ad.is_candidate && renderFunnelTable(ad)),
    renderRelatedAdsSection(ad),
  );
}

/** Opens the dialog for `creative`. */
function openCreativeDialog(creative) {
  openDialog(
    creative.creative,
    renderPicture(pastAdsById.get(creative.largest_ad_id), "preview"),
    creative.estimate != null && renderParagraph("Estimated ", renderEstimate(creative)),
    createElement("p", {}, describeTotals(creative)),
    renderSection("Funnel", renderFunnelTable(creative)),
    renderSection("Its ads", renderAdTable(listCreativeAds(creative))),
  );
}
