import {Channel} from "../../viz/js/channel.js"
import {element} from "../../viz/js/dom.js"
import {stageText} from "./asking.js"
import {connect, follow} from "./connect.js"

const REST_MS = 120

export function render({model, el}) {
  const channel = connect(model)
  keepInStep(model, channel)
  channel.on("pick", (pick) => model.send_msg({action: "pick", ...pick}))

  const message = element("span")
  const bar = element("progress")
  const button = element("button")
  button.onclick = () => model.send_msg({action: model.report.stopped ? "refresh" : "cancel"})
  const notice = element("div.notice", {role: "status", ariaLabel: "Progress"}, message, bar, button)
  follow(model, "report", () => {
    const {stage, fraction, compiling, stopped, estimate} = model.report
    notice.hidden = !stage && !stopped
    channel.emit("busy", Boolean(stage))
    if (notice.hidden) return
    message.textContent = stopped ?? stageText(stage, compiling)
    if (estimate) message.append(element("small", {}, `log10 of the estimate so far: ${estimate}`))
    const label = stopped ? "Run again" : "Cancel"
    if (button.textContent !== label) button.textContent = label
    bar.hidden = Boolean(stopped)
    if (fraction > 0 && fraction < 1 && !compiling) bar.value = fraction
    else bar.removeAttribute("value")
  })
  el.replaceChildren(notice)
  model.send_msg({action: "refresh"})
}

// The stage goes where Python's cue or another stage of the family says. Only the user's own moves are passed on.
function keepInStep(model, channel) {
  const family = new Channel(`${model.family}:family`)
  channel.listeners.signal.addEventListener("abort", () => family.close())
  let [step, isLed, resting] = [null, false, null]
  const lead = (topic, detail) => {
    isLed = true
    channel.emit(topic, detail)
    isLed = false
  }
  const goTo = (wanted) => {
    clearTimeout(resting)
    step = wanted
    lead("seek", step ?? Infinity)
  }
  const show = (opening) => {
    lead("show", {picture: model.picture, story: model.story})
    if (opening !== null) goTo(opening)
  }
  model.on("story", () => show((step = null)))
  model.on("cue", () => model.cue.step !== step && goTo(model.cue.step))
  channel.on("awake", () => show(step))
  show(model.cue.step)

  channel.on("stepped", ({at, last}) => {
    const reached = at === last ? null : at
    if (isLed || reached === step) return
    step = reached
    family.emit("stepped", {from: channel, step})
    clearTimeout(resting)
    const cue = model.cue.number
    resting = setTimeout(() => model.send_msg({action: "step", step: reached, cue}), REST_MS)
  })
  channel.on("marked", (variable) => isLed || family.emit("marked", {from: channel, variable}))
  family.on("stepped", (moved) => moved.from === channel || goTo(moved.step))
  family.on("marked", ({from, variable}) => from === channel || lead("mark", variable))
}
