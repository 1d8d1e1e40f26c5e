// Sending PGN to the program: a file that is chosen or dropped, or text that is pasted.
const PASTED = "the pasted text", BUSY_MS = 300;
const INTERRUPTED = { isDone: true, text: "The program was stopped. Add the file again for the rest.", bad: [] };
const shownImports = [];  // Those of the files that were last given together.

async function addFile(content, name, refresh) {
  const path = `games/add?${new URLSearchParams({ name })}`;
  const { error } = content.size > data.mostBytes ? { error: data.tooLarge } : await ask(path, content);
  if (error) {
    say("refusal", `${byId("refusal").textContent} Not added: ${error}.`.trim());
    return false;
  }
  const place = shownImports.length;
  do {
    await pause(BUSY_MS);
    shownImports[place] = (await refresh()).import ?? INTERRUPTED;
    drawImports();
  } while (!shownImports[place].isDone);
  return true;
}

function drawImports() {
  const last = shownImports.at(-1), bad = shownImports.flatMap((one) => one.bad);
  say("added", shownImports.map((one) => one.text).join(" "));
  Object.assign(byId("added-share"), { hidden: !last || last.isDone, value: last?.share ?? 0 });
  byId("bad-games").replaceChildren(...bad.map((text) => make("li", {}, text)));
  byId("bad-games").hidden = !bad.length;
}

function listenForGames(refresh, onAdded) {
  let queue = Promise.resolve();
  const add = (files) => (queue = queue.then(async () => {
    let areAllAdded = true;
    shownImports.length = 0;
    say("refusal", "");
    drawImports();
    for (const file of files) areAllAdded = (await addFile(file, file.name ?? PASTED, refresh)) && areAllAdded;
    onAdded();
    return areAllAdded;
  }));
  byId("choose").onclick = () => byId("file").click();
  byId("file").onchange = ({ target }) => {
    add([...target.files]);
    target.value = "";
  };
  byId("paste").onclick = () => {
    byId("pasting").hidden = !byId("pasting").hidden;
    byId("pasted").focus();
  };
  byId("pasting").onsubmit = async (event) => {
    event.preventDefault();
    if (await add([new Blob([byId("pasted").value])])) [byId("pasted").value, byId("pasting").hidden] = ["", true];
  };
  const addFrom = (given) => add(given.files.length ? [...given.files] : [new Blob([given.getData("text")])]);
  document.onpaste = (event) => { if (!event.target.matches?.("input, textarea")) addFrom(event.clipboardData); };
  document.ondragover = document.ondragleave = document.ondrop = (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragged-over", event.type === "dragover");
    if (event.type === "drop") addFrom(event.dataTransfer);
  };
}
