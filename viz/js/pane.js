import {Canvas} from "./canvas.js"
import {clamp, element} from "./dom.js"
import {currentLook, onLookChange} from "./look.js"

const DRAG_THRESHOLD = 4

// A Bokeh figure drawn in pixels, with a heading, a tip and the pointer's gestures.
// A subclass has draw(), reset(), hover(x, y), drag(dx, dy) and wheel(delta, x, y). It may have
// click(x, y, event), and grab(x, y) to hear where a press begins.
export class Pane {
  constructor(stage, plot, title) {
    this.stage = stage
    this.plot = plot
    this.canvas = new Canvas(plot, stage.theme)
    this.type = stage.type
    this.note = element("span.note")
    this.heading = element("header", {}, element("h2", {}, title), this.note)
    this.surface = element("div.surface")
    this.tip = element("div.tip", {hidden: true})
    this.chrome = element("div.chrome", {}, this.heading, this.surface, this.tip)
    this.listen()
    this.dress()
    const restyle = () => {
      this.dress()
      if (this.canvas.view) this.mount(this.canvas.view)
      stage.repaint(this)
    }
    onLookChange(restyle, {signal: stage.channel.listeners.signal})
  }

  get scene() {
    return this.stage.scene
  }

  dress() {
    const {isDark, zoom} = currentLook()
    this.colours = this.stage.theme[isDark ? "dark" : "light"]
    this.canvas.dress(this.colours, zoom)
  }

  mount(view) {
    if (this.chrome.parentNode !== view.shadow_el) view.shadow_el.append(this.chrome)
    for (const side of ["left", "top", "width", "height"]) {
      this.surface.style[side] = `${view.frame.bbox[side] / this.canvas.zoom}px`
    }
    this.width = view.frame.bbox.width / this.canvas.zoom
    this.height = view.frame.bbox.height / this.canvas.zoom
  }

  paint() {
    if (!(this.width > 0 && this.height > 0)) return
    this.canvas.hold()
    this.plot.x_range.setv(this.horizontalRange())
    this.plot.y_range.setv(this.verticalRange())
    this.canvas.fill(this.sketch())
    if (this.pointer) this.hover(...this.pointer)
  }

  // Each layer's rows, for the figure or for an export.
  sketch() {
    this.rows = Object.fromEntries(this.canvas.layers.map((layer) => [layer.name, []]))
    this.draw()
    return this.rows
  }

  horizontalRange() {
    return {start: 0, end: this.width}
  }

  verticalRange() {
    return {start: this.height, end: 0}
  }

  add(layer, row) {
    this.rows[layer].push(row)
  }

  // `middle` is the height of the middle of the line.
  write(layer, text, x, middle, size, colour) {
    if (text) this.add(layer, {text, x, y: middle, size: `${size}px`, colour})
  }

  // The tip goes beside `box`, on the side with more room.
  showTip(content, box) {
    this.tip.hidden = !content
    if (!content) return
    this.tip.replaceChildren(...content)
    const {offsetLeft, offsetTop} = this.surface
    const {offsetWidth: width, offsetHeight: height} = this.tip
    const left = box.left > this.width - box.right ? box.left - width - 10 : box.right + 10
    this.tip.style.left = `${clamp(offsetLeft + left, 4, this.chrome.offsetWidth - width - 4)}px`
    this.tip.style.top = `${clamp(offsetTop + box.top, 4, this.chrome.offsetHeight - height - 4)}px`
  }

  grab() {}

  // Where an event happened, in the pixels that the pane draws in.
  placeOfEvent({clientX, clientY}) {
    const {left, top} = this.surface.getBoundingClientRect()
    return [(clientX - left) / this.canvas.zoom, (clientY - top) / this.canvas.zoom]
  }

  listen() {
    const {surface} = this
    let press = null
    const leave = () => {
      this.pointer = null
      this.showTip(null)
      this.stage.mark(-1)
    }
    surface.onpointerdown = (event) => {
      if (event.button !== 0 || !this.scene) return
      const [x, y] = this.placeOfEvent(event)
      press = {x, y, dragging: false}
      surface.setPointerCapture(event.pointerId)
      this.grab(x, y)
    }
    surface.onpointermove = (event) => {
      const [x, y] = this.placeOfEvent(event)
      if (press && (press.dragging || Math.hypot(x - press.x, y - press.y) > DRAG_THRESHOLD)) {
        leave()
        this.drag(x - press.x, y - press.y)
        press = {x, y, dragging: true}
        this.stage.repaint(this)
      } else if (this.scene) {
        this.pointer = [x, y]
        this.hover(x, y)
      }
    }
    surface.onpointerup = (event) => {
      if (press?.dragging === false) this.click(...this.placeOfEvent(event), event)
      press = null
    }
    surface.onpointercancel = () => (press = null)
    surface.onpointerleave = leave
    const turn = (event) => {
      event.preventDefault()
      this.wheel(event.deltaY, ...this.placeOfEvent(event))
      this.stage.repaint(this)
    }
    surface.addEventListener("wheel", turn, {passive: false})
  }
}
