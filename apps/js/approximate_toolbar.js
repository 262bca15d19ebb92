import {download, element} from "../../viz/js/dom.js"
import {follow} from "./connect.js"

const PIECE_BYTES = 2 ** 19

export function render({model, el}) {
  const buttons = model.algorithms.map(({name, label, hint}) =>
    element("button", {title: hint, value: name, onclick: () => model.send_msg({action: "algorithm", name})}, label),
  )
  const readout = element("div.readout", {role: "status", ariaLabel: "Estimate"})
  const save = element("button.file", {title: "Download this run, with its network and findings"}, "Save run")
  save.onclick = () => model.send_msg({action: "save"})
  const chooser = element("input", {type: "file", hidden: true})
  const open = element("button.file", {title: "Open a saved run", onclick: () => chooser.click()}, "Open run")

  let file = null
  const sendFrom = (offset) => {
    const reader = new FileReader()
    const send = (piece) => model.send_msg({action: "upload", name: file.name, size: file.size, offset, piece})
    reader.onloadend = () => send(reader.result?.split(",")[1] ?? "")
    reader.readAsDataURL(file.slice(offset, offset + PIECE_BYTES))
  }
  chooser.onchange = () => {
    ;[file] = chooser.files
    chooser.value = ""
    if (file) sendFrom(0)
  }
  model.on("msg:custom", ({received, name, data}) => {
    if (received) return sendFrom(received)
    download(name, Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0)))
  })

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
