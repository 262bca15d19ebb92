import {element, iconButton} from "../../../viz/js/dom.js"

// One tab of the panel. `refresh` runs when it opens and with each new answer, and `step` with each step.
// A subclass fills `root`, and forgets its choices in `reset` when the network changes.
export class Tab {
  constructor(panel, name, title) {
    Object.assign(this, {panel, name, title})
    this.root = element("div.tab")
  }

  get scene() {
    return this.panel.scene
  }

  reset() {}

  step() {}

  // Called with the topic, once the server's answer is on the page.
  settle() {}

  // Shows the answer, or else its error, in `place`.
  ask(topic, details, place, show) {
    place.ariaBusy = true
    this.panel.ask(topic, details, (answer) => {
      place.ariaBusy = false
      refill(place, ...(answer.error ? [element("p.fault", {role: "alert"}, answer.error)] : show(answer)))
    })
  }

  // Pointing at `node` marks a variable in every pane.
  marking(node, variable) {
    node.onpointerenter = () => this.panel.channel.emit("mark", variable)
    node.onpointerleave = () => this.panel.channel.emit("mark", -1)
    return node
  }
}

// Replaces the children, and gives the focus to the new control with the same `focusKey` as the old.
export function refill(place, ...children) {
  const focused = place.getRootNode().activeElement
  const key = place.contains(focused) && focused.focusKey
  place.replaceChildren(...children.filter(Boolean))
  if (key) [...place.querySelectorAll("button, input, select, li")].find((node) => node.focusKey === key)?.focus()
}

export function hint(...words) {
  return element("p.hint", {}, ...words)
}

export function tickBox(label, onchange, checked = false) {
  const box = element("input", {type: "checkbox", checked, onchange})
  return [box, element("label.tick", {}, box, label)]
}

export function whole(number) {
  return number.toLocaleString("en")
}

export function pager(what, {start, length, perPage}, turn) {
  if (length <= perPage) return null
  const button = (icon, label, to, disabled) =>
    Object.assign(iconButton(icon, `${label} page of ${what}`, () => turn(to)), {disabled, focusKey: `${label} ${what}`})
  const isLast = start + perPage >= length
  return element(
    "span.pager",
    {},
    button("start", "First", 0, !start),
    button("back", "Previous", Math.max(start - perPage, 0), !start),
    element("span", {}, `${whole(start + 1)}–${whole(Math.min(start + perPage, length))} of ${whole(length)}`),
    button("forward", "Next", start + perPage, isLast),
    button("end", "Last", Math.floor((length - 1) / perPage) * perPage, isLast),
  )
}
