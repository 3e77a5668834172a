"use strict";
// Builds the page from its JSON block. Text enters the page through textContent, and Plotly through plain().

// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"];
const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "cross", "x"];
const DASHES = ["solid", "dot", "dashdot", "longdash"];
const DIVERGING = [[0, "#B35806"], [0.5, "#F7F7F7"], [1, "#2166AC"]];

// Plotly reads tags in labels, and %{...} in tooltips.
const plain = (text) => text.replace(/[&<>%]/g, (character) => `&#${character.charCodeAt(0)};`);

function add(parent, tag, text, className) {
  const element = parent.appendChild(document.createElement(tag));
  if (text !== undefined) element.textContent = text;
  if (className) element.className = className;
  return element;
}

function addCard(parent, tag, title) {
  const card = add(parent, tag, undefined, "card");
  const header = add(card, "header");
  add(header, "h2", title);
  return [card, header];
}

const fileName = (title) => title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "result";

function addCsvButton(header, title, csv) {
  add(header, "button", "CSV").onclick = () => {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([csv], { type: "text/csv" }));
    link.download = `${fileName(title)}.csv`;
    link.click();
  };
}

function colourScale(chart) {
  return {
    colorscale: chart.signedValues ? DIVERGING : "Viridis",
    ...(chart.signedValues ? { cmin: -1, cmax: 1 } : {}),
    colorbar: { title: { text: plain(chart.valueTitle), side: "right" }, thickness: 14, outlinewidth: 0 },
  };
}

function errorBars(values, low, high, colour) {
  if (!low.length) return undefined;
  const gap = (a, b) => (a === null || b === null ? null : a - b);
  return {
    array: values.map((value, i) => gap(high[i], value)),
    arrayminus: values.map((value, i) => gap(value, low[i])),
    color: `${colour}80`, thickness: 1.2, width: 2,
  };
}

function tooltip(chart, series, axes) {
  const lines = axes.map(([title, field]) => `${plain(title)}: %{${field}}`);
  if (series.labels.length) lines.unshift("<b>%{text}</b>");
  if (series.value.length) lines.push(`${plain(chart.valueTitle)}: %{marker.color:.4~g}`);
  return `${lines.join("<br>")}<extra>${plain(series.name)}</extra>`;
}

function heatMapTraces(chart, series) {
  const width = series.categories.length;
  return [{
    type: "heatmap", coloraxis: "coloraxis", xgap: 1, ygap: 1, hoverongaps: false,
    x: series.categories.map(plain), y: series.rowNames.map(plain),
    z: series.rowNames.map((_, row) => series.value.slice(row * width, (row + 1) * width)),
    hovertemplate: "%{y}, %{x}: %{z:.3~g}<extra></extra>",
  }];
}

function ternaryTraces(chart, series, index) {
  const coloured = series.value.length > 0;
  const shown = (values) => values.filter((_, i) => !coloured || series.value[i] !== null);
  // A triangular grid of n points has sqrt(2n) a side; hexagons of that pitch tile it.
  const size = coloured ? Math.min(40, 560 / Math.sqrt(2 * series.y.length)) : 9;
  return [{
    type: "scatterternary", mode: "markers", name: plain(series.name), showlegend: !coloured,
    a: shown(series.x), b: shown(series.y), c: shown(series.z), text: shown(series.labels).map(plain),
    marker: coloured
      ? { size, symbol: "hexagon", color: shown(series.value), coloraxis: "coloraxis" }
      : { size, color: COLOURS[index % COLOURS.length], line: { color: "white", width: 1 } },
    hovertemplate: tooltip(chart, series,
      [[chart.xTitle, "a:.3~g"], [chart.yTitle, "b:.3~g"], [chart.zTitle, "c:.3~g"]]),
  }];
}

