import {Chart} from "../chart.js"
import {clamp, element} from "../dom.js"
import {drawnMark, markOf, segments, tipLine} from "./marks.js"

const FLOOR = -0.3 // below log10(1), so that a table of one entry has a bar
const WIDEST_BAR = 20
const NARROWEST_BAR = 3.5
const MARK_SPACING = 110

// Opaque, so that a bar in front hides those behind it.
function tint(colour, ground, strength) {
  const [over, under] = [colour, ground].map((hex) => hex.match(/\w\w/g).map((part) => parseInt(part, 16)))
  const parts = over.map((part, place) => Math.round(strength * part + (1 - strength) * under[place]))
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`
}

// A bar per bucket and algorithm: side by side, or where there is no room for that, one in front of the other.
// x is in pixels, y in log10 of the entries.
export class BucketsChart extends Chart {
  constructor(stage, plot) {
    super(stage, plot, "Entries per bucket")
    this.names = element("div.names")
    this.caption = element("footer.axis")
    this.legend.before(this.names, this.caption)
    const sort = (by) => {
      this.bySize = by === "size"
      this.reset(this.data)
      stage.repaint(this)
    }
    this.heading.append(segments("Sort", {order: "In order", size: "Largest first"}, sort))
  }

  reset(data) {
    this.data = data
    const {variables = [], series = [], excuse} = data
    Object.assign(this, {variables, series, stretch: 1, offset: 0})
    const heights = variables.map((_, bucket) => Math.max(...series.map(({logs}) => logs[bucket] ?? FLOOR)))
    this.columns = [...variables.keys()]
    if (this.bySize) this.columns.sort((a, b) => heights[b] - heights[a])
    this.ys = {start: FLOOR, end: heights.reduce((a, b) => Math.max(a, b), 1) * 1.07}
    const entry = (one) => element("span", {}, markOf(one), one.title, element("b", {}, one.total), one.isPredicted && "predicted")
    this.legend.replaceChildren(...series.map(entry))
    const sequence = this.bySize ? "largest first" : `eliminated first to last by ${series[0]?.title}`
    this.caption.textContent = variables.length ? `${variables.length.toLocaleString("en")} buckets, ${sequence}` : ""
    this.excuse(excuse ?? (!variables.length && "Every variable is fixed, so there are no buckets."))
  }

  horizontalRange() {
    return {start: 0, end: this.width}
  }

  get slot() {
    return (this.width * this.stretch) / this.columns.length
  }

  get barWidth() {
    return Math.min(WIDEST_BAR, (this.slot * 0.78) / this.series.length)
  }

  get isCrowded() {
    return this.barWidth < NARROWEST_BAR
  }

  middleOf(column, place) {
    const shift = this.isCrowded ? 0 : (place - (this.series.length - 1) / 2) * this.barWidth
    return (column + 0.5) * this.slot - this.offset + shift
  }

  // Side by side, the nearest bar. Else the one whose top is nearest above the pointer, as it is the one seen.
  at(x, y) {
    const column = Math.floor((x + this.offset) / this.slot)
    const bucket = this.columns[column]
    const distance = (one) => {
      if (!this.isCrowded) return Math.abs(this.middleOf(column, this.series.indexOf(one)) - x)
      const below = y - this.pixel(0, one.logs[bucket]).y
      return below >= -2 ? Math.abs(below) : this.height - below
    }
    const present = this.series.filter(({logs}) => typeof logs[bucket] === "number").reverse()
    return {column, bucket, pointed: present.sort((a, b) => distance(a) - distance(b))[0]}
  }

  hover(x, y) {
    if (this.stage.isOutdated) return this.showTip(null)
    const {column, bucket, pointed} = this.at(x, y)
    this.surface.style.cursor = pointed?.opens ? "pointer" : ""
    if (column !== this.lit) this.stage.repaint(this)
    this.lit = column
    if (!pointed) return this.showTip(null)
    const line = (one) => tipLine(one, one.logs[bucket] === null ? "no bucket" : one.texts[bucket], one === pointed)
    const hint = pointed.opens ? `Click to open it under ${pointed.title}.` : `Explore does not replay ${pointed.title}.`
    const tip = [element("h3", {}, this.variables[bucket]), ...this.series.map(line), element("p", {}, hint)]
    this.showTip(tip, {left: x - 10, right: x + 10, top: 0})
  }

  click(x, y) {
    const {bucket, pointed} = this.at(x, y)
    if (!pointed?.opens || this.stage.isOutdated) return
    this.stage.channel.emit("open", {algorithm: pointed.name, variable: this.variables[bucket]})
  }

  drag(dx) {
    this.offset -= dx
  }

  wheel(delta, x) {
    const before = this.stretch
    const most = Math.max(1, (WIDEST_BAR * this.series.length * this.columns.length) / this.width)
    this.stretch = clamp(before * Math.exp(-delta / 400), 1, most)
    this.offset = ((x + this.offset) * this.stretch) / before - x
  }

  draw() {
    this.offset = clamp(this.offset, 0, this.width * (this.stretch - 1))
    const {slot, offset, isCrowded, barWidth} = this
    const shown = [...this.columns.keys()].slice(Math.floor(offset / slot), Math.ceil((offset + this.width) / slot))
    const crowding = isCrowded ? "Smaller bars stand in front; scroll to zoom. " : ""
    this.note.textContent = shown.length ? `${crowding}Click a bar to open its bucket in Explore.` : ""
    if (this.pointer && shown.includes(this.lit)) {
      this.add("bands", {left: this.lit * slot - offset, right: (this.lit + 1) * slot - offset, top: this.ys.end, bottom: FLOOR})
    }
    this.series.forEach((one, place) => {
      const bars = shown.map((column) => ({x: this.middleOf(column, place), top: one.logs[this.columns[column]]})).filter(({top}) => top !== null)
      const half = isCrowded ? slot / 2 + (slot < 5 ? 0.4 : -0.5) : barWidth / 2 - 0.4
      const hasBars = !isCrowded || one.isNested
      const fill = tint(one.colour, this.colours.pane, one.isPredicted ? 0.35 : isCrowded ? 0.68 : 1)
      if (hasBars) for (const {x, top} of bars) this.add("bars", {left: x - half, right: x + half, top, bottom: FLOOR, fill})
      const size = isCrowded ? (hasBars ? 9 : clamp(slot * 1.2, 1.5, 6)) : clamp(barWidth - 1.5, 3.5, 9)
      const lift = hasBars && !isCrowded ? ((size * 0.9 + 1) * (this.ys.end - FLOOR)) / this.height : 0
      for (const {x, top} of isCrowded && hasBars ? this.peaks(bars, place) : bars) {
        const mark = drawnMark(one, x, top + lift, size, one.isPredicted && this.colours.pane)
        this.add("marks", isCrowded && hasBars && !one.isPredicted ? {...mark, stroke: this.colours.ink} : mark)
      }
    })
    this.writeNames(shown)
  }

  // Algorithms take turns along the axis, so that one hidden behind an equal still shows its marks.
  peaks(bars, place) {
    const tallest = new Map()
    for (const bar of bars) {
      const turn = (bar.x / MARK_SPACING) * this.series.length
      const stretch = Math.floor(turn)
      const isOwn = stretch % this.series.length === place && turn - stretch < 0.65
      if (isOwn && !(tallest.get(stretch)?.top >= bar.top)) tallest.set(stretch, bar)
    }
    return tallest.values()
  }

  writeNames(shown) {
    const nameOf = (column) => this.variables[this.columns[column]]
    const isLevel = shown.every((column) => this.type.width(nameOf(column), 11) < this.slot - 6)
    const every = isLevel ? 1 : Math.ceil((this.isCrowded ? 44 : 19) / this.slot)
    const label = (column) => {
      const x = (column + 0.5) * this.slot - this.offset
      const text = this.type.fit(nameOf(column), isLevel ? this.slot : Math.min(80, x + 62), 11)
      return x >= 0 && x <= this.width ? element("span", {style: `left: ${x}px`}, text) : ""
    }
    this.names.classList.toggle("slanted", !isLevel)
    Object.assign(this.names.style, {left: this.surface.style.left, top: `${parseFloat(this.surface.style.top) + this.height}px`})
    this.names.replaceChildren(...shown.filter((column) => column % every === 0).map(label))
  }
}
