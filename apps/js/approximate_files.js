import {download, element} from "../../viz/js/dom.js"
import {follow} from "./connect.js"
import {asker} from "./asking.js"
import {upload} from "./upload_pieces.js"

export function render({model, el}) {
  const ask = asker(model)
  const save = element("button", {title: "Download this run, with its network and findings"}, "Save run")
  const tell = ({refused}) => refused && ask("refuse", {reason: refused})
  save.onclick = async () => {
    const {name, data, refused} = await ask("save")
    if (data) download(name, Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0)))
    tell({refused})
  }
  const chooser = element("input", {type: "file", hidden: true})
  const open = element("button", {title: "Open a saved run", onclick: () => chooser.click()}, "Open run")

  let opening = Promise.resolve()
  chooser.onchange = () => {
    const files = [...chooser.files]
    chooser.value = ""
    if (files.length) opening = opening.then(() => upload(files, ask, model.limit)).then(tell)
  }

  follow(model, "state", () => {
    save.disabled = !model.state.canSave
    open.disabled = model.state.canOpen === false
  })
  el.replaceChildren(element("div.files", {}, save, open, chooser))
}
