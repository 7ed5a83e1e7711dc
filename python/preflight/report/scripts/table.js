// Renders tables, optionally with search, filters, sorting and pagination.

/**
 * @typedef {object} Column
 * @property {string} title The header.
 * @property {(row: object) => any} render Returns the children of a row's cell.
 * @property {string} [key] The property of a row to sort by.
 * @property {string} [className] The class of the header and the cells.
 * @property {boolean} [ascendingFirst] Whether the first click on the header sorts ascending.
 */

const FILTER_LABELS = { ad_set: "ad set" };
const DEFAULT_PAGE_SIZE = 10;
// Each click on "Show more" multiplies the number of visible rows by this factor.
const PAGE_GROWTH_FACTOR = 4;
const collator = new Intl.Collator(undefined, { numeric: true });

/** Compares two cell values for sorting. Nulls sort last, whatever `isAscending` is. */
function compareValues(left, right, isAscending) {
  if (left == null) return right == null ? 0 : 1;
  if (right == null) return -1;
  const difference = typeof left === "string" ? collator.compare(left, right) : left - right;
  return isAscending ? difference : -difference;
}

/** Returns a left-aligned Column with `title` that sorts by the row property `key`. */
function makeTextColumn(title, key, render = (row) => row[key]) {
  return { title, key, render, className: "text", ascendingFirst: true };
}

/** Returns a Column with `title` that shows the row property `key` through `format`. */
function makeNumberColumn(title, key, format) {
  return { title, key, render: (row) => format(row[key]) };
}

/** Returns `text` in lower case and without accents. */
function normalizeSearchText(text) {
  return text
    .normalize("NFKD")
    .replace(/\p{Diacritic}/gu, "")
    .toLowerCase();
}

function renderStaticHeader(column) {
  return createElement("th", { scope: "col", class: column.className }, column.title);
}

/** Returns a table of `rows` with `columns`. `renderHeader(column, index)` returns each header. */
function renderTable(columns, rows, renderHeader = renderStaticHeader) {
  const renderCell = (column, row) =>
    createElement(
      "td",
      { "data-label": column.title, class: column.className },
      column.render(row),
    );
  const renderRow = (row) =>
    createElement(
      "tr",
      {},
      columns.map((column) => renderCell(column, row)),
    );
  return createElement(
    "table",
    {},
    createElement("thead", {}, createElement("tr", {}, columns.map(renderHeader))),
    createElement("tbody", {}, rows.map(renderRow)),
  );
}

/**
 * Returns a table with search, filters, sorting and pagination.
 *
 * @param {object} options
 * @param {string} options.title The table's name in the controls' accessible labels.
 * @param {object[]} options.rows
 * @param {Column[]} options.columns
 * @param {string[]} [options.filterKeys] The properties that get a filter. Each narrows the next.
 * @param {string[]} [options.searchKeys] The properties that the search box matches.
 * @param {number} [options.pageSize] The initial number of visible rows. Only those are rendered.
 * @param {(row: object) => Element} [options.renderTile] If given, rows form a gallery of tiles.
 */
