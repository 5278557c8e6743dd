
let plotlyLoaded;
function loadPlotly() {
  plotlyLoaded ??= (async () => {
    const packed = Uint8Array.from(atob(byId("plotly").textContent), (char) => char.charCodeAt(0));
    const source = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    document.head.append(element("script", {textContent: await new Response(source).text()}));
  })();
  return plotlyLoaded;
}

// Plotly reads some HTML tags in its labels.
const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);
const wrapped = (text, width) =>
  (text.match(new RegExp(`\\S.{0,${width}}(?=\\s|$)|\\S{1,${width}}`, "g")) ?? []).map(plain).join("<br>");

async function draw(box, traces, layout, onClick) {
  await loadPlotly();
  const font = {family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("soft")};
  const whole = {font, margin: {l: 0, r: 0, t: 6, b: 0}, showlegend: false, dragmode: false, ...layout};
  await Plotly.newPlot(box, traces, whole, {displayModeBar: false, responsive: true});
  for (const name of ["plotly_click", "plotly_treemapclick"]) {
    box.on(name, (event) => {
      if (name === "plotly_treemapclick" || event.points[0].data?.type !== "treemap") onClick?.(event.points[0]);
      return false;
    });
  }
}

// `series` lists a name, a colour, a volume and what a click on it opens.
function drawVolume(box, series, annotations = []) {
  const step = brief.period.step_seconds * 1000;
  const traces = series.map(({name, shade, volume}) => ({
    type: "bar",
    name: plain(name),
    x: Object.keys(volume),
    y: Object.values(volume),
    width: step * 0.88,
    offset: 0,
    marker: {color: shade},
    hovertemplate: series.length > 1 ? "%{x}: %{y:,}" : "%{x}: %{y:,}<extra></extra>",
  }));
  const range = [wallClock(brief.period.start) - step, wallClock(brief.period.end) + step].map(clockText);
  const gaps = brief.period.gaps.map((gap) => gap.map((time) => clockText(wallClock(time))));
  const layout = {
    barmode: "stack",
    annotations,
    margin: {l: 0, r: 0, t: annotations.length ? 26 : 6, b: 0},
    shapes: gaps.map(([x]) => ({type: "line", x0: x, x1: x, y0: 0, y1: 1, yref: "paper", line: {dash: "dot", width: 1}})),
    xaxis: {type: "date", range, rangebreaks: gaps.map((bounds) => ({bounds})), automargin: true, showgrid: false, fixedrange: true},
    yaxis: {automargin: true, gridcolor: colour("line"), tickformat: ",", nticks: 5, fixedrange: true},
  };
  return draw(box, traces, layout, (point) => {
    const {opens, volume} = series[point.curveNumber];
    const [at, posts] = Object.entries(volume)[point.pointNumber];
    if (opens) openStatement({...opens, during: {from: wallClock(at), to: wallClock(at) + step, posts}});
  });
}

function bySide(id, label) {
  const rank = (name) => brief.sides.indexOf(name);
  return Object.entries(brief.statements[id].volume)
    .sort(([one], [other]) => (rank(one) + 1 || 99) - (rank(other) + 1 || 99))
    .map(([name, volume]) => ({
      name,
      volume,
      shade: colour(rank(name) >= 0 ? `c${rank(name)}` : brief.sides.length ? "rest" : "c0"),
      opens: (rank(name) >= 0 || !brief.sides.length) && {id, label, side: rank(name) >= 0 ? name : ""},
    }));
}

const ofGroup = (part, group) => brief[part].filter((row) => row.group === group.name);

