// Formats numbers and names for display. A null number is formatted as MISSING_VALUE.
const MISSING_VALUE = "–";
const LOCALE = summary.currency === "INR" ? "en-IN" : "en-US";
const MILLISECONDS_PER_DAY = 86_400_000;
const PLATFORM_NAMES = { linkedin: "LinkedIn", tiktok: "TikTok", youtube: "YouTube" };
const GOAL_NAMES = {
  roi: "ROAS",
  engagement_score: "Engagement",
  retained_installs: "Retained install",
};

/** Returns `value` as an amount of `currency`, with no decimals from 100, two from 0.1, else three. */
function formatMoney(value, currency) {
  if (value == null) return MISSING_VALUE;
  const code = currency ?? summary.currency;
  let decimalCount = Math.abs(value) >= 0.1 ? 2 : 3;
  if (Math.abs(value) >= 100 || value === 0) decimalCount = 0;
  return value.toLocaleString(LOCALE, {
    style: code ? "currency" : "decimal",
    currency: code ?? undefined,
    minimumFractionDigits: decimalCount,
    maximumFractionDigits: decimalCount,
  });
}

/** Returns `amount` of `currency` with all of its decimals, since the user types it. */
function formatBudget(amount, currency) {
  const code = currency ?? summary.currency;
  const decimalCount = Number.isInteger(amount) ? 0 : 2;
  return amount.toLocaleString(LOCALE, {
    style: code ? "currency" : "decimal",
    currency: code ?? undefined,
    minimumFractionDigits: decimalCount,
    maximumFractionDigits: decimalCount,
  });
}

/** Returns `fraction` as a whole percentage with a sign. */
function formatChange(fraction) {
  return fraction.toLocaleString(LOCALE, { style: "percent", signDisplay: "exceptZero" });
}

/** Returns `value` with up to one decimal below 10, and as an integer otherwise. */
function formatCount(value) {
  if (value == null) return MISSING_VALUE;
  return value.toLocaleString(LOCALE, { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 });
}

/** Returns `fraction` as a percentage with up to three significant digits. */
function formatPercent(fraction) {
  if (fraction == null) return MISSING_VALUE;
  return `${Number((100 * fraction).toPrecision(3))}%`;
}

/** Returns `value` in the unit of `task`. */
function formatTaskValue(value, task) {
  if (value == null) return MISSING_VALUE;
  switch (pageData.taskUnits[task]) {
    case "fraction":
      return formatPercent(value);
    case "ratio":
      return `${value.toFixed(2)}×`;
    default:
      return formatMoney(value);
  }
}

function formatGoalName(goal) {
  return GOAL_NAMES[goal] ?? goal.toUpperCase();
}

/** Returns the goal and the estimate of `row`, an ad or a creative, such as "CPA $12.00". */
function formatEstimate({ goal, estimate }) {
  return `${formatGoalName(goal)} ${formatTaskValue(estimate, goal)}`;
}

/** Returns the 80% interval of the estimate of `row`, an ad or a creative. */
function formatInterval({ goal, estimate_low, estimate_high }) {
  return `${formatTaskValue(estimate_low, goal)} to ${formatTaskValue(estimate_high, goal)}`;
}

function formatRoas(value) {
  return formatTaskValue(value, "roi");
}

/** Returns `value` as a percentage, never rounded to 0% or 100%: no forecast is certain. */
function formatProbability(value) {
  if (value == null) return MISSING_VALUE;
  if (value < 0.01) return "under 1%";
  return value > 0.99 ? "over 99%" : `${Math.round(100 * value)}%`;
}

/** Returns the ISO date `text` in the form 5 Sep 2026. */
function formatDate(text) {
  if (!text) return MISSING_VALUE;
  const [, day, month, year] = new Date(text).toUTCString().split(" ");
  return `${Number(day)} ${month} ${year}`;
}

function formatPeriod({ start_date, end_date }) {
  return `${formatDate(start_date)} to ${formatDate(end_date)}`;
}

/** Returns the ISO date that is `dayCount` days after the ISO date `text`. */
function addDays(text, dayCount) {
  return new Date(Date.parse(text) + dayCount * MILLISECONDS_PER_DAY).toISOString().slice(0, 10);
}

function capitalize(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/** Returns the noun for `count` occurrences of `event`. Only a single ASCII word is inflected. */
function formatEvent(event, count = 2) {
  const noun = event ?? "conversion";
  return /^[a-z]*[a-rt-z]$/i.test(noun) && formatCount(count) !== "1" ? `${noun}s` : noun;
}

function formatConversions(count, event) {
  return `${formatCount(count)} ${formatEvent(event, count)}`;
}

/** Returns a forecast count with its 80% interval, such as "about 12 leads (8 to 17)". */
function formatCountForecast(expected, low, high, event) {
  if (high != null && high < 1) return `probably no ${formatEvent(event)}`;
  const interval = low == null ? "" : ` (${formatCount(low)} to ${formatCount(high)})`;
  return `about ${formatConversions(expected, event)}${interval}`;
}

/** Returns the word that the platforms use for the verdict or action `code`. */
function formatVerdict(code) {
  return code === "stop" ? "pause" : code;
}

function formatPlatform(platform) {
  return platform && (PLATFORM_NAMES[platform] ?? capitalize(platform));
}

/** Returns where `row` belongs. The account is named only in a report of several. */
function formatBreadcrumb({ account, platform, campaign, ad_set }) {
  const names = [
    pageData.hasMultipleAccounts && account,
    formatPlatform(platform),
    campaign,
    ad_set,
  ];
  return names.filter(Boolean).join(" › ");
}

/** Returns the account, the platform and the conversion event of `row`. */
function formatSegment({ account, platform, conversion_event }) {
  return [formatBreadcrumb({ account, platform }), formatEvent(conversion_event)]
    .filter(Boolean)
    .join(", ");
}

function formatConversionsInterval({ conversions_low: low, conversions_high: high }) {
  return low == null ? MISSING_VALUE : `${formatCount(low)} to ${formatCount(high)}`;
}
