// An element with data-task="URL" shows that task's progress and reloads the page when it ends.
// One with data-stale="URL" waits for a run, and reloads only if the user has not begun to use the page.
import { send } from "./request";

const justReloaded = sessionStorage.getItem("reloaded") !== null;
sessionStorage.removeItem("reloaded");

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function ended(url: string, bar: HTMLProgressElement | null) {
  for (let pause = 100; ; pause = Math.min(pause * 1.3, 1500)) {
    await sleep(pause);
    const { status, body } = await send("GET", url);
    // A task that was merged into another is gone.
    if (status === 404 || body.state === "done" || body.state === "failed") return;
    if (bar && body.progress) bar.value = Number(body.progress);
  }
}

async function offerNewer(note: HTMLElement) {
  // While people are labelling there is always a newer run, so a page that reloaded itself does not do so again.
  let untouched = !justReloaded;
  for (const name of ["pointerdown", "keydown", "wheel"]) addEventListener(name, () => (untouched = false));
  await ended(note.dataset.stale!, null);
  if (untouched) {
    sessionStorage.setItem("reloaded", "yes");
    location.reload();
  }
  note.replaceChildren(Object.assign(document.createElement("a"), { href: "", textContent: "Show newer results" }));
}

export function watchProgress() {
  for (const box of document.querySelectorAll<HTMLElement>("[data-task]")) {
    void ended(box.dataset.task!, box.querySelector("progress")).then(() => location.reload());
  }
  document.querySelectorAll<HTMLElement>("[data-stale]").forEach(offerNewer);
}
