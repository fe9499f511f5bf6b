// Small conveniences that markup asks for by attribute.
export function wireHelpers() {
  document.addEventListener("change", (event) => {
    const input = event.target as HTMLInputElement;
    if (input.form && "autosubmit" in input.form.dataset) input.form.requestSubmit();
    const name = input.dataset.checkAll;
    if (name) document.getElementsByName(name).forEach((box) => ((box as HTMLInputElement).checked = input.checked));
  });

  document.addEventListener("click", async (event) => {
    const button = (event.target as Element).closest<HTMLElement>("[data-copy]");
    const input = button?.parentElement?.querySelector("input");
    if (!button || !input) return;
    input.select();
    // Browsers offer the clipboard on HTTPS and localhost only; elsewhere the text is left selected.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(input.value);
    button.textContent = "Copied";
  });

  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  for (const select of document.querySelectorAll<HTMLSelectElement>("[data-local-zone] select[name=timezone]")) {
    if ([...select.options].some((option) => option.value === zone)) select.value = zone;
  }
  document.querySelector("nav.tabs [aria-current]")?.scrollIntoView({ inline: "center", block: "nearest" });
}
