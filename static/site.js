// Small comforts for researchers' pages, switched on by data attributes. The pages work without them.

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
const notice = (kind, textContent) => Object.assign(document.createElement("p"), { className: `notice ${kind}`, role: "alert", textContent });

// Show one notice about the connection, which stays in view, or take it away.
function tell(text, kind = "warning") {
  const shown = document.getElementById("connection");
  if (shown?.textContent === text) return;
  shown?.remove();
  if (!text) return;
  const fresh = Object.assign(notice(kind, text), { id: "connection" });
  Object.assign(fresh.style, { position: "sticky", top: 0, zIndex: 9 });
  document.querySelector("main").prepend(fresh);
}

// Fetch a page. `away` means that trying again may help, and `refusal` says why it will not.
async function fetchPage(address, options) {
  try {
    const response = await fetch(address, options);
    const page = parse(await response.text());
    if (response.status >= 502) return { away: true };
    if (response.status === 404) return { refusal: "This has been deleted, or is no longer shared with you." };
    if (!response.ok) return { refusal: page.querySelector("main p")?.textContent ?? "The server refused this. Reload the page.", fault: response.status >= 500 };
    return { page };
  } catch {
    return { away: true };
  }
}

// Load this page afresh. `location.reload()` would send again the form that led here.
const reload = () => location.replace(location.pathname + location.search);

// data-copy: copy the field before the button. The clipboard API is missing on plain http.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  button.previousElementSibling.select();
  document.execCommand("copy");
  button.focus();
  const label = button.firstChild;
  const text = label.data;
  if (text === "Copied") return;
  label.data = "Copied";
  setTimeout(() => (label.data = text), 1500);
});

// A form is sent once however often its button is pressed, never while offline, and after its last change is saved.
let sent = null;
let reachable = false;
document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.method !== "post") return;
  const question = submitter?.dataset.confirm;
  if (sent?.form === form && sent.submitter === submitter && event.timeStamp - sent.at < 2000) event.preventDefault();
  else if (saving?.form === form) {
    event.preventDefault();
    saving.pressed = submitter?.name ? `button[name="${submitter.name}"]:enabled` : null;
  } else if (question && !reachable && !confirm(question)) event.preventDefault();
  else if ("upload" in form.dataset) upload(event);
  else if (!navigator.onLine && !reachable) {
    // A browser also calls itself offline when the site runs on the same computer, so ask the server.
    event.preventDefault();
    fetchPage(location.href).then(({ away }) => {
      tell(away && "You are offline, so nothing was sent. Try again once you are connected.");
      reachable = !away;
      if (reachable) form.requestSubmit(submitter);
      reachable = false;
    });
  } else {
    sent = { form, submitter, at: event.timeStamp };
    if (form.dataset.keep) sessionStorage.removeItem(form.dataset.keep);
  }
});
addEventListener("pageshow", () => (sent = null));
addEventListener("beforeunload", (event) => saving?.failed && event.preventDefault());

// data-keep="name" on a form: its unsent choices come back after another form has refreshed the page.
document.addEventListener("change", ({ target: { form } }) => {
  if (!form?.dataset.keep) return;
  const choices = [...new FormData(form)].filter(([name]) => name !== "csrfmiddlewaretoken");
  sessionStorage.setItem(form.dataset.keep, JSON.stringify(choices));
});

function restoreChoices(root) {
  for (const form of root.querySelectorAll("form[data-keep]")) {
    const choices = JSON.parse(sessionStorage.getItem(form.dataset.keep));
    if (!choices) continue;
    for (const [name, value] of choices) form.elements[name].value = value;
    form.closest("details").open = true;
  }
}

// data-upload: send the form with a progress bar. After an error the chosen files are still there.
function upload(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  const errors = form.querySelector("[data-errors]");
  const failure = notice("error", "");
  const fail = (shown) => {
    errors.replaceChildren(shown);
    errors.focus();
  };
  // The server can refuse only once everything has arrived.
  const megabytes = (input) => [...input.files].reduce((sum, file) => sum + file.size, 0) / 1e6;
  const tooLarge = [...form.querySelectorAll("[type=file]")].find((input) => megabytes(input) > input.dataset.megabytes);
  if (tooLarge) {
    failure.textContent = `${tooLarge.files[0].name}: one upload can hold at most ${tooLarge.dataset.megabytes} MB.`;
    return fail(failure);
  }
  const bar = Object.assign(document.createElement("progress"), { ariaLabel: "Upload" });
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => {
    if (loaded < total) bar.value = loaded / total;
    else bar.removeAttribute("value");
  };
  request.onloadend = () => {
    bar.remove();
    submitter.disabled = false;
    const page = parse(request.responseText);
    if (request.status === 200 && !page.querySelector("[data-errors] > *")) {
      submitter.disabled = true;
      addEventListener("pageshow", () => (submitter.disabled = false), { once: true });
      return location.assign(request.responseURL);
    }
    failure.textContent =
      page.querySelector("main p")?.textContent ??
      (request.status === 413
        ? "The files are too large for the server."
        : "The upload did not get through. Check the connection, choose the files again if they have changed, and retry.");
    fail(page.querySelector("[data-errors] > *") ?? failure);
  };
  request.open("POST", form.getAttribute("action") ?? "");
  request.send(new FormData(form, submitter));
  submitter.disabled = true;
  submitter.after(bar);
}

