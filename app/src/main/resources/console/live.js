// Keeps the page current by asking the server for it again, and says so when that fails.

import { morph } from "./morph.js";

const ASK_EVERY_MS = 5000;
const GIVE_UP_AFTER_MS = 20000;
const TYPING_PAUSE_MS = 200;

let answeredAt = Date.now();
let asking = null;
/** The parameters of the page that is shown, which the address may be ahead of. */
let shown = new URLSearchParams(location.search);
let afterChange;

export function follow(onChange) {
  afterChange = onChange;
  const askIfLive = () => {
    if (!asking && page().dataset.live === "true") refresh();
  };
  setInterval(askIfLive, ASK_EVERY_MS);
  setInterval(showAge, 1000);
  // A browser slows the timers of a hidden tab.
  document.addEventListener("visibilitychange", askIfLive);
  addEventListener("popstate", () => {
    const wanted = new URLSearchParams(location.search);
    for (const input of document.querySelectorAll("[data-in-place] input:not([type=hidden])"))
      input.value = wanted.get(input.name) ?? "";
    refresh();
  });
  followLinksAndForms();
}

/** Those that only change this page's parameters do so without loading it anew. */
function followLinksAndForms() {
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-in-place]");
    if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      history.pushState(null, "", changedLike(new URL(link.href).searchParams));
      refresh();
    }
  });
  const send = (form) => {
    history.replaceState(null, "", changedLike(new URLSearchParams(new FormData(form)), form));
    refresh();
  };
  document.addEventListener("submit", (event) => {
    if (event.target.matches("[data-in-place]")) {
      event.preventDefault();
      send(event.target);
    }
  });
  let pause;
  document.addEventListener("input", ({ target: { form } }) => {
    if (form?.matches("[data-as-typed]")) {
      clearTimeout(pause);
      pause = setTimeout(send, TYPING_PAUSE_MS, form);
    }
  });
}

/** The address, with only what a link or a form changes. A choice that is still on its way then stays. */
function changedLike(wanted, form) {
  const merged = new URLSearchParams(location.search);
  for (const name of new Set([...shown.keys(), ...wanted.keys()])) {
    const typed = form?.elements[name] && form.elements[name].type !== "hidden";
    if (!typed && shown.get(name) === wanted.get(name)) continue;
    if (wanted.has(name)) merged.set(name, wanted.get(name));
    else merged.delete(name);
  }
  return `?${merged}`;
}

/** Unlike the document's own base, this never has a password in it, which fetch would refuse. */
export function here(path) {
  const url = new URL(path, location.href);
  url.username = url.password = "";
  return url;
}

async function refresh() {
  asking?.abort();
  const request = (asking = new AbortController());
  const timer = setTimeout(() => request.abort(), GIVE_UP_AFTER_MS);
  try {
    const response = await fetch(here(""), { signal: request.signal });
    const next = new DOMParser().parseFromString(await response.text(), "text/html");
    const nextPage = next.getElementById("page");
    // While the monitor restarts, what it last said is worth more than a page that says so.
    if (
      nextPage &&
      (response.ok || response.status === 404 || document.getElementById("problem"))
    ) {
      shown = new URL(response.url).searchParams;
      show(next.title, nextPage);
    } else {
      showFailure(
        next.querySelector("#problem p")?.textContent ??
          `It answers with status ${response.status}.`,
      );
    }
  } catch {
    if (asking === request) showFailure("It does not answer.");
  } finally {
    clearTimeout(timer);
    if (asking === request) asking = null;
  }
}

function show(title, nextPage) {
  answeredAt = Date.now();
  document.title = title;
  document.body.classList.remove("unreachable");
  document.getElementById("unreachable").hidden = true;
  morph(page(), nextPage);
  afterChange();
}

function showFailure(reason) {
  const notice = document.getElementById("unreachable");
  const title = Object.assign(document.createElement("strong"), { className: "marked" });
  const since = new Date(answeredAt).toISOString().slice(0, 19).replace("T", " ");
  title.textContent = `This page has had no news from the monitor since ${since} UTC.`;
  if (notice.textContent !== `${title.textContent} ${reason}`)
    notice.replaceChildren(title, ` ${reason}`);
  notice.hidden = false;
  document.body.classList.add("unreachable");
  document.title = document.title.replace(/^(\(.*?\) )?/, "(stale) ");
}

/** Counts on from the server's figure, so that a wrong clock here does no harm. */
function showAge() {
  const freshness = document.getElementById("freshness");
  if (freshness) {
    const seconds = Number(freshness.dataset.age) + Math.round((Date.now() - answeredAt) / 1000);
    document.getElementById("age").textContent = duration(seconds);
  }
}

function duration(seconds) {
  const [unit, name] = [
    [86400, "days"],
    [3600, "h"],
    [60, "min"],
  ].find(([length]) => seconds >= 2 * length) ?? [1, "s"];
  return `${Math.round(seconds / unit)} ${name}`;
}

function page() {
  return document.getElementById("page");
}
