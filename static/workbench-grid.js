// The combination grid. A judgement shows at once and joins a queue that is sent in order, one request at
// a time. Each cell is sent with the verdict that it showed, so that the server can spot a colleague's change.
"use strict";
(() => {
  const table = document.querySelector("#grid table");
  if (!table) return;
  const $ = (id) => document.getElementById(id);
  const data = JSON.parse($("grid-data").textContent);
  const { text, tasks, segments } = data;
  const say = (key, values = {}) => text[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
  const MARKS = { y: "✓", n: "✕", u: "·" };
  const MOST_AT_ONCE = 200;

  const heads = [...table.tHead.rows[0].cells].slice(1, -1);
  const rows = tasks.map((task, r) => {
    const tr = table.tBodies[0].insertRow();
    const th = Object.assign(document.createElement("th"), { scope: "row", textContent: task.label });
    tr.append(th);
    const cells = segments.map((segment, c) => {
      const letter = task.verdicts[c];
      return { r, c, td: tr.insertCell(), verdict: letter.toLowerCase(), byModel: "YN".includes(letter), mine: 0 };
    });
    return { tr, th, cells, left: Object.assign(tr.insertCell(), { className: "left" }) };
  });
  const all = rows.flatMap((row) => row.cells);
  const byIds = new Map(all.map((cell) => [`${tasks[cell.r].id}-${segments[cell.c].id}`, cell]));
  const ids = (cell) => ({ task: tasks[cell.r].id, segment: segments[cell.c].id });
  const cellOf = ({ task, segment }) => byIds.get(`${task}-${segment}`);
  const names = (cell) => ({ task: tasks[cell.r].label, segment: segments[cell.c].label });
  const unchecked = (cell) => cell.byModel && !cell.mine;
  const shown = () => rows.filter((row) => !row.tr.hidden);
  const queue = [];
  const done = [];
  let here = byIds.get(`${tasks[0].id}-${location.hash.slice(1)}`) || all.find((cell) => cell.verdict === "u") || all[0];
  let sending = false;
  let failures = 0;
  let retryTimer, judgeTimer;

  function paint(cell, verdict = cell.verdict) {
    cell.verdict = verdict;
    cell.td.className = [verdict, cell.waiting && "waiting", cell.clash && "clash", unchecked(cell) && "drafted"].filter(Boolean).join(" ");
    cell.td.textContent = MARKS[verdict];
    cell.td.ariaLabel = unchecked(cell) ? `${text[verdict]}, ${text.byModel}` : text[verdict];
  }

  function count() {
    let left = 0;
    for (const row of rows) {
      const open = row.cells.filter((cell) => cell.verdict === "u").length;
      if (row.open !== open) row.left.textContent = row.open = open;
      left += open;
    }
    $("progress").value = all.length - left;
    const [judged, total] = [all.length - left, all.length].map((number) => number.toLocaleString());
    $("judged").textContent = say("judged", { judged, total });
  }

  function go(cell, focus = true) {
    if (!cell) return;
    for (const [one, on] of [[here, false], [cell, true]]) {
      rows[one.r].th.classList.toggle("here", on);
      heads[one.c].classList.toggle("here", on);
      one.td.ariaSelected = on ? "true" : null;
      if (on) one.td.tabIndex = 0;
      else one.td.removeAttribute("tabindex");
    }
    here = cell;
    if (rows[cell.r].tr.hidden) rows[cell.r].tr.hidden = false;
    if (focus) cell.td.focus({ preventScroll: true });
    cell.td.scrollIntoView({ block: "nearest", inline: "nearest" });
    $("question").textContent = say("question", names(cell));
    $("open").href = `${data.cellUrl}?${new URLSearchParams(ids(cell))}`;
    showJudge();
  }

  function showJudge() {
    clearTimeout(judgeTimer);
    $("judge").textContent = "";
    const cell = here;
    if (cell.verdict === "u" || cell.waiting) return;
    judgeTimer = setTimeout(async () => {
      const found = await fetch(`${data.url}?${new URLSearchParams(ids(cell))}`).then((r) => r.json()).catch(() => ({}));
      if (cell === here && found.judge) $("judge").textContent = found.judge;
    }, 150);
  }

  function step(down, right) {
    const visible = shown();
    go(visible[visible.indexOf(rows[here.r]) + down]?.cells[here.c + right]);
  }

  function next(wanted, wrap) {
    const cells = shown().flatMap((row) => row.cells);
    const at = cells.indexOf(here);
    const found = [...cells.slice(at + 1), ...(wrap ? cells.slice(0, at + 1) : [])].find(wanted);
    go(found || here);
    return found;
  }

  function judge(verdict, scope) {
    if (!data.editable || rows[here.r].tr.hidden) return;
    // Someone who is filling gaps, as in a new column, must not be carried on to cells that are judged.
    const filling = (here.verdict === "u" && verdict !== "u") || $("unjudged").matches("[aria-pressed=true]");
    let cells = { cell: [here], row: rows[here.r].cells, column: shown().map((row) => row.cells[here.c]) }[scope];
    if (scope !== "cell" && verdict !== "u" && !$("overwrite").checked) cells = cells.filter((cell) => cell.verdict === "u");
    // Agreeing with one cell is a judgement too: it puts an expert's name to what a model wrote.
    if (scope !== "cell" || verdict === "u") cells = cells.filter((cell) => cell.verdict !== verdict || unchecked(cell));
    if (cells.length) {
      const job = { verdict, from: here, cells, was: cells.map((cell) => cell.verdict) };
      done.push(job);
      enqueue(job, cells.map(() => verdict));
    } else if (scope !== "cell") $("saved").textContent = text.nothing;
    if (scope === "cell") next((cell) => !filling || cell.verdict === "u");
    else step(...(scope === "row" ? [1, 0] : [0, 1]));
    here.td.focus({ preventScroll: true });
  }

  function undo() {
    const job = done.pop();
    if (!job) return void ($("saved").textContent = text.noUndo);
    enqueue({ undo: job, cells: job.cells }, job.was);
    go(job.from);
  }

  function enqueue(job, verdicts) {
    // The key lets the server recognise a step that it saved, but whose answer was lost.
    job.key = [...crypto.getRandomValues(new Uint32Array(3))].map((n) => n.toString(36)).join("");
    job.cells.forEach((cell, i) => {
      cell.waiting = (cell.waiting || 0) + 1;
      cell.mine += job.undo ? -1 : 1;
      cell.clash = false;
      paint(cell, verdicts[i]);
    });
    queue.push(job);
    count();
    if (!failures) send();
    else showFailure();
  }

  const wire = (job) =>
    job.undo
      ? { ...wire(job.undo), key: job.key, undo: job.undo.key }
      : { key: job.key, verdict: job.verdict, cells: job.cells.map((cell, i) => [...Object.values(ids(cell)), job.was[i]]) };

  async function send() {
    clearTimeout(retryTimer);
    if (sending || !queue.length) return;
    sending = true;
    $("saved").textContent = text.saving;
    let size = 0;
    const batch = queue.filter((job, i) => (size += job.cells.length) <= MOST_AT_ONCE || !i);
    try {
      const response = await fetch(data.url, {
        method: "POST",
        // Logging in again, in another tab, changes the token.
        headers: { "X-CSRFToken": document.cookie.match(/csrftoken=(\w+)/)?.[1], "Content-Type": "application/json" },
        body: JSON.stringify({ steps: batch.map(wire) }),
        signal: AbortSignal.timeout(15000),
      });
      $("login").hidden = !response.redirected && response.status !== 403;
      if (!response.ok) throw new Error(response.statusText);
      const { results } = await response.json();
      queue.splice(0, batch.length).forEach((job, i) => settle(job, results[i]));
      failures = 0;
    } catch {
      retryTimer = setTimeout(send, Math.min(500 * 2 ** failures++, 10000));
    }
    sending = false;
    showFailure();
    count();
    showJudge();
    if (!failures) send();
  }

  function settle(job, result) {
    for (const cell of job.cells) cell.waiting--;
    for (const [task, segment, verdict] of result.cells) {
      const cell = cellOf({ task, segment });
      if (cell && !cell.waiting) cell.verdict = verdict;
    }
    for (const clash of result.clashes) {
      const cell = cellOf(clash);
      if (cell) cell.clash = true;
      report(clash.message, cell && job.verdict && (() => (go(cell), judge(job.verdict, "cell"))));
    }
    job.cells.forEach((cell) => paint(cell));
    $("saved").textContent = result.message;
  }

  function report(message, insist) {
    const item = $("clash").content.firstElementChild.cloneNode(true);
    const [mine, theirs] = item.querySelectorAll("button");
    item.querySelector("span").textContent = message;
    mine.hidden = !insist;
    mine.onclick = () => (item.remove(), insist());
    theirs.onclick = () => (item.remove(), here.td.focus());
    $("clashes").append(item);
  }

  function showFailure() {
    $("failed").hidden = !failures;
    if (!failures) return;
    $("unsaved").textContent = say("failed", { count: queue.length });
    $("saved").textContent = "";
  }

  function filter() {
    const wanted = $("find").value.trim().toLocaleLowerCase();
    const onlyOpen = $("unjudged").matches("[aria-pressed=true]");
    rows.forEach((row, r) => {
      row.tr.hidden = !tasks[r].names.toLocaleLowerCase().includes(wanted) || (onlyOpen && !row.open);
    });
    $("none").hidden = shown().length > 0;
    if (rows[here.r].tr.hidden) go(shown()[0]?.cells[here.c], false);
  }

  const scope = () => document.querySelector("[name=scope]:checked")?.value || "cell";
  const setScope = (value) => data.editable && (document.querySelector(`[name=scope][value=${value}]`).checked = true);
  const press = (verdict) => {
    judge(verdict, scope());
    setScope("cell");
  };
  const KEYS = {
    arrowup: () => step(-1, 0),
    arrowdown: () => step(1, 0),
    arrowleft: () => step(0, -1),
    arrowright: () => step(0, 1),
    home: () => go(rows[here.r].cells[0]),
    end: () => go(rows[here.r].cells.at(-1)),
    pageup: () => go(shown()[Math.max(shown().indexOf(rows[here.r]) - 10, 0)]?.cells[here.c]),
    pagedown: () => go((shown()[shown().indexOf(rows[here.r]) + 10] || shown().at(-1))?.cells[here.c]),
    y: () => press("y"),
    n: () => press("n"),
    u: () => press("u"),
    r: () => setScope("row"),
    c: () => setScope("column"),
    escape: () => setScope("cell"),
    j: () => next((cell) => cell.verdict === "u", true) || next(unchecked, true) || ($("saved").textContent = text.allJudged),
    z: undo,
    "/": () => $("find").select(),
  };

  document.addEventListener("keydown", (event) => {
    const key = event.key.toLowerCase();
    if (event.target === $("find")) {
      if (event.isComposing || !["enter", "arrowdown", "escape"].includes(key)) return;
      event.preventDefault();
      return here.td.focus();
    }
    if (!Object.hasOwn(KEYS, key) || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
    if (key.startsWith("arrow") && event.target.type === "radio") return;
    event.preventDefault();
    KEYS[key]();
  });
  table.addEventListener("click", ({ target }) => {
    const box = target.closest("td, th");
    const r = box ? box.parentNode.sectionRowIndex : -1;
    const c = box ? box.cellIndex - 1 : -1;
    if (!box || c >= segments.length) return;
    if (box.closest("thead")) return c >= 0 && (go(rows[here.r].cells[c]), setScope("column"));
    go(rows[r].cells[c < 0 ? here.c : c]);
    setScope(c < 0 ? "row" : "cell");
  });
  for (const button of document.querySelectorAll("[data-key]")) button.onclick = KEYS[button.dataset.key];
  $("find").oninput = filter;
  $("unjudged").onclick = ({ currentTarget: button }) => {
    button.ariaPressed = String(button.ariaPressed !== "true");
    filter();
    here.td.focus();
  };
  $("retry").onclick = send;
  addEventListener("online", send);
  addEventListener("beforeunload", (event) => queue.length && event.preventDefault());

  all.forEach((cell) => paint(cell));
  count();
  go(here);
})();
