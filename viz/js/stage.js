import {arrangePanes, describePanes} from "./arrangement.js"
import {NetworkPane} from "./network.js"
import {Player, wake} from "./player.js"
import {Scene} from "./scene.js"
import {SizesPane} from "./sizes.js"
import {TreePane} from "./tree.js"

// The panes and the timeline, showing one scene. viz/stage.py lists the channel's messages.
class Stage extends Player {
  constructor({plots, theme, channel, opening}) {
    super({theme, channel})
    this.network = new NetworkPane(this, plots.network)
    this.tree = new TreePane(this, plots.tree)
    this.sizes = new SizesPane(this, plots.sizes)
    this.panes = [this.network, this.tree, this.sizes]
    this.channel.on("show", (texts) => this.show(texts))
    this.channel.on("mark", (variable) => this.mark(variable))
    this.channel.on("seek", (step) => this.jump(step))
    this.channel.on("attend", () => this.announce())
    this.channel.on("overlay", (layers) => this.overlay(layers))
    this.channel.on("describe", (layout) => this.scene && Object.assign(layout, describePanes(this)))
    this.channel.on("arrange", (layout) => this.scene && arrangePanes(this, layout))
    this.channel.on("busy", (isBusy) => this.panes.forEach((pane) => pane.chrome.classList.toggle("busy", isBusy)))
    this.show(opening)
    this.channel.emit("awake")
  }

  show({picture, story}) {
    if (!picture) return
    const isNewNetwork = picture !== this.pictureText
    this.pictureText = picture
    this.timeline.pause()
    const pointed = !isNewNetwork && this.network.pointer ? this.scene.marked : -1
    this.scene = new Scene(isNewNetwork ? JSON.parse(picture) : this.scene.picture, JSON.parse(story))
    for (const part of [...this.panes, this.timeline]) part.reset(isNewNetwork)
    this.seek(Infinity)
    this.mark(pointed) // now, or the answer to a click would be painted twice
  }

  seek(step) {
    super.seek(step)
    this.announce()
  }

  announce() {
    if (this.scene) this.channel.emit("stepped", this.scene)
  }

  // Any of the scene's `chain`, `explanation` and `graph`.
  overlay(layers) {
    if (!this.scene) return
    Object.assign(this.scene, layers)
    this.repaint(...this.panes)
  }

  // {variable} asks for its table, and {variable, state} for why that state is pruned or forced.
  // {bucket} asks for its tables, and goes to the step that eliminates it.
  select({variable = -1, state = -1, bucket = -1}) {
    if (bucket >= 0) this.jump(this.scene.story.buckets[bucket].eliminatedAt)
    this.channel.emit("selected", {variable, state, bucket})
  }
}

export default (args, _figure, _data, {index}) => wake(Stage, args, index)
