import {layers} from "./glyphs.js"
import {isAboutPointer, legendBlock} from "./legends.js"
import {BOLD, ground, label, moved, tag, wrapped} from "./markup.js"

const SHEET = {side: 13, heading: 33, leftAxis: 60, axisTitle: 30, rightOfAxis: 16, lowerAxis: 36, names: 54, foot: 6, axisType: 11}

export function paneTitle(pane) {
  return pane.heading.firstChild.textContent
}

export function heading(title, note, width, {type, colours}) {
  const shown = type.fit(title, width - 2 * SHEET.side, 13, true)
  const left = SHEET.side + type.width(shown, 13, true) + 10
  const fits = left + type.width(note, 12) <= width - 6
  return [label(shown, SHEET.side, 18, 13, colours.ink, {"font-weight": BOLD}), fits && label(note, left, 18, 12, colours.muted)]
}

// A pane as it stands, with its heading, legends and axes round the drawing.
export function panePicture(pane, {xs, ys, rows} = sketched(pane)) {
  const {width, height, colours} = pane
  const place = {x: (x) => ((x - xs.start) / (xs.end - xs.start)) * width, y: (y) => ((ys.end - y) / (ys.end - ys.start)) * height}
  const drawing = layers(pane, rows, place)
  const {left, top, across, down, upper, lower} = margins(pane)
  const outer = {width: width + across, height: height + down}
  const words = [...pane.note.childNodes].map((part) => part.textContent).join(" ")
  const excuse = pane.empty && !pane.empty.hidden && wrapped(pane.type, pane.empty.textContent, outer.width - 72, 12.5)
  const excused = (line, at) => label(line, outer.width / 2, outer.height / 2 + 17 * (at - excuse.length / 2), 12.5, colours.muted, {"text-anchor": "middle"})
  const body = () => [
    moved(SHEET.side, SHEET.heading, upper.content),
    moved(left, top, axes(pane, xs, ys, place, left), tag("svg", {width, height, role: "none"}, drawing), columnNames(pane)),
    moved(SHEET.side, outer.height - SHEET.foot - lower.height, lower.content),
  ]
  const content = [
    ground(outer.width, outer.height, colours),
    heading(paneTitle(pane), isAboutPointer(words) ? "" : words, outer.width, pane),
    excuse ? excuse.map(excused) : body(),
  ]
  return {title: paneTitle(pane), ...outer, content}
}

// The same at a given size, all included. A legend may change as the pane draws, and the margins with it.
export function fittedPicture(pane, width, height) {
  const attempt = () => {
    pane.width = width - margins(pane).across
    pane.height = Math.max(height - margins(pane).down, 20)
    return sketched(pane)
  }
  const first = attempt()
  return panePicture(pane, pane.height + margins(pane).down === height ? first : attempt())
}

function sketched(pane) {
  return {xs: pane.horizontalRange(), ys: pane.verticalRange(), rows: pane.sketch()}
}

function margins(pane) {
  const hasAxis = pane.plot.left.length > 0
  const tickWidths = pane.plot.left.flatMap((axis) => ticksOf(axis, pane.verticalRange())).map(({text}) => pane.type.width(text, SHEET.axisType))
  const [left, right] = hasAxis ? [Math.max(SHEET.leftAxis, Math.ceil(Math.max(...tickWidths)) + SHEET.axisTitle), SHEET.rightOfAxis] : [1, 1]
  const block = (test) => legendBlock([...pane.chrome.children].filter(test), pane, (pane.width ?? 0) + left + right - 2 * SHEET.side)
  const upper = block(({classList}) => classList.contains("legend") || classList.contains("key"))
  const lower = block(({localName}) => localName === "footer")
  const top = SHEET.heading + upper.height + (hasAxis ? 9 : 0)
  const bottom = (pane.plot.below.length ? SHEET.lowerAxis : pane.names ? SHEET.names : 3) + lower.height + SHEET.foot
  return {left, top, across: left + right, down: top + bottom, upper, lower}
}

// Round numbers, about as many as the axis asks for.
function ticksOf({ticker, formatter}, {start, end}) {
  const wanted = (end - start) / ticker.desired_num_ticks
  const miss = (interval) => Math.abs(ticker.desired_num_ticks - (end - start) / interval)
  const candidates = [1, 2, 5, 10].map((mantissa) => mantissa * 10 ** Math.floor(Math.log10(wanted)))
  const interval = Math.max(ticker.min_interval, candidates.reduce((best, next) => (miss(next) < miss(best) ? next : best)))
  const first = Math.ceil(start / interval)
  const written = new Function("tick", formatter.code) // one of js/*_ticks.js
  const values = Array.from({length: Math.floor(end / interval) - first + 1}, (_, at) => (first + at) * interval + 0)
  return values.map((value) => ({value, text: String(written(value))}))
}

function axes({plot, width, height, colours}, xs, ys, place, left) {
  const write = (text, x, y, anchor) => label(text, x, y, SHEET.axisType, colours.muted, {"text-anchor": anchor})
  const rule = (x1, y1, x2, y2) => tag("line", {x1, y1, x2, y2, stroke: colours.track})
  const upright = (axis) => [
    ticksOf(axis, ys).map(({value, text}) => [rule(0, place.y(value), width, place.y(value)), write(text, -5, place.y(value), "end")]),
    tag("g", {transform: "rotate(-90)"}, write(axis.axis_label, -height / 2, 12 - left, "middle")),
  ]
  const level = (axis) => [
    ticksOf(axis, xs).map(({value, text}) => [rule(place.x(value), 0, place.x(value), height), write(text, place.x(value), height + 10, "middle")]),
    write(axis.axis_label, width / 2, height + 28, "middle"),
  ]
  return [plot.left.map(upright), plot.below.map(level)]
}

// The buckets' names under Compare's bars.
function columnNames({names, height, colours}) {
  const isSlanted = names?.classList.contains("slanted")
  const style = isSlanted ? {"text-anchor": "end", transform: "rotate(-35)"} : {"text-anchor": "middle"}
  const write = ({textContent, style: {cssText}}) =>
    moved(Number(cssText.match(/[\d.]+/)[0]), height + (isSlanted ? 8 : 11), label(textContent, 0, 0, SHEET.axisType, colours.muted, style))
  return names && [...names.children].map(write)
}
