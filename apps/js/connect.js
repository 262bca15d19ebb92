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

// Call `show` now, and whenever one of the named parameters changes.
export function follow(model, names, show) {
  model.on(names, show)
  show()
}
