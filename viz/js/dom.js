// Children that are strings become text nodes, so a user's text is never read as markup.
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".")
  const made = Object.assign(document.createElement(tag), properties)
  made.classList.add(...classes)
  made.append(...children.filter(Boolean))
  return made
}

const ICONS = {
  start: "M3 3h2v10H3zM13 3v10L5.5 8z",
  back: "M10.5 2.6l1.3 1.3L7.7 8l4.1 4.1-1.3 1.3L5.1 8z",
  play: "M4.5 2.5v11l9-5.5z",
  pause: "M4 3h3v10H4zM9 3h3v10H9z",
  forward: "M5.5 2.6L4.2 3.9 8.3 8l-4.1 4.1 1.3 1.3L10.9 8z",
  end: "M11 3h2v10h-2zM3 3v10l7.5-5z",
  plus: "M7.2 3h1.6v4.2H13v1.6H8.8V13H7.2V8.8H3V7.2h4.2z",
  minus: "M3 7.2h10v1.6H3z",
  fit: "M2 2h4.5v1.5h-3v3H2zM9.5 2H14v4.5h-1.5v-3h-3zM2 9.5h1.5v3h3V14H2zM12.5 9.5H14V14H9.5v-1.5h3z",
  theme: "M8 1.5a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM8 3a5 5 0 0 1 0 10z",
  projector: "M8.9 2h2.2L16 14h-2.1l-1.2-3.1H7.3L6.1 14H4zm1.1 2.1L8 9.2h4zM2.4 3h1.2v2.4H6v1.2H3.6V9H2.4V6.6H0V5.4h2.4z",
  undo: "M6 2.2l1 1.1L5.1 5.2H9.5a4 4 0 0 1 0 8H5v-1.5h4.5a2.5 2.5 0 0 0 0-5H5.1L7 8.6 6 9.7 2.2 6z",
  redo: "M10 2.2L9 3.3l1.9 1.9H6.5a4 4 0 0 0 0 8H11v-1.5H6.5a2.5 2.5 0 0 1 0-5h4.4L9 8.6l1 1.1L13.8 6z",
  grid: "M2.5 2.5h5v5h-5zM8.5 8.5h5v5h-5zM8.5 2.5h5v5h-5zm1.2 1.2v2.6h2.6V3.7zM2.5 8.5h5v5h-5zm1.2 1.2v2.6h2.6V9.7z",
  cross: "M4.8 3.7L8 6.9l3.2-3.2 1.1 1.1L9.1 8l3.2 3.2-1.1 1.1L8 9.1l-3.2 3.2-1.1-1.1L6.9 8 3.7 4.8z",
}

export function iconButton(icon, label, onclick) {
  const button = element("button.icon", {type: "button", onclick})
  setIcon(button, icon, label)
  return button
}

export function setIcon(button, icon, label) {
  if (button.ariaLabel === label) return // a new picture under the pointer would swallow a click
  button.title = button.ariaLabel = label
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`
}

export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high)
}

export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]))
  element("a", {href, download: name}).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
