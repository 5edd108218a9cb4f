"use strict";

// Strings among the children become text nodes. Nothing on this page is ever parsed as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  return filled(made, children);
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return filled(made, children);
}

function filled(parent, children) {
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

const byId = (id) => document.getElementById(id);
const spaced = (name) => name.replaceAll("_", " ");
