// Starts the map and what leads to it. The address comes last, as it may choose a node.

import { startAddress } from "./address.js";
import { showDoubts } from "./doubts.js";
import { startGestures } from "./gestures.js";
import { showGroups } from "./groups.js";
import { startLegend } from "./legend.js";
import { startLists } from "./lists.js";
import { startOrigin } from "./origin.js";
import { startPanel } from "./panel.js";
import { startPlot } from "./plot.js";
import { startResults } from "./results.js";
import { startTooltip } from "./tooltip.js";

showGroups();
showDoubts();
startPlot();
startGestures();
startTooltip();
startLists();
startResults();
startLegend();
startPanel();
startOrigin();
startAddress();
