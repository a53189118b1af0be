// Gives each shard's tile its history. All share one cursor, and those of one size one scale.

import { Chart } from "./chart.js";
import { here } from "./live.js";

/** At most this much of the history's length is added on the right, for what lies ahead. */
const MOST_AHEAD = 0.4;

/** A hot line this many times the load is left off the chart, where it would flatten the load. */
const FAR_ABOVE = 5;

const charts = new Map();
let fetched = {};

export async function drawCharts() {
  const panel = document.getElementById("charts");
  const address = panel?.dataset.series;
  const series = panel && (await seriesAt(address));
  if (panel?.dataset.series !== address) return;
  if (panel) {
    const notice = document.getElementById("no-history");
    notice.hidden = Boolean(series);
    notice.textContent = series
      ? ""
      : "The monitor is busy or does not answer, so the charts are missing. They are asked for again in a few seconds.";
  }
  for (const [plot, chart] of charts) {
    if (!plot.isConnected || !series) {
      chart.destroy();
      charts.delete(plot);
    }
  }
  if (!series) return;
  const tiles = [...panel.querySelectorAll(".tile")];
  const lanes = tiles.map((tile) =>
    laneOf(series, tile.dataset.shard, JSON.parse(tile.dataset.now)),
  );
  const view = viewOf(series, lanes, panel.dataset);
  const topOf = (size) => topFor(lanes.filter((_, i) => tiles[i].parentElement === size));
  const tops = new Map([...panel.querySelectorAll(".tiles")].map((size) => [size, topOf(size)]));
  tiles.forEach((tile, i) => {
    const plot = tile.querySelector(".plot");
    if (!charts.has(plot)) charts.set(plot, new Chart(tile, plot));
    charts.get(plot).show(lanes[i], { ...view, top: tops.get(tile.parentElement) });
  });
}

/** Null if it cannot be had. It is then asked for again with the next change of the page. */
function seriesAt(address) {
  if (fetched.address !== address) {
    const failed = () => ((fetched = {}), null);
    fetched = {
      address,
      series: fetch(here(address)).then((answer) => (answer.ok ? answer.json() : failed()), failed),
    };
  }
  return fetched.series;
}

function laneOf(series, shard, now) {
  const times = series.times.map((time) => Date.parse(time) / 1000);
  const holes = times.map(() => null);
  const lane = {
    times,
    rates: [...(series.shards[shard]?.rates ?? holes)],
    hotLines: [...(series.shards[shard]?.hotLines ?? holes)],
    forecast: now.forecast,
    due: now.due,
  };
  // The history gains a point each minute, and the present is newer.
  if (now.at > (times.at(-1) ?? 0)) {
    lane.times.push(now.at);
    lane.rates.push(now.rate);
    lane.hotLines.push(now.hotLine ?? null);
  }
  return lane;
}

function viewOf(series, lanes, { metric, marks, silentUntil }) {
  const from = Date.parse(series.times[0]) / 1000;
  const now = Math.max(...lanes.map((lane) => lane.times.at(-1)));
  const forecasts = lanes.flatMap((lane) => lane.forecast ?? []);
  const furthest = Math.max(
    now,
    Number(silentUntil),
    ...forecasts.map((forecast) => forecast.latest),
    ...lanes.flatMap((lane) => lane.due ?? []),
  );
  return {
    metric,
    from,
    now,
    to: Math.min(furthest, now + MOST_AHEAD * (now - from)) + (now - from) / 80,
    silent: Number(silentUntil) > 0,
    marks: Object.entries(JSON.parse(marks)),
  };
}

function topFor(lanes) {
  const rate = Math.max(...lanes.map((lane) => Math.max(...lane.rates)));
  const line = Math.max(...lanes.map((lane) => Math.max(...lane.hotLines)));
  const limit = Math.max(...lanes.map((lane) => lane.forecast?.limit ?? 0));
  const highest = Math.max(rate, limit, rate > 0 && line > FAR_ABOVE * rate ? 0 : line);
  return highest > 0 ? highest * 1.15 : 1;
}

const STEPS = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

document.addEventListener("keydown", (event) => {
  if (event.target.id === "charts" && event.key in STEPS && charts.size > 0) {
    event.preventDefault();
    const first = charts.get(event.target.querySelector(".plot"));
    first.step(STEPS[event.key]);
    document.getElementById("spoken").textContent = first.reading();
  }
});

document.addEventListener("focusout", (event) => {
  if (event.target.id === "charts") charts.forEach((chart) => chart.leave());
});

matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
  charts.forEach((chart) => chart.repaint()),
);
