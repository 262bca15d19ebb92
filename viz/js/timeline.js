import {clamp, element, iconButton, setIcon} from "./dom.js"

// Milliseconds a step at normal speed: time to read a sentence, unless the whole would then drag on.
const PACE = {slowest: 1100, fastest: 30, whole: 45000}
const SPEEDS = [0.25, 0.5, 1, 2, 4]
// Whether the timeline stops at a step, for each size of step.
const STEP_SIZES = {
  removal: () => true,
  bucket: (step, at, steps) => !(step.check >= 0 && step.check === steps[at + 1]?.check),
  phase: (step, at, steps) => step.phase !== steps[at + 1]?.phase,
}
const STEP_SIZE_NAMES = {removal: "Single steps", bucket: "Constraint, bucket", phase: "Whole phases"}

// The buttons, the phases with their slider, and the sentence.
export class Timeline {
  constructor(stage) {
    this.stage = stage
    this.timer = null
    this.playButton = iconButton("play", "Play", () => this.toggle())
    this.playButton.classList.add("play")
    const buttons = [
      iconButton("start", "First step", () => stage.jump(0)),
      iconButton("back", "Previous step", () => this.move(-1)),
      this.playButton,
      iconButton("forward", "Next step", () => this.move(1)),
      iconButton("end", "Last step", () => stage.jump(Infinity)),
    ]
    const speeds = SPEEDS.map((value) => element("option", {value, selected: value === 1}, `${value}×`))
    this.speed = element("select", {ariaLabel: "Speed", title: "Speed"}, ...speeds)
    const sizes = Object.entries(STEP_SIZE_NAMES).map(([value, name]) => element("option", {value}, name))
    this.size = element("select", {ariaLabel: "Step size", title: "Step size"}, ...sizes)
    this.counter = element("span.counter")
    this.sentence = element("p.sentence", {ariaLive: "polite"})
    this.track = element("div.track", {role: "slider", ariaLabel: "Step", ariaValueMin: 0, tabIndex: 0})
    this.track.onpointerdown = (event) => {
      this.track.setPointerCapture(event.pointerId)
      this.scrub(event.clientX)
    }
    this.track.onpointermove = (event) => this.track.hasPointerCapture(event.pointerId) && this.scrub(event.clientX)
    const controls = element("div.controls", {}, ...buttons)
    const pace = element("div.pace", {}, this.counter, this.size, this.speed)
    this.chrome = element("div.timeline", {}, controls, this.track, pace, this.sentence)
  }

  mount(view) {
    if (this.chrome.parentNode !== view.shadow_el) view.shadow_el.append(this.chrome)
  }

  // A stretch per phase, with room for its name however few steps it has.
  reset() {
    const {steps} = this.stage.scene.story
    this.phases = []
    steps.forEach(({phase}, at) => {
      if (this.phases.at(-1)?.name !== phase) this.phases.push({name: phase, first: at})
      this.phases.at(-1).last = at
    })
    for (const phase of this.phases) {
      const count = phase.last - phase.first + 1
      phase.fill = element("i")
      const parts = [element("span", {}, phase.name), element("div.rail", {}, phase.fill)]
      phase.stretch = element("div.phase", {style: `flex-grow: ${(100 * count) / steps.length}`}, ...parts)
    }
    this.track.replaceChildren(...this.phases.map((phase) => phase.stretch))
  }

  paint() {
    const {at, last, step} = this.stage.scene
    for (const {first, last, stretch, fill} of this.phases) {
      fill.style.width = `${100 * clamp((at - first + 1) / (last - first + 1), 0, 1)}%`
      stretch.classList.toggle("current", first <= at && at <= last)
    }
    Object.assign(this.track, {ariaValueMax: last, ariaValueNow: at})
    this.counter.textContent = `${at} / ${last}`
    this.sentence.textContent = this.sentence.title = step.sentence
    this.playButton.disabled = last === 0
  }

  scrub(x) {
    if (!this.phases) return
    const edges = (phase) => phase.stretch.getBoundingClientRect()
    const phase = this.phases.find((phase) => x <= edges(phase).right) ?? this.phases.at(-1)
    const {left, width} = edges(phase)
    const count = phase.last - phase.first + 1
    this.stage.jump(phase.first + clamp(Math.floor(((x - left) / width) * count), 0, count - 1))
  }

  get stops() {
    const {steps} = this.stage.scene.story
    return [...steps.keys()].filter((at) => at === 0 || STEP_SIZES[this.size.value](steps[at], at, steps))
  }

  // The nearest of `stops` in a direction, or else that end of the timeline.
  next(direction, stops = this.stops) {
    const {at} = this.stage.scene
    return (direction > 0 ? stops.find((stop) => stop > at) : stops.findLast((stop) => stop < at)) ?? direction * Infinity
  }

  move(direction) {
    if (this.stage.scene) this.stage.jump(this.next(direction))
  }

  movePhase(direction) {
    const starts = this.phases.map((phase) => phase.first)
    this.stage.jump(this.next(direction, starts))
  }

  toggle() {
    const {scene} = this.stage
    if (this.timer !== null || !scene?.last) return this.pause()
    this.stage.seek(scene.at === scene.last ? 0 : this.next(1))
    setIcon(this.playButton, "pause", "Pause")
    this.sentence.ariaLive = "off"
    const wait = () => {
      if (scene.at === scene.last) return this.pause()
      const {stops} = this
      const delay = clamp(PACE.whole / stops.length, PACE.fastest, PACE.slowest) / this.speed.value
      const due = performance.now() + delay
      // Paced by frames: after a long one, a timer would leave the screen idle until its next refresh.
      const tick = () => {
        if (performance.now() < due) return (this.timer = requestAnimationFrame(tick))
        this.stage.seek(this.next(1, stops))
        wait()
      }
      this.timer = requestAnimationFrame(tick)
    }
    wait()
  }

  pause() {
    cancelAnimationFrame(this.timer)
    this.timer = null
    this.sentence.ariaLive = "polite"
    setIcon(this.playButton, "play", "Play")
  }
}
