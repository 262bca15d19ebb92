import {Address, fragmentOf} from "./address.js"

// Safari allows a page 100 changes of address in 30 s.
const LEAST_GAP_MS = 400
const SETTLING_MS = 40
const GESTURES = ["pointerdown", "pointerup", "keydown", "wheel", "input", "change", "click"]
const UNKEPT = "This scenario is too large for the browser to keep over a reload. Save it with Share."
const WORK_KEPT = "This network is too large for the browser to keep. After a reload, open its file again, and your findings and view come back."

// Arranges the page as a scenario says, and keeps the server and the address up to date with the view.
export class Keeper {
  constructor(model, channel, ask) {
    Object.assign(this, {model, channel, ask, arranged: null, scene: null, opening: 0, keptAt: -Infinity})
    this.firstEdition = model.edition
    const options = {signal: channel.listeners.signal, capture: true, passive: true}
    for (const type of GESTURES) window.addEventListener(type, () => this.hearGesture(), options)
    channel.on("stepped", (scene) => {
      this.scene = scene
      this.soon()
    })
    model.on(["edition", "is_settled", "screen", "settings", "model_part", "query_part", "is_unpackable"], () => this.soon())
    channel.emit("attend")
    if (model.owns_address) this.tendAddress(channel.listeners.signal)
  }

  tendAddress(signal) {
    this.address = new Address(this.model.longest, this.model.kept_part)
    const [arrival] = performance.getEntriesByType("navigation")
    const first = this.address.read({isReload: arrival?.type === "reload"})
    if (first) this.open(first, true)
    this.awaited = this.address.work
    this.model.on("model_key", () => this.resume())
    this.resume()
    const pasted = () => {
      const fragment = this.address.read()
      this.awaited = this.address.work ?? this.awaited
      if (!fragment) return this.address.work && this.resume()
      // Panel answers a fragment that is new to it with a second entry in the history, which would trap Back.
      const roots = Bokeh.documents.flatMap((own) => own.roots())
      roots.find(({type}) => type.endsWith(".Location"))?.setv({hash: location.hash}, {silent: true})
      this.open(fragment, false)
    }
    window.addEventListener("popstate", pasted, {signal})
    window.addEventListener("pagehide", () => this.isKeeping && !this.opening && this.address.leave(this.fragment, this.work), {signal})
    window.addEventListener("beforeunload", (event) => this.isUnkept && event.preventDefault(), {signal})
  }

  async open(fragment, isFirst) {
    this.opening++
    const {refused} = await this.ask("link", {fragment, is_first: isFirst})
    const comfort = isFirst ? "The page shows what it opens with instead." : "Your network and findings are as they were."
    this.channel.emit("notice", refused ? {refused, told: [comfort]} : {})
    this.opening--
    this.soon()
  }

  // The work on a network that could not be kept waits until that network is open again.
  async resume() {
    const {awaited, model, channel} = this
    if (!awaited || model.model_key.digest === undefined) return
    if (awaited.digest !== model.model_key.digest) {
      const plea = `${awaited.name || "Your network"} was too large for the browser to keep. Open its file again, and your findings and view come back.`
      if (!awaited.isTold) channel.emit("notice", {warnings: [plea]})
      awaited.isTold = true
      return
    }
    this.awaited = null
    this.opening++
    const {refused} = await this.ask("resume", {fragment: awaited.fragment})
    if (refused) channel.emit("notice", {refused})
    this.opening--
    this.soon()
  }

  // Until the stage shows this query's answer, arranged as the scenario says, the server knows better.
  get view() {
    const {model, scene} = this
    if (!model.is_settled || this.arranged !== model.opened) return {step: model.step, layout: {...model.layout, ...model.settings}}
    const layout = {}
    this.channel.emit("describe", layout)
    return {step: scene.at < scene.last ? scene.at : null, layout: {...layout, ...model.settings}}
  }

  get fragment() {
    return fragmentOf(this.model, this.view)
  }

  get work() {
    const {model_key, open_part, query_part, screen} = this.model
    const fragment = fragmentOf({model_part: open_part, query_part, screen}, this.view)
    return fragment && model_key.digest ? {...model_key, fragment} : null
  }

  get state() {
    return JSON.stringify([this.model.screen, this.view])
  }

  // A page that nobody has changed keeps the address that it was opened at.
  get isKeeping() {
    const isMoved = this.untouched !== undefined && this.untouched !== this.state
    return (this.hasChanged ||= this.model.edition !== this.firstEdition || isMoved)
  }

  hearGesture() {
    this.untouched ??= this.state
    this.soon()
  }

  soon() {
    queueMicrotask(() => this.arrange())
    const wait = Math.max(SETTLING_MS, this.keptAt + LEAST_GAP_MS - performance.now())
    this.timer ??= setTimeout(() => this.keep(), wait)
  }

  arrange() {
    const {model, scene} = this
    if (this.arranged === model.opened || !model.is_settled || !scene?.story.steps.length) return
    this.arranged = model.opened
    if (model.opened || Object.keys(model.layout).length) this.channel.emit("arrange", model.layout)
  }

  keep() {
    const {model} = this
    const {layout} = this.view
    const report = JSON.stringify([model.edition, layout])
    this.timer = null
    if (model.is_settled && this.arranged === model.opened && report !== this.reported) {
      this.reported = report
      this.ask("layout", {layout, edition: model.edition})
    }
    const {fragment, work} = this
    if (!this.address || !this.isKeeping || this.opening || !(fragment || model.is_unpackable)) return
    const written = fragment ?? JSON.stringify(work)
    if (written === this.written && location.hash === this.hash) return
    const isKept = this.address.write(fragment, work)
    if (!isKept && !this.isUnkept) this.channel.emit("notice", {warnings: [work ? WORK_KEPT : UNKEPT]})
    Object.assign(this, {isUnkept: !isKept, written, hash: location.hash, keptAt: performance.now()})
    this.soon() // the view may have gone on moving since the last gesture
  }
}
