// Figures and times on the charts, as the server writes them elsewhere.

const UNITS = {
  writes: " writes/s",
  reads: " reads/s",
  write_bytes: "",
  busy_time: " operations at a time",
};
const BYTES = ["B", "KB", "MB", "GB", "TB"];

export function amount(metric, value) {
  if (metric === "busy_time") return value.toFixed(2);
  if (metric !== "write_bytes") return number(value);
  const power = Math.min(BYTES.length - 1, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${number(value / 1024 ** power)} ${BYTES[power]}/s`;
}

export function rate(metric, value) {
  return amount(metric, value) + UNITS[metric];
}

/** Shorter, for an axis. */
export function tick(metric, value) {
  return metric === "write_bytes"
    ? amount(metric, value).replace(/\.0 /, " ").replace("/s", "")
    : value.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

export function clock(second) {
  return iso(second).slice(11, 16);
}

export function day(second) {
  return new Date(second * 1000).toLocaleDateString("en", {
    month: "short",
    day: "numeric",
    timeZone: "UTC",
  });
}

function iso(second) {
  return new Date(second * 1000).toISOString();
}

function number(value) {
  const digits = value < 9.95 && value !== 0 ? 1 : 0;
  return value.toLocaleString("en", {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
}
