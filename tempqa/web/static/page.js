// The pages work without this. It adds copying, suggestions, a sign of waiting, and the report's filters.
"use strict";

async function copy(text, control) {
  const label = control.textContent;
  let isCopied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // Over plain HTTP, only localhost has a clipboard.
    const field = Object.assign(document.createElement("textarea"), { value: text });
    control.after(field);
    field.select();
    isCopied = document.execCommand("copy");
    if (isCopied) field.remove();
  }
  if (!isCopied || label === "Copied") return;
  control.textContent = "Copied";
  setTimeout(() => (control.textContent = label), 2000);
}

for (const button of document.querySelectorAll("button.copy")) {
  button.hidden = false;
  button.addEventListener("click", () => copy(button.closest(".query").querySelector("pre").textContent, button));
}

for (const link of document.querySelectorAll("a.share")) {
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    copy(link.href, link);
  });
}

// An entity's suggestions come from the KB. A relation's are those that the page lists.
for (const form of document.querySelectorAll("form.search")) {
  const list = form.previousElementSibling;
  const listed = [...list.children];
  const field = form.elements.target;
  let timer;

  const item = ({ label, iri, about }) => {
    const parameters = new URLSearchParams(new FormData(form));
    parameters.set("target", iri);
    const link = Object.assign(document.createElement("a"), { href: `correct?${parameters}`, textContent: label });
    const note = Object.assign(document.createElement("span"), { className: "quiet", textContent: about });
    const entry = document.createElement("li");
    entry.append(link, " ", note);
    return entry;
  };

  const suggest = async () => {
    const name = field.value.trim();
    let items = listed.filter((one) => one.textContent.toLowerCase().includes(name.toLowerCase()));
    if (name && form.elements.stage.value === "entity") {
      const kb = new FormData(form).get("kb") ?? "";
      const reply = await fetch(`api/find?${new URLSearchParams({ name, kb })}`).catch(() => null);
      if (reply?.ok) items = (await reply.json()).map(item);
    }
    if (name === field.value.trim()) list.replaceChildren(...items);
  };

  list.ariaLive = "polite";
  form.after(list);
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(suggest, 200);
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

// A date that was typed, and not yet asked with, goes with the other forms, and is there on Back.
addEventListener("submit", ({ target: form }) => {
  const day = asking?.elements.as_of;
  if (!day || form === asking || day.value === day.defaultValue) return;
  form.querySelector("[name=as_of]")?.remove();
  form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "as_of", value: day.value }));
  const here = new URL(location);
  here.searchParams.set("as_of", day.value);
  history.replaceState(null, "", here);
});

// After Back, the form has to say what the page shows.
addEventListener("pageshow", () => {
  asking?.reset();
  if (asking) asking.elements.as_of.value = new URLSearchParams(location.search).get("as_of") ?? "";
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
    const wanted = new URLSearchParams(location.hash.slice(1));
    const entry = entries.find((one) => one.querySelector(":scope > p > a").hash === location.hash);
    if (wanted.has("words")) {
      for (const field of filters.querySelectorAll("[name]")) field.value = wanted.get(field.name) ?? "";
    }
    filter();
    if (entry) Object.assign(entry, { open: true, hidden: false });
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
