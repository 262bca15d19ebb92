import {markOf} from "../../../viz/js/compare/marks.js"
import {element} from "../../../viz/js/dom.js"
import {stageText} from "../asking.js"
import {connect, follow} from "../connect.js"

// Hand each story to the charts and to `show`. Returns the channel.
export function followStory(model, show) {
  const channel = connect(model)
  const tell = () => {
    const story = JSON.parse(model.story)
    channel.emit("show", story)
    show(story)
  }
  follow(model, "story", tell)
  channel.on("awake", tell)
  return channel
}

export function card(title, extras, ...content) {
  return element("section.card", {ariaLabel: title}, element("header", {}, element("h2", {}, title), ...extras), ...content)
}

export function table(headings, rows) {
  const head = element("tr", {}, ...headings.map((heading) => (heading instanceof Node ? heading : element("th", {}, heading))))
  return element("div.scroll", {}, element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows)))
}

export function algorithmCell(series) {
  return element("th.algorithm", {scope: "row"}, markOf(series), series.title)
}

export function field(label, control, hint = "") {
  control.ariaLabel = label
  return element("label.field", {title: hint}, label, control)
}

// A tick box per algorithm. Those with short names share rows.
export class AlgorithmTicks {
  constructor(choices) {
    this.choices = choices
    this.boxes = choices.map(({name}) => element("input", {type: "checkbox", value: name}))
    const tick = (choice, at) => element(choice.title.includes(" ") || choice.name === "auto" ? "label.wide" : "label", {}, this.boxes[at], markOf(choice), choice.title)
    this.root = element("div.ticks", {}, ...choices.map(tick))
  }

  get ticked() {
    return this.boxes.filter((box) => box.checked).map((box) => box.value)
  }

  set ticked(names) {
    for (const box of this.boxes) box.checked = names.includes(box.value)
  }

  get hasApproximate() {
    return this.choices.some((choice, at) => choice.isApproximate && this.boxes[at].checked)
  }

  get hasTrained() {
    return this.choices.some((choice, at) => choice.isTrained && this.boxes[at].checked)
  }
}

// One button that starts or cancels, under the job's progress or the reason why it stopped.
export function runner(model, label, start) {
  const [message, bar, button] = [element("p"), element("progress"), element("button.run")]
  button.onclick = () => (model.report.stage ? model.send_msg({action: "cancel"}) : start())
  follow(model, "report", () => {
    const {stage, fraction, compiling, stopped} = model.report
    message.textContent = stopped ?? (stage ? stageText(stage, compiling) : "")
    message.classList.toggle("stopped", Boolean(stopped))
    const text = stage ? "Cancel" : label
    if (button.textContent !== text) button.textContent = text
    button.classList.toggle("stop", Boolean(stage))
    bar.style.visibility = stage ? "" : "hidden"
    if (fraction > 0) bar.value = fraction
    else bar.removeAttribute("value")
  })
  return element("div.runner", {}, element("div", {role: "status", ariaLabel: "Progress"}, message, bar), button)
}
