// What a chart has beside its lines. A canvas counts in device pixels.

/** One of base.css's colours, each of which is given in hex. */
export function colour(name, opacity = 1) {
  const hex = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return opacity === 1
    ? hex
    : hex +
        Math.round(opacity * 255)
          .toString(16)
          .padStart(2, "0");
}

/** Hatches each time of which nothing is known. */
export function paintHoles(plot, { times, rates }, view) {
  const holes = [];
  for (let i = 0; i < times.length; i++) {
    if (rates[i] == null) {
      const from = times[i - 1] ?? view.from;
      while (i < times.length && rates[i] == null) i++;
      holes.push([from, times[i] ?? view.now]);
    }
  }
  if (view.silent) holes.push([view.now, view.to]);
  within(plot, (canvas, x) => {
    const { left, top, width, height } = plot.bbox;
    canvas.beginPath();
    holes.forEach(([from, to]) => canvas.rect(x(from), top, x(to) - x(from), height));
    canvas.clip();
    canvas.beginPath();
    for (let start = left - height; start < left + width; start += pixels(7)) {
      canvas.moveTo(start, top + height);
      canvas.lineTo(start + height, top);
    }
    stroke(canvas, colour("before", 0.4), 1);
  });
}

/** Fills in the load that is above the hot line. */
export function paintExcess(plot, { times, rates, hotLines }) {
  within(plot, (canvas, x, y) => {
    canvas.beginPath();
    for (let i = 1; i < times.length; i++) {
      const ends = [i - 1, i].map((at) => ({
        time: times[at],
        line: hotLines[at],
        rate: rates[at],
      }));
      const [before, after] = ends.map((end) => end.rate - end.line);
      if (ends.some((end) => end.line == null || end.rate == null) || Math.max(before, after) <= 0)
        continue;
      if (Math.min(before, after) < 0) {
        const crossing = (field) =>
          ends[0][field] + ((ends[1][field] - ends[0][field]) * before) / (before - after);
        ends[before < 0 ? 0 : 1] = {
          time: crossing("time"),
          line: crossing("line"),
          rate: crossing("line"),
        };
      }
      canvas.moveTo(x(ends[0].time), y(ends[0].line));
      ends.forEach((end) => canvas.lineTo(x(end.time), y(end.rate)));
      canvas.lineTo(x(ends[1].time), y(ends[1].line));
    }
    canvas.fillStyle = colour("critical", 0.4);
    canvas.fill();
  });
}

/** A fan from the present rate to the times between which it should reach the line. */
export function paintForecast(plot, forecast, large) {
  if (!forecast) return;
  within(plot, (canvas, x, y) => {
    const { from, rate, limit, earliest, at, latest } = forecast;
    if (rate != null) {
      trace(canvas, [x(from), y(rate)], [x(earliest), y(limit)], [x(latest), y(limit)]);
      canvas.fillStyle = colour("heat", 0.25);
      canvas.fill();
      trace(canvas, [x(from), y(rate)], [x(at), y(limit)]);
      stroke(canvas, colour("heat"), large ? 2 : 1, [2, 3]);
    }
    trace(canvas, [x(earliest), y(limit)], [x(latest), y(limit)]);
    stroke(canvas, colour("heat"), large ? 3 : 2);
    canvas.beginPath();
    canvas.arc(x(at), y(limit), pixels(large ? 4.5 : 2.5), 0, 2 * Math.PI);
    canvas.fillStyle = colour("heat");
    canvas.fill();
  });
}

/** An incident's turning points. A name that would run into the one before goes a line lower. */
export function paintMarks(plot, marks, large) {
  within(plot, (canvas, x) => {
    const { left, top, width, height } = plot.bbox;
    const usedUntil = [];
    canvas.font = `${pixels(12)}px system-ui, sans-serif`;
    canvas.textAlign = "left";
    canvas.textBaseline = "bottom";
    for (const [time] of marks) {
      trace(canvas, [x(time), top], [x(time), top + height]);
      stroke(canvas, colour("muted", large ? 1 : 0.4), 1);
    }
    for (const [time, name] of marks) {
      if (large && x(time) >= left) {
        const length = canvas.measureText(name).width + pixels(8);
        const start = Math.min(x(time), left + width - length);
        let line = 0;
        while (usedUntil[line] > start) line++;
        usedUntil[line] = start + length;
        const bottom = top + height - pixels(3 + 17 * line);
        canvas.fillStyle = colour("card");
        canvas.fillRect(start + pixels(1), bottom - pixels(15), length, pixels(16));
        canvas.fillStyle = colour("ink");
        canvas.fillText(name, start + pixels(4), bottom);
      }
    }
  });
}

function within(plot, paint) {
  const { left, top, width, height } = plot.bbox;
  const canvas = plot.ctx;
  canvas.save();
  canvas.beginPath();
  canvas.rect(left, top, width, height);
  canvas.clip();
  paint(
    canvas,
    (time) => plot.valToPos(Number(time), "x", true),
    (rate) => plot.valToPos(rate, "y", true),
  );
  canvas.restore();
}

function trace(canvas, ...points) {
  canvas.beginPath();
  points.forEach((point) => canvas.lineTo(...point));
}

function stroke(canvas, style, width, dash = []) {
  canvas.strokeStyle = style;
  canvas.lineWidth = pixels(width);
  canvas.setLineDash(dash.map(pixels));
  canvas.stroke();
}

function pixels(length) {
  return length * devicePixelRatio;
}
