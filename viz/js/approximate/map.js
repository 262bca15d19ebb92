import {figures, legendEntry, nearest} from "../chart.js"
import {clamp, element} from "../dom.js"
import {Pane} from "../pane.js"
import {KINDS, errorTip} from "./words.js"

const MAP = {margin: 14, mostRow: 44, font: 10.5, line: 13, mostLabels: 60}

// The whole bucket tree, roots at the bottom. Wide buckets are squares, and colour is error.
export class MapPane extends Pane {
  constructor(stage, plot) {
    super(stage, plot, "Bucket tree")
    this.buttons = Object.entries(KINDS).map(([kind, {hint}]) =>
      element("button", {value: kind, title: hint, onclick: () => this.colourBy(kind)}, kind[0].toUpperCase() + kind.slice(1)),
    )
    this.kinds = element("div.segments", {role: "group", ariaLabel: "Colour by error"}, ...this.buttons)
    this.heading.append(this.kinds)
    this.shapes = element("footer.upper")
    this.scale = element("footer")
    this.tip.before(this.shapes, this.scale)
    this.colourBy("global")
  }

  colourBy(kind) {
    this.kind = kind
    for (const button of this.buttons) button.ariaPressed = button.value === kind
    this.stage.repaint(this)
  }

  reset() {
    const {buckets, learns, measures} = this.scene.story
    this.kinds.hidden = !measures
    if (buckets.length !== this.buckets?.length) this.camera = {zoom: 1, x: 0, y: 0}
    this.buckets = buckets
    this.deepest = buckets.reduce((most, bucket) => Math.max(most, bucket.depth), 1)
    this.note.textContent = "messages flow down"
    this.shapes.replaceChildren(
      legendEntry("square", "muted", learns ? "wide: samples · layers×units" : buckets.some((bucket) => bucket.tuples) ? "wide: tuples kept · dropped" : "wide"),
      legendEntry("round", "muted", "downstream"),
      legendEntry("round.small", "edge", "exact"),
    )
  }

  get row() {
    return Math.min((this.height - 2 * MAP.margin) / this.deepest, MAP.mostRow)
  }

  centre({place, depth}) {
    const {zoom, x, y} = this.camera
    const across = MAP.margin + place * (this.width - 2 * MAP.margin)
    return {x: across * zoom + x, y: (this.height / 2 + (this.deepest / 2 - depth) * this.row) * zoom + y}
  }

  bucketAt(x, y) {
    const among = (buckets) => nearest(buckets, (bucket) => this.centre(bucket), x, y)
    return among(this.buckets.filter((bucket) => bucket.affected)) ?? among(this.buckets)
  }

  drag(dx, dy) {
    const {zoom, x, y} = this.camera
    this.camera = {zoom, x: clamp(x + dx, this.width * (1 - zoom), 0), y: clamp(y + dy, this.height * (1 - zoom), 0)}
  }

  wheel(delta, x, y) {
    if (!this.scene) return
    const before = this.camera
    const zoom = clamp(before.zoom * Math.exp(-delta / 400), 1, Math.max(MAP.mostRow / this.row, 4))
    this.camera = {zoom, x: x - ((x - before.x) * zoom) / before.zoom, y: y - ((y - before.y) * zoom) / before.zoom}
    this.drag(0, 0)
  }

  hover(x, y) {
    const bucket = this.bucketAt(x, y)
    this.surface.style.cursor = bucket ? "pointer" : ""
    this.stage.mark(bucket?.variable ?? -1)
    this.showTip(bucket && errorTip(bucket, this.stage.errorsOf(bucket.column)), {left: x - 4, right: x + 4, top: y + 12})
  }

  click(x, y) {
    const bucket = this.bucketAt(x, y)
    if (bucket) this.stage.select(bucket.column)
  }

  draw() {
    const {buckets, colours, scene} = this
    const all = Object.values(this.stage.measured)
    this.worst = all.reduce((most, errors) => Math.max(most, errors[`${this.kind}_error`] ?? 0), 0)
    this.size = clamp(this.row * this.camera.zoom * 0.72, 4.5, 13)
    const centres = buckets.map((bucket) => this.centre(bucket))
    buckets.forEach((bucket, index) => {
      const [from, to] = [centres[index], centres[bucket.parent]]
      if (bucket.affected) this.drawAffected(bucket, from, to)
      else {
        if (to) this.rows.twigs.push(from, to, {x: NaN, y: NaN})
        const fill = colours[scene.bucketStatus(index) === "waiting" ? "line" : "edge"]
        this.add("narrow", {...from, size: Math.max(this.size * 0.42, 2), fill})
      }
      const ring = (stroke) => this.add("rings", {...from, size: this.size + 9, stroke})
      if (index === scene.step.bucket) ring(colours.active)
      else if (index === this.stage.detail.bucket) ring(colours.ink)
      else if (bucket.variable >= 0 && bucket.variable === scene.marked) ring(colours.belief)
    })
    this.drawLabels(centres)
    this.describeScale(all)
  }

