const MARGIN = 22
const LARGEST_SCALE = 1.5
const DRAG_PIXELS = 6

function shape(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag)
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value)
  made.append(...children)
  return made
}

// A head at the last point, along the line from the one before.
function arrowHead([fromX, fromY], [x, y]) {
  const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI
  return shape("path", {class: "head", d: "M0 0L-8.5 3.6V-3.6z", transform: `translate(${x} ${y}) rotate(${angle})`})
}

// Where the line from a node's centre to `point` leaves the node.
function borderOf({centre, size}, point) {
  const span = point.map((value, axis) => value - centre[axis])
  const share = Math.min(1, ...span.map((value, axis) => (size[axis] / 2 + 1) / Math.abs(value)))
  return centre.map((value, axis) => value + share * span[axis])
}

// Click a variable to select it, drag from one to another for an arc, and click an arc's cross to remove it.
export class GraphPicture {
  constructor({select, addArc, removeArc}, signal) {
    Object.assign(this, {select, addArc, removeArc})
    this.root = shape("svg", {class: "graph"})
    this.loose = shape("g", {class: "loose"})
    this.root.onpointerdown = (event) => this.press(event)
    this.root.onpointermove = (event) => this.drag(event)
    this.root.onpointerup = (event) => this.release(event)
    const watcher = new ResizeObserver(() => this.fit())
    watcher.observe(this.root)
    signal.addEventListener("abort", () => watcher.disconnect())
  }

  // `cycle` names the variables round a refused arc, which is its first step.
  show(view, cycle = []) {
    const ring = cycle.map((name) => view.names.indexOf(name))
    const drawn = JSON.stringify([view.graph, view.names, view.selected?.variable, view.faulty, ring])
    if (drawn === this.drawn) return
    Object.assign(this, {view, drawn})
    const isInRing = ({parent, child}) => ring.some((variable, at) => variable === parent && ring[at + 1] === child)
    const [tail, head] = ring.map((variable) => this.node(variable))
    this.root.replaceChildren(
      ...view.graph.arcs.map((arc) => this.arcShape(arc, isInRing(arc))),
      ...(tail && head ? [this.refusedShape(tail, head)] : []),
      ...view.graph.nodes.map((node) => this.nodeShape(node)),
      this.loose,
    )
    this.fit()
  }

  node(variable) {
    return this.view.graph.nodes.find((node) => node.variable === variable)
  }

  nodeShape({variable, label, centre: [x, y], size: [width, height]}) {
    const {names, selected, faulty} = this.view
    const made = shape(
      "g",
      {class: "node", role: "button", "aria-label": names[variable], transform: `translate(${x} ${y})`},
      shape("title", {}, names[variable]),
      shape("rect", {x: -width / 2, y: -height / 2, width, height, rx: 7}),
      shape("text", {}, label),
    )
    made.classList.toggle("selected", variable === selected.variable)
    if (faulty.includes(variable)) {
      const corner = {class: "flag", transform: `translate(${width / 2 - 2} ${2 - height / 2})`}
      made.append(shape("g", corner, shape("circle", {r: 7}), shape("text", {}, "!")))
    }
    return made
  }

  arcShape({parent, child, points}, isInRing) {
    const {names, selected} = this.view
    const d = `M${points[0]}C${points.slice(1).join(" ")}`
    const middle = shape("path", {d})
    const {x, y} = middle.getPointAtLength(middle.getTotalLength() * 0.42)
    const label = `Remove the arc ${names[parent]} → ${names[child]}`
    const cross = shape(
      "g",
      {class: "cross", role: "button", "aria-label": label, transform: `translate(${x} ${y})`},
      shape("title", {}, label),
      shape("circle", {r: 7}),
      shape("path", {d: "M-3-3l6 6M3-3l-6 6"}),
    )
    cross.onclick = () => this.removeArc(parent, child)
    const kind = isInRing ? "refused" : child === selected.variable ? "incoming" : ""
    const lines = ["reach", "line"].map((name) => shape("path", {class: name, d}))
    return shape("g", {class: `arc ${kind}`}, ...lines, arrowHead(points.at(-2), points.at(-1)), cross)
  }

  // Bowed, so that it does not hide the arcs that go the other way.
  refusedShape(tail, head) {
    const [[x0, y0], [x1, y1]] = [tail.centre, head.centre]
    const bow = 0.3 + 50 / Math.hypot(x1 - x0, y1 - y0)
    const bend = [(x0 + x1) / 2 - bow * (y1 - y0), (y0 + y1) / 2 + bow * (x1 - x0)]
    const [from, to] = [borderOf(tail, bend), borderOf(head, bend)]
    return shape("g", {class: "arc refused attempt"}, shape("path", {class: "line", d: `M${from}Q${bend} ${to}`}), arrowHead(bend, to))
  }

  fit() {
    const {clientWidth: wide, clientHeight: high} = this.root
    if (!this.view || !wide || !high) return
    const [left, top, width, height] = this.view.graph.box
    const scale = Math.min(LARGEST_SCALE, wide / (width + MARGIN), high / (height + MARGIN))
    const [across, down] = [wide / scale, high / scale]
    this.root.setAttribute("viewBox", `${left - (across - width) / 2} ${top - (down - height) / 2} ${across} ${down}`)
  }

  pointed({clientX, clientY}) {
    const [{left, top, width}, box] = [this.root.getBoundingClientRect(), this.root.viewBox.baseVal]
    const point = [box.x + ((clientX - left) * box.width) / width, box.y + ((clientY - top) * box.width) / width]
    const holds = ({centre, size}) => point.every((value, axis) => Math.abs(value - centre[axis]) <= size[axis] / 2 + 3)
    return {point, node: this.view?.graph.nodes.find(holds)}
  }

  press(event) {
    const {node} = this.pointed(event)
    if (!node || event.button) return
    this.held = {node, x: event.clientX, y: event.clientY}
    this.root.setPointerCapture(event.pointerId)
  }

  drag(event) {
    if (!this.held || Math.hypot(event.clientX - this.held.x, event.clientY - this.held.y) < DRAG_PIXELS) return
    const {point, node} = this.pointed(event)
    if (node?.variable === this.held.node.variable) return this.loose.replaceChildren()
    const [from, to] = [borderOf(this.held.node, node?.centre ?? point), node ? borderOf(node, this.held.node.centre) : point]
    this.loose.replaceChildren(shape("path", {class: "line", d: `M${from}L${to}`}), arrowHead(from, to))
  }

  release(event) {
    const [from, to] = [this.held?.node.variable, this.pointed(event).node?.variable]
    this.held = null
    this.loose.replaceChildren()
    if (from === undefined || to === undefined) return
    if (from === to) this.select(to)
    else this.addArc(from, to)
  }
}
