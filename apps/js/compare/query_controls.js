import {element} from "../../../viz/js/dom.js"
import {connect, follow, showOrder} from "../connect.js"
import {AlgorithmTicks, card, field, runner} from "./shared.js"

export function render({model, el}) {
  connect(model).on("open", (bucket) => model.send_msg({action: "open", ...bucket}))
  const ticks = new AlgorithmTicks(model.choices)
  const bound = element("input", {type: "number", min: 1, max: 100, required: true})
  const quick = element("input", {type: "checkbox"})
  const training = element("label.tick", {title: "The quick preset: much sooner, and less accurate"}, quick, "Train quickly")
  const enable = () => {
    bound.disabled = !ticks.hasApproximate
    training.style.display = ticks.hasTrained ? "" : "none"
  }
  follow(model, "opened", () => {
    ticks.ticked = model.chosen.algorithms
    bound.value = model.chosen.i_bound
    quick.checked = model.chosen.quick
    enable()
  })
  ticks.root.onchange = bound.onchange = quick.onchange = () => {
    enable()
    if (bound.reportValidity()) model.send_msg({action: "choose", algorithms: ticks.ticked, i_bound: Number(bound.value), quick: quick.checked})
  }
  const order = element("select", {}, ...model.orders.map((value) => element("option", {value}, value)))
  order.onchange = () => model.send_msg({action: "order", name: order.value})
  follow(model, "order", () => showOrder(order, model.order))
  const fields = [field("i-bound", bound, "For the approximate algorithms"), field("Order", order)]
  const run = runner(model, "Run again", () => model.send_msg({action: "run"}))
  el.replaceChildren(card("Algorithms", [], element("div.form", {}, ticks.root, training, ...fields, run)))
  model.send_msg({action: "awake"})
}
