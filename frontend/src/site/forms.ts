// A form with data-api="METHOD" is sent to the REST API, so pages and scripts run the same code.
// Afterwards the page goes to data-then (where {id} is a field of the reply), shows the reply's field named by
// data-show, or reloads. data-confirm asks first.
import { send, type Reply } from "./request";

function showErrors(form: HTMLFormElement, body: Reply["body"]) {
  const errors = Object.entries((body.fields ?? {}) as Record<string, string>);
  const placed = errors.filter(([name, message]) => {
    const input = form.querySelector<HTMLElement>(`.field [name="${CSS.escape(name)}"]:not([type=hidden])`);
    input?.setAttribute("aria-invalid", "true");
    input?.closest("details")?.setAttribute("open", "");
    input?.closest(".field")?.append(errorLine(message));
    return input;
  });
  // Choosing the same file again, once it is mended, must count as a change.
  if ("autosubmit" in form.dataset) form.reset();
  if (!errors.length || placed.length < errors.length) form.append(errorLine(String(body.detail)));
  form.querySelector<HTMLElement>("[aria-invalid]")?.focus();
}

function errorLine(message: string) {
  return Object.assign(document.createElement("p"), { className: "error", role: "alert", textContent: message });
}

function proceed(form: HTMLFormElement, then: string | undefined, body: Reply["body"]) {
  if (form.dataset.show) {
    const result = form.querySelector<HTMLElement>("[data-result]")!;
    const input = result.querySelector("input")!;
    result.hidden = false;
    input.value = String(body[form.dataset.show]);
    input.select();
  } else if (then) {
    location.assign(then.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(String(body[name]))));
  } else {
    location.reload();
  }
}

export async function submit(form: HTMLFormElement, data: FormData, button?: HTMLElement | null) {
  if (form.ariaBusy === "true") return;
  form.querySelectorAll(".error").forEach((error) => error.remove());
  form.querySelectorAll("[aria-invalid]").forEach((input) => input.removeAttribute("aria-invalid"));
  const bar = form.querySelector("progress");
  form.ariaBusy = "true";
  const url = button?.getAttribute("formaction") ?? form.getAttribute("action")!;
  const { ok, body } = await send(form.dataset.api!, url, data, (share) => bar && (bar.value = share));
  form.ariaBusy = "false";
  if (ok) proceed(form, button?.dataset.then ?? form.dataset.then, body);
  else showErrors(form, body);
}

/** An output with data-live="URL" shows the `text` of that route's reply to the form as it now stands. */
function keepLive(output: HTMLOutputElement) {
  let latest = 0;
  const update = async () => {
    const asked = ++latest;
    const { body } = await send("POST", output.dataset.live!, new FormData(output.form!));
    if (asked === latest) output.value = String(body.text ?? body.detail);
  };
  output.form!.addEventListener("change", update);
  void update();
}

export function wireForms() {
  document.querySelectorAll<HTMLOutputElement>("output[data-live]").forEach(keepLive);
  document.addEventListener("submit", (event) => {
    const form = event.target as HTMLFormElement;
    if (!form.dataset.api) return;
    event.preventDefault();
    const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
    if (!question || confirm(question)) void submit(form, new FormData(form, event.submitter), event.submitter);
  });
}
