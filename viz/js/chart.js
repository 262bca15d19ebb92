import {element} from "./dom.js"
import {Pane} from "./pane.js"

const HEADING = 32
const REACH = 14

// A pane drawn in the data's own units, under a legend that takes the room it needs.
// A subclass has reset(), which sets `xs` and `ys` to the ranges, and draw(). It may have hover() and click().
export class Chart extends Pane {
  constructor(stage, plot, title) {
    super(stage, plot, title)
    this.xs = this.ys = {start: 0, end: 1}
    this.legend = element("div.legend")
    this.empty = element("p.empty", {hidden: true})
    this.tip.before(this.legend, this.empty)
    const makeRoom = () => this.canvas.makeRoom({top: HEADING + this.legend.offsetHeight + 10})
    new ResizeObserver(() => this.chrome.offsetHeight && makeRoom()).observe(this.legend)
  }

  horizontalRange() {
    return this.xs
  }

  verticalRange() {
    return this.ys
  }

  // Words in place of the chart, or none.
  excuse(words) {
    this.empty.hidden = !words
    this.empty.textContent = words || ""
  }

  pixel(x, y) {
    const share = (value, {start, end}) => (value - start) / (end - start)
    return {x: share(x, this.xs) * this.width, y: (1 - share(y, this.ys)) * this.height}
  }

  hover() {}

  click() {}

  drag() {}

  wheel() {}
}

// The item whose place, in pixels, is nearest to the pointer and within its reach.
export function nearest(items, placeOf, x, y) {
  let [found, least] = [undefined, REACH]
  for (const item of items) {
    const place = placeOf(item)
    const distance = Math.hypot(place.x - x, place.y - y)
    if (distance <= least) [found, least] = [item, distance]
  }
  return found
}

// A range that holds the values, with a margin at each end.
export function around(values, margin = 0.06) {
  if (!values.length) return {start: 0, end: 1}
  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))]
  const room = high - low > 1e-9 ? (high - low) * margin : 0.5
  return {start: low - room, end: high + room}
}

// The same for logarithms, out to whole powers of ten so that the axis has labels.
export function aroundPowers(logs) {
  const {start, end} = around(logs, 0.02)
  return around([Math.floor(start), Math.ceil(end)], 0.03)
}

// `role` names one of the theme's colours, or is "none".
export function legendEntry(shape, role, text) {
  return element("span", {}, element(`i.sign.${shape}`, {style: `background: ${role === "none" ? role : `var(--${role})`}`}), text)
}

export function tipOf(title, aside, lines) {
  return [element("h3", {}, title, element("small", {}, aside)), ...lines.filter(Boolean).map((line) => element("p", {}, line))]
}

// Three figures, or a dash for no number.
export function figures(value) {
  if (value === null || value === undefined) return "–"
  const size = Math.abs(value)
  const digits = size < 1e-9 ? "0" : size < 0.001 ? value.toExponential(0) : size >= 100 ? value.toFixed(0) : value.toFixed(size < 1 ? 3 : size < 10 ? 2 : 1)
  return digits.replace(/^-/, "−")
}
