import {Channel} from "../../viz/js/channel.js"

const channels = new WeakMap()

// The app's channel, until the component leaves the page or is rendered again.
export function connect(model) {
  const channel = new Channel(model.channel)
  channels.get(model)?.close()
  channels.set(model, channel)
  model.on("remove", () => channel.close())
  return channel
}

// A heuristic is one of the picker's options. A list of variables gets one for as long as it is in use.
export function showOrder(picker, order) {
  picker.querySelector("[value=given]")?.remove()
  if (Array.isArray(order)) picker.add(new Option("as given", "given"))
  picker.value = Array.isArray(order) ? "given" : order
}

// Call `show` now, and whenever one of the named parameters changes.
export function follow(model, names, show) {
  model.on(names, show)
  show()
}
