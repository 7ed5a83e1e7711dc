// Decodes the tables that page_data.py embeds in the page.
const pageData = JSON.parse(document.getElementById("data").textContent);

function decodeBase64(text) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** Returns the columnar, dictionary-encoded table `columns` as an array of row objects. */
function decodeTable(columns) {
  const rows = [];
  for (const [column, { stringIndices, values }] of Object.entries(columns)) {
    const decodedValues = values ?? stringIndices.map((index) => pageData.strings[index] || null);
    decodedValues.forEach((value, rowIndex) => {
      rows[rowIndex] ??= {};
      rows[rowIndex][column] = value;
    });
  }
  return rows;
}

async function decodeTables() {
  const compressed = new Blob([decodeBase64(pageData.tables)]).stream();
  const encoded = await new Response(
    compressed.pipeThrough(new DecompressionStream("gzip")),
  ).json();
  return Object.fromEntries(
    Object.entries(encoded).map(([name, columns]) => [name, decodeTable(columns)]),
  );
}

// The rows of each query in queries/, by its name
const tables = await decodeTables();
const [summary] = tables.summary_rows;

const indexById = (rows) => new Map(rows.map((row) => [row.ad_id, row]));
// A launched candidate has the same id as its past ad, so each kind has a separate index.
const pastAdsById = indexById(tables.ads.filter((ad) => !ad.is_candidate));
const candidatesById = indexById(tables.ads.filter((ad) => ad.is_candidate));
const getCreativeKey = (row) => JSON.stringify([row.account, row.conversion_event, row.creative]);
const adsByCreative = Map.groupBy(pastAdsById.values(), getCreativeKey);
const creativesByKey = new Map(tables.creatives.map((row) => [getCreativeKey(row), row]));

for (const ad of tables.ads) ad.cpa = divide(ad.spend, ad.conversions);
for (const creative of tables.creatives) {
  creative.status = creative.running_ads ? "running" : "ended";
}

/** Returns the ratio, or null if `numerator` is unknown or `denominator` is unknown or 0. */
function divide(numerator, denominator) {
  return numerator != null && denominator ? numerator / denominator : null;
}

/** Returns the sum of `column` over `rows`, or null if no row has a value. */
function sumColumn(rows, column) {
  return rows.reduce((total, row) => (row[column] == null ? total : total + row[column]), null);
}

/** Returns the distinct non-empty values of `column`, in the order of `rows`. */
function listValues(rows, column) {
  return [...new Set(rows.map((row) => row[column]))].filter(Boolean);
}

/** Returns the arrays of `rows` that agree in all of `columns`, in the order of their first rows. */
function groupRows(rows, ...columns) {
  const getKey = (row) => JSON.stringify(columns.map((column) => row[column]));
  return [...Map.groupBy(rows, getKey).values()];
}

/** Returns the candidate or past ad that the row `action` refers to, if the page has it. */
function findActionAd({ ad_id, action }) {
  return (["launch", "test"].includes(action) ? candidatesById : pastAdsById).get(ad_id);
}

/** Returns the past ads with the creative of `row`, an ad or a creative. */
function listCreativeAds(row) {
  return adsByCreative.get(getCreativeKey(row)) ?? [];
}