function cartesianTraces(chart, series, index, plotWidth) {
  const colour = COLOURS[index % COLOURS.length];
  const lap = Math.floor(index / COLOURS.length);
  const named = series.categories.length > 0;
  const x = named ? series.categories.map(plain) : series.x;
  const trace = {
    x, y: series.y, name: plain(series.name), text: series.labels.map(plain), legendgroup: `${index}`,
    showlegend: series.name !== "" && !series.value.length,
    hovertemplate: tooltip(chart, series, [[chart.xTitle, named ? "x" : "x:.4~g"], [chart.yTitle, "y:.4~g"]]),
  };
  if (series.style === "guide") {
    return [{ ...trace, mode: "lines", line: { color: "#555555", width: 1.3, dash: ["dash", "dot", "dashdot"][index % 3] } }];
  }
  if (series.style === "line") {
    const line = { ...trace, mode: "lines", line: { color: colour, width: 2, dash: DASHES[lap % DASHES.length] } };
    if (!series.yLow.length) return [line];
    const edge = { x, mode: "lines", line: { width: 0 }, showlegend: false, hoverinfo: "skip", legendgroup: trace.legendgroup };
    return [{ ...edge, y: series.yLow }, { ...edge, y: series.yHigh, fill: "tonexty", fillcolor: `${colour}30` }, line];
  }
  if (series.style === "bars") {
    return [{ ...trace, type: "bar", textposition: "none", marker: { color: colour },
      error_y: errorBars(series.y, series.yLow, series.yHigh, "#000000") }];
  }
  const count = series.y.length;
  const marker = { size: count > 2000 ? 4 : count > 60 ? 6 : 9, symbol: SYMBOLS[index % SYMBOLS.length], color: colour,
    opacity: count > 200 ? 0.6 : 0.9 };
  if (count === 1) Object.assign(marker, { size: 13, line: { color: "#1c2430", width: 1 } });
  if (series.value.length) {
    Object.assign(marker, { color: series.value, coloraxis: "coloraxis", opacity: 1 });
    if (chart.equalAxes) marker.size = Math.max(3, Math.min(16, 0.6 * plotWidth / Math.sqrt(count)));
  }
  return [{ ...trace, mode: "markers", marker,
    error_x: errorBars(series.x, series.xLow, series.xHigh, colour),
    error_y: errorBars(series.y, series.yLow, series.yHigh, colour) }];
}

const hasStyle = (chart, style) => chart.series.some((series) => series.style === style);

// Over a few decades, ticks at 1, 2 and 5, each with its whole number.
function logTicks(chart, axis) {
  const values = chart.series.flatMap((series) => series[axis]).filter((value) => value > 0).sort((a, b) => a - b);
  const span = values.at(-1) / values[0];
  return span > 2000 ? {} : { tickformat: "~g", ...(span > 5 ? { dtick: "D2" } : {}) };
}

function layoutOf(chart, plotWidth) {
  const axis = (title, type) => ({
    title: { text: plain(title), standoff: 8 }, type, automargin: true, zeroline: false,
    gridcolor: "#e9edf2", linecolor: "#8892a0", ticks: "outside", exponentformat: "power",
  });
  const named = chart.series.some((series) => series.categories.length);
  const layout = {
    height: chart.small ? 260 : 440,
    margin: { l: 50, r: 12, t: 28, b: 44 },
    font: { family: "system-ui, sans-serif", size: chart.small ? 11 : 13 },
    hovermode: "closest",
    showlegend: chart.series.length > 1 && !chart.small,
    legend: chart.series.length > 5 ? {} : { orientation: "h", y: 1.02, yanchor: "bottom" },
    coloraxis: colourScale(chart),
    xaxis: axis(chart.xTitle, named ? "category" : chart.logX ? "log" : "linear"),
    yaxis: axis(chart.yTitle, chart.logY ? "log" : "linear"),
  };
  if (named) {
    // Left to choose the angle, Plotly keeps turning the labels and resizing the margin.
    const names = new Set(chart.series.flatMap((series) => series.categories));
    const longest = Math.max(...[...names].map((name) => name.length));
    Object.assign(layout.xaxis, { showgrid: false, tickangle: 9 * longest * names.size > plotWidth - 120 ? -50 : 0 });
    if (chart.small && layout.xaxis.tickangle) layout.height += 5 * longest + 30;
  }
  if (chart.logX && !named) Object.assign(layout.xaxis, logTicks(chart, "x"));
  if (chart.logY) Object.assign(layout.yaxis, logTicks(chart, "y"));
  if (chart.equalAxes) {
    Object.assign(layout.yaxis, { scaleanchor: "x", constrain: "domain" });
    layout.xaxis.constrain = "domain";
  }
  if (hasStyle(chart, "heat_map")) {
    Object.assign(layout.yaxis, { type: "category", autorange: "reversed", showgrid: false, dtick: 1 });
    layout.xaxis.dtick = 1;
    layout.height = Math.max(440, 180 + 22 * chart.series[0].rowNames.length);
  }
  if (hasStyle(chart, "ternary")) {
    const side = (title, gap = "") => ({ title: { text: gap + plain(title) }, gridcolor: "#e9edf2", linecolor: "#8892a0" });
    layout.ternary = { sum: 100, domain: { x: [0.06, 0.94] }, aaxis: side(chart.xTitle), baxis: side(chart.yTitle, "<br>"),
      caxis: side(chart.zTitle, "<br>") };
    Object.assign(layout, { height: 480, margin: { l: 50, r: 50, t: 50, b: 56 } });
  }
  return layout;
}

