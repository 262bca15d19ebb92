import {Chart, around, figures, legendEntry, nearest, tipOf} from "../chart.js"
import {clamp, element} from "../dom.js"

// A sampled run's estimate, interval and bounds as they closed in. Null stands for the logarithm of zero.
export class BoundsChart extends Chart {
  constructor(stage, plot) {
    super(stage, plot, "Estimate and bounds")
  }

  reset() {
    const {rounds, name, summary, reference} = this.stage.overall.bounds
    Object.assign(this, {rounds, reference})
    const last = rounds.at(-1)
    // Early rounds can lie far out, and would squash the ones that count.
    const later = rounds.slice(Math.floor(rounds.length / 2))
    const heights = [...later.flatMap(({estimate, upper}) => [estimate, upper]), last?.low, last?.high, last?.lower, reference]
    this.xs = around(rounds.length > 1 ? rounds.map(({seconds}) => seconds) : [0, 2 * (last?.seconds ?? 1)], 0.05)
    this.ys = around(heights.filter(Number.isFinite), 0.15)
    this.plot.left[0].setv({axis_label: name}, {sync: false})
    this.note.textContent = last ? this.stage.detail.origin : ""
    const entries = [
      legendEntry("stroke", "rule", "upper"),
      legendEntry("round", "active", "estimate"),
      legendEntry("stroke", "edge", "lower"),
      reference !== null && legendEntry("ruled-out", "none", "reference"),
      element("p", {}, summary),
    ]
    this.legend.replaceChildren(...entries.filter(Boolean))
    const wait = "The estimate and its bounds appear here as the run goes."
    this.excuse(!last && (this.stage.whyExact || wait))
  }

  hover(x, y) {
    const round = nearest(this.rounds, ({seconds}) => ({x: this.pixel(seconds, 0).x, y}), x, y)
    this.showTip(round && tipOf(`After ${figures(round.seconds)} s`, "", round.lines), {left: x, right: x, top: y + 14})
  }

  draw() {
    const {rounds, colours, xs, ys, reference} = this
    if (reference !== null) this.add("levels", {x0: xs.start, y0: reference, x1: xs.end, y1: reference})
    rounds.forEach((round, at) => {
      const {seconds: x, estimate: y, low, high} = round
      const before = rounds[at - 1]
      for (const [part, role] of [["upper", "rule"], ["lower", "edge"], ["estimate", "active"]]) {
        if (round[part] === null) continue
        const stroke = colours[role]
        if (before && before[part] !== null) this.add("strokes", {x0: before.seconds, y0: before[part], x1: x, y1: round[part], stroke})
        this.add("points", {x, y: round[part], size: part === "estimate" ? 6 : 4, fill: stroke})
      }
      const [y0, y1] = [low ?? ys.start, high ?? ys.end].map((end) => clamp(end, ys.start, ys.end))
      if (y !== null) this.add("intervals", {x0: x, y0, x1: x, y1})
    })
  }
}
