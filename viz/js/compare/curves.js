import {Chart, around, aroundPowers} from "../chart.js"
import {element} from "../dom.js"
import {drawnMark, markOf, tipLine} from "./marks.js"

// A line per algorithm through its points {x, y, text}. y is a log10.
class CurvesChart extends Chart {
  reset(data) {
    this.data = data
    this.series = data.series ?? []
    this.points = this.series.flatMap(({points}) => points)
    this.plot.below[0].setv({axis_label: data.axis ?? " "}, {sync: false})
    this.legend.replaceChildren(...this.series.map((one) => element("span", {}, markOf(one), one.title)))
  }

  hover(x) {
    const distance = (point) => Math.abs(this.pixel(point.x, 0).x - x)
    const closest = this.points.reduce((a, b) => (distance(b) < distance(a) ? b : a), this.points[0])
    if (!closest) return this.showTip(null)
    const line = (one) => tipLine(one, one.points.find((point) => point.x === closest.x)?.text ?? "no answer")
    this.showTip([element("h3", {}, `${this.data.axis}: ${closest.x}`), ...this.series.map(line)], {left: x, right: x, top: 10})
  }

  join(points, stroke) {
    points.slice(1).forEach((to, at) => this.add("strokes", {x0: points[at].x, y0: points[at].y, x1: to.x, y1: to.y, stroke}))
  }
}

export class CostChart extends CurvesChart {
  constructor(stage, plot) {
    super(stage, plot, "Expected cost")
    this.note.textContent = "Larkin and Dechter's model of random binary constraints"
  }

  reset(data) {
    super.reset(data)
    if (typeof data.emptyFrom === "number") this.legend.append(element("span", {}, element("i.sign.ghost"), "GAC is expected to empty a domain"))
    this.xs = around(this.points.map(({x}) => x), 0.012)
    this.ys = around(this.points.map(({y}) => Math.max(y, 0)), 0.09) // a cost under 1 means nothing
  }

  draw() {
    const {current, crossover, emptyFrom} = this.data
    if (!this.series.length) return
    const {xs, ys, colours} = this
    const heightAt = (pixels) => ys.start + (pixels / this.height) * (ys.end - ys.start)
    const upright = (x, top) => [{x, y: ys.start}, {x, y: top}, {x: NaN, y: NaN}].forEach((end) => this.add("rules", end))
    const label = (text, x, pixels, colour, prefersLeft) => {
      const [from, room] = [this.pixel(x, 0).x, this.type.width(text, 12, true) + 12]
      const isLeft = prefersLeft ? from > room : from + room > this.width
      this.add("labels", {text, x, y: heightAt(pixels), size: "12px", colour, align: isLeft ? "right" : "left", shift: isLeft ? -7 : 7})
    }
    if (emptyFrom !== null) this.add("bands", {left: emptyFrom, right: xs.end, bottom: ys.start, top: ys.end})
    upright(current, ys.end)
    label(`m = ${current}`, current, this.height - 9, colours.muted, false)
    this.series.forEach((one, place) => {
      this.join(one.points, one.colour)
      // The marks take turns, so that curves that coincide can be told apart.
      for (const {x, y} of one.points.filter((_, at) => at % 10 === 2 * place)) this.add("marks", drawnMark(one, x, y, 8.5))
    })
    if (!crossover) return
    upright(crossover.x, crossover.y)
    this.add("rings", {...crossover, size: 19})
    label(`Elim-Sparse overtakes Elim-PD at m = ${crossover.x}`, crossover.x, 14, colours.ink, current >= crossover.x)
  }
}

export class SweepChart extends CurvesChart {
  constructor(stage, plot, title, note) {
    super(stage, plot, title)
    this.note.textContent = note
  }

  reset(data) {
    super.reset(data)
    this.xs = around(data.values ?? [], 0.07)
    this.ys = aroundPowers(this.points.flatMap(({y, low = y, high = y}) => [low, high]))
    if (this.points.some(({isPartial}) => isPartial)) this.legend.append(element("span", {}, element("i.sign.hollow"), "some queries had no answer"))
    this.excuse(!this.points.length && (data.excuse ?? "No query has been answered."))
  }

  draw() {
    const pixel = (this.xs.end - this.xs.start) / this.width
    this.series.forEach((one, place) => {
      // A few pixels apart, so that equal algorithms do not hide each other.
      const shift = (place - (this.series.length - 1) / 2) * 5 * pixel
      const points = one.points.map((point) => ({...point, x: point.x + shift}))
      this.join(points, one.colour)
      for (const {x, y, low, high, isPartial} of points) {
        if (low !== undefined) this.add("whiskers", {x0: x, y0: low, x1: x, y1: high, stroke: one.colour})
        this.add("marks", drawnMark(one, x, y, 8.5, isPartial && this.colours.pane))
      }
    })
  }
}
