import {COMPACT_SCALE, Card, FULL_SCALE} from "./cards.js"
import {clamp, element, iconButton} from "./dom.js"
import {Pane} from "./pane.js"
import {SMALLEST_TYPE} from "./text.js"
import {variableTip} from "./tips.js"

const FRAME_MARGIN = 14
const LARGEST_FIT = 1.35
const LARGEST_ZOOM = 4
const MOST_TAGS = 120
const HINTS = {
  near: "Click a state to observe it. Shift-click rules it out.",
  compact: "Likeliest states are named. Click a bar to observe it, or a name to zoom in.",
  far: "Click a variable to read it. Scroll to zoom, drag to move.",
}
const LEGEND = ["observed", "forced", "pruned", "ruled out", "prior", "rule"]

export class NetworkPane extends Pane {
  constructor(stage, plot) {
    super(stage, plot, "Network")
    this.camera = {scale: 1, x: 0, y: 0}
    this.cards = []
    this.squares = []
    this.choices = element("datalist", {id: "variables"})
    const search = element("input", {type: "search", placeholder: "Find a variable", ariaLabel: "Find a variable"})
    search.setAttribute("list", "variables")
    search.oninput = () => search.setCustomValidity("")
    search.onchange = () => this.find(search)
    const move = (change) => () => {
      change()
      stage.repaint(this)
    }
    const zoom = (factor) => move(() => this.zoom(factor, this.width / 2, this.height / 2))
    this.heading.append(
      search,
      this.choices,
      iconButton("minus", "Zoom out", zoom(1 / 1.5)),
      iconButton("plus", "Zoom in", zoom(1.5)),
      iconButton("fit", "Fit the network", move(() => (this.isFitted = true))),
    )
    const keys = LEGEND.map((word) => element("span", {}, element(`i.sign.${word.replace(" ", "-")}`), word))
    this.chrome.append(element("footer", {}, ...keys))
  }

  reset(isNewNetwork) {
    if (!isNewNetwork) return
    this.isFitted = true
    this.choices.replaceChildren(...this.scene.picture.names.map((value) => element("option", {value})))
  }

  fitted() {
    let [left, top, right, bottom] = this.scene.picture.bounds
    for (const {x, y} of this.scene.story.rules) {
      ;[left, top] = [Math.min(left, x - 8), Math.min(top, y - 8)]
      ;[right, bottom] = [Math.max(right, x + 8), Math.max(bottom, y + 8)]
    }
    const room = (length) => Math.max(length - 2 * FRAME_MARGIN, 1)
    const scale = Math.min(LARGEST_FIT, room(this.width) / (right - left), room(this.height) / (bottom - top))
    return this.lookingAt((left + right) / 2, (top + bottom) / 2, scale)
  }

  lookingAt(x, y, scale) {
    return {scale, x: this.width / 2 - x * scale, y: this.height / 2 - y * scale}
  }

  zoom(factor, x, y) {
    if (!this.scene) return
    const from = this.camera
    const scale = clamp(from.scale * factor, this.fitted().scale / 1.5, LARGEST_ZOOM)
    const growth = scale / from.scale
    this.camera = {scale, x: x - (x - from.x) * growth, y: y - (y - from.y) * growth}
    this.isFitted = false
  }

  // Bring a variable into view, large enough to read.
  reveal(variable) {
    const {left, right, top, bottom, scale} = new Card(this, variable)
    if (scale >= FULL_SCALE && left >= 0 && top >= 0 && right <= this.width && bottom <= this.height) return
    const [x, y] = this.scene.picture.boxes[variable]
    this.camera = this.lookingAt(x, y, Math.max(scale, 1))
    this.isFitted = false
    this.stage.repaint(this)
  }

  find(search) {
    if (!search.value || !this.scene) return
    const {names} = this.scene.picture
    const wanted = search.value.trim().toLowerCase()
    const tests = [
      (name) => name === search.value,
      (name) => name.toLowerCase() === wanted,
      (name) => name.toLowerCase().includes(wanted),
    ]
    const found = tests.map((test) => names.findIndex(test)).find((index) => index >= 0)
    if (found === undefined) {
      search.setCustomValidity("No variable has that in its name.")
      return search.reportValidity()
    }
    this.reveal(found)
    this.stage.mark(found)
    search.value = ""
  }

  drag(dx, dy) {
    this.camera.x += dx
    this.camera.y += dy
    this.isFitted = false
  }

  wheel(delta, x, y) {
    this.zoom(Math.exp(-delta / 400), x, y)
  }

  hover(x, y) {
    const square = this.squares.find((box) => Math.max(Math.abs(box.x - x), Math.abs(box.y - y)) < 10)
    const card = square ? undefined : this.cards.find((card) => card.holds(x, y))
    const state = card?.stateAt(x, y) ?? -1
    this.surface.style.cursor = state >= 0 ? "pointer" : card && card.scale < FULL_SCALE ? "zoom-in" : ""
    if (state !== this.pointedState) this.stage.repaint(this)
    this.pointedState = state
    this.stage.mark(card?.index ?? -1)
    if (square) return this.showTip([element("h3", {}, square.text)], {left: x, right: x, top: y})
    this.showTip(card && !this.isWhole(card) && variableTip(card.variable, state), card)
  }

  isWhole({label, index, scale, variable: {name, states}}) {
    if (scale < FULL_SCALE) return false
    const {boxes, metrics} = this.scene.picture
    const fits = (state) => this.type.width(state.name, metrics.font) <= label
    return states.every(fits) && this.type.width(name, metrics.font, true) <= boxes[index][2] - 2 * metrics.pad
  }

