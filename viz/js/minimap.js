import {element} from "./dom.js"

const MINIMAP = {width: 124, height: 88, margin: 4, raisedMs: 900}
const THUMBNAIL = {width: 40, height: 22}

// The whole board, with a frame round the part in view. It shows only while some is out of view.
// So that it hides no card, it rests in the footer, and grows only while it is pointed at or the view is moved.
export class Minimap {
  constructor(pane) {
    this.pane = pane
    this.picture = element("canvas")
    this.frame = element("i")
    const map = element("div.minimap", {role: "img", ariaLabel: "Minimap"}, this.picture, this.frame)
    this.element = element("div.dock", {hidden: true}, map)
    map.onpointerdown = (event) => {
      map.setPointerCapture(event.pointerId)
      this.steer(event)
    }
    map.onpointermove = (event) => map.hasPointerCapture(event.pointerId) && this.steer(event)
  }

  raise() {
    clearTimeout(this.lowering)
    this.element.classList.add("raised")
    this.lowering = setTimeout(() => this.element.classList.remove("raised"), MINIMAP.raisedMs)
  }

  steer({clientX, clientY}) {
    const {pane, bounds, scale} = this
    const {left, top, width} = this.picture.getBoundingClientRect()
    const along = (pixels) => ((pixels * this.width) / width - MINIMAP.margin) / scale
    const [x, y] = [bounds.left + along(clientX - left), bounds.top + along(clientY - top)]
    pane.viewpoint.look(pane.viewpoint.lookingAt(x, y, pane.viewpoint.camera.scale))
    pane.stage.repaint(pane)
  }

  paint(lit) {
    const {viewpoint, scene, colours, found, sheet} = this.pane
    const {board} = viewpoint
    const shown = [board.arcs, scene, scene.at, scene.chain, colours, found]
    if (this.shown?.[0] !== board.arcs || this.shown[1] !== scene) this.bounds = board.bounds
    this.element.hidden = sheet.isOpen || viewpoint.contains(this.bounds)
    if (this.element.hidden) return (this.shown = shown.slice(0, 2))
    if (shown.some((part, place) => part !== this.shown?.[place])) this.drawBoard(lit)
    this.shown = shown
    const {x, y, width, height} = this.placed(viewpoint.window)
    Object.assign(this.frame.style, {left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px`})
  }

  placed({left, top, right, bottom}) {
    const {bounds, scale} = this
    const [x, y] = [MINIMAP.margin + (left - bounds.left) * scale, MINIMAP.margin + (top - bounds.top) * scale]
    return {x, y, width: (right - left) * scale, height: (bottom - top) * scale}
  }

  drawBoard(lit) {
    const {viewpoint, scene, colours, found, canvas} = this.pane
    const {left, top, right, bottom} = this.bounds
    this.scale = Math.min(MINIMAP.width / (right - left), MINIMAP.height / (bottom - top))
    const [width, height] = [right - left, bottom - top].map((span) => Math.ceil(span * this.scale) + 2 * MINIMAP.margin)
    this.width = width
    this.element.style.setProperty("--rest", Math.min(THUMBNAIL.width / width, THUMBNAIL.height / height, 1))
    const density = devicePixelRatio * canvas.zoom
    Object.assign(this.picture, {width: width * density, height: height * density})
    Object.assign(this.picture.style, {width: `${width}px`, height: `${height}px`})
    const context = this.picture.getContext("2d")
    context.scale(density, density)
    for (const [index, [x, y, across, down]] of viewpoint.board.boxes) {
      const role = lit.get(index) ?? (index === found ? "belief" : scene.story.observedAt[index] <= scene.at ? "ink" : "edge")
      const least = role === "edge" ? 1 : 4
      const middle = this.placed({left: x, top: y, right: x + across, bottom: y + down})
      const [wide, high] = [Math.max(middle.width, least), Math.max(middle.height, least)]
      context.fillStyle = colours[role]
      context.fillRect(middle.x - wide / 2, middle.y - high / 2, wide, high)
    }
  }
}
