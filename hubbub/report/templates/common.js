"use strict";
// People's words reach the page only through textContent, or escaped for the charts.
const brief = JSON.parse(document.getElementById("brief").textContent);
const byId = (id) => document.getElementById(id);
const own = (table, key) => (Object.hasOwn(table, key) ? table[key] : undefined);
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// Times are shown as the clock in the brief's time zone had them, wherever the reader is.
const wallClock = (iso) => Date.parse(`${iso.slice(0, 16)}Z`);
const clockText = (time) => new Date(time).toISOString().slice(0, 16).replace("T", " ");
