import {COMPACT_SCALE, Card, FULL_SCALE} from "./cards.js"
import {element} from "./dom.js"
import {Links} from "./links.js"
import {Minimap} from "./minimap.js"
import {NetworkControls} from "./network_controls.js"
import {Pane} from "./pane.js"
import {StateSheet} from "./state_sheet.js"
import {Tags} from "./tags.js"
import {variableTip} from "./tips.js"
import {Viewpoint} from "./viewpoint.js"

// `found` is the variable last searched for or clicked, or -1.
export class NetworkPane extends Pane {
  constructor(stage, plot) {
    super(stage, plot, "Network")
    this.viewpoint = new Viewpoint(this)
    this.minimap = new Minimap(this)
    this.controls = new NetworkControls(this)
    this.sheet = new StateSheet(this)
    this.tip.before(this.sheet.element)
    this.cards = []
    this.squares = []
    this.found = -1
    this.follows = false
  }

  // The height that the sheet of states leaves clear.
  get clearHeight() {
    return this.height - (this.sheet.isOpen ? this.sheet.element.offsetHeight : 0)
  }

  reset(isNewNetwork) {
    if (isNewNetwork) {
      this.cards = [] // otherwise they stay until the next paint, or a click before it would be lost
      this.found = -1
      this.sheet.open(-1)
      this.viewpoint.open(this.scene.picture)
      this.controls.offer(this.scene.picture.names)
    }
    this.viewpoint.placeRules()
    this.followed = this.scene.story.steps.at(-1)
  }

  // Make a variable readable, with all its states.
  reveal(variable) {
    this.found = variable
    this.sheet.open(variable)
    this.viewpoint.reveal(variable)
    this.stage.repaint(this)
  }

  toggleNeighbours() {
    const {viewpoint, found} = this
    if (viewpoint.showsNeighbours) return viewpoint.scatter()
    this.sheet.open(-1)
    this.found = viewpoint.gathering?.centre ?? (found >= 0 ? found : viewpoint.nearestToMiddle)
    viewpoint.showNeighbours(this.found)
  }

  toggleFollowing() {
    this.follows = !this.follows
    this.followed = null
    if (!this.follows && this.viewpoint.gathering?.isPassing) this.viewpoint.scatter()
  }

  // A card is carried by its name. A drag from anywhere else moves the view.
  grab(x, y) {
    const card = this.cardAt(x, y)
    this.carried = card && card.scale >= COMPACT_SCALE && card.stateAt(x, y) < 0 ? card.index : -1
  }

  drag(dx, dy) {
    const {viewpoint} = this
    if (!viewpoint.board.boxes.has(this.carried)) {
      this.minimap.raise()
      return viewpoint.pan(dx, dy)
    }
    viewpoint.look(viewpoint.camera)
    viewpoint.board.move(this.carried, dx / viewpoint.camera.scale, dy / viewpoint.camera.scale)
  }

  wheel(delta, x, y) {
    if (!this.scene) return
    this.minimap.raise()
    this.viewpoint.zoom(Math.exp(-delta / 400), x, y)
  }

  cardAt(x, y) {
    return this.cards.findLast((card) => card.holds(x, y))
  }

  hover(x, y) {
    const square = this.squares.find((box) => Math.max(Math.abs(box.x - x), Math.abs(box.y - y)) < 10)
    const card = square ? undefined : this.cardAt(x, y)
    const state = card?.stateAt(x, y) ?? -1
    this.surface.style.cursor = !card ? "" : state < 0 && card.scale < FULL_SCALE ? "zoom-in" : "pointer"
    if (state !== this.pointedState) this.stage.repaint(this)
    this.pointedState = state
    this.stage.mark(card?.index ?? -1)
    if (square) return this.showTip([element("h3", {}, square.text)], {left: x, right: x, top: y})
    this.showTip(card && !card.isWhole && variableTip(card.variable, state), card)
  }

  click(x, y, event) {
    const card = this.cardAt(x, y)
    const state = card?.stateAt(x, y) ?? -1
    if (state >= 0) return this.pick(card.index, state, event)
    if (card) {
      this.reveal(card.index)
      return this.stage.select({variable: card.index})
    }
    this.found = -1
    this.stage.repaint(this)
  }

  // A state that propagation pruned or forced answers "why?", unless a key asks to change it all the same.
  pick(variable, state, {shiftKey: shift, altKey: alt}) {
    const {states, status} = this.scene.variable(variable)
    const {name, gone, ruledOut} = states[state]
    const isDerived = gone ? !ruledOut : status === "forced"
    if (isDerived && !shift && !alt) return this.stage.select({variable, state})
    this.stage.channel.emit("pick", {variable: this.scene.picture.names[variable], state: name, shift})
  }

  // The view moves by itself only for a new why-chain, and for a new step while it follows the steps.
  keepUp() {
    const {viewpoint} = this
    const {chain, step} = this.scene
    viewpoint.settle()
    if (chain !== this.chain) {
      if (chain) viewpoint.showChain(chain)
      else if (viewpoint.gathering?.isPassing) viewpoint.scatter()
    } else if (this.follows && step !== this.followed) viewpoint.showStep(step)
    this.chain = chain
    this.followed = step
    viewpoint.settle()
  }

  draw() {
    this.keepUp()
    const {marked, step, chain, graph} = this.scene
    const {board, camera} = this.viewpoint
    const everyCard = new Map([...board.boxes.keys()].map((index) => [index, new Card(this, index)]))
    this.cards = [...everyCard.values()].filter((card) => this.isInView(card))
    const links = new Links(this)
    links.drawEdges()
    if (graph) links.drawGraph()
    if (chain) links.drawChain()
    this.squares = links.drawRules((index) => everyCard.get(index))

    const lit = new Map([...step.scope.map((index) => [index, "active"]), ...(chain ?? []).map((link) => [link.variable, "pruned"])])
    for (const card of this.cards) {
      const {index} = card
      if (lit.has(index)) this.halo(card, lit.get(index), index === step.variable ? 0.85 : 0.4)
      else if (index === marked || index === this.found) this.halo(card, "belief", 0.4)
      card.draw(this.pointer && index === marked ? this.pointedState : -1)
    }
    const tags = new Tags(this)
    if (chain) tags.number(this.cards)
    if (camera.scale < COMPACT_SCALE) tags.name(this.cards, new Set([...lit.keys(), this.found]))
    this.controls.paint()
    this.minimap.paint(lit)
    this.sheet.paint()
  }

  isInView({left, right, top, bottom}) {
    return right >= 0 && left <= this.width && bottom >= 0 && top <= this.height
  }

  halo({left, right, top, bottom}, role, alpha) {
    const box = {left: left - 4, right: right + 4, top: top - 4, bottom: bottom + 4}
    this.add("halos", {...box, fill: this.colours[role], alpha})
  }
}
