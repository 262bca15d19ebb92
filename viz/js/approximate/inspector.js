import {Chart, around, aroundPowers, figures, legendEntry} from "../chart.js"
import {element} from "../dom.js"
import {tuplesInWords} from "../tips.js"
import {KINDS, treatment, variablesOf} from "./words.js"

const STATISTICS = {
  error: ["mean", "The mean absolute error in log10, where no value is zero"],
  bias: ["signed", "The mean of exact minus approximate, in log10"],
  max: ["max", "The largest absolute error in log10"],
  false_zeros: ["false 0", "False zeros: the approximation is zero and the exact value is not"],
  false_nonzeros: ["false non-0", "False non-zeros: the exact value is zero and the approximation is not"],
}

// The selected bucket's message against the exact one, a dot per configuration.
export class ValuesChart extends Chart {
  constructor(stage, plot) {
    super(stage, plot, "Bucket")
    this.exact = element("button", {onclick: () => stage.channel.emit("make exact", stage.detail.bucket)}, "Make this bucket exact")
    this.heading.append(this.exact)
  }

  reset() {
    const {detail, story, measured} = this.stage
    const [bucket, errors] = [story.buckets[detail.bucket], measured[detail.bucket]]
    this.heading.firstChild.textContent = bucket ? `Bucket ${bucket.name}` : "Bucket"
    this.exact.hidden = !bucket?.wide || story.samples
    this.exact.disabled = !detail.isFinished
    this.exact.title = detail.isFinished ? "Run again with this bucket summed exactly" : "Finish a run first, so that there is a change to measure"
    const pairs = (exact) => (exact ?? []).map((x, at) => ({x, y: detail.approximate[at]})).filter(({x, y}) => x !== null && y !== null)
    this.dots = {global: pairs(detail.global), local: pairs(detail.local)}
    const dots = [...this.dots.global, ...this.dots.local]
    this.xs = this.ys = around(dots.flatMap(({x, y}) => [x, y]))
    this.legend.replaceChildren(...(detail.approximate && errors ? this.statistics(bucket, errors) : []))
    this.excuse(!detail.approximate && this.whyEmpty(bucket))
  }

  whyEmpty(bucket) {
    if (bucket && !bucket.affected) return "No wide bucket feeds this one, so its message is exact."
    if (bucket?.tuples) return `${variablesOf(bucket)}; ${tuplesInWords(bucket.tuples)}.`
    if (!bucket) return this.stage.whyUnmeasured || "Click a bucket to compare its message with the exact one."
    return this.stage.whyUnmeasured || "Its exact and approximate values appear when a run reaches it."
  }

  statistics(bucket, errors) {
    const row = (...cells) => element("tr", {}, ...cells)
    const names = Object.values(STATISTICS).map(([name, title]) => element("th", {title}, name))
    const rows = Object.entries(KINDS).map(([kind, {colour, hint}]) => {
      const cells = Object.keys(STATISTICS).map((name) => {
        const value = errors[`${kind}_${name}`]
        return element("td", {}, name.startsWith("false") ? String(value) : figures(value))
      })
      const isMissing = kind === "global" && errors.missing
      const heading = element("th", {title: hint}, legendEntry("round", colour, kind))
      return row(heading, ...(isMissing ? [element("td.words", {colSpan: cells.length}, "missing")] : cells))
    })
    const why = errors.missing || (errors.compared ? "" : "At every configuration tried, one of the values is zero.")
    return [element("table", {}, row(element("th.corner", {}, this.stage.measure || variablesOf(bucket)), ...names), ...rows), ...(why ? [element("p", {}, why)] : [])]
  }

  draw() {
    const {start, end} = this.xs
    this.add("diagonal", {x0: start, y0: start, x1: end, y1: end})
    for (const [kind, dots] of Object.entries(this.dots)) {
      const size = (dots.length > 200 ? 3 : 7) * (kind === "global" ? 1.2 : 1)
      for (const dot of dots) this.add(kind, {...dot, size})
    }
  }
}

// The selected bucket's training, epoch by epoch.
export class LossChart extends Chart {
  constructor(stage, plot) {
    super(stage, plot, "Loss")
    this.legend.append(legendEntry("stroke", "belief-pale", "training"), legendEntry("stroke", "belief", "held out"), legendEntry("round", "belief", "least"))
  }

  reset() {
    const {detail, story} = this.stage
    const bucket = story.buckets[detail.bucket]
    const curve = (logs = []) => logs.map((y, at) => ({x: at + 1, y})).filter(({y}) => y !== null)
    this.curves = {training: curve(detail.training), held_out: curve(detail.heldOut)}
    const points = Object.values(this.curves).flat()
    this.xs = around([0, ...points.map(({x}) => x)], 0.03)
    this.ys = aroundPowers(points.map(({y}) => y))
    this.note.textContent = this.note.title = bucket ? treatment(bucket) : ""
    this.excuse(!points.length && this.whyEmpty(bucket))
  }

  whyEmpty(bucket) {
    const {story, detail} = this.stage
    if (!story.buckets.length) return "There are no buckets."
    if (!story.learns) return "This algorithm trains nothing."
    if (!bucket) return "Click a wide bucket to see its network being fitted."
    if (!bucket.wide) return "This bucket is summed exactly, so it has no network."
    return detail.training ? "Its samples left nothing to fit." : "Its loss curve appears when a run reaches it."
  }

  draw() {
    for (const [layer, points] of Object.entries(this.curves)) this.rows[layer].push(...points)
    const [best] = this.curves.held_out.toSorted((a, b) => a.y - b.y)
    if (best) this.add("best", {...best, size: 9})
  }
}
