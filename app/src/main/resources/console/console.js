// Every page works without these scripts, apart from its charts. They keep it current.

import { drawCharts } from "./charts.js";
import { enableCopying } from "./copy.js";
import { follow } from "./live.js";

document.documentElement.classList.add("scripted");
enableCopying();
drawCharts();
follow(drawCharts);

// A phone has no hover, so a tap reads out a cell of the heatmap.
document.addEventListener("click", ({ target }) => {
  if (target.matches(".heatmap .cell")) {
    const readout = document.getElementById("cell");
    readout.textContent = target.textContent;
    readout.scrollIntoView({ block: "nearest" });
  }
});
