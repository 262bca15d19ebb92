import {element} from "../../../viz/js/dom.js"
import {follow} from "../connect.js"
import {card} from "./shared.js"

const SEND_MS = 60

export function render({model, el}) {
  const [inputs, outputs] = [{}, {}]
  const slider = ([name, [label, meaning, min, max, step]]) => {
    inputs[name] = element("input", {type: "range", min, max, step, ariaLabel: name, oninput: () => slide(name)})
    outputs[name] = element("b")
    const title = element("p", {}, element("var", {}, name), element("span", {}, label), outputs[name])
    return element("div.slider", {}, title, inputs[name], element("small", {}, meaning))
  }
  let timer = null
  const send = () => {
    timer = null
    model.send_msg({action: "slide", values: Object.fromEntries(Object.entries(inputs).map(([name, input]) => [name, Number(input.value)]))})
  }
  // k stays under n: whichever is moved pushes the other.
  const slide = (moved) => {
    const [n, k] = [Number(inputs.n.value), Number(inputs.k.value)]
    if (k >= n && moved === "k") inputs.n.value = k + 1
    else if (k >= n) inputs.k.value = n - 1
    for (const name in inputs) outputs[name].textContent = inputs[name].value
    timer ??= setTimeout(send, SEND_MS)
  }
  const fill = (values) => {
    for (const name in inputs) inputs[name].value = outputs[name].textContent = values[name]
  }
  const restore = () => {
    fill(model.defaults)
    slide()
  }
  const reset = element("button.quiet", {onclick: restore, title: "Go back to the settings of the paper's Figure 7"}, "Reset to Figure 7")
  const sliders = element("div.form.sliders", {}, ...Object.entries(model.sliders).map(slider))
  follow(model, "opened", () => fill(model.chosen))
  el.replaceChildren(element("div.side", {}, card("Parameters", [element("span.note"), reset], sliders)))
}
