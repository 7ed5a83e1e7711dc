// The page's state is its address: #/VIEW?account=…&platform=…, with each view's own parameters.
const SCOPE_KEYS = ["account", "platform"];

function getRoute() {
  const [path, query] = location.hash.replace(/^#\/?/, "").split(/\?(.*)/);
  return { ...Object.fromEntries(new URLSearchParams(query)), view: path || "overview" };
}

function formatRoute({ view, ...parameters }) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  return `#/${view}${query.size ? `?${query}` : ""}`;
}

/** Returns the address of `view`, with the present account and platform. */
function getViewAddress(view) {
  const { account, platform } = getRoute();
  return formatRoute({ view, account, platform });
}

function updateRoute(changes) {
  location.hash = formatRoute({ ...getRoute(), ...changes });
}

/**
 * Returns those of `rows` that belong to the chosen account and platform. A row without the one or
 * the other applies to all, unless `isStrict`, as totals need.
 */
function filterToScope(rows, isStrict = false) {
  const route = getRoute();
  const keys = SCOPE_KEYS.filter((key) => route[key]);
  return rows.filter((row) =>
    keys.every((key) => row[key] === route[key] || (!isStrict && row[key] == null)),
  );
}

function isScopeChosen() {
  return SCOPE_KEYS.some((key) => getRoute()[key]);
}

/** Returns `reason` for an empty view, unless the chosen account or platform may be the cause. */
function describeAbsence(reason) {
  return isScopeChosen() ? "There is nothing for this choice of account and platform." : reason;
}

/** Returns a note that figures ignore the chosen `keys`, or a falsy value if none is chosen. */
function renderScopeNote(...keys) {
  const ignoredKeys = keys.filter((key) => getRoute()[key]);
  const plural = ignoredKeys.map((key) => `${key}s`).join(" and ");
  return plural && renderNote(`These figures are for all ${plural}.`);
}

/**
 * Returns the one of `items` that the route parameter `key` names, or else the first, and a
 * drop-down list that sets the parameter. With one item there is no list.
 */
function selectByRoute(key, label, items, getLabel = String) {
  const item = items.find((other) => getLabel(other) === getRoute()[key]) ?? items[0];
  const control =
    items.length > 1 &&
    renderSelect(label, items.map(getLabel), getLabel(item), (value) =>
      updateRoute({ [key]: value }),
    );
  return [item, control];
}
