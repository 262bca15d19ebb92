import {Channel, ROLL_CALL} from "./channel.js"
import {clamp} from "./dom.js"
import {Typesetter} from "./text.js"
import {Timeline} from "./timeline.js"

// A timeline and the panes that follow it. A subclass sets `panes`, and `scene` when it has one to show.
export class Player {
  constructor({theme, channel}) {
    this.theme = theme
    this.type = new Typesetter(theme.font)
    this.channel = new Channel(channel)
    this.timeline = new Timeline(this)
    this.stale = new Set()
    this.scene = null
    this.channel.on("key", (event) => this.press(event))
    document.addEventListener(ROLL_CALL, ({detail}) => detail.push(this), {signal: this.channel.listeners.signal})
  }

  // The user's own move, which ends playing.
  jump(step) {
    this.timeline.pause()
    this.seek(step)
  }

  seek(step) {
    if (!this.scene) return
    this.scene.at = clamp(step, 0, this.scene.last)
    this.steppedAt = performance.now()
    this.timeline.paint()
    this.repaint(...this.panes)
  }

  mark(variable) {
    if (!this.scene || this.scene.marked === variable) return
    this.scene.marked = variable
    this.channel.emit("marked", variable)
    this.repaint(...this.panes)
  }

  press(event) {
    const {timeline} = this
    const step = (direction) => () => (event.shiftKey ? timeline.movePhase(direction) : timeline.move(direction))
    const action = {
      " ": () => timeline.toggle(),
      ArrowLeft: step(-1),
      ArrowRight: step(1),
      PageUp: step(-1),
      PageDown: step(1),
      Home: () => this.jump(0),
      End: () => this.jump(Infinity),
    }[event.key]
    if (!action || !this.scene) return
    event.preventDefault()
    action()
  }

  // However often it is asked, a pane is painted once a frame.
  repaint(...panes) {
    if (!this.stale.size) {
      requestAnimationFrame(() => {
        const due = [...this.stale]
        this.stale.clear()
        if (this.scene) due.forEach((pane) => pane.paint())
      })
      // A second callback of the same frame, since Bokeh takes in new data between the two.
      requestAnimationFrame(() => this.panes.forEach((pane) => pane.canvas.present()))
    }
    panes.forEach((pane) => this.stale.add(pane))
  }
}

async function openPlayer(Kind, args) {
  const faces = Object.entries(args.theme.fontUrls).map(
    ([weight, url]) => new FontFace("Bucketscope Plex", `url(${url})`, {weight}),
  )
  for (const face of await Promise.all(faces.map((face) => face.load()))) document.fonts.add(face)
  return new Kind(args)
}

// Call this whenever one of the figures gets a new size.
export async function wake(Kind, args, index) {
  // Kept on a model, because Bokeh may load this module more than once.
  const stage = await (args.timeline.stage ??= openPlayer(Kind, args))
  for (const [part, model] of [...stage.panes.map((pane) => [pane, pane.plot]), [stage.timeline, args.timeline]]) {
    const view = index.find_one(model)
    if (!view) continue
    await part.canvas?.attach(view)
    part.mount(view)
  }
  stage.repaint(...stage.panes)
}
