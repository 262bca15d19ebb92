import {download, element} from "../../../viz/js/dom.js"
import {follow} from "../connect.js"
import {AlgorithmTicks, card, field, runner} from "./shared.js"

// Each parameter's label, what an empty box stands for, and its meaning.
const HELD = {
  determinism: ["Determinism", "as it is", "The chance that a row of a table is made to allow one state alone"],
  constraints: ["Constraints", "0", "How many random binary constraints each query has"],
  looseness: ["Looseness", "0.5", "The chance that a constraint allows a pair of states"],
  observations: ["Observations", "0", "How many random observations each query has"],
  i_bound: ["i-bound", "default", "For the approximate algorithms"],
}

export function render({model, el}) {
  const select = (labels) => element("select", {}, ...Object.entries(labels).map(([value, label]) => element("option", {value}, label)))
  const network = select({alone: "this network", findings: "it, with my findings", random: "random networks"})
  const vary = select(Object.fromEntries(Object.keys(model.parameters).map((name) => [name, HELD[name][0].toLowerCase()])))
  const [values, queries] = [element("input"), element("input")]
  const held = Object.fromEntries(Object.entries(HELD).map(([name, [, placeholder]]) => [name, element("input", {placeholder})]))
  const texts = {network, vary, values, queries, ...held}
  const literal = element("input", {type: "checkbox"})
  const ticks = new AlgorithmTicks(model.choices)
  const enable = () => {
    for (const name in held) held[name].disabled = name === vary.value || (name === "i_bound" && !ticks.hasApproximate)
    held.constraints.placeholder = vary.value === "looseness" ? "10" : "0"
    held.determinism.placeholder = network.value === "random" ? "0.5" : HELD.determinism[1]
  }
  ticks.root.onchange = network.onchange = enable
  vary.onchange = () => {
    values.value = model.parameters[vary.value]
    if (vary.value === "i_bound" && !ticks.hasApproximate) ticks.ticked = ["wmb"]
    enable()
  }
  follow(model, "opened", () => {
    const {chosen} = model
    for (const name in texts) texts[name].value = chosen[name] ?? model.parameters[chosen.vary] // only `values` can be left out
    literal.checked = chosen.literal
    ticks.ticked = chosen.algorithms
    enable()
  })

  const send = (action) => () => {
    const typed = Object.entries(texts).map(([name, input]) => [name, input.value])
    model.send_msg({action, form: {...Object.fromEntries(typed), literal: literal.checked, algorithms: ticks.ticked}})
  }
  const save = element("button.quiet", {onclick: () => model.send_msg({action: "download"})}, "Download CSV")
  follow(model, "has_rows", () => (save.disabled = !model.has_rows))
  model.on("msg:custom", ({name, text}) => download(name, text))

  const blind = "As in the paper's text, without regard to the network. Many such queries are impossible"
  const form = element(
    "div.form",
    {},
    field("Draw on", network),
    field("Vary", vary),
    field("Values", values),
    field("Queries", queries, "How many random queries for each value"),
    element("h3", {}, "Held fixed"),
    ...Object.entries(HELD).map(([name, [label, , hint]]) => field(label, held[name], hint)),
    element("label.tick", {title: blind}, literal, "Draw findings blindly"),
    element("h3", {}, "Algorithms"),
    ticks.root,
  )
  form.onchange = send("fill")
  el.replaceChildren(element("div.side", {}, card("Sweep", [element("span.note"), save], form, runner(model, "Run sweep", send("run")))))
}
