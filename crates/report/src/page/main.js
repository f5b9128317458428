// Starts the parts. The address comes last, as it may choose a node.

import { startAddress } from "./address.js";
import { showCards } from "./cards.js";
import { startGestures } from "./gestures.js";
import { startLegend } from "./legend.js";
import { startLists } from "./lists.js";
import { startPanel } from "./panel.js";
import { startPlot } from "./plot.js";
import { startResults } from "./results.js";
import { showSummary } from "./summary.js";
import { startTooltip } from "./tooltip.js";

showSummary();
showCards();
startPlot();
startGestures();
startTooltip();
startLists();
startResults();
startLegend();
startPanel();
startAddress();
