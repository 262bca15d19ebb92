import {element} from "../../viz/js/dom.js"
import {stageText} from "./asking.js"
import {connect, follow} from "./connect.js"

const STAGE_TEXTS = ["story", "measured", "detail", "overall"]
const SLIDE_MS = 80
const MOST = {seed: 2 ** 31 - 1, passes: 10_000, seconds: 86_400, tuples: 100_000_000}

export function render({model, el}) {
  const channel = connect(model)
  const send = (action, details) => model.send_msg({action, ...details})
  const show = () => channel.emit("show", Object.fromEntries(STAGE_TEXTS.map((name) => [name, model[name]])))
  // The texts of one update arrive one by one, and only make sense together.
  follow(model, STAGE_TEXTS, () => setTimeout(show))
  channel.on("awake", show)
  channel.on("select", (bucket) => send("select", {bucket}))
  channel.on("make exact", (bucket) => send("make_exact", {bucket}))
  channel.on("recall", (key) => send("recall", {key}))
  channel.on("weigh", (by_mass) => send("weigh", {by_mass}))

  const settings = new Settings(model, (name, value) => send("choose", {name, value}))
  const findings = element("span.aside")
  const exact = element("span")
  const undo = element("button.quiet", {onclick: () => send("approximate_all")}, "Undo")
  const madeExact = element("p.row", {}, exact, undo)
  const run = element("button.run", {onclick: () => send(model.status.isRunning ? "cancel" : "run")})
  const [bar, done, left, stage] = [element("progress"), element("span"), element("span"), element("p.stage")]
  const progress = element("div", {role: "status", ariaLabel: "Run progress"}, bar, element("p.row", {}, done, left))
  const notice = element("p.notice", {role: "status", ariaLabel: "Run message"})

  follow(model, ["form", "status"], () => {
    const {form, status} = model
    const isRunning = Boolean(status.isRunning)
    settings.show(form, isRunning)
    const listed = form.findings ?? []
    findings.textContent = listed.length ? `with ${listed.length} finding${listed.length > 1 ? "s" : ""}` : "no findings"
    findings.title = [...listed, "Findings are set in Explore."].join("\n")
    madeExact.hidden = !form.madeExact
    exact.textContent = `Exact: ${form.madeExact}`
    undo.disabled = isRunning
    const label = isRunning ? "Cancel" : "Run"
    if (run.textContent !== label) run.textContent = label
    run.classList.toggle("stop", isRunning)
    run.disabled = !isRunning && (!form.cost || Boolean(form.excess))
    progress.hidden = !isRunning
    bar.value = status.fraction ?? 0
    done.textContent = status.done
    left.textContent = status.left
    stage.hidden = !status.stage
    stage.textContent = status.stage && stageText(status.stage)
    const excess = form.excess ? {text: `${form.excess} Lower the i-bound.`, kind: "fault"} : {}
    const {text, kind} = status.notice?.text ? status.notice : excess
    Object.assign(notice, {hidden: !text, textContent: text})
    notice.classList.toggle("fault", kind === "fault")
  })
  const heading = element("header", {}, element("h2", {}, "Plan"), findings)
  const running = element("section", {}, madeExact, run, progress, stage, notice)
  el.replaceChildren(element("div.plan", {}, heading, settings.root, running))
  if (!model.story) send("refresh")
}

class Settings {
  constructor(model, choose) {
    this.fields = {}
    const field = (name, made, read) => {
      made.oninput = () => (this.typing = made)
      made.onblur = () => (this.typing = null)
      made.onchange = () => {
        this.typing = null
        if (made.reportValidity()) choose(name, read(made))
      }
      return (this.fields[name] = made)
    }
    const tick = (name, text, title = "") =>
      element("label.tick", {title}, field(name, element("input", {type: "checkbox"}), (box) => box.checked), text)
    const row = (text, control) => element("label.row", {}, text, control)
    const whole = (name) => field(name, element("input", {type: "number", min: 0, max: MOST[name], required: true}), (box) => box.valueAsNumber)
    // Left empty, the algorithm decides.
    const optional = (name, title) =>
      field(name, element("input", {type: "number", min: 1, max: MOST[name], placeholder: "auto", title}), (box) => (box.value ? box.valueAsNumber : null))

    this.bound = element("b")
    this.slider = element("input", {type: "range", min: 1, ariaLabel: "i-bound"})
    // On release the position goes at once, so that it is there before a click on Run.
    this.slider.onchange = () => {
      clearTimeout(this.sliding)
      this.sliding = null
      if (this.slider.valueAsNumber !== (this.asked ?? model.form.i_bound)) choose("i_bound", (this.asked = this.slider.valueAsNumber))
    }
    this.slider.oninput = () => {
      this.bound.textContent = this.slider.value
      this.sliding ??= setTimeout(this.slider.onchange, SLIDE_MS)
    }
    this.cost = element("dl", {ariaLabel: "Cost"})
    this.automatic = element("option", {value: "auto"})
    const presets = element("select", {}, this.automatic, ...model.presets.map((value) => element("option", {value}, value)))
    this.only = new Map([
      [row("Preset", field("preset", presets, (list) => list.value)), ["dbe", "neurobe"]],
      ...Object.entries(model.switches).map(([name, text]) => [tick(name, text, "With all three off, NeuroBE is DBE"), ["neurobe"]]),
      [row("Passes", whole("passes")), ["wmb"]],
      [tick("auto_bound", "Automatic i-bound", "The algorithm sizes its WMB guide from the model and the budget"), ["sampled"]],
      [row("Seconds", optional("seconds", "The time budget. A run ends sooner once its interval is narrow.")), ["sampled"]],
      [row("Tuples", optional("tuples", "The length K of the list of tuples")), ["sampled", "neurobe-guided"]],
    ])
    const measure = tick("bucket_errors", "Measure errors", "This takes time beyond the estimate, which is not counted as the run's")
    this.measureText = measure.lastChild
    this.root = element(
      "fieldset",
      {},
      element("section", {}, element("p.row.bound", {title: "A bucket of more variables than this is wide"}, "i-bound", this.bound), this.slider, this.cost),
      element("section", {}, ...this.only.keys(), row("Seed", whole("seed")), measure),
    )
  }

  show(form, isRunning) {
    this.root.disabled = isRunning || !form.cost
    for (const [part, algorithms] of this.only) part.hidden = !algorithms.includes(form.algorithm)
    this.measureText.textContent = form.algorithm === "sampled" ? "Measure the guide" : "Measure errors"
    const text = JSON.stringify([form, isRunning])
    if (text === this.shown) return
    this.shown = text
    for (const [name, field] of Object.entries(this.fields)) {
      // The plan for an earlier choice may arrive while a number is half typed.
      if (field !== this.typing) field[field.type === "checkbox" ? "checked" : "value"] = form[name] ?? ""
    }
    this.automatic.textContent = form.fitting ? `auto: ${form.fitting}` : "auto"
    this.cost.replaceChildren(...(form.cost ?? []).flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]))
    // An answer to an earlier position must not pull the slider back.
    if (form.i_bound === this.asked || !form.cost || isRunning) this.asked = null
    if (this.sliding || this.asked) return
    this.slider.max = form.most ?? 1
    this.slider.value = this.bound.textContent = form.i_bound ?? ""
  }
}