const charts = {
  timeline(box, group) {
    // Peaks too close for a label each share one.
    const shown = (time) => brief.period.gaps.map((gap) => gap.map(wallClock))
      .reduce((at, [from, to]) => (time > from ? at - (Math.min(time, to) - from) : at), time);
    const room = (shown(wallClock(brief.period.end)) - wallClock(brief.period.start)) * 36 / box.clientWidth;
    const runs = [];
    for (const [index, peak] of ofGroup("highlights", group).entries()) {
      const at = wallClock(peak.peak_at);
      if (!runs.length || shown(at) - shown(runs.at(-1).at) > room) runs.push({at, first: index + 1, names: []});
      runs.at(-1).names.push(plain(peak.entity ?? peak.terms.slice(0, 3).join(", ")));
    }
    const marks = runs.map(({at, first, names}) => ({
      x: clockText(at),
      y: 1,
      yref: "paper",
      yanchor: "bottom",
      text: names.length > 1 ? `${first}–${first + names.length - 1}` : `${first}`,
      hovertext: names.join("<br>") || undefined,
      showarrow: false,
      bgcolor: colour("ink"),
      font: {color: "#fff", size: 11},
      borderpad: 2,
    }));
    return drawVolume(box, bySide(group.statement_id, "Everything"), marks);
  },

  sentiment(box, group) {
    const series = ofGroup("sentiment", group).map(({label, statement_id: id}) => {
      const volume = {};
      for (const [at, posts] of Object.values(brief.statements[id].volume).flatMap(Object.entries)) {
        volume[at] = (volume[at] ?? 0) + posts;
      }
      return {name: label, shade: colour(label), volume, opens: {id, label: `Read as ${label}`}};
    });
    return drawVolume(box, series);
  },

  map(box, group) {
    const events = ofGroup("events", group);
    const themes = [...new Map(events.map((event) => [event.theme_id, event.theme]))];
    const tiles = [
      ...themes.map(([id, label]) => ({id, label, parent: "", posts: 0, text: plain(label), theme: id})),
      ...events.map(({event_id: id, title, terms, theme_id: theme, posts}) => (
        {id, label: title.text, parent: theme, posts, text: terms.slice(0, 3).map(plain).join("<br>"), theme})),
    ];
    const shade = (tile) => colour(`c${themes.findIndex(([id]) => id === tile.theme) % 8}`);
    const trace = {
      type: "treemap",
      ids: tiles.map((tile) => tile.id),
      parents: tiles.map((tile) => tile.parent),
      labels: tiles.map((tile) => (tile.parent ? tile.text : " ")),
      values: tiles.map((tile) => tile.posts),
      hovertext: tiles.map((tile) => `${wrapped(tile.label, 50)}<br>${counted(brief.statements[tile.id].posts, brief.unit)}`),
      hoverinfo: "text",
      marker: {colors: tiles.map(shade), pad: {t: 1, l: 1, r: 1, b: 1}, line: {color: "#fff", width: 1}},
      textfont: {color: "#fff", size: 13},
      tiling: {pad: 1},
      pathbar: {visible: false},
    };
    const layout = {uniformtext: {minsize: 9, mode: "hide"}};
    return draw(box, [trace], layout, (point) => openStatement(tiles.find((tile) => tile.id === point.id) ?? {}));
  },

  triples(box, group) {
    // The summaries take turns.
    const quotes = ofGroup("perspectives", group)
      .flatMap((summary) => summary.quotes.filter((quote) => quote.triple).map((quote, turn) => ({...quote, turn})))
      .sort((one, other) => one.turn - other.turn);
    const links = [...new Map(quotes.map((quote) => [quote.triple.join().toLowerCase(), quote])).values()].slice(0, 22);
    const nodes = new Map();
    const node = (key, text) => {
      if (!nodes.has(key)) nodes.set(key, {at: nodes.size, label: plain(clipped(text, box.clientWidth / 16))});
      return nodes.get(key).at;
    };
    const edges = links.flatMap((quote, index) => {
      const [subject, verb, object] = quote.triple;
      const path = [node(`s${subject.toLowerCase()}`, subject), node(`v${index}`, verb), node(`o${object.toLowerCase()}`, object)];
      return [0, 1].map((at) => ({source: path[at], target: path[at + 1], quote}));
    });
    const trace = {
      type: "sankey",
      arrangement: "fixed",
      textfont: {color: colour("ink"), shadow: "none"},
      node: {label: [...nodes.values()].map((one) => one.label), color: colour("soft"), thickness: 4, pad: 7, hoverinfo: "skip"},
      link: {
        source: edges.map((edge) => edge.source),
        target: edges.map((edge) => edge.target),
        value: edges.map(() => 1),
        color: edges.map((edge) => `${colour(edge.quote.sentiment ?? "neutral") || colour("neutral")}66`),
        hoverinfo: "none",
      },
    };
    return draw(box, [trace], {}, (point) => openPosts([edges[point.index].quote.post_id]));
  },
};

async function drawVisibleCharts() {
  for (const box of document.querySelectorAll("[data-chart]:not([data-drawn])")) {
    if (box.closest("[hidden], details:not([open])")) continue;
    box.dataset.drawn = "";
    await charts[box.dataset.chart](box, brief.groups[box.closest(".group").dataset.group]);
  }
}
