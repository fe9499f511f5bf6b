// An element with data-task="URL" shows that task's progress and reloads the page when it ends.
import { send } from "./request";

const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

async function watch(box: HTMLElement) {
  for (let pause = 100; ; pause = Math.min(pause * 1.3, 1500)) {
    await sleep(pause);
    const { ok, body } = await send("GET", box.dataset.task!);
    if (!ok) continue;
    if (body.state === "done" || body.state === "failed") return location.reload();
    const bar = box.querySelector("progress");
    if (bar && body.progress) bar.value = Number(body.progress);
  }
}

export function watchProgress() {
  document.querySelectorAll<HTMLElement>("[data-task]").forEach(watch);
}
