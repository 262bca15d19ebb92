import {marker} from "./glyphs.js"
import {BOLD, box, label, moved, tag, wrapped} from "./markup.js"

const LEGEND = {type: 11.5, line: 17, gap: 14, space: 5, sign: 10}

const stroked = (role, dash, weight = 1.5) => (colours, own) => ({
  width: 14,
  content: tag("path", {d: "M0 0H14", stroke: own ?? colours[role], "stroke-width": weight, "stroke-dasharray": dash}),
})
const filled = (shape, role, size = 8) => (colours, own) => ({width: LEGEND.sign, content: marker(shape, 5, 0, size, {fill: own ?? colours[role]})})
const outlined = (shape, role, dash) => (colours) => ({
  width: LEGEND.sign,
  content: marker(shape, 5, 0, dash ? 10 : 7, {fill: "none", stroke: colours[role], "stroke-width": dash ? 1 : 1.5, "stroke-dasharray": dash}),
})

// The page draws these in CSS (css/base.css, css/chart.css).
const SIGNS = {
  observed: filled("circle", "ink"),
  limited: outlined("circle", "ink"),
  forced: filled("diamond", "forced", 11),
  pruned: stroked("pruned"),
  "ruled-out": stroked("ink", "2 2"),
  prior: (colours) => ({width: 2, content: box(0, -5.5, 1.5, 11, colours.ink)}),
  rule: filled("square", "rule"),
  "most-probable": filled("star", "rule", 12),
  "moral-edge": stroked("muted", "2 3"),
  "fill-edge": stroked("forced", "5 3"),
  estimate: outlined("square", "ink", "3 2"),
  dropped: filled("square", "pruned"),
  summed: filled("square", "belief-pale"),
  bar: filled("square", "belief"),
  ghost: filled("square", "line"),
  square: filled("square"),
  round: filled("circle"),
  small: filled("circle", null, 4),
  hollow: outlined("circle", "muted"),
  diamond: filled("diamond", null, 11),
  stroke: stroked(null, null, 3),
  cross: outlined("x", "ink"),
}

export function sign(name, colours, own) {
  return SIGNS[name](colours, own)
}

function signOf(node, colours) {
  const [kind, ...classes] = node.classList
  const style = node.style.cssText
  const named = [...style.matchAll(/var\(--([\w-]+)\)/g)].map(([, role]) => colours[role])
  if (kind === "mark") return filled(classes[0], null, 10)(colours, style.match(/#\w+|rgb\(.*?\)/)[0])
  if (kind !== "ramp") return sign(classes.at(-1), colours, named[0])
  // In strips, since a gradient needs an id, and slides share a page.
  const strips = named.slice(1).map((to, span) => {
    const strip = (_, at) => box(42 * span + 3 * at, -4, 3, 8, to, {"fill-opacity": (at + 0.5) / 14})
    return [box(42 * span, -4, 42, 8, named[span]), Array.from({length: 14}, strip)]
  })
  return {width: 42 * strips.length, content: strips}
}

// Signs and words side by side.
function entryOf(node, {type, colours}) {
  let width = 0
  const parts = (node.localName ? [...node.childNodes] : [node]).map((part) => {
    if (part.localName === "span") return entryOf(part, {type, colours})
    if (part.localName === "i") return signOf(part, colours)
    const [text, isBold] = [part.textContent.trim(), part.localName === "b"]
    const content = label(text, 0, 0, LEGEND.type, isBold ? colours.ink : colours.muted, {"font-weight": isBold ? BOLD : null})
    return {width: type.width(text, LEGEND.type, isBold), content}
  })
  const content = parts.map((part) => moved((width += part.width + LEGEND.space) - part.width - LEGEND.space, 0, part.content))
  return {width: width - LEGEND.space, content}
}

function tableLine(row, pane, room) {
  const [heading, ...cells] = [...row.children].map((cell) => entryOf(cell, pane))
  const column = (room - 60) / cells.length
  return [heading.content, cells.map((cell, at) => moved(60 + (at + 1) * column - cell.width, 0, cell.content))]
}

// The entries of a pane's legends, flowing in lines. Buttons, the minimap, and words on how to use the pointer, are left out.
export function legendBlock(legends, pane, room) {
  const lines = []
  for (const legend of legends) {
    let x = Infinity
    for (const node of [...legend.childNodes].flatMap((node) => (node.localName === "div" ? [...node.childNodes] : [node]))) {
      if (node.localName === "button" || node.role === "img" || (!node.localName && isAboutPointer(node.textContent))) continue
      if (node.localName === "table") lines.push(...[...node.children].map((row) => tableLine(row, pane, room)))
      else if (node.localName === "p") {
        const words = wrapped(pane.type, node.textContent, room, LEGEND.type)
        lines.push(...words.map((line) => [label(line, 0, 0, LEGEND.type, pane.colours.muted)]))
        x = Infinity
      } else {
        const {width, content} = entryOf(node, pane)
        if (x + width > room) {
          lines.push([])
          x = legend.classList.contains("axis") ? Math.max(Math.min(room - width, (room - width) / 2 + 24), 0) : 0
        }
        lines.at(-1).push(moved(x, 0, content))
        x += width + LEGEND.gap
      }
    }
  }
  return {height: lines.length * LEGEND.line, content: lines.map((line, at) => moved(0, (at + 0.5) * LEGEND.line, line))}
}

export function isAboutPointer(words) {
  return /\b(click|scroll|fit shows)\b/i.test(words)
}