function addChartCard(grid, chart) {
  const [card, header] = addCard(grid, "figure", chart.title);
  if (chart.series.some((series) => series.categories.length > 24)) card.classList.add("wide");
  const plot = add(card, "div", undefined, "plot");
  add(card, "figcaption", chart.caption);
  add(header, "button", "SVG").onclick = () => Plotly.downloadImage(plot,
    { format: "svg", filename: fileName(chart.title), width: plot.clientWidth, height: plot.clientHeight });
  addCsvButton(header, chart.title, chart.csv);
  return plot;
}

function draw(plot, chart) {
  const makers = { heat_map: heatMapTraces, ternary: ternaryTraces };
  const traces = chart.series.flatMap((series, index) =>
    (makers[series.style] ?? cartesianTraces)(chart, series, index, plot.clientWidth));
  // Plotly takes a key that is present for a setting, even when it is undefined.
  for (const trace of traces) for (const key in trace) if (trace[key] === undefined) delete trace[key];
  // Only these buttons: newer versions add one that uploads the chart.
  const modeBarButtons = [["zoom2d", "pan2d", "resetScale2d"]];
  Plotly.newPlot(plot, traces, layoutOf(chart, plot.clientWidth),
    { responsive: true, displaylogo: false, modeBarButtons });
}

function addFigures(table) {
  const [card, header] = addCard(document.body, "section", table.name || "Result");
  addCsvButton(header, table.name, table.csv);
  const grid = add(card, "div", undefined, "figures");
  for (const column of table.columns) {
    const figure = add(grid, "div");
    add(figure, "div", column.name, "remark");
    add(figure, "strong", column.cells[0]);
  }
}

function addTable(table) {
  const [card, header] = addCard(document.body, "section", table.name || "Result");
  addCsvButton(header, table.name, table.csv);
  const element = add(add(card, "div", undefined, "scroll"), "table");
  const headings = add(add(element, "thead"), "tr");
  const body = add(element, "tbody");
  const rows = Array.from({ length: table.rows }, () => add(body, "tr"));
  for (const column of table.columns) {
    const className = column.numbers.length ? "number" : "";
    rows.forEach((row, index) => add(row, "td", column.cells[index], className));
    const heading = add(headings, "th", column.name, className);
    heading.onclick = () => {
      const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      for (const other of headings.children) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const keys = className ? column.numbers : column.cells;
      const order = rows.map((_, index) => index).sort((a, b) =>
        (keys[a] === null) - (keys[b] === null) || sign * ((keys[a] > keys[b]) - (keys[a] < keys[b])));
      body.append(...order.map((index) => rows[index]));
    };
  }
  if (table.allRows > table.rows) {
    add(card, "p", `The first ${table.rows} of ${table.allRows} rows; --format csv gives them all.`, "remark");
  }
}

function build(report) {
  document.title = report.title;
  add(document.body, "h1", report.title);
  add(document.body, "p", report.summary, "summary");
  if (report.notes.length) {
    const notes = add(document.body, "section", undefined, "card notes");
    for (const note of report.notes) add(notes, "p", note);
  }
  report.tables.filter((table) => table.rows === 1).forEach(addFigures);
  let grid = null;
  const plots = report.charts.map((chart, index) => {
    if (!grid || chart.small !== report.charts[index - 1].small) {
      grid = add(document.body, "div", undefined, chart.small ? "charts small" : "charts");
    }
    return addChartCard(grid, chart);
  });
  report.tables.filter((table) => table.rows !== 1).forEach(addTable);
  const record = add(addCard(document.body, "section", "How this was made")[0], "dl");
  for (const [name, text] of report.record) {
    add(record, "dt", name);
    add(record, "dd", text);
  }
  // Only now do the cards have their final widths.
  plots.forEach((plot, index) => draw(plot, report.charts[index]));
}

build(JSON.parse(document.getElementById("report-data").textContent));
