// The workbench's trees, pickers and small conveniences. Every change is an ordinary form.
"use strict";
(() => {
  const $ = (selector, scope = document) => scope.querySelector(selector);
  const tree = $("#tree");
  const on = (type, selector, act) =>
    document.addEventListener(type, (event) => {
      const found = event.target.closest?.(selector);
      if (found) act(found, event);
    });

  async function get(url) {
    const response = await fetch(url).catch(() => null);
    const good = response?.ok && !response.redirected;
    $("#trouble").hidden = good;
    if (!good) return new Promise(() => {});
    return response.text();
  }

  // Only the answer to the latest question is used.
  const latest = new WeakMap();
  async function ask(asker, url) {
    latest.set(asker, url);
    const text = await get(url);
    return latest.get(asker) === url ? text : new Promise(() => {});
  }

  const levelUrl = (query) => `${tree.dataset.base}level/?${query}`;

  async function open(button, wanted) {
    const item = button.closest("li");
    button.ariaExpanded = String(wanted);
    if (!$(":scope > ul", item)) {
      const html = await get(levelUrl(`under=${button.dataset.under}`));
      if (!$(":scope > ul", item)) item.insertAdjacentHTML("beforeend", `<ul>${html}</ul>`);
    }
    $(":scope > ul", item).hidden = button.ariaExpanded !== "true";
    mark();
  }

  async function more(button) {
    const html = await get(levelUrl(button.dataset.more));
    if (button.isConnected) button.closest("li").outerHTML = html;
    mark();
  }

  function mark() {
    for (const link of tree.querySelectorAll("a")) link.ariaCurrent = link.pathname === location.pathname ? "page" : null;
  }

  async function reveal() {
    const path = JSON.parse($("#path")?.textContent || "[]");
    const from = path.findLastIndex((id) => $(`[data-under="${id}"]`, tree));
    mark();
    if (!$("#path") || $("#find").value) return;
    const rest = $('[data-under="rest"]', tree);
    if (from < 0 && rest && !$("[aria-current]", tree)) await open(rest, true);
    for (const id of path.slice(Math.max(from, 0))) {
      const button = $(`[data-under="${id}"]`, tree);
      if (button) await open(button, true);
    }
    const here = $("[aria-current]", tree);
    if (here) tree.scrollTop += here.getBoundingClientRect().top - tree.getBoundingClientRect().top - tree.clientHeight / 2;
  }

  if (tree) {
    on("click", "[data-under]", (button) => open(button, button.ariaExpanded !== "true"));
    on("click", "[data-more]", more);
    on("input", "#find", async (input) => {
      $("#nodes").innerHTML = await ask(input, levelUrl(new URLSearchParams({ q: input.value })));
      mark();
    });
    // Swapping only the details keeps the tree as the expert has opened it.
    on("click", "#tree a", async (link, event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey || innerWidth <= 800) return;
      event.preventDefault();
      const page = new DOMParser().parseFromString(await ask(tree, link.href), "text/html");
      history.pushState(null, "", link.href);
      document.title = page.title;
      for (const part of ["#detail", "#notices"]) $(part).replaceWith($(part, page));
      mark();
    });
    addEventListener("popstate", () => location.reload());
    on("keydown", "#tree .node", (node, event) => {
      const nodes = [...tree.querySelectorAll(".node")].filter((one) => one.offsetParent);
      const to = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      const wanted = { ArrowRight: true, ArrowLeft: false }[event.key];
      const next = to && nodes[nodes.indexOf(node) + to];
      if (next) ($("a", next) || $("button", next)).focus();
      if (wanted !== undefined && $("button", node)) open($("button", node), wanted);
      if (to || wanted !== undefined) event.preventDefault();
    });

    let dragged;
    on("dragstart", "#tree a", (link) => (dragged = link));
    on("dragend", "#tree a", () => (dragged = null));
    on("dragleave", "#tree .node", (node) => node.classList.remove("target"));
    on("dragover", "#tree .node:has(a)", (node, event) => {
      if (!$("#drop") || !dragged || node.contains(dragged)) return;
      event.preventDefault();
      node.classList.add("target");
    });
    on("drop", "#tree .target", (node, event) => {
      event.preventDefault();
      const form = $("#drop");
      const { task = "", concept = "" } = $("a", node).dataset;
      form.action = dragged.href;
      for (const [name, value] of Object.entries({ task, concept, leaving: dragged.dataset.parent })) form.elements[name].value = value;
      form.submit();
    });
    reveal();
  }

  on("input", "[data-suggest]", async (input) => {
    input.setAttribute("list", "suggestions");
    const { options } = JSON.parse(await ask($("#suggestions"), `${input.dataset.suggest}?${new URLSearchParams({ q: input.value })}`));
    // Browsers hide options that lack the typed text, as those found by a synonym do.
    const hint = (value, above) => [above, !value.toLowerCase().includes(input.value.toLowerCase()) && input.value].filter(Boolean).join(" · ");
    $("#suggestions").replaceChildren(...options.map(([value, above]) => new Option(hint(value, above), value)));
  });
  on("change", "[name=feature]", (select) => {
    const words = JSON.parse($("#place-words-data").textContent)[select.value] || {};
    $("#place-words").replaceChildren(...Object.values(words).sort().map((word) => new Option(word)));
  });
  on("change", "[data-all]", (box) => box.form.querySelectorAll("[name=seen]").forEach((one) => (one.checked = box.checked)));
  on("change", "[data-limit]", (input) => input.setCustomValidity(input.files[0]?.size > input.dataset.limit ? input.dataset.tooLarge : ""));
  on("keydown", "[data-enter]", (form, event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    form.requestSubmit();
  });
  on("submit", "form[data-slow]", () => document.body.classList.add("busy"));
  addEventListener("pageshow", () => document.body.classList.remove("busy"));
})();
