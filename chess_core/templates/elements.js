"use strict";
// What every page with a board needs of the document.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);

// All text enters a page through here, and so stays text.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element[name] = value;
    else element.setAttribute(name, value);
  }
  element.append(...children);
  return element;
}
const make = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) =>
  filled(document.createElementNS(byId("drawings").namespaceURI, tag), attributes, children);

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function clockText(seconds) {
  const [hours, minutes, rest] = [seconds / 3600, (seconds / 60) % 60, seconds % 60].map(Math.floor);
  const twoDigits = (number) => String(number).padStart(2, "0");
  return `${hours ? `${hours}:${twoDigits(minutes)}` : minutes}:${twoDigits(rest)}`;
}

const moveButton = (text, isCurrent, onclick, kind = "") =>
  make("button", { class: `move ${kind} ${isCurrent ? "current" : ""}`, onclick }, text);

function scrollToCurrent(list) {
  const { offsetLeft = 0, offsetTop = 0 } = list.querySelector(".current") ?? {};
  list.scrollTo(offsetLeft - list.clientWidth / 2, offsetTop - list.clientHeight / 2 + 12);
}

// The page's place is kept in its address, so that a reload finds it again.
const savedPlace = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
const savePlace = (place) => location.replace(`#${new URLSearchParams(place)}`);

// `actions` go by a key's name, and return false to leave the key to the browser.
function onKeys(actions) {
  document.onkeydown = (event) => {
    // The field for typing a move keeps the focus from move to move, and has no use for these keys while it is empty.
    const isTyping = event.target.matches("input, textarea") && !event.target.matches("#typed:placeholder-shown");
    const isOurs = actions[event.key] && !(isTyping || event.altKey || event.ctrlKey || event.metaKey);
    if (isOurs && actions[event.key](event) !== false) event.preventDefault();
  };
}
