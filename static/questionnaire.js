// Word chips and saving while typing. Every page works without this file.
(() => {
  const PAUSE_MS = 1000;
  const RETRY_MS = 3000;
  const PATIENCE_MS = 10000;
  const one = (selector, within = document) => within.querySelector(selector);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const form = one("#step");

  // A page kept in memory by the browser may show answers that have changed since.
  addEventListener("pageshow", (event) => event.persisted && location.reload());

  // A double tap's second half would land on the next page's button.
  addEventListener("click", (event) => event.detail > 1 && event.target.closest(".go") && event.preventDefault());

  for (const time of all("time")) {
    const style = { dateStyle: "long", timeStyle: "short" };
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, style);
  }

  for (const button of all("[data-copy]")) {
    // Browsers give the clipboard only to HTTPS pages.
    button.hidden = !isSecureContext;
    button.addEventListener("click", async () => {
      await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
      button.textContent = button.dataset.copied;
    });
  }

  const choices = one("[data-wanted]");
  if (choices) {
    const tally = () => (one("#tally").textContent = `(${all(":checked", choices).length}/${choices.dataset.wanted})`);
    choices.addEventListener("change", tally);
    tally();
  }

  const panels = all(".purpose");
  if (!panels.length) return;
  const text = form.dataset;
  const separator = new RegExp(`[${text.separators}]`);
  const fold = (word) => word.normalize("NFKC").toLowerCase();
  const wordsOf = (panel) => all(".added input", panel).map((input) => input.value);
  const purposeOf = (panel) => one("input.field", panel);
  // Safari ends a composition just before the Enter that confirmed it, and marks that key with code 229.
  const isEnter = (event) => event.key === "Enter" && !event.isComposing && event.keyCode !== 229;

  // Saving. One request at a time, so that an older one never lands after a newer.
  const answers = () => JSON.stringify(panels.map((panel) => all("[name]", panel).map((field) => field.value)));
  let saved, timer, leaving;
  let queue = Promise.resolve(true);
  function say(message, bad) {
    one("#saved").textContent = message;
    one("#saved").classList.toggle("warn", bad);
  }
  // Resolves to whether the server was reached.
  async function send() {
    const sent = answers();
    if (sent === saved) return true;
    const body = new URLSearchParams(new FormData(form));
    body.set("then", "stay");
    try {
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const reply = await fetch(form.action, { method: "POST", body, signal, keepalive: document.hidden });
      if (reply.status >= 500) throw new Error(reply.statusText);
      // Anything else is a page: the survey has closed, or another tab has finished or withdrawn.
      const isPage = !reply.headers.get("Content-Type").includes("json");
      const { seen, error } = isPage ? { error: text.stale } : await reply.json();
      if (seen) {
        [form.elements.seen.value, saved] = [seen, sent];
        // What the server objected to has been put right.
        for (const fault of all(".fault, .notice")) fault.classList.add("past");
        for (const field of all("[aria-invalid]")) field.removeAttribute("aria-invalid");
        // Otherwise reloading an error page would send the refused answers again, over these.
        history.replaceState(null, "", location.pathname);
      }
      say(error ?? text.saved, !seen);
      return true;
    } catch {
      say(text.offline, true);
      saveAfter(RETRY_MS);
      return false;
    }
  }
  function save() {
    clearTimeout(timer);
    return (queue = queue.then(send));
  }
  function saveAfter(delay) {
    clearTimeout(timer);
    timer = setTimeout(save, delay);
  }
  form.addEventListener("input", () => saveAfter(PAUSE_MS));
  form.addEventListener("change", save);
  document.addEventListener("visibilitychange", save);
  addEventListener("beforeunload", (event) => {
    if (leaving || answers() === saved) return;
    save();
    event.preventDefault();
  });
  form.addEventListener("submit", async (event) => {
    if (leaving) return;
    event.preventDefault();
    // Leaving with no connection would swap what was typed for the browser's error page.
    if (!(await save())) return one("#saved").scrollIntoView({ block: "center" });
    // A form ignores a submission while its submit event is still being handled.
    setTimeout(() => {
      if (leaving) return;
      leaving = true;
      form.requestSubmit(event.submitter);
    });
  });

  // Words. Each chip has a hidden field of the text box's name, so text not yet added is sent as well.
  function showWords(panel, words) {
    const name = one("textarea", panel).name;
    const chips = words.map((word) => {
      const chip = one("#chip").content.firstElementChild.cloneNode(true);
      one("bdi", chip).textContent = word;
      chip.setAttribute("aria-label", text.remove.replace("{word}", () => word));
      chip.addEventListener("click", () => {
        const place = all(".chip", panel).indexOf(chip);
        showWords(panel, words.filter((other) => other !== word));
        (all(".chip", panel)[place] ?? one(".add", panel)).focus();
        save();
      });
      return chip;
    });
    const field = (value) => Object.assign(document.createElement("input"), { type: "hidden", name, value });
    one(".added", panel).replaceChildren(...words.map(field));
    one(".chips", panel).replaceChildren(...chips);
    one(".count", panel).textContent = text.count.replace("{count}", words.length).replace("{most}", text.most);
    one(".count", panel).classList.toggle("warn", words.length > text.most);
  }
  function takeWords(panel, { keepLast } = {}) {
    const box = one("textarea", panel);
    const typed = box.value.split(separator);
    box.value = keepLast ? typed.pop().trimStart() : "";
    const words = new Map();
    for (const word of [...wordsOf(panel), ...typed].map((word) => word.trim())) {
      if (word && !words.has(fold(word))) words.set(fold(word), word);
    }
    showWords(panel, [...words.values()]);
  }

  // Purposes. Those that are complete fold into a line.
  function unfold(open) {
    for (const panel of panels) {
      takeWords(panel);
      const [purpose, words] = [purposeOf(panel).value.trim(), wordsOf(panel)];
      const sound = words.length && words.length <= text.most && !one("[aria-invalid]", panel);
      const folded = Boolean(panel !== open && purpose && sound);
      panel.hidden = panel !== open && !purpose && !words.length;
      one(".fields", panel).hidden = folded;
      one(".summary", panel).hidden = !folded;
      one(".summary b", panel).textContent = purpose;
      one(".summary small", panel).textContent = words.join(", ");
    }
    one("#more").hidden = panels.every((panel) => !panel.hidden);
  }
  function edit(panel) {
    unfold(panel);
    purposeOf(panel).focus();
  }
  one("#more").addEventListener("click", (event) => {
    event.preventDefault();
    const isEmpty = (panel) => all("[name]", panel).every((field) => !field.value.trim());
    edit(panels.find(isEmpty));
    save();
  });

  for (const panel of panels) {
    const box = one("textarea", panel);
    const add = () => {
      takeWords(panel);
      box.focus();
      save();
    };
    box.rows = 1;
    one(".add", panel).hidden = one(".clear", panel).hidden = false;
    one(".add", panel).addEventListener("click", add);
    one(".summary button", panel).addEventListener("click", () => edit(panel));
    one(".clear", panel).addEventListener("click", () => {
      purposeOf(panel).value = box.value = "";
      showWords(panel, []);
      edit(panel);
      save();
    });
    purposeOf(panel).addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (isEnter(event)) box.focus();
    });
    box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      event.preventDefault();
      if (isEnter(event)) add();
    });
    // Changing the box in mid-composition would break the word that is being composed.
    const split = (event) => {
      if (event.isComposing || !separator.test(box.value)) return;
      takeWords(panel, { keepLast: event.inputType !== "insertFromPaste" });
    };
    box.addEventListener("input", split);
    box.addEventListener("compositionend", split);
  }
  unfold(one("[aria-invalid]")?.closest(".purpose") ?? panels.findLast((panel) => !panel.hidden));
  if (!("unsaved" in text)) saved = answers();
})();
