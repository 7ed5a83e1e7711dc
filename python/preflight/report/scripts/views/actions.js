// The actions, grouped as a buyer makes them: by account and platform, then by campaign.

/** Returns the actions that change an ad or a budget, the most money first. */
function listChanges() {
  return filterToScope(tables.actions).filter((action) => action.level);
}

function describeNoActions() {
  if (filterToScope(tables.account_alerts).some((alert) => alert.withholds_advice)) {
    return "Resolve the alerts first: they withhold advice.";
  }
  return filterToScope(tables.ads, true).some((ad) => ad.daily_spend)
    ? "Leave things as they are. No pause or budget change would clearly pay."
    : "Nothing is running. List new ads in the candidates directory to have them forecast.";
}

/** Returns a list of `actions`. If `isBrief`, it says where each belongs instead of why. */
function renderActionList(actions, { isBrief = false } = {}) {
  const renderAction = (action) => {
    const ad = findActionAd(action);
    const parents = { ad: action, ad_set: { ...action, ad_set: null } };
    const parent = parents[action.level] ?? { ...action, campaign: null };
    const details = [
      action.level === "ad" ? action.ad_set : `${action.level.replace("_", " ")} budget`,
      ad?.platform_ad_id && ad.platform_ad_id !== ad.name && `ID ${ad.platform_ad_id}`,
      action.money_at_stake >= 1 && `${formatMoney(action.money_at_stake)} at stake`,
    ];
    return createElement(
      "li",
      {},
      createElement("strong", { class: `instruction ${action.action}` }, action.instruction),
      createElement(
        "div",
        {},
        renderPicture(ad),
        ad ? renderLinkButton(action.name, () => openAdDialog(ad)) : action.name,
        renderSubtext(isBrief ? formatBreadcrumb(parent) : details.filter(Boolean).join(" · ")),
        !isBrief && renderParagraph(action.reason),
      ),
    );
  };
  const className = isBrief ? "actions brief" : "actions";
  return createElement("ul", { class: className }, actions.map(renderAction));
}

function renderChangeFiles({ account, platform }) {
  const files = tables.change_files.filter(
    (file) => file.account === account && file.platform === platform,
  );
  return renderControls(...files.map((file) => renderDownloadLink(file.name, file.content)));
}

/** Returns a card for each account and platform, with every one of its changes. */
function renderActionGroups() {
  return groupRows(listChanges(), "account", "platform").map((actions) => {
    const [{ account, platform }] = actions;
    return renderCard(
      formatBreadcrumb({ account, platform }) || "Changes",
      renderChangeFiles(actions[0]),
      groupRows(actions, "campaign").map((campaignActions) => [
        campaignActions[0].campaign && createElement("h3", {}, campaignActions[0].campaign),
        renderActionList(campaignActions),
      ]),
    );
  });
}

function renderPastActions() {
  const rows = filterToScope(tables.past_actions);
  if (rows.length === 0) {
    return renderCard(
      "Earlier advice",
      renderParagraph("Once a later download shows what came of this list, it will be here."),
    );
  }
  const renderAction = (row) => [
    renderBadge(row.action),
    renderSubtext(row.was_followed ? "followed" : "not followed"),
  ];
  return renderCard(
    `What came of the advice of ${formatDate(rows[0].advised_on)}`,
    renderInteractiveTable({
      title: "earlier actions",
      rows,
      columns: [
        makeTextColumn("Ad or budget", "name", (row) => renderAdCell(findActionAd(row), row)),
        makeTextColumn("Action", "action", renderAction),
        makeTextColumn("Outcome", "outcome"),
      ],
    }),
  );
}

function renderActionsView() {
  const changeCount = listChanges().length;
  return [
    changeCount
      ? renderNote(
          `${formatCount(changeCount)} to make. Preflight changes nothing in your account: make `,
          "each by hand, or import a change file and read the platform's preview first.",
        )
      : renderCard("No changes", renderParagraph(describeNoActions())),
    filterToScope(tables.alerts).length > 0 && renderAlerts(),
    renderActionGroups(),
    renderPastActions(),
  ];
}
