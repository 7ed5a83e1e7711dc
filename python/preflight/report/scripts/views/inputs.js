// What the report is made from, and what is missing.

function renderCoverage() {
  const rows = filterToScope(tables.coverage, true);
  if (rows.length === 0) return null;
  const columns = [
    makeTextColumn("Results", "account", (row) => capitalize(formatSegment(row))),
    makeTextColumn("Dates", "start_date", formatPeriod),
    makeNumberColumn("Ads", "ad_count", formatCount),
    makeNumberColumn("Spend", "spend", formatMoney),
    makeNumberColumn("Conversions", "conversions", formatCount),
    sumColumn(rows, "revenue") && makeNumberColumn("Revenue", "revenue", formatMoney),
  ].filter(Boolean);
  return renderCard(
    "What history holds",
    renderInteractiveTable({ title: "history", rows, columns }),
  );
}

function renderShopWeeks() {
  const rows = filterToScope(tables.blended_weeks);
  if (rows.length === 0) return null;
  const renderWeek = (row) => [
    formatDate(row.week),
    renderSubtext(
      [formatBreadcrumb(row), row.days < 7 && `${row.days} of 7 days`].filter(Boolean).join(" · "),
    ),
  ];
  const columns = [
    makeTextColumn("Week from", "week", renderWeek),
    makeNumberColumn("Spend", "spend", formatMoney),
    makeNumberColumn("Platforms' conversions", "platform_conversions", formatCount),
    makeNumberColumn("Shop's orders", "store_orders", formatCount),
    makeNumberColumn("Blended CPA", "blended_cpa", formatMoney),
    makeNumberColumn("Blended ROAS", "blended_roas", formatRoas),
  ];
  return renderCard(
    "The shop beside the platforms",
    renderNote("The shop's orders include those that no ad caused."),
    renderScopeNote("platform"),
    renderInteractiveTable({ title: "shop weeks", rows, columns, pageSize: 4 }),
  );
}

function renderInputFiles() {
  if (tables.input_files.length === 0) return null;
  const columns = [
    makeTextColumn("File", "file", (file) => [file.file, renderSubtext(file.message)]),
    makeNumberColumn("Rows kept", "rows_kept", formatCount),
    makeNumberColumn("Rejected", "rows_rejected", formatCount),
    makeNumberColumn("Impressions", "impressions", formatCount),
  ];
  return renderCard(
    "Files",
    renderScopeNote("account", "platform"),
    renderInteractiveTable({ title: "files", rows: tables.input_files, columns, pageSize: 20 }),
    renderTruncationNote(
      tables.input_files.length,
      tables.input_files[0].total_count,
      "ingest_files",
    ),
  );
}

function renderDataView() {
  const { data_gaps: gaps, rejected_rows: rejectedRows } = tables;
  return [
    renderCoverage(),
    gaps.length > 0 &&
      renderCard(
        "What would make this better",
        renderBulletList(gaps.map((gap) => gap.advice)),
        renderTruncationNote(gaps.length, gaps[0].total_count, "data_gaps"),
      ),
    renderShopWeeks(),
    renderInputFiles(),
    rejectedRows.length > 0 &&
      renderCard(
        "Rows that could not be used",
        renderBulletList(rejectedRows.map((row) => `${row.file}, line ${row.line}: ${row.reason}`)),
        renderTruncationNote(rejectedRows.length, rejectedRows[0].total_count, "ingest_rejects"),
      ),
  ];
}
