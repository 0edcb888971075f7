// The server words, renders and escapes every answer. This script carries requests to it.
const page = document.currentScript.dataset;
const byId = (id) => document.getElementById(id);
const buttons = [...byId("downloads").children];
const shaping = page.shaping.split(" ");

let files = [];
let chosen = {}; // The settings that the user changed for the file at hand.
let canDownload = false;
const atHand = () => files[byId("files").selectedIndex];

// A failed request, with its reason as HTML.
class Trouble extends Error {
  static saying(sentence) {
    const line = Object.assign(document.createElement("p"), { className: "notice error", textContent: sentence });
    line.setAttribute("role", "alert");
    return new Trouble(line.outerHTML);
  }
}

async function post(view, query, content, signal) {
  if (content.size > Number(page.limit)) throw Trouble.saying(page.tooLarge);
  // Read apart from the request, or a file that has changed would look like a dead server.
  const body = await content.arrayBuffer().catch(() => {
    throw Trouble.saying(page.unreadable);
  });
  const search = new URLSearchParams({ ...query, language: document.documentElement.lang });
  const response = await fetch(`view/${view}?${search}`, { method: "POST", body, signal });
  if (response.ok) return response;
  const isWorded = response.status === 400 && response.headers.get("content-type")?.includes("html");
  throw isWorded ? new Trouble(await response.text()) : Trouble.saying(page.failed);
}

// Work whose outcome is shown in one place. New work calls off the old, however late that answers.
class Task {
  constructor(id) {
    this.place = byId(id);
  }

  stop() {
    this.control?.abort();
    this.control = this.status = undefined;
    this.place.ariaBusy = false;
  }

  clear() {
    this.stop();
    this.place.replaceChildren();
  }

  // Resolves to whether the work went well, or to nothing if it was called off.
  async run(status, work) {
    this.stop();
    const { signal } = (this.control = new AbortController());
    this.status = status;
    this.place.ariaBusy = Boolean(status);
    if (status) showState();
    let html;
    let wentWell = true;
    try {
      html = await work(signal);
    } catch (error) {
      html = (error instanceof Trouble ? error : Trouble.saying(page.unreachable)).message;
      wentWell = false;
    }
    if (signal.aborted) return;
    this.stop();
    const focused = this.place.contains(document.activeElement) && document.activeElement.id;
    this.place.innerHTML = html;
    if (focused) reveal(focused)?.focus({ preventScroll: true });
    return wentWell;
  }
}

const typing = new Task("text-answer");
const previewing = new Task("file-answer");
const downloading = new Task("download-answer");

function showState(outcome = "") {
  const underWay = downloading.status ?? previewing.status;
  byId("status").textContent = underWay ?? outcome;
  byId("status").classList.toggle("under-way", Boolean(underWay));
  // Unlike `disabled`, this keeps the keyboard's place.
  for (const button of buttons) button.ariaDisabled = !canDownload || Boolean(downloading.status);
}

function reveal(id) {
  byId(id)?.closest("details")?.setAttribute("open", "");
  return byId(id);
}

function showError(task) {
  for (const link of task.place.querySelectorAll(".notice a")) reveal(link.hash.slice(1));
  task.place.querySelector(".notice.error, .notice.warning")?.scrollIntoView({ block: "nearest" });
}

async function showText() {
  const box = byId("text");
  if (!box.value.trim()) return typing.clear();
  const text = new Blob([box.value.trim()]);
  await typing.run("", async (signal) => (await post("text", {}, text, signal)).text());
  box.dir = typing.place.firstElementChild?.dataset.direction ?? box.dir;
}

async function showFile(isNew) {
  const file = atHand();
  const toTop = () => isNew && byId("work").scrollIntoView();
  canDownload = true;
  downloading.clear();
  toTop();
  const query = { name: file.name, ...chosen };
  const wentWell = await previewing.run(page.reading, async (signal) => (await post("file", query, file, signal)).text());
  if (wentWell === undefined) return;
  canDownload = wentWell;
  showState(wentWell ? page.labelled : "");
  toTop();
  if (!wentWell) showError(previewing);
}

function startFile() {
  chosen = {};
  byId("file-name").textContent = atHand().name;
  previewing.clear();
  showFile(true);
}

function takeFiles(given) {
  if (!given.length) return;
  files = [...given];
  byId("files").replaceChildren(...files.map((file) => new Option(file.name)));
  byId("several").hidden = files.length === 1;
  byId("work").hidden = false;
  startFile();
}

function choose({ id, value }) {
  const place = shaping.indexOf(id);
  const stays = (name) => place < 0 || shaping.slice(0, place).includes(name);
  // A column's name bears on which sheet or list is found, so the one on show must be held.
  for (const name of ["sheet", "records"]) if (byId(name)?.value) chosen[name] ||= byId(name).value;
  chosen = { ...Object.fromEntries(Object.entries(chosen).filter(([name]) => stays(name))), [id]: value };
  showFile(false);
}

async function download(button) {
  if (button.ariaDisabled === "true") return;
  const file = atHand();
  downloading.clear();
  const wentWell = await downloading.run(button.dataset.status, async (signal) => {
    const response = await post("download", { name: file.name, ...chosen, output: button.id }, file, signal);
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = `${file.name.replace(/\.[^.]*(\.gz)?$/, "")}-${button.dataset.ending}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
    return decodeURIComponent(response.headers.get("Arabsent-Sentences"));
  });
  if (wentWell === undefined) return;
  showState(wentWell ? page.downloaded : "");
  showError(downloading);
}

let pause;
byId("text").addEventListener("input", () => {
  clearTimeout(pause);
  pause = setTimeout(showText, 150);
});
byId("file").addEventListener("change", ({ target }) => {
  takeFiles(target.files);
  target.value = ""; // So that the same file can be chosen again once it is mended.
});
byId("files").addEventListener("change", startFile);
byId("file-answer").addEventListener("change", ({ target }) => choose(target));
for (const button of buttons) button.addEventListener("click", () => download(button));
byId("work").addEventListener("click", (event) => {
  const id = event.target.closest(".notice a")?.hash.slice(1);
  if (!id) return;
  event.preventDefault();
  if (id === "file") byId("file").click();
  else reveal(id)?.focus();
});

// A file dropped beside the box would otherwise replace the page.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") takeFiles(event.dataTransfer.files);
  });
}
