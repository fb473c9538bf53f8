// Every page works as plain links and forms. These modules save without a reload, follow jobs and add the keys.
import "./drawings.js";
import "./filtering.js";
import "./forms.js";
import "./jobs.js";
import "./keys.js";
import "./leaving.js";
import "./loading.js";
import "./marking.js";
import "./menus.js";
import "./rows.js";
import "./terms.js";
import "./undoing.js";