// A folder dropped on a file field stands for the files in it, and names the system if nothing else does.
document.addEventListener("drop", async (event) => {
  const { target: input, dataTransfer } = event;
  const entries = [...dataTransfer.items].map((item) => item.webkitGetAsEntry());
  if (input.type !== "file" || !entries.some((entry) => entry?.isDirectory)) return;
  event.preventDefault();
  const found = new DataTransfer();
  const name = input.closest(".card")?.querySelector("[type=text]");
  if (name && entries.length === 1) name.value ||= entries[0].name;
  for (const entry of entries) {
    if (entry.isFile) {
      // A file's name cannot hold a slash. The server turns this look-alike back into one.
      const path = entry.fullPath.slice(1).replaceAll("/", "\u2215");
      found.items.add(new File([await new Promise((done) => entry.file(done))], path));
    }
    const reader = entry.createReader?.();
    for (let more; reader && (more = await new Promise((done) => reader.readEntries(done))).length; ) entries.push(...more);
  }
  input.files = found.files;
});

// Put a fresh copy of a region in its place, keeping what is open, scrolled and focused.
function swap(region, fresh) {
  const parts = (root, selector) => [...root.querySelectorAll(selector)];
  const focused = parts(region, FOCUSABLE).indexOf(document.activeElement);
  const opened = parts(region, "details").map((each) => each.open);
  const scrolled = parts(region, ".scroll").map((each) => each.scrollLeft);
  region.replaceWith(fresh);
  parts(fresh, "details").forEach((each, index) => (each.open = opened[index] ?? each.open));
  restoreChoices(fresh);
  parts(fresh, ".scroll").forEach((each, index) => (each.scrollLeft = scrolled[index] ?? 0));
  parts(fresh, FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

// Refresh the regions that a form previews. False if the page no longer has them all.
function swapPreviews(form, page) {
  const ids = form.dataset.preview.split(" ");
  if (!ids.every((id) => page.getElementById(id) && document.getElementById(id))) return false;
  for (const id of ids) swap(document.getElementById(id), page.getElementById(id));
  followAll();
  return true;
}

// data-live="ms" on an element with an id: keep it up to date, and say so if it is deleted or the server is away.
// Once the server drops the attribute, reload; but if a form previews the region, refresh only that form's regions.
const followed = new Set();
async function follow(id) {
  const region = () => document.getElementById(id);
  let last = region().innerHTML;
  for (let misses = 0; region()?.dataset.live; ) {
    await pause(region().dataset.live);
    if (document.hidden || saving) continue;
    const before = changes;
    const { page, away, refusal, fault } = await fetchPage(location.href, { signal: AbortSignal.timeout(20000) });
    if (changes !== before || !region()?.dataset.live) continue;
    if (away || fault) {
      if (++misses > 1) tell("The server cannot be reached, so this page may be out of date. It keeps trying.");
      continue;
    }
    if (refusal) {
      for (const bar of region().querySelectorAll("progress")) bar.remove();
      return tell(refusal, "error");
    }
    if (misses) tell("");
    misses = 0;
    const fresh = page.getElementById(id);
    if (!fresh?.dataset.live) {
      const form = document.querySelector(`form[data-preview~="${id}"]`);
      if (!form || !swapPreviews(form, page)) return reload();
      continue;
    }
    const html = fresh.innerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
    const inUse = region().querySelector(":is(input, select, textarea):focus") || !getSelection().isCollapsed;
    if (html !== last && !inUse) {
      swap(region(), fresh);
      last = html;
    }
  }
}

function followAll() {
  for (const { id } of document.querySelectorAll("[data-live]")) {
    if (followed.has(id)) continue;
    followed.add(id);
    follow(id).then(() => followed.delete(id));
  }
}

// data-preview="id id" on a form: post each change at once, and refresh the elements with these ids. A change made
// meanwhile is posted before anything is refreshed, and one made while the server is away waits until it is back.
let saving = null;
let changes = 0;
document.addEventListener("change", async ({ target: { form } }) => {
  if (!form?.dataset.preview) return;
  changes++;
  if (saving) return;
  saving = { form };
  const regions = form.dataset.preview.split(" ").flatMap((id) => document.getElementById(id) ?? []);
  for (const region of regions) region.ariaBusy = true;
  let answer, posted;
  while (posted !== changes || answer.away) {
    posted = changes;
    answer = await fetchPage(form.getAttribute("action") ?? "", { method: "POST", body: new FormData(form) });
    if (answer.away) {
      saving = { form, failed: true };
      tell("The server cannot be reached, so your last change is not saved yet. Keep this page open: it keeps trying.");
      await pause(1500);
    }
  }
  const { pressed } = saving;
  saving = null;
  for (const region of regions) region.ariaBusy = null;
  tell(answer.refusal && `Your last change was not saved. ${answer.refusal}`, "error");
  if (answer.refusal) return;
  if (!swapPreviews(form, answer.page)) return reload();
  // A button pressed while the change was on its way takes effect now, unless the change brought an error.
  if (pressed && !answer.page.querySelector(".notice.error")) form.querySelector(pressed)?.click();
});

restoreChoices(document);
followAll();
