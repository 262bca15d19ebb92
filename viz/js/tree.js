import {clamp, element} from "./dom.js"
import {Pane} from "./pane.js"
import {bucketTip} from "./tips.js"

const TREE = {leastRow: 16, mostRow: 34, lane: 15, allLanes: 66, margin: 20, font: 11.5, sizeColumn: 46, profile: 22}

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

  get length() {
    return this.byRow.length * this.row
  }

  get overflows() {
    return this.length > this.height + 1
  }

  // Where the rows end. A tree too long for the pane has its whole profile beside them.
  get rowsEnd() {
    return this.width - (this.overflows ? TREE.profile + 6 : 6)
  }

  // The bucket's index, in the rows or in the profile.
  bucketAt(x, y) {
    const along = x > this.rowsEnd && this.overflows ? (y / this.height) * this.length : y + this.offset
    return this.byRow[Math.floor(along / this.row)]
  }

  grab(x, y) {
    this.scrubs = x > this.rowsEnd && this.overflows
    if (!this.scrubs) return
    this.offset = (y / this.height) * this.length - this.height / 2
    this.stage.repaint(this)
  }

  drag(_dx, dy) {
    this.offset += this.scrubs ? (dy / this.height) * this.length : -dy
  }

  wheel(delta) {
    this.offset += delta
  }

  hover(x, y) {
    const bucket = this.scene.story.buckets[this.bucketAt(x, y)]
    this.surface.style.cursor = bucket ? "pointer" : ""
    this.stage.mark(bucket?.variable ?? -1)
    this.showTip(bucket && bucketTip(bucket), {left: x, right: x, top: y + 14})
  }

  click(x, y) {
    const bucket = this.bucketAt(x, y)
    if (bucket !== undefined && !this.scrubs) this.stage.select({bucket})
  }

  // Scroll to a bucket once, when it lights up or is marked in another pane, and again if the pane shrinks.
  follow() {
    const {story, step, marked} = this.scene
    const elsewhere = marked >= 0 && !this.pointer && story.buckets.find((bucket) => bucket.variable === marked)
    const bucket = elsewhere || story.buckets[step.bucket]
    if (bucket && (bucket !== this.followed || this.height !== this.followedAt)) {
      const {y} = this.centre(bucket)
      if (y < this.row / 2 || y > this.height - this.row / 2) this.offset += y - this.height / 2
    }
    this.followed = bucket
    this.followedAt = this.height
    this.offset = clamp(this.offset, 0, Math.max(this.length - this.height, 0))
  }

  draw() {
    const {buckets} = this.scene.story
    this.follow()
    const count = `${buckets.length ? buckets.length.toLocaleString("en") : "no"} bucket${buckets.length === 1 ? "" : "s"}`
    const words = buckets.length > 1 ? [count, "· messages flow down"] : [count]
    if (words.join("") !== this.note.textContent) this.note.replaceChildren(...words.map((part) => element("span", {}, part)))
    const lit = buckets[this.scene.step.bucket]
    buckets.forEach((bucket, index) => {
      const {y} = this.centre(bucket)
      if (bucket.parent >= 0) this.drawBranch(bucket, bucket === lit ? "lit" : this.scene.bucketStatus(index))
      if (y > TREE.font / 2 && y < this.height - TREE.font / 2) this.drawBucket(bucket, index)
    })
    if (this.overflows) this.drawProfile()
  }

  // Every bucket's size, at most a bar to two pixels, and a frame round the rows in view.
  drawProfile() {
    const {byRow, height, scene, colours} = this
    const [left, share] = [this.rowsEnd + 2, height / byRow.length]
    const group = Math.ceil(2 / share)
    for (let row = 0; row < byRow.length; row += group) {
      const members = byRow.slice(row, row + group)
      const statuses = members.map((index) => scene.bucketStatus(index))
      const role = statuses.includes("active") ? "active" : statuses.includes("waiting") ? "line" : "belief-pale"
      const size = Math.max(0, ...members.map((index) => scene.story.buckets[index].entries.log10)) / this.tallest
      const right = left + (role === "active" ? TREE.profile : 2 + size * (TREE.profile - 4))
      this.add("profile", {left, right, top: row * share, bottom: (row + members.length) * share, fill: colours[role]})
    }
    const thumb = Math.max((height * height) / this.length, 6)
    const top = (this.offset / (this.length - height)) * (height - thumb)
    this.add("thumb", {left: left - 1, right: left + TREE.profile, top, bottom: top + thumb - 1})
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
      this.add("bands", {left: 6, right: this.rowsEnd - 2, top: y - half, bottom: y + half, fill: colours[band]})
    }
    const stroke = {waiting: colours.edge, active: colours.active, done: colours.belief}[status]
    const size = 5 + (8 * Math.max(bucket.entries.log10, 0)) / this.tallest
    this.add("buckets", {x, y, size, stroke, fill: status === "waiting" ? colours.pane : stroke})

    const [left, right] = [TREE.margin + (this.lanes - 1) * this.lane + TREE.lane, this.rowsEnd - 7]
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
