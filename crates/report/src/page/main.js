// Shows what every page has.

import { showCards } from "./cards.js";
import { showSummary } from "./summary.js";

showSummary();
showCards();
