// Following jobs: a part of the page with `data-waiting` is fetched again until it has that no more.
import { morph } from "./morphing.js";
import { Away, isHere, load, pause, Refused } from "./requests.js";
import { currentTurn, isBusy } from "./saving.js";

const POLL_MS = 400;

async function poll() {
  const turn = currentTurn();
  if (document.querySelector("#content [data-waiting]")) {
    const { page, url } = await load(location.href);
    // Asking about a job waits on the server, so a change may have overtaken the answer.
    if (turn !== currentTurn()) return;
    if (isHere(url)) morph(page);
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
      if (error instanceof Refused) return location.reload();
      if (!(error instanceof Away)) throw error;
    }
    await pause(POLL_MS);
  }
}

follow();
