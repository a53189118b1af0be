// Every page works without these scripts, apart from its charts. They keep it current.

import { drawCharts } from "./charts.js";
import { enableCopying } from "./copy.js";
import { follow } from "./live.js";

document.documentElement.classList.add("scripted");
enableCopying();
drawCharts();
follow(drawCharts);
