// The server renders and escapes every answer; this script only carries requests to it.
const settings = document.currentScript.dataset;
const byId = (id) => document.getElementById(id);
let chosenFile;

async function post(address, body) {
  if (new Blob([body]).size > Number(settings.limit)) throw new Error(settings.tooLarge);
  const response = await fetch(address, { method: "POST", body }).catch(() => {
    throw new Error(settings.unreachable);
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({ error: response.statusText }));
  throw new Error(refusal.error);
}

function errorLine(error) {
  const line = document.createElement("p");
  return Object.assign(line, { className: "error", dir: "auto", textContent: error.message });
}

// Shows the answer to the latest request, however late an earlier one comes back.
function viewer(place) {
  let latest = 0;
  return async (address, body) => {
    const turn = ++latest;
    place.ariaBusy = body instanceof File;
    try {
      const html = body ? await (await post(address, body)).text() : "";
      if (turn === latest) place.innerHTML = html;
    } catch (error) {
      if (turn === latest) place.replaceChildren(errorLine(error));
    }
    if (turn === latest) place.ariaBusy = false;
  };
}

const viewText = viewer(byId("text-answer"));
const viewFile = viewer(byId("file-answer"));

function fileQuery() {
  const options = { text_column: byId("text_column").value, sheet: byId("sheet").value };
  return new URLSearchParams({ name: chosenFile.name, ...options });
}

function showFile(file) {
  chosenFile = file ?? chosenFile;
  if (!chosenFile) return;
  byId("drop").querySelector("small").textContent = chosenFile.name;
  viewFile(`view/file?${fileQuery()}`, chosenFile);
}

async function download(button) {
  button.disabled = true;
  try {
    const table = await (await post(`api/file?${fileQuery()}`, chosenFile)).blob();
    const link = document.createElement("a");
    link.href = URL.createObjectURL(table);
    link.download = `${chosenFile.name.replace(/\.[^.]*$/, "")}-scored.csv`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    byId("file-answer").prepend(errorLine(error));
  }
  button.disabled = false;
}

let pause;
byId("text").addEventListener("input", ({ target }) => {
  clearTimeout(pause);
  pause = setTimeout(() => viewText("view/text", target.value.trim()), 150);
});
byId("file").addEventListener("change", ({ target }) => {
  showFile(target.files[0]);
  target.value = ""; // So that the same file can be chosen again once it is mended.
});
for (const id of ["text_column", "sheet"]) byId(id).addEventListener("change", () => showFile());
byId("file-answer").addEventListener("click", ({ target }) => {
  if (target.id === "download") download(target);
});

// A file dropped beside the box would otherwise replace the page.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", kind === "dragover");
    if (kind === "drop") showFile(event.dataTransfer.files[0]);
  });
}
