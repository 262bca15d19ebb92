import {download, element} from "../../viz/js/dom.js"
import {follow} from "./connect.js"
import {asker} from "./edit/asking.js"
import {upload} from "./upload_pieces.js"

export function render({model, el}) {
  const ask = asker(model)
  const buttons = model.algorithms.map(({name, label, hint}) =>
    element("button", {title: hint, value: name, onclick: () => ask("algorithm", {name})}, label),
  )
  const readout = element("div.readout", {role: "status", ariaLabel: "Estimate"})
  const save = element("button.file", {title: "Download this run, with its network and findings"}, "Save run")
  const tell = ({refused}) => refused && ask("refuse", {reason: refused})
  save.onclick = async () => {
    const {name, data, refused} = await ask("save")
    if (data) download(name, Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0)))
    tell({refused})
  }
  const chooser = element("input", {type: "file", hidden: true})
  const open = element("button.file", {title: "Open a saved run", onclick: () => chooser.click()}, "Open run")

  let opening = Promise.resolve()
  chooser.onchange = () => {
    const files = [...chooser.files]
    chooser.value = ""
    if (files.length) opening = opening.then(() => upload(files, ask, model.limit)).then(tell)
  }

  follow(model, "state", () => {
    const {algorithm, isRunning = false, readout: figures = []} = model.state
    for (const button of buttons) Object.assign(button, {ariaPressed: button.value === algorithm, disabled: isRunning})
    readout.replaceChildren(...figures.map(([name, value]) => element("span", {}, `${name} `, element("b", {}, value))))
    save.disabled = !figures.length
    open.disabled = isRunning
  })
  const segments = element("div.segments", {role: "group", ariaLabel: "Approximate algorithm"}, ...buttons)
  el.replaceChildren(segments, readout, element("div.files", {}, save, open, chooser))
}
