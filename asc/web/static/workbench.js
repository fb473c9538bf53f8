// Every page works as plain links and forms. These modules save without a reload, follow jobs and add the keys.
import "./forms.js";
import "./filtering.js";
import "./jobs.js";
import "./keys.js";
import "./leaving.js";
import "./rows.js";