function renderInteractiveTable(options) {
  const { title, rows, columns, renderTile } = options;
  const { filterKeys = [], searchKeys = [], pageSize = DEFAULT_PAGE_SIZE } = options;
  const state = {
    searchTerms: [],
    filterValues: {},
    sortColumn: null,
    isAscending: true,
    visibleCount: pageSize,
  };
  const results = createElement("div");
  const statusLabel = createElement("span", { class: "muted", role: "status" });
  const filters = createElement("span", { class: "filters" });
  const showMoreButton = createElement(
    "button",
    { class: "show-more", onclick: showMore },
    "Show more",
  );
  // The normalized text of each row, built on the first search
  let searchTexts;

  function showMore() {
    const firstNewIndex = state.visibleCount;
    updateState({ visibleCount: PAGE_GROWTH_FACTOR * state.visibleCount });
    // The new rows precede the button, so Tab would otherwise skip them.
    const firstNewRow = results.querySelectorAll("tbody > tr, .gallery > *")[firstNewIndex];
    firstNewRow.tabIndex = -1;
    firstNewRow.focus();
  }

  function matchesFilters(row, keys) {
    return keys.every((key) => !state.filterValues[key] || row[key] === state.filterValues[key]);
  }

  function matchesRow(row, rowIndex) {
    if (!matchesFilters(row, filterKeys)) return false;
    if (state.searchTerms.length === 0) return true;
    searchTexts ??= rows.map((other) =>
      normalizeSearchText(searchKeys.map((key) => other[key] ?? "").join(" ")),
    );
    return state.searchTerms.every((term) => searchTexts[rowIndex].includes(term));
  }

  function sortByColumn(column) {
    const isAscending =
      state.sortColumn === column ? !state.isAscending : Boolean(column.ascendingFirst);
    updateState({ sortColumn: column, isAscending });
  }

  /** Applies `changes` to the state, returns to the first page by default, and renders again. */
  function updateState(changes) {
    Object.assign(state, { visibleCount: pageSize }, changes);
    const matchingRows = rows.filter(matchesRow);
    if (state.sortColumn) {
      const { key } = state.sortColumn;
      matchingRows.sort((left, right) => compareValues(left[key], right[key], state.isAscending));
    }
    const visibleRows = matchingRows.slice(0, state.visibleCount);
    results.replaceChildren(
      renderTile
        ? createElement("div", { class: "gallery" }, visibleRows.map(renderTile))
        : renderTable(columns, visibleRows, renderSortableHeader),
    );
    const counts = [visibleRows, matchingRows].map((list) => formatCount(list.length));
    statusLabel.textContent = `Showing ${counts.join(" of ")}`;
    showMoreButton.hidden = visibleRows.length === matchingRows.length;
  }

  function renderSortableHeader(column, columnIndex) {
    const direction = state.isAscending ? "ascending" : "descending";
    const attributes = {
      scope: "col",
      class: column.className,
      "aria-sort": state.sortColumn === column ? direction : null,
    };
    const onclick = () => {
      sortByColumn(column);
      // Sorting replaces the header, so keyboard focus must move to the new button.
      results.querySelectorAll("th button")[columnIndex].focus();
    };
    return createElement("th", attributes, createElement("button", { onclick }, column.title));
  }

  function renderFilterSelect(key, keyIndex) {
    const broaderRows = rows.filter((row) => matchesFilters(row, filterKeys.slice(0, keyIndex)));
    const values = listValues(broaderRows, key).sort(collator.compare);
    if (listValues(rows, key).length < 2) return null;
    const label = FILTER_LABELS[key] ?? key;
    const onChange = (value) => {
      for (const narrowerKey of filterKeys.slice(keyIndex)) delete state.filterValues[narrowerKey];
      updateState({ filterValues: { ...state.filterValues, [key]: value } });
      updateFilters();
      filters.querySelector(`[aria-label="${title}: ${label}"]`).focus();
    };
    const selectedValue = state.filterValues[key];
    return renderSelect(`${title}: ${label}`, values, selectedValue, onChange, `Any ${label}`);
  }

  function updateFilters() {
    filters.replaceChildren(...filterKeys.map(renderFilterSelect).filter(Boolean));
  }

  function renderSearchInput() {
    const oninput = (event) =>
      updateState({ searchTerms: normalizeSearchText(event.target.value).match(/\S+/g) ?? [] });
    return createElement("input", {
      type: "search",
      placeholder: "Search",
      "aria-label": `Search ${title}`,
      oninput,
    });
  }

  /** Returns the sort control for layouts without headers: galleries and narrow screens. */
  function renderSortSelect() {
    const onchange = (event) => {
      const column = columns[event.target.value];
      if (column) {
        sortByColumn(column);
      } else {
        updateState({ sortColumn: null });
      }
    };
    return createElement(
      "select",
      { class: "sort-select", "aria-label": `Sort ${title}`, onchange },
      createElement("option", { value: "" }, "Usual order"),
      columns.map((column, index) =>
        createElement("option", { value: index }, `By ${column.title}`),
      ),
    );
  }

  updateFilters();
  updateState({});
  return createElement(
    "div",
    { class: renderTile && "has-gallery" },
    searchKeys.length > 0 && renderControls(renderSearchInput(), filters, renderSortSelect()),
    results,
    (searchKeys.length > 0 || rows.length > pageSize) &&
      createElement("p", { class: "pagination" }, statusLabel, showMoreButton),
  );
}
