// SVG as text. Whatever a user named passes through `escaped`, so it is never read as markup.
const ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
const NOT_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g
const BASELINE = 0.34 // of the type size, below the middle of a line

export const BOLD = 600

export function escaped(text) {
  return String(text).toWellFormed().replace(NOT_XML, "\ufffd").replace(/[&<>"]/g, (sign) => ENTITIES[sign])
}

export function rounded(number) {
  return Math.round(number * 100) / 100
}

// `children` are markup already. An attribute without a value is left out.
export function tag(name, attributes, ...children) {
  let written = ""
  for (const key in attributes) {
    const value = attributes[key]
    if (value !== undefined && value !== null) written += ` ${key}="${typeof value === "number" ? rounded(value) : escaped(value)}"`
  }
  const content = joined(children)
  return content ? `<${name}${written}>${content}</${name}>` : `<${name}${written}/>`
}

// Adding strings copies nothing, where flat and join would copy a drawing again at each level.
function joined(children) {
  return children.reduce((text, child) => text + (Array.isArray(child) ? joined(child) : child || ""), "")
}

export function label(text, x, middle, size, fill, attributes = {}) {
  return text && tag("text", {x, y: middle + BASELINE * size, "font-size": size, fill, ...attributes}, escaped(text))
}

export function box(x, y, width, height, fill, attributes = {}) {
  return tag("rect", {x, y, width, height, fill, ...attributes})
}

export function moved(x, y, ...children) {
  return tag("g", {transform: `translate(${rounded(x)} ${rounded(y)})`}, children)
}

// A pane's rounded ground.
export function ground(width, height, colours) {
  return box(0.5, 0.5, width - 1, height - 1, colours.pane, {rx: 10, stroke: colours.line})
}

// At most `most` lines. What does not fit is shortened in the last.
export function wrapped(type, text, room, size, most = Infinity) {
  const lines = []
  for (const word of text.split(/\s+/).filter(Boolean)) {
    const joins = lines.length && (lines.length >= most || type.width(`${lines.at(-1)} ${word}`, size) <= room)
    lines.push(joins ? `${lines.pop()} ${word}` : word)
  }
  return lines.map((line) => type.fit(line, room, size))
}

export function fontFaces({fontUrls}) {
  const face = ([weight, url]) => `@font-face{font-family:"Bucketscope Plex";font-weight:${weight};src:url(${url})}`
  return Object.entries(fontUrls).map(face).join("")
}

// A whole picture. It carries the typeface unless the page around it does.
export function svgDocument({title, width, height, content}, theme, hasFonts = true) {
  const size = {width, height, viewBox: `0 0 ${rounded(width)} ${rounded(height)}`}
  const attributes = {xmlns: "http://www.w3.org/2000/svg", ...size, role: "img", "font-family": theme.font}
  return tag("svg", attributes, tag("title", {}, escaped(title)), hasFonts && tag("style", {}, fontFaces(theme)), content)
}
