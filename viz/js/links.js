import {COMPACT_SCALE} from "./cards.js"
import {clamp} from "./dom.js"

const LINE_BREAK = {x: NaN, y: NaN}

// The lines of the network pane: edges or the moral graph, a why-chain's links, and the rules' ties.
export class Links {
  constructor(pane) {
    this.pane = pane
    this.board = pane.viewpoint.board
    this.camera = pane.viewpoint.camera
  }

  drawEdges() {
    const {pane, camera} = this
    const {picture, marked, graph} = pane.scene
    const size = clamp(8 * camera.scale, 5, 10)
    const focus = marked >= 0 ? marked : pane.found
    for (const arc of this.board.arcs) {
      const isLit = arc.tail === focus || arc.head === focus
      const points = this.trace(isLit ? "lit_edges" : camera.scale < COMPACT_SCALE ? "far_edges" : "edges", arc)
      if (!points || !picture.directed || graph || !(isLit || camera.scale > 0.2)) continue
      const [before, end] = points.slice(-2)
      const angle = Math.atan2(end.y - before.y, end.x - before.x)
      const centre = {x: end.x - 0.58 * size * Math.cos(angle), y: end.y - 0.58 * size * Math.sin(angle)}
      pane.add("arrows", {...centre, size, angle: -angle - Math.PI / 2, fill: pane.colours[isLit ? "belief" : "edge"]})
    }
  }

  // The edges that the moral graph adds to the network's own, then each eliminated bucket's fill.
  drawGraph() {
    const {scene} = this.pane
    const count = scene.picture.names.length
    const key = (u, v) => Math.min(u, v) * count + Math.max(u, v)
    const own = new Set(scene.picture.edges.map((edge) => key(...edge)))
    const join = (layer, edge) => this.board.holds(edge) && this.trace(layer, this.board.straight(...edge))
    for (const edge of scene.graph.moral) if (!own.has(key(...edge))) join("moral_edges", edge)
    const layers = {active: "new_fill_edges", done: this.camera.scale < COMPACT_SCALE ? "far_fill_edges" : "fill_edges"}
    scene.graph.fill.forEach((edges, bucket) => {
      const layer = layers[scene.bucketStatus(bucket)]
      if (layer) edges.forEach((edge) => join(layer, edge))
    })
  }

  // Each removal is joined to the earlier steps in its constraint's scope. A rule's ties do that themselves.
  drawChain() {
    const reached = new Set()
    for (const {variable, scope, rule} of this.pane.scene.chain) {
      for (const cause of rule >= 0 ? [] : scope) {
        const isLink = cause !== variable && reached.has(cause) && this.board.holds([cause, variable])
        if (isLink) this.trace("chain_edges", this.board.between(cause, variable))
      }
      reached.add(variable)
    }
  }

  // Returns the squares, for the pointer.
  drawRules(cardOf) {
    const {pane, camera} = this
    const {story, step, chain} = pane.scene
    const size = clamp(14 * camera.scale, 9, 16)
    return [...this.board.squares].map(([rule, place]) => {
      const {text, scope} = story.rules[rule]
      const [x, y] = [camera.x + place.x * camera.scale, camera.y + place.y * camera.scale]
      const light = step.rule === rule ? "active" : chain?.some((link) => link.rule === rule) ? "pruned" : null
      const stroke = pane.colours[light ?? "rule"]
      for (const {left, right, top, bottom} of scope.map(cardOf)) {
        const [x1, y1] = [clamp(x, left, right), clamp(y, top, bottom)]
        pane.add("ties", {x0: x, y0: y, x1, y1, stroke, weight: light ? 2.5 : 1.5})
        // The knot tells a card that is tied from one that a tie only passes behind.
        pane.add("knots", {x: x1, y: y1, size: size / 2, fill: stroke})
      }
      const box = {left: x - size / 2, right: x + size / 2, top: y - size / 2, bottom: y + size / 2}
      if (light) pane.halo(box, light, 0.85)
      pane.add("squares", box)
      return {x, y, text}
    })
  }

  // Returns the points, or nothing if the arc is out of view.
  trace(layer, {left, top, right, bottom, points}) {
    const {scale, x, y} = this.camera
    const box = {left: x + left * scale, right: x + right * scale, top: y + top * scale, bottom: y + bottom * scale}
    if (!this.pane.isInView(box)) return
    const placed = points.map((point) => ({x: x + point[0] * scale, y: y + point[1] * scale}))
    this.pane.rows[layer].push(...placed, LINE_BREAK)
    return placed
  }
}
