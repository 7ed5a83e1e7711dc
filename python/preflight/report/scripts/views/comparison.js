// Any two ads side by side, with the verdict of `ad_comparisons` if they share an ad set.

function describeComparison(ads) {
  const ids = ads.map((ad) => ad.ad_id);
  const pair = tables.ad_comparisons.find(
    (row) => ids.includes(row.ad_id) && ids.includes(row.other_ad_id),
  );
  if (!pair) {
    return (
      "These are lifetime results, perhaps of different days and audiences. For the chance that " +
      "one is better on the days that both ran, query compare_ads in the published database."
    );
  }
  const name = pastAdsById.get(pair.ad_id).name;
  const settlement = pair.spend_to_settle
    ? ` About ${formatMoney(pair.spend_to_settle)} more would settle it.`
    : "";
  return (
    `On the ${pair.days === 1 ? "day" : `${pair.days} days`} that both ran, "${name}" got ${formatChange(pair.difference)} results ` +
    `for the same spend (80% range ${formatChange(pair.difference_low)} to ` +
    `${formatChange(pair.difference_high)}). The chance that it is the better one is ` +
    `${formatProbability(pair.chance_better)}.${settlement} ` +
    "The platform does not deliver ads at random, so this is not a controlled test."
  );
}

/** Returns a text box that suggests the ads in `datalist`, and sets the route parameter `key`. */
function renderAdPicker(key, label, ad, adsByLabel) {
  const onchange = (event) => {
    const chosenAd = adsByLabel.get(event.target.value);
    if (chosenAd) updateRoute({ [key]: chosenAd.ad_id });
  };
  const attributes = { list: "ad-labels", "aria-label": label, value: formatAdLabel(ad), onchange };
  return createElement("input", { ...attributes, type: "search", class: "wide" });
}

function formatAdLabel(ad) {
  return [...new Set([ad.name, ad.ad_set, ad.ad_id])].filter(Boolean).join(" · ");
}

function renderComparison() {
  const choices = filterToScope([...pastAdsById.values()], true);
  if (choices.length < 2) return renderCard("Compare", renderParagraph("That takes two ads."));
  const choicesById = indexById(choices);
  const pair = tables.ad_comparisons.find((row) => choicesById.has(row.ad_id));
  const { first = pair?.ad_id, second = pair?.other_ad_id } = getRoute();
  const ads = [first, second].map((id, index) => choicesById.get(id) ?? choices[index]);
  const adsByLabel = new Map(choices.map((ad) => [formatAdLabel(ad), ad]));
  const renderSide = (ad, key, label) =>
    renderCard(
      label,
      renderControls(renderAdPicker(key, label, ad, adsByLabel)),
      createElement("div", { class: "ad-summary" }, renderAdCell(ad)),
      renderFigures(
        renderFigure("Spend", formatMoney(ad.spend)),
        renderFigure("CTR", formatPercent(ad.ctr)),
        ad.conversions != null && renderFigure("Conversions", formatCount(ad.conversions)),
        ad.conversions != null && renderFigure("CPA so far", formatMoney(ad.cpa)),
      ),
      renderAdDays(ad),
    );
  const options = [...adsByLabel.keys()].map((value) => createElement("option", { value }));
  return [
    renderCard("Which is better?", renderParagraph(describeComparison(ads))),
    renderColumns(
      renderSide(ads[0], "first", "First ad"),
      renderSide(ads[1], "second", "Second ad"),
    ),
    createElement("datalist", { id: "ad-labels" }, options),
  ];
}
