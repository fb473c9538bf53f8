// Asking the server, and saying so when it does not answer.

/** The server did not answer at all, so the same request is worth sending again. */
export class Away extends Error {}

/** The server answered with an error. `problem` is the element that explains it. */
export class Refused extends Error {
  constructor(problem) {
    super(problem.textContent);
    this.problem = problem;
  }
}

export const RETRY_MS = 1000;
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export const isStarting = (page) => Boolean(page.querySelector("#starting"));

function parsed(text) {
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const unused of page.querySelectorAll("noscript")) unused.replaceChildren();
  return page;
}

async function ask(url, options) {
  const alert = document.querySelector("#away");
  let response, page;
  try {
    response = await fetch(url, options);
    page = parsed(await response.text());
  } catch {
    alert.hidden = false;
    throw new Away();
  }
  // A page that was open before a restart stays as it is, and asks again until the workbench is ready.
  alert.hidden = isStarting(document) || !isStarting(page);
  if (!alert.hidden) throw new Away();
  if (!response.ok) throw new Refused(page.querySelector("#problem") ?? page.body);
  return { response, page };
}

/** Return a page, and the address at which it was found. */
export async function load(url, headers = {}) {
  const { response, page } = await ask(url, { headers });
  return { page, url: new URL(response.url) };
}

/** Send a change, and return the address that it leads to. A followed redirect would lose its #fragment. */
export async function post(url, body) {
  const { response } = await ask(url, { method: "POST", body, headers: { Prefer: "return=minimal" } });
  return new URL(response.headers.get("Location") ?? location.href.split("#")[0], location.href);
}

/** Say whether an address is this page's, however its arguments are escaped. */
export function isHere(url) {
  const here = new URL(location.href);
  return url.pathname === here.pathname && String(url.searchParams) === String(here.searchParams);
}

/** Call `request` until the server is there to answer it. */
export async function persist(request, whenAway = () => {}) {
  for (;;) {
    try {
      return await request();
    } catch (error) {
      if (!(error instanceof Away)) throw error;
      whenAway();
      await pause(RETRY_MS);
    }
  }
}
