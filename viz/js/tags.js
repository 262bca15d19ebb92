import {SMALLEST_TYPE} from "./text.js"

const MOST_TAGS = 120
const OVERHANG = 4
const OVERHANGING_ROOMS = [90, 60, 40]
const PATCH = {width: 190, height: 130}
const MOST_BADGE_NUMBERS = 3

// Text that floats over the network, each piece clear of the others.
export class Tags {
  constructor(pane) {
    this.pane = pane
    this.taken = []
  }

  // Each card of a why-chain carries the numbers of its steps.
  number(cards) {
    const {pane} = this
    const steps = Map.groupBy(pane.scene.chain.keys(), (place) => pane.scene.chain[place].variable)
    for (const card of cards.filter((card) => steps.has(card.index))) {
      const numbers = steps.get(card.index).map((place) => place + 1)
      const text = numbers.length > MOST_BADGE_NUMBERS ? `${numbers[0]} … ${numbers.at(-1)}` : numbers.join(", ")
      const width = Math.max(pane.type.width(text, 11, true) + 8, 16)
      const box = {left: card.left - 6, right: card.left - 6 + width, top: card.top - 13, bottom: card.top + 2}
      if (!this.claim(box)) continue
      pane.add("badges", box)
      pane.write("ranks", text, box.left + width / 2, box.top + 8, 11, pane.colours.pane)
    }
  }

  // Names for cards too small to hold one: first those in play, then any that fit on their tiles.
  name(cards, lit) {
    const {picture, story, at, step} = this.pane.scene
    const rank = ({index}) => (index === step.variable ? -1 : lit.has(index) ? 0 : story.observedAt[index] <= at ? 1 : 2)
    const isRoomy = (card) => card.height >= 11 && card.width >= 40
    const holdsName = (card) => isRoomy(card) && this.pane.type.width(picture.names[card.index], SMALLEST_TYPE) <= card.width - 2
    const plated = cards.filter((card) => rank(card) < 2 && !holdsName(card)).sort((a, b) => rank(a) - rank(b))
    for (const card of plated) this.plate(card, "ink")
    const roomy = cards.filter((card) => (rank(card) < 2 ? holdsName(card) : isRoomy(card)))
    for (const card of roomy) this.inscribe(card)
    const nameless = cards.filter((card) => rank(card) === 2 && !isRoomy(card))
    if (roomy.length < cards.length / 2) return this.landmarks(nameless)
    for (const card of nameless) this.overhang(card, cards)
  }

  // A narrow tile among roomy ones has its name on it, over it or under it, wherever no other tile is.
  overhang(card, cards) {
    const {type, scene} = this.pane
    const middle = (card.left + card.right) / 2
    for (const room of OVERHANGING_ROOMS) {
      const text = type.fit(scene.picture.names[card.index], room, SMALLEST_TYPE)
      const half = type.width(text, SMALLEST_TYPE) / 2 + 1
      for (const y of [card.top + Math.min(card.height / 2, 8), card.top - 7, card.bottom + 7]) {
        const isCovered = (other) => other !== card && other.left < middle + half && middle - half < other.right && other.top < y + 6 && y - 6 < other.bottom
        if (!cards.some(isCovered) && this.tag(text, card, y, "ink")) return
      }
    }
  }

  // The name on the tile, and under it the one state left if there is room.
  inscribe(card) {
    const {name, states, status, left} = card.variable
    const ink = status === "observed" || status === "empty" ? "pane" : "ink"
    const write = (text, room, y) => this.tag(this.pane.type.fit(text, room, SMALLEST_TYPE), card, y, ink)
    const rooms = ink === "ink" ? [card.width + OVERHANG, card.width - 2 * OVERHANG] : [card.width - 2]
    rooms.some((room) => write(name, room, card.top + Math.min(card.height / 2, 8))) // shorter, if a neighbour's name is in the way
    if (left === 1 && card.height >= 26) write(`= ${states.find((state) => !state.gone).name}`, card.width - 2, card.top + 20)
  }

  // As on a map, one name stands for each patch of the board: that of its best-connected variable.
  landmarks(cards) {
    const {degrees} = this.pane.viewpoint.whole
    const {x, y} = this.pane.viewpoint.camera
    const patchOf = ({left, top}) => `${Math.floor((left - x) / PATCH.width)} ${Math.floor((top - y) / PATCH.height)}`
    for (const patch of Map.groupBy(cards, patchOf).values()) {
      this.plate(patch.reduce((best, card) => (degrees[card.index] > degrees[best.index] ? card : best)), "muted")
    }
  }

  plate(card, ink) {
    const {pane} = this
    const box = this.tag(pane.type.fit(pane.scene.picture.names[card.index], 140, SMALLEST_TYPE), card, card.top - (ink === "ink" ? 12 : 7), ink, 3)
    if (!box) return
    pane.add("plates", box)
    const {left, right, top, bottom} = card
    if (ink === "muted") pane.add("landmarks", {left, right, top, bottom})
  }

  // Returns the text's box, or nothing if there is no room for it.
  tag(text, card, y, ink, margin = 0) {
    const {pane} = this
    const half = pane.type.width(text, SMALLEST_TYPE) / 2 + margin
    const x = (card.left + card.right) / 2
    const box = {left: x - half, right: x + half, top: y - 6, bottom: y + 6}
    const isInside = box.left >= 0 && box.right <= pane.width && box.top >= 0 && box.bottom <= pane.height
    if (!isInside || this.taken.length >= MOST_TAGS || !this.claim(box)) return
    pane.write("tags", text, x, y, SMALLEST_TYPE, pane.colours[ink])
    return box
  }

  claim(box) {
    const touches = (other) =>
      other.left < box.right + 2 && box.left < other.right + 2 && other.top < box.bottom && box.top < other.bottom
    return !this.taken.some(touches) && this.taken.push(box)
  }
}
