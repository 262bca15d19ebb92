import {element} from "../../../viz/js/dom.js"
import {connect, follow, showOrder} from "../connect.js"
import {AlgorithmTicks, card, field, runner} from "./shared.js"

export function render({model, el}) {
  connect(model).on("open", (bucket) => model.send_msg({action: "open", ...bucket}))
  const ticks = new AlgorithmTicks(model.choices, model.chosen.algorithms)
  const bound = element("input", {type: "number", min: 1, max: 100, required: true, value: model.chosen.iBound, disabled: !ticks.hasApproximate})
  ticks.root.onchange = bound.onchange = () => {
    bound.disabled = !ticks.hasApproximate
    if (bound.reportValidity()) model.send_msg({action: "choose", algorithms: ticks.ticked, i_bound: Number(bound.value)})
  }
  const order = element("select", {}, ...model.orders.map((value) => element("option", {value}, value)))
  order.onchange = () => model.send_msg({action: "order", name: order.value})
  follow(model, "chosen", () => showOrder(order, model.chosen.order))
  const fields = [field("i-bound", bound, "For WMB, DBE and NeuroBE"), field("Order", order)]
  const run = runner(model, "Run again", () => model.send_msg({action: "run"}))
  el.replaceChildren(card("Algorithms", [], element("div.form", {}, ticks.root, ...fields, run)))
  model.send_msg({action: "awake"})
}
