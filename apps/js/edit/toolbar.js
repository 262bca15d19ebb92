import {element} from "../../../viz/js/dom.js"
import {connect} from "../connect.js"
import {dropDown} from "./fields.js"

export function render({model, el}) {
  const channel = connect(model)
  const command = (selector, label, title, action, details) =>
    element(selector, {title, disabled: true, onclick: () => channel.emit("command", {action, details})}, label)
  const undo = command("button", "Undo", "Ctrl-Z", "undo")
  const redo = command("button", "Redo", "Ctrl-Shift-Z", "redo")
  const use = command("button.primary", "Use in Explore", "Findings that still fit are kept", "use")
  const formats = model.formats.map(([title, ending]) => command("button", `${title} (${ending})`, "", "download", {ending}))
  const menu = element("div.menu", {popover: "auto", onclick: () => menu.hidePopover()}, ...formats)
  const save = element("button", {disabled: true}, "Download")
  dropDown(save, menu)
  channel.on("view", (view) => {
    undo.disabled = !view.canUndo
    redo.disabled = !view.canRedo
    for (const button of [use, save, ...formats]) button.disabled = !view.names.length
  })
  channel.emit("awake")
  el.replaceChildren(undo, redo, element("span.gap"), save, menu, use)
}
