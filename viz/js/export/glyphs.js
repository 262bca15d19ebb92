import {MARKS} from "../compare/marks.js"
import {BOLD, label, rounded, tag} from "./markup.js"

const ANCHORS = {center: "middle", right: "end"}
const CROSS = "M-1 -1L1 1M-1 1L1 -1"
const SQUARE = "M-1 -1H1V1H-1Z"
const CIRCLE = "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0 -1 0Z"
// Bokeh's markers at radius one. The rarer ones take their outlines from the legends'.
const MARKERS = {
  square: SQUARE,
  triangle: "M-1 0.577H1L0 -1.155Z",
  diamond: "M0 1L0.667 0L0 -1L-0.667 0Z",
  x: CROSS,
  square_x: SQUARE + CROSS,
  circle_x: CIRCLE + CROSS,
}

export function marker(shape, x, y, size, attributes, angle = 0) {
  if (shape === "circle") return tag("circle", {cx: x, cy: y, r: size / 2, ...attributes})
  const unit = MARKERS[shape] ?? `M${MARKS[shape][0].match(/\d+/g).map((percent) => percent / 50 - 1).join(" ")}Z`
  // An arc's rotation and two flags are not lengths.
  const d = unit.replace(/(?<=A1 1) 0 0 0 |-?[\d.]+/g, (part) => (part[0] === " " ? part : rounded((part * size) / 2)))
  const turn = angle ? ` rotate(${rounded((-angle * 180) / Math.PI)})` : ""
  return tag("path", {d, transform: `translate(${rounded(x)} ${rounded(y)})${turn}`, ...attributes})
}

// A figure's layers, as viz/figures.py styles them and the pane has just filled them.
export function layers(pane, rows, place) {
  const filled = pane.canvas.layers.filter(({name}) => rows[name].length)
  return filled.map(({name, type, style}) => layer(name, {type, ...UNSTATED, ...style}, rows[name], place))
}

const UNSTATED = {marker: "circle", x_offset: 0} // Bokeh's defaults
const PAINT = {
  fill: ["fill_color", (colour) => colour ?? "none"],
  "fill-opacity": ["fill_alpha", (alpha) => (alpha < 1 ? alpha : null)],
  stroke: ["line_color", (colour) => colour],
  "stroke-opacity": ["line_alpha", (alpha) => (alpha < 1 ? alpha : null)],
  "stroke-width": ["line_width", (width) => (width === 1 ? null : width)],
  "stroke-dasharray": ["line_dash", (dash) => (dash === "solid" || !dash?.length ? null : String(dash))],
}

// What all rows share is stated once, on their group.
function layer(name, glyph, rows, place) {
  const setting = (key, row) => {
    const stated = glyph[key]
    return stated?.field ? row[stated.field] : stated
  }
  const [own, shared] = [true, false].map((varies) => Object.entries(PAINT).filter(([, [key]]) => Boolean(glyph[key]?.field) === varies))
  const paint = (parts, row) => {
    const attributes = {}
    for (const [attribute, [key, written]] of parts) attributes[attribute] = written(setting(key, row))
    return attributes
  }
  const shapes = glyph.type === "Line" ? polyline(rows, place) : rows.map((row) => SHAPES[glyph.type](row, place, (key) => setting(key, row), paint(own, row)))
  return tag("g", {class: name, ...paint(shared)}, shapes)
}

function polyline(points, place) {
  const isBreak = (point) => !point || Number.isNaN(point.x)
  const move = (point, at) => (isBreak(point) ? "" : `${isBreak(points[at - 1]) ? "M" : "L"}${rounded(place.x(point.x))} ${rounded(place.y(point.y))}`)
  return tag("path", {d: points.map(move).join(""), "stroke-linejoin": "round"})
}

const SHAPES = {
  Quad({left, right, top, bottom}, place, setting, paint) {
    const [xs, ys] = [[left, right].map(place.x), [top, bottom].map(place.y)]
    const [x, y, width, height] = [Math.min(...xs), Math.min(...ys), Math.abs(xs[1] - xs[0]), Math.abs(ys[1] - ys[0])]
    const radius = setting("border_radius")
    if (!Array.isArray(radius)) return tag("rect", {x, y, width, height, rx: radius || null, ...paint})
    const [r, side] = [radius[0], rounded(height - radius[0])] // only the top corners are ever rounded alone
    const d = `M${rounded(x)} ${rounded(y + height)}v${-side}q0 ${-r} ${r} ${-r}h${rounded(width - 2 * r)}q${r} 0 ${r} ${r}v${side}z`
    return tag("path", {d, ...paint})
  },
  Segment({x0, y0, x1, y1}, place, _, paint) {
    return tag("line", {x1: place.x(x0), y1: place.y(y0), x2: place.x(x1), y2: place.y(y1), ...paint})
  },
  Scatter({x, y, size}, place, setting, paint) {
    return marker(setting("marker"), place.x(x), place.y(y), size, paint, setting("angle"))
  },
  Text({text, x, y, size, colour}, place, setting) {
    const style = {"text-anchor": ANCHORS[setting("text_align")], "font-weight": setting("text_font_style") === "bold" ? BOLD : null}
    return label(text, place.x(x) + setting("x_offset"), place.y(y), parseFloat(size), colour, style)
  },
}
