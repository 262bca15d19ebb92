import {clamp, element} from "./dom.js"

const DRAG_THRESHOLD = 4

// A Bokeh figure drawn in pixels, with a heading, a tip and the pointer's gestures.
// A subclass has draw(), reset(), hover(x, y), drag(dx, dy) and wheel(delta, x, y), and may have click().
export class Pane {
  constructor(stage, plot, title) {
    this.stage = stage
    this.plot = plot
    this.colours = stage.theme.colours
    this.type = stage.type
    this.note = element("span.note")
    this.heading = element("header", {}, element("h2", {}, title), this.note)
    this.surface = element("div.surface")
    this.tip = element("div.tip", {hidden: true})
    this.chrome = element("div.chrome", {}, this.heading, this.surface, this.tip)
    this.listen()
  }

  get scene() {
    return this.stage.scene
  }

  mount(view) {
    if (this.chrome.parentNode !== view.shadow_el) view.shadow_el.append(this.chrome)
    const {left, top, width, height} = view.frame.bbox
    const place = {left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px`}
    Object.assign(this.surface.style, place)
    Object.assign(this, {width, height})
  }

  paint() {
    if (!(this.width > 0 && this.height > 0)) return
    this.rows = Object.fromEntries(this.plot.renderers.map((layer) => [layer.name, []]))
    this.plot.x_range.setv(this.horizontalRange())
    this.plot.y_range.setv(this.verticalRange())
    this.draw()
    for (const {name, data_source} of this.plot.renderers) {
      const rows = this.rows[name]
      const columns = Object.keys(data_source.data)
      const isSame = (column) => {
        const shown = data_source.data[column]
        return shown.length === rows.length && rows.every((row, i) => Object.is(row[column], shown[i]))
      }
      if (columns.every(isSame)) continue
      data_source.data = Object.fromEntries(columns.map((column) => [column, rows.map((row) => row[column])]))
    }
    if (this.pointer) this.hover(...this.pointer)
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

  listen() {
    const {surface} = this
    let press = null
    const leave = () => {
      this.pointer = null
      this.showTip(null)
      this.stage.mark(-1)
    }
    surface.onpointerdown = (event) => {
      if (event.button !== 0) return
      press = {x: event.offsetX, y: event.offsetY, dragging: false}
      surface.setPointerCapture(event.pointerId)
    }
    surface.onpointermove = ({offsetX: x, offsetY: y}) => {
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
      if (press?.dragging === false && this.scene) this.click(event.offsetX, event.offsetY, event.shiftKey)
      press = null
    }
    surface.onpointercancel = () => (press = null)
    surface.onpointerleave = leave
    const turn = (event) => {
      event.preventDefault()
      this.wheel(event.deltaY, event.offsetX, event.offsetY)
      this.stage.repaint(this)
    }
    surface.addEventListener("wheel", turn, {passive: false})
  }
}