  drawAffected(bucket, from, to) {
    const {colours} = this
    const errors = this.stage.errorsOf(bucket.column)
    const error = errors?.[`${this.kind}_error`] ?? null
    let look = {fill: colours[errors ? "belief" : bucket.wide ? "belief-pale" : "pane"], stroke: colours.belief}
    let branch = colours["belief-pale"]
    if (error !== null) {
      const share = this.worst > 1e-9 ? error / this.worst : 0
      look = {fill: this.shade(share), stroke: this.shade(Math.min(share + 0.3, 1))}
      branch = this.shade(Math.max(share, 0.12))
    } else if (errors && "missing" in errors) {
      look = {fill: colours.pane, stroke: colours.muted, shape: bucket.wide ? "square_x" : "circle_x"}
      branch = colours.edge
    }
    if (to) this.add("branches", {x0: from.x, y0: from.y, x1: to.x, y1: to.y, stroke: branch, weight: 2.2})
    const size = this.size * (bucket.wide ? 1 : 0.85)
    this.add("buckets", {...from, size, shape: bucket.wide ? "square" : "circle", weight: this.size < 7 ? 0.7 : 1.1, ...look})
  }

  // As many as fit without covering each other or the affected part of the tree, the selected and the widest first.
  drawLabels(centres) {
    const {buckets, type, colours, size} = this
    const isSeen = ({x, y}) => x > 0 && x < this.width && y > MAP.line / 2 && y < this.height - MAP.line / 2
    const marked = buckets.filter((bucket) => bucket.affected && isSeen(centres[bucket.column]))
    const half = size / 2
    const taken = marked.map(({column}) => centres[column]).map(({x, y}) => ({left: x - half, right: x + half, top: y - half, bottom: y + half}))
    for (const {x0, y0, x1, y1} of this.rows.branches) {
      const pieces = Math.min(Math.floor(Math.abs(x1 - x0) / 8), 200)
      for (let piece = 1; piece < pieces; piece++) {
        const [x, y] = [x0 + ((x1 - x0) * piece) / pieces, y0 + ((y1 - y0) * piece) / pieces]
        if (isSeen({x, y})) taken.push({left: x, right: x, top: y - 1, bottom: y + 1})
      }
    }
    const isFree = (box) =>
      box.left > 4 && box.right < this.width - 4 && !taken.some((other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom)
    const rank = (bucket) => (bucket.column === this.stage.detail.bucket ? 1e6 : bucket.scope.length)
    const crowding = this.row * this.camera.zoom < MAP.line * 0.6 ? 9 : 0
    for (const bucket of marked.filter((bucket) => bucket.label || bucket.madeExact).sort((a, b) => rank(b) - rank(a))) {
      if (this.rows.names.length === MAP.mostLabels) return
      const {x, y} = centres[bucket.column]
      const [name, cost] = [type.fit(bucket.name, 70, MAP.font, true), bucket.label ?? "made exact"]
      const indent = type.width(name, MAP.font, true) + 4
      const width = indent + type.width(cost, MAP.font)
      const boxes = [x + half + 8, x - half - 8 - width].map((left) => ({left, right: left + width, top: y - 5.2, bottom: y + 5.2}))
      const box = (x < this.width / 2 ? boxes.reverse() : boxes).find(isFree)
      if (!box) continue
      taken.push({left: box.left - 4, right: box.right + 4, top: box.top - crowding, bottom: box.bottom + crowding})
      this.add("plates", {left: box.left - 2, right: box.right + 2, top: y - MAP.line / 2, bottom: y + MAP.line / 2})
      this.write("names", name, box.left, y, MAP.font, colours.ink)
      this.write("costs", cost, box.left + indent, y, MAP.font, colours.muted)
    }
  }

  describeScale(all) {
    const stops = KINDS[this.kind].ramp.map((name) => `var(--${name})`)
    const ramp = element("i.ramp", {style: `background: linear-gradient(to right, ${stops})`})
    const known = all.filter((errors) => (errors[`${this.kind}_error`] ?? null) !== null).length
    const missing = all.filter((errors) => "missing" in errors).length - known
    const parts = [
      known && element("span", {}, this.stage.measure ? `${this.stage.measure}, log10 error: 0` : `${this.kind} error, log10 units: 0`, ramp, figures(this.worst)),
      missing && legendEntry("cross", "none", `${missing} missing`),
      !known && !missing && all.length && legendEntry("square", "belief", this.scene.story.samples ? "sampled" : "done, and not measured"),
      !all.length && this.buckets.length && "Scroll to zoom, drag to move, point to read.",
    ]
    this.scale.replaceChildren(...parts.filter(Boolean))
  }

  // The ramp's colour at a share of the way along it.
  shade(share) {
    const [from, to] = KINDS[this.kind].ramp.slice(share < 0.5 ? 0 : 1).map((name) => this.colours[name])
    const along = share < 0.5 ? 2 * share : 2 * share - 1
    const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16)
    return `rgb(${[1, 3, 5].map((at) => Math.round(channel(from, at) * (1 - along) + channel(to, at) * along))})`
  }
}
