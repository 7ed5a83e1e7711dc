// Builds DOM elements. Data only ever becomes text nodes and attribute values, never HTML.

/**
 * Sets `attributes` on `element`, appends `children`, and returns `element`.
 *
 * An attribute named on* is an event handler, and a null attribute is skipped. Arrays of children
 * are flattened, and falsy children except 0 are skipped, so `condition && child` is optional.
 */
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element[name] = value;
    } else if (value != null) {
      element.setAttribute(name, value);
    }
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Returns a new HTML element `tag`. See populateElement for `attributes` and `children`. */
function createElement(tag, attributes = {}, ...children) {
  return populateElement(document.createElement(tag), attributes, children);
}

/** Returns a badge for `code`, a verdict or an action, which is also the class that colours it. */
function renderBadge(code) {
  return code && createElement("span", { class: `verdict ${code}` }, formatVerdict(code));
}

/** Returns `text` as a small second line, or a falsy value if there is no text. */
function renderSubtext(text) {
  return text && createElement("small", { class: "subtext" }, text);
}

function renderParagraph(...children) {
  return children.some(Boolean) && createElement("p", {}, children);
}

function renderNote(...children) {
  return children.some(Boolean) && createElement("p", { class: "muted" }, children);
}

function renderBulletList(items) {
  if (!items?.length) return null;
  return createElement(
    "ul",
    {},
    items.map((item) => createElement("li", {}, item)),
  );
}

/** Returns a card with the heading `title`. */
function renderCard(title, ...children) {
  return createElement("section", { class: "card" }, createElement("h2", {}, title), children);
}

/** Returns `children` side by side where the screen is wide enough. */
function renderColumns(...children) {
  return createElement("div", { class: "columns" }, children);
}

function renderControls(...children) {
  return children.some(Boolean) && createElement("div", { class: "controls" }, children);
}

/** Returns a drop-down list of `values`. With `emptyLabel`, its first option has no value. */
function renderSelect(label, values, selectedValue, onChange, emptyLabel) {
  const renderOption = (value, text = value) =>
    createElement("option", { value, selected: value === selectedValue ? "" : null }, text);
  return createElement(
    "select",
    { "aria-label": label, onchange: (event) => onChange(event.target.value) },
    emptyLabel && renderOption("", emptyLabel),
    values.map((value) => renderOption(value)),
  );
}

/** Returns a button that looks like a link, shows `text` and calls `onclick`. */
function renderLinkButton(text, onclick) {
  return createElement("button", { class: "link", onclick }, text);
}

/** Returns a link that saves the base64-encoded `content` as the file `name`. */
function renderDownloadLink(name, content) {
  const href = `data:application/octet-stream;base64,${content}`;
  return createElement("a", { class: "button", download: name, href }, name);
}

/** Returns the picture of `ad`, if it has one, as a button that enlarges it. */
function renderPicture(ad, className = "thumbnail") {
  if (!ad?.thumbnail_url) return null;
  return createElement(
    "button",
    { class: `picture ${className}`, onclick: () => openPictureDialog(ad) },
    createElement("img", { src: ad.thumbnail_url, alt: `Enlarge the picture of ${ad.name}` }),
  );
}

/** Returns the estimate of `row`, an ad or a creative, above its interval. */
function renderEstimate(row) {
  if (row.estimate == null) return MISSING_VALUE;
  return [formatEstimate(row), " ", renderSubtext(formatInterval(row))];
}

/** Returns a large `value` under its `label`, followed by `details`. */
function renderFigure(label, value, ...details) {
  return createElement(
    "div",
    { class: "figure", role: "group", "aria-label": label },
    createElement("small", {}, label),
    createElement("strong", {}, value),
    details,
  );
}

function renderFigures(...figures) {
  return createElement("div", { class: "figures" }, figures);
}

/** Returns a note if the report holds only `rowCount` of the `totalCount` rows of `tableName`. */
function renderTruncationNote(rowCount, totalCount, tableName) {
  const counts = [rowCount, totalCount].map(formatCount).join(" of ");
  return (
    totalCount > rowCount &&
    renderNote(`The report holds ${counts}. The table ${tableName} has all.`)
  );
}
