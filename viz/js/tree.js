import {clamp} from "./dom.js"
import {Pane} from "./pane.js"
import {bucketTip} from "./tips.js"

const TREE = {leastRow: 16, mostRow: 34, lane: 15, allLanes: 66, margin: 20, font: 11.5, sizeColumn: 46}

// A row per bucket, joined like a railway map. Messages flow down, from child to parent.
export class TreePane extends Pane {
  constructor(stage, plot) {
    super(stage, plot, "Bucket tree")
    this.offset = 0
  }

  reset(isNewNetwork) {
    const {buckets} = this.scene.story
    if (isNewNetwork) this.offset = 0
    this.byRow = buckets.map((_, index) => index).sort((a, b) => buckets[a].row - buckets[b].row)
    this.lanes = 1 + buckets.reduce((most, bucket) => Math.max(most, bucket.lane), 0)
    this.lane = Math.min(TREE.lane, TREE.allLanes / this.lanes)
    this.tallest = buckets.reduce((most, bucket) => Math.max(most, bucket.entries.log10), 1)
    this.followed = null
  }

  get row() {
    return clamp(this.height / this.byRow.length, TREE.leastRow, TREE.mostRow)
  }

  centre({lane, row}) {
    return {x: TREE.margin + lane * this.lane, y: (row + 0.5) * this.row - this.offset}
  }

  bucketAt(y) {
    return this.scene.story.buckets[this.byRow[Math.floor((y + this.offset) / this.row)]]
  }

  drag(_dx, dy) {
    this.offset -= dy
  }

  wheel(delta) {
    this.offset += delta
  }

  hover(x, y) {
    const bucket = this.bucketAt(y)
    this.surface.style.cursor = bucket ? "pointer" : ""
    this.stage.mark(bucket?.variable ?? -1)
    this.showTip(bucket && bucketTip(bucket), {left: x, right: x, top: y + 14})
  }

  click(_x, y) {
    const bucket = this.bucketAt(y)
    if (bucket) this.stage.jump(bucket.eliminatedAt)
  }

  // Scroll to a bucket once, when it lights up or is marked in another pane.
  follow() {
    const {story, step, marked} = this.scene
    const elsewhere = marked >= 0 && !this.pointer && story.buckets.find((bucket) => bucket.variable === marked)
    const bucket = elsewhere || story.buckets[step.bucket]
    if (bucket && bucket !== this.followed) {
      const {y} = this.centre(bucket)
      if (y < this.row / 2 || y > this.height - this.row / 2) this.offset += y - this.height / 2
    }
    this.followed = bucket
    this.offset = clamp(this.offset, 0, Math.max(this.byRow.length * this.row - this.height, 0))
  }

  draw() {
    const {buckets} = this.scene.story
    this.follow()
    const length = buckets.length * this.row
    const overflows = length > this.height + 1
    const count = `${buckets.length ? buckets.length.toLocaleString("en") : "no"} bucket${buckets.length === 1 ? "" : "s"}`
    this.note.textContent = buckets.length > 1 ? `${count}; messages flow down` : count
    const lit = buckets[this.scene.step.bucket]
    buckets.forEach((bucket, index) => {
      const {y} = this.centre(bucket)
      if (bucket.parent >= 0) this.drawBranch(bucket, bucket === lit ? "lit" : this.scene.bucketStatus(index))
      if (y > TREE.font / 2 && y < this.height - TREE.font / 2) this.drawBucket(bucket, index)
    })
    if (!overflows) return
    const thumb = Math.max((this.height * this.height) / length, 20)
    const top = (this.offset / (length - this.height)) * (this.height - thumb)
    this.add("bands", {left: this.width - 7, right: this.width - 3, top, bottom: top + thumb, fill: this.colours.edge})
  }

  // A branch joins its parent's lane at once, and so passes no other bucket.
  drawBranch(bucket, status) {
    const [from, to] = [this.centre(bucket), this.centre(this.scene.story.buckets[bucket.parent])]
    if (to.y < 0 || from.y > this.height) return
    const bend = [0, 0.15, 0.3, 0.45, 0.6, 0.75, 0.9, 1].map((t) => ({
      x: from.x + (to.x - from.x) * t * t * (3 - 2 * t),
      y: from.y + this.row * t,
    }))
    this.rows[`${status}_branches`].push(...bend, to, {x: NaN, y: NaN})
  }

  drawBucket(bucket, index) {
    const {colours, type} = this
    const {x, y} = this.centre(bucket)
    const status = this.scene.bucketStatus(index)
    const band = status === "active" ? "active-wash" : bucket.variable === this.scene.marked ? "belief-wash" : null
    if (band && (bucket.variable >= 0 || status === "active")) {
      const half = Math.min(this.row / 2, 12)
      this.add("bands", {left: 6, right: this.width - 10, top: y - half, bottom: y + half, fill: colours[band]})
    }
    const stroke = {waiting: colours.edge, active: colours.active, done: colours.belief}[status]
    const size = 5 + (8 * Math.max(bucket.entries.log10, 0)) / this.tallest
    this.add("buckets", {x, y, size, stroke, fill: status === "waiting" ? colours.pane : stroke})

    const [left, right] = [TREE.margin + (this.lanes - 1) * this.lane + TREE.lane, this.width - 16]
    const room = right - TREE.sizeColumn - left
    const name = type.fit(bucket.name, room, TREE.font, true)
    const used = type.width(name, TREE.font, true) + 7
    const ink = status === "waiting" ? colours.muted : colours.ink
    this.write("names", name, left, y, TREE.font, ink)
    this.write("scopes", this.list(bucket.scope.slice(1), room - used), left + used, y, TREE.font, colours.muted)
    this.write("numbers", bucket.entries.short, right, y, TREE.font, ink)
  }

  // As many whole names as fit, then a count of the rest.
  list(names, room) {
    for (let shown = Math.min(names.length, 10); shown >= 0; shown--) {
      const rest = shown < names.length ? ` +${names.length - shown}` : ""
      const text = (names.slice(0, shown).join(", ") + rest).replace(/\s+/g, " ").trim()
      if (this.type.width(text, TREE.font) <= room) return text
    }
    return ""
  }
}