  click(x, y, shift) {
    const card = this.cards.find((card) => card.holds(x, y))
    if (!card) return
    const state = card.stateAt(x, y)
    if (state < 0) return this.reveal(card.index)
    const {names, states} = this.scene.picture
    this.stage.channel.emit("pick", {variable: names[card.index], state: states[card.index][state], shift})
  }

  draw() {
    const {picture, marked, step} = this.scene
    if (this.isFitted) this.camera = this.fitted()
    const isFar = this.camera.scale < COMPACT_SCALE
    const everyCard = picture.names.map((_, index) => new Card(this, index))
    this.note.textContent = isFar ? HINTS.far : everyCard[0].namesAll ? HINTS.near : HINTS.compact
    this.cards = everyCard.filter((card) => this.isInView(card))
    this.drawEdges()
    this.drawRules(everyCard)
    const lit = new Set(step.scope)
    for (const card of this.cards) {
      if (lit.has(card.index)) this.halo(card, "active", card.index === step.variable ? 0.85 : 0.4)
      else if (card.index === marked) this.halo(card, "belief", 0.4)
      card.draw(this.pointer && card.index === marked ? this.pointedState : -1)
    }
    if (isFar) this.drawTags(lit)
  }

  isInView({left, right, top, bottom}) {
    return right >= 0 && left <= this.width && bottom >= 0 && top <= this.height
  }

  halo({left, right, top, bottom}, role, alpha) {
    const box = {left: left - 4, right: right + 4, top: top - 4, bottom: bottom + 4}
    this.add("halos", {...box, fill: this.colours[role], alpha})
  }

  drawEdges() {
    const {picture, marked} = this.scene
    const {scale, x, y} = this.camera
    const size = clamp(8 * scale, 5, 10)
    picture.edges.forEach(([tail, head], edge) => {
      const points = picture.routes[edge].map((point) => ({x: x + point[0] * scale, y: y + point[1] * scale}))
      const [xs, ys] = [points.map((point) => point.x), points.map((point) => point.y)]
      const box = {left: Math.min(...xs), right: Math.max(...xs), top: Math.min(...ys), bottom: Math.max(...ys)}
      if (!this.isInView(box)) return
      const isLit = tail === marked || head === marked
      const layer = isLit ? "lit_edges" : scale < COMPACT_SCALE ? "far_edges" : "edges"
      this.rows[layer].push(...points, {x: NaN, y: NaN})
      if (!picture.directed || !(isLit || scale > 0.2)) return
      const [before, end] = points.slice(-2)
      const angle = Math.atan2(end.y - before.y, end.x - before.x)
      const centre = {x: end.x - 0.58 * size * Math.cos(angle), y: end.y - 0.58 * size * Math.sin(angle)}
      const fill = isLit ? this.colours.belief : this.colours.edge
      this.add("arrows", {...centre, size, angle: -angle - Math.PI / 2, fill})
    })
  }

  drawRules(everyCard) {
    const {story, step} = this.scene
    const {scale} = this.camera
    const size = clamp(14 * scale, 9, 16)
    this.squares = story.rules.map(({text, scope, ...place}, rule) => {
      const [x, y] = [this.camera.x + place.x * scale, this.camera.y + place.y * scale]
      const isActive = step.rule === rule
      const stroke = isActive ? this.colours.active : this.colours.rule
      for (const {left, right, top, bottom} of scope.map((variable) => everyCard[variable])) {
        const [x1, y1] = [clamp(x, left, right), clamp(y, top, bottom)]
        this.add("ties", {x0: x, y0: y, x1, y1, stroke, weight: isActive ? 2.5 : 1.5})
        // The knot tells a card that is tied from one that a tie only passes behind.
        this.add("knots", {x: x1, y: y1, size: size / 2, fill: stroke})
      }
      const box = {left: x - size / 2, right: x + size / 2, top: y - size / 2, bottom: y + size / 2}
      if (isActive) this.halo(box, "active", 0.85)
      this.add("squares", box)
      return {x, y, text}
    })
  }

  // Names for cards too small to hold one: first those in play, then any that fit without touching.
  drawTags(lit) {
    const {picture, story, at, step} = this.scene
    const rank = ({index}) => (index === step.variable ? -1 : lit.has(index) ? 0 : story.observedAt[index] <= at ? 1 : 2)
    const taken = []
    for (const card of this.cards.toSorted((a, b) => rank(a) - rank(b))) {
      const isInPlay = rank(card) < 2
      if (taken.length >= MOST_TAGS || (!isInPlay && (card.height < 11 || card.width < 40))) continue
      const room = isInPlay ? 140 : card.width + 4
      const text = this.type.fit(picture.names[card.index], room, SMALLEST_TYPE)
      const half = this.type.width(text, SMALLEST_TYPE) / 2
      const x = (card.left + card.right) / 2
      const y = isInPlay ? card.top - 12 : card.top + Math.min(card.height / 2, 8)
      const box = {left: x - half, right: x + half, top: y - 6, bottom: y + 6}
      const touches = (other) =>
        other.left < box.right + 3 && box.left < other.right + 3 && other.top < box.bottom && box.top < other.bottom
      if (box.left < 0 || box.right > this.width || box.top < 0 || taken.some(touches)) continue
      taken.push(box)
      if (isInPlay) this.add("plates", {...box, left: box.left - 3, right: box.right + 3})
      this.write("tags", text, x, y, SMALLEST_TYPE, this.colours.ink)
    }
  }
}
