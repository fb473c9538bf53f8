// Following jobs: a part of the page with `data-waiting` is fetched again until it has that no more.
import { morph } from "./morphing.js";
import { Away, isHere, isStarting, load, pause, Refused } from "./requests.js";
import { currentTurn, isBusy } from "./saving.js";

const POLL_MS = 400;

async function poll() {
  const turn = currentTurn();
  if (document.querySelector("#content [data-waiting]")) {
    const { page, url } = await load(location.href);
    // Asking about a job waits on the server, so a change may have overtaken the answer.
    if (turn !== currentTurn()) return;
    if (isStarting(document) && !isStarting(page)) location.reload();
    else if (isHere(url)) morph(page);
    else location.replace(url);
  } else if (document.querySelector("#jobs[data-waiting]")) {
    const { page } = await load("/jobs");
    if (turn === currentTurn()) morph(page, ["#jobs"]);
  }
}

async function follow() {
  await pause(POLL_MS / 4);
  for (;;) {
    try {
      if (!isBusy()) await poll();
    } catch (error) {
      // The job is gone, as after a restart. Loading the page says so.
      if (error instanceof Refused && !isStarting(document)) return location.reload();
      // After a failed start there is no server left to load a page from.
      if (error instanceof Refused) return morph(error.problem.ownerDocument);
      if (!(error instanceof Away)) throw error;
    }
    await pause(POLL_MS);
  }
}

follow();
