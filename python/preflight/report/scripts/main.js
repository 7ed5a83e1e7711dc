// Shows the view that the address names, and again whenever the address changes.
const VIEWS = new Map([
  ["overview", { title: "Overview", render: renderOverview }],
  ["actions", { title: "Actions", render: renderActionsView }],
  ["ads", { title: "Ads", render: renderAdsView }],
  ["new-ads", { title: "New ads", render: renderNewAdsView }],
  ["creatives", { title: "Creatives", render: renderCreativesView }],
  ["budget", { title: "Budget", render: renderBudgetView }],
  ["accuracy", { title: "Accuracy", render: renderAccuracyView }],
  ["data", { title: "Data", render: renderDataView }],
]);
const heading = document.querySelector("h1");
const headline = heading.textContent;
const reportTitle = document.title;
let shownView;

function replaceContent(id, ...children) {
  const element = document.getElementById(id);
  element.replaceChildren();
  populateElement(element, {}, children);
}

function renderScopeSelect(key) {
  const values = listValues([...tables.coverage, ...candidatesById.values()], key);
  if (values.length < 2) return null;
  const onChange = (value) => updateRoute({ [key]: value });
  values.sort(collator.compare);
  return renderSelect(capitalize(key), values, getRoute()[key], onChange, `All ${key}s`);
}

async function showRoute() {
  const name = VIEWS.has(getRoute().view) ? getRoute().view : "overview";
  const view = VIEWS.get(name);
  const focusedLabel = document.activeElement.getAttribute("aria-label");
  for (const openDialog of document.querySelectorAll("dialog[open]")) openDialog.close();

  // The headline counts the actions of every account and platform.
  const title = [view.title, formatBreadcrumb(getRoute())].filter(Boolean).join(": ");
  heading.textContent = name === "overview" && !isScopeChosen() ? headline : title;
  document.title = `${title} · ${reportTitle}`;
  const renderLink = ([other, { title: text }]) => {
    const attributes = {
      href: getViewAddress(other),
      "aria-current": other === name ? "page" : null,
    };
    return createElement("a", attributes, text);
  };
  replaceContent("views", [...VIEWS].map(renderLink));
  replaceContent("scope", SCOPE_KEYS.map(renderScopeSelect));
  replaceContent("view", view.render());

  // Rendering replaces the control that had the keyboard's focus.
  if (shownView && shownView !== name) {
    heading.focus();
    scrollTo(0, 0);
  } else if (shownView) {
    const selector = `:is(select, input)[aria-label="${CSS.escape(focusedLabel)}"]`;
    (document.querySelector(selector) ?? heading).focus({ preventScroll: true });
  }
  shownView = name;
  await drawCharts();
  document.body.dataset.address = location.hash;
}

addEventListener("hashchange", showRoute);
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll(".prints-open")) details.open = true;
});
await showRoute();
