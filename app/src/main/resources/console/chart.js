// One shard's chart.

import * as format from "./format.js";
import { colour, paintExcess, paintForecast, paintHoles, paintMarks } from "./paint.js";

const DAY = 86400;
const TIME_STEPS = [
  60,
  300,
  600,
  900,
  1800,
  3600,
  7200,
  10800,
  21600,
  43200,
  DAY,
  2 * DAY,
  7 * DAY,
  14 * DAY,
  28 * DAY,
];
const BYTE_STEPS = Array.from({ length: 45 }, (_, power) => 2 ** power);
const DECIMAL_STEPS = Array.from({ length: 12 }, (_, power) =>
  [1, 2, 5].map((digit) => Number(`${digit}e${power - 2}`)),
).flat();
const OFF_THE_CHART = { left: -10, top: -10 };

export class Chart {
  #tile;
  #element;
  #plot;
  #resizing;
  #lane;
  #view;
  #shown;

  constructor(tile, element) {
    this.#tile = tile;
    this.#element = element;
  }

  show(lane, view) {
    const shown = JSON.stringify([lane, view]);
    if (shown === this.#shown || lane.times.length === 0) return;
    [this.#lane, this.#view, this.#shown] = [lane, view, shown];
    const data = [lane.times, lane.hotLines, lane.rates];
    if (this.#plot) {
      this.#plot.setData(data);
    } else {
      this.#plot = new uPlot(this.#options(), data, this.#element);
      this.#resizing = new ResizeObserver(() => this.#plot.setSize(this.#size()));
      this.#resizing.observe(this.#element);
    }
    this.#element.role = "img";
    this.#element.ariaLabel = this.#description();
  }

  /** Moves the cursor of all charts by that many points. */
  step(points) {
    const last = this.#lane.times.length - 1;
    const index = Math.max(0, Math.min(last, (this.#plot.cursor.idx ?? last + 1) + points));
    this.#plot.setCursor(
      { left: this.#plot.valToPos(this.#lane.times[index], "x"), top: 1 },
      true,
      true,
    );
  }

  leave() {
    this.#plot?.setCursor(OFF_THE_CHART);
  }

  reading() {
    return `${this.#tile.dataset.shard}, ${this.#tile.querySelector(".readout").textContent}`;
  }

  repaint() {
    this.#plot?.redraw(true, true);
  }

  destroy() {
    this.#resizing?.disconnect();
    this.#plot?.destroy();
  }

  #size() {
    return { width: this.#element.clientWidth, height: this.#element.clientHeight };
  }

  #isLarge() {
    return this.#tile.parentElement.id === "large-tiles";
  }

  #options() {
    const large = this.#isLarge();
    const axis = {
      show: large,
      font: "12px system-ui, sans-serif",
      stroke: () => colour("muted"),
      grid: { stroke: () => colour("faint"), width: 1 },
      ticks: { show: false },
    };
    return {
      ...this.#size(),
      padding: large ? [8, 12, 0, 0] : [2, 2, 1, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, sync: { key: "shards" }, points: { size: 6 } },
      scales: {
        // As plain numbers, steps fall on the hours and days of UTC.
        x: { time: false, range: () => [this.#view.from, this.#view.to] },
        y: { range: () => [0, this.#view.top] },
      },
      axes: [
        {
          ...axis,
          size: 24,
          space: 70,
          incrs: TIME_STEPS,
          values: (_, times) =>
            times.map((time) => (time % DAY ? format.clock(time) : format.day(time))),
        },
        {
          ...axis,
          size: () => (this.#view.metric === "write_bytes" ? 58 : 42),
          space: 28,
          incrs: () => (this.#view.metric === "write_bytes" ? BYTE_STEPS : DECIMAL_STEPS),
          values: (_, values) => values.map((value) => format.tick(this.#view.metric, value)),
        },
      ],
      series: [
        {},
        {
          stroke: () => colour("critical"),
          width: large ? 1.5 : 1,
          dash: [5 * devicePixelRatio, 4 * devicePixelRatio],
          points: { show: false },
        },
        {
          stroke: () => colour("load"),
          fill: () => colour("load", 0.14),
          width: large ? 2 : 1.5,
          points: {
            show: false,
            size: 5,
            fill: () => colour("load"),
            filter: () => this.#lonePoints(),
          },
        },
      ],
      hooks: {
        drawAxes: [(plot) => paintHoles(plot, this.#lane, this.#view)],
        draw: [
          (plot) => paintExcess(plot, this.#lane),
          (plot) => paintForecast(plot, this.#lane.forecast, large),
          (plot) => paintMarks(plot, this.#marks(), large),
        ],
        setCursor: [
          (plot) =>
            (this.#tile.querySelector(".readout").textContent = this.#readout(
              plot.cursor.idx,
              large,
            )),
        ],
      },
    };
  }

  #marks() {
    const { due } = this.#lane;
    return due ? [...this.#view.marks, [due, `Heat due ${format.clock(due)}`]] : this.#view.marks;
  }

  /** A value between two holes has no line to show it. */
  #lonePoints() {
    const { rates } = this.#lane;
    const lone = [...rates.keys()].filter(
      (i) => rates[i] != null && rates[i - 1] == null && rates[i + 1] == null,
    );
    return lone.length > 0 ? lone : null;
  }

  #readout(index, large) {
    if (index == null || index >= this.#lane.times.length) return "";
    const { metric, from, now } = this.#view;
    const [time, rate, line] = [
      this.#lane.times[index],
      this.#lane.rates[index],
      this.#lane.hotLines[index],
    ];
    const when =
      (large && now - from > DAY / 2 ? `${format.day(time)}, ` : "") + format.clock(time);
    if (rate == null) return `${when}: not known`;
    if (!large) return `${when}: ${format.amount(metric, rate)}`;
    return `${when}: ${format.rate(metric, rate)}${line == null ? "" : `, hot from ${format.amount(metric, line)}`}`;
  }

  #description() {
    const known = this.#lane.rates.filter((rate) => rate != null);
    if (known.length === 0) return "Nothing is known of this time.";
    const { metric } = this.#view;
    const holes = this.#lane.rates.length - known.length;
    return (
      `Between ${format.amount(metric, Math.min(...known))} and ${format.rate(metric, Math.max(...known))}.` +
      (holes > 0 ? ` ${holes} of ${this.#lane.rates.length} points are not known.` : "") +
      (this.#lane.forecast
        ? ` Expected at its line from ${format.clock(this.#lane.forecast.earliest)} to ${format.clock(this.#lane.forecast.latest)}.`
        : "")
    );
  }
}
