import {Channel} from "./channel.js"
import {clamp} from "./dom.js"
import {NetworkPane} from "./network.js"
import {Scene} from "./scene.js"
import {SizesPane} from "./sizes.js"
import {Typesetter} from "./text.js"
import {Timeline} from "./timeline.js"
import {TreePane} from "./tree.js"

// The panes and the timeline, showing one scene. viz/stage.py lists the channel's messages.
class Stage {
  constructor({plots, theme, channel, opening}) {
    this.theme = theme
    this.type = new Typesetter(theme.font)
    this.channel = new Channel(channel)
    this.network = new NetworkPane(this, plots.network)
    this.panes = [this.network, new TreePane(this, plots.tree), new SizesPane(this, plots.sizes)]
    this.timeline = new Timeline(this)
    this.stale = new Set()
    this.scene = null
    this.channel.on("show", (texts) => this.show(texts))
    this.channel.on("mark", (variable) => this.mark(variable))
    this.channel.on("seek", (step) => this.jump(step))
    this.channel.on("key", (event) => this.press(event))
    this.channel.on("busy", (isBusy) => this.panes.forEach((pane) => pane.chrome.classList.toggle("busy", isBusy)))
    this.show(opening)
    this.channel.emit("awake")
  }

  show({picture, story}) {
    if (!picture) return
    const isNewNetwork = picture !== this.pictureText
    this.pictureText = picture
    this.timeline.pause()
    this.scene = new Scene(isNewNetwork ? JSON.parse(picture) : this.scene.picture, JSON.parse(story))
    for (const part of [...this.panes, this.timeline]) part.reset(isNewNetwork)
    this.seek(Infinity)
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
    }
    panes.forEach((pane) => this.stale.add(pane))
  }
}

async function openStage(args) {
  const faces = Object.entries(args.theme.fontUrls).map(
    ([weight, url]) => new FontFace("Bucketscope Plex", `url(${url})`, {weight}),
  )
  for (const face of await Promise.all(faces.map((face) => face.load()))) document.fonts.add(face)
  return new Stage(args)
}

// Bokeh calls this whenever one of the figures gets a new size.
export default async function (args, _figure, _data, {index}) {
  // Kept on a model, because Bokeh may load this module more than once.
  const stage = await (args.timeline.stage ??= openStage(args))
  for (const [part, model] of [...stage.panes.map((pane) => [pane, pane.plot]), [stage.timeline, args.timeline]]) {
    const view = index.find_one(model)
    if (view) part.mount(view)
  }
  stage.repaint(...stage.panes)
}
