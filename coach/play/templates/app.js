// What all pages of `plywood play` share: asking the program, and taking a double click for one.
const RETRY_MS = 1000;

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function dateText(date) {
  const day = new Date(`${date}T12:00`);
  return Number.isNaN(day.getTime()) ? "" : day.toLocaleDateString(undefined, { dateStyle: "medium" });
}

// Returns the program's answer, which has an `error` if the request failed. A file goes as it is, and all else as JSON.
async function ask(path, body = {}) {
  const isFile = body instanceof Blob, type = isFile ? "application/octet-stream" : "application/json";
  const request = { method: "POST", headers: { "Content-Type": type }, body: isFile ? body : JSON.stringify(body) };
  try {
    const answer = await (await fetch(`/api/${path}`, request)).json();
    byId("offline").hidden = true;
    if ("due" in answer) Object.assign(byId("due"), { textContent: answer.due, hidden: !answer.due });
    return answer;
  } catch {
    byId("offline").hidden = false;
    return { error: "Plywood is not running", isOffline: true };
  }
}

// While the page is in sight. The pause starts when the action has ended, so requests never pile up.
async function repeat(action, milliseconds) {
  for (;;) {
    await pause(milliseconds);
    if (!document.hidden) await action();
  }
}

// Shows an element only while it has something to say.
function say(id, text) {
  const element = byId(id);
  if (element.textContent !== (text ?? "")) element.textContent = text;
  element.hidden = !text;
}

function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
}

// The tab's icon is the board's own knight.
const knight = shape("svg", { viewBox: `0 0 ${SQUARE} ${SQUARE}` }, byId("man-N").cloneNode(true));
const iconText = encodeURIComponent(new XMLSerializer().serializeToString(knight));
document.head.append(make("link", { rel: "icon", href: `data:image/svg+xml,${iconText}` }));

// A double click's second half would act again, or land on whatever button has taken the first one's place.
document.addEventListener("click", (event) => {
  const actsOnce = event.target.closest("button, .button") && !event.target.closest("#stepping, #paging");
  if (event.detail < 2 || !actsOnce) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
