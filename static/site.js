// Small comforts for researchers' pages, switched on by data attributes. The pages work without them.

const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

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

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else if ("upload" in event.target.dataset) upload(event);
});

// data-upload: send the form with a progress bar. After an error the chosen files are still there.
function upload(event) {
  event.preventDefault();
  const { target: form, submitter } = event;
  const errors = form.querySelector("[data-errors]");
  const failure = Object.assign(document.createElement("p"), { className: "notice error", role: "alert" });
  const fail = (notice) => {
    errors.replaceChildren(notice);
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
    if (request.status === 200 && !page.querySelector("[data-errors] > *")) return location.assign(request.responseURL);
    failure.textContent =
      page.querySelector("main p")?.textContent ??
      (request.status === 413
        ? "The files are too large for the server."
        : "The upload did not get through. Check the connection, choose the files again if they have changed, and retry.");
    fail(page.querySelector("[data-errors] > *") ?? failure);
  };
  request.open("POST", location.href);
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
    if (entry.isFile) found.items.add(await new Promise((done) => entry.file(done)));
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
  parts(fresh, ".scroll").forEach((each, index) => (each.scrollLeft = scrolled[index] ?? 0));
  parts(fresh, FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

// data-live="ms" on an element with an id: keep it up to date. Once the server drops the attribute, reload.
async function follow(id, last) {
  const region = document.getElementById(id);
  if (!region?.dataset.live) return;
  await new Promise((resume) => setTimeout(resume, region.dataset.live));
  const response = document.hidden ? null : await fetch(location.href).catch(() => null);
  if (response?.ok) {
    const fresh = parse(await response.text()).getElementById(id);
    if (!fresh?.dataset.live) return location.reload();
    const html = fresh.innerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
    const inUse = region.querySelector(":is(input, select, textarea):focus") || !getSelection().isCollapsed;
    if (html !== last && !inUse) {
      swap(region, fresh);
      last = html;
    }
  }
  follow(id, last);
}
for (const region of document.querySelectorAll("[data-live]")) follow(region.id, region.innerHTML);

// data-preview="id id" on a form: post each change at once, and refresh the elements with these ids.
let latest = Promise.resolve();
document.addEventListener("change", ({ target: { form } }) => {
  if (!form?.dataset.preview) return;
  const regions = () => form.dataset.preview.split(" ").map((id) => document.getElementById(id));
  for (const region of regions()) region.ariaBusy = true;
  latest = latest.then(async () => {
    const response = await fetch(form.getAttribute("action") ?? "", { method: "POST", body: new FormData(form) }).catch(() => null);
    const page = parse((await response?.text()) ?? "");
    for (const region of regions()) {
      const fresh = page.getElementById(region.id);
      if (!fresh) return form.submit();
      swap(region, fresh);
      follow(fresh.id, fresh.innerHTML);
    }
  });
});
