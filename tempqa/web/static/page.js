// The pages work without this. It adds copying, a sign of waiting, and the report's filters.
"use strict";

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const code = button.closest(".query").querySelector("pre");
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      // Over plain HTTP, only localhost has a clipboard.
      getSelection().selectAllChildren(code);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}

for (const editor of document.querySelectorAll(".editor textarea")) {
  editor.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) editor.form.requestSubmit();
  });
}

// Corrections hold for one question on one KB, at any as-of date.
const asking = document.querySelector("form.ask");
asking?.addEventListener("submit", () => {
  const isSameKb = [...asking.querySelectorAll("option[selected]")].every((option) => option.selected);
  asking.querySelector(".kept").disabled = !(isSameKb && asking.q.value === asking.q.defaultValue);
});

addEventListener("keydown", (event) => {
  const question = document.querySelector(".ask [name=q]");
  if (event.key === "/" && question && !event.target.closest("input, textarea, select")) {
    event.preventDefault();
    question.select();
  }
});

addEventListener("submit", (event) => document.body.classList.toggle("waits", !event.defaultPrevented));
addEventListener("pageshow", () => document.body.classList.remove("waits"));

const filters = document.querySelector("form.filters");
if (filters) {
  const entries = [...document.querySelectorAll(".entry")];

  const filter = () => {
    const { words, ...chosen } = Object.fromEntries(new FormData(filters));
    for (const entry of entries) {
      const text = entry.firstElementChild.textContent.toLowerCase();
      entry.hidden = !(
        words.toLowerCase().split(/\s+/).every((word) => text.includes(word)) &&
        Object.entries(chosen).every(([name, value]) => !value || entry.dataset[name].split("|").includes(value))
      );
    }
    const shown = entries.filter((entry) => !entry.hidden).length;
    filters.querySelector("output").value = `${shown} of ${entries.length}`;
  };

  // The fragment holds either a question or the filters, so both can be shared.
  const follow = () => {
    const fragment = location.hash.slice(1);
    const wanted = new URLSearchParams(fragment);
    for (const field of filters.querySelectorAll("[name]")) field.value = wanted.get(field.name) ?? "";
    filter();
    const entry = entries.find((one) => one.querySelector(":scope > p > a").hash === location.hash);
    if (entry) entry.open = true;
    (entry ?? (wanted.has("words") ? filters : null))?.scrollIntoView();
  };

  filters.hidden = false;
  filters.addEventListener("submit", (event) => event.preventDefault());
  filters.addEventListener("input", () => {
    filter();
    history.replaceState(null, "", `#${new URLSearchParams(new FormData(filters))}`);
  });
  addEventListener("hashchange", follow);
  follow();
}
