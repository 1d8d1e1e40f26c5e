// What all pages of `plywood play` share: asking the program, and taking a double click for one.
const DOUBLE_CLICK_MS = 500, DOUBLE_CLICK_PIXELS = 12, RETRY_MS = 1000;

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

// Shows an element only while it has something to say.
function say(id, text) {
  const element = byId(id);
  if (element.textContent !== (text ?? "")) element.textContent = text;
  element.hidden = !text;
}

function onClicks(actions) {
  for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
}

// A double click's second half would act again, or land on whatever button has taken the first one's place.
let lastClick = null;
document.addEventListener("click", (event) => {
  if (!event.detail || !event.target.closest("button, .button") || event.target.closest("#stepping, .move")) return;
  const distance = lastClick && Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY);
  if (lastClick && event.timeStamp - lastClick.timeStamp < DOUBLE_CLICK_MS && distance < DOUBLE_CLICK_PIXELS) {
    event.preventDefault();
    event.stopPropagation();
  } else lastClick = event;
}, { capture: true });
