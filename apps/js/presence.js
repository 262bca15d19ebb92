import {connect} from "./connect.js"

const MOVING_MS = 1000

export function render({model, el}) {
  const channel = connect(model)
  model.send_msg({action: "ready"})
  reportRemoval(model)
  if (model.cookie) document.cookie = `${model.cookie}; path=/; SameSite=Lax`

  // The display is the layout that holds this part, which has a shadow root of its own.
  const displayOf = (event) => event.composedPath().find((node) => node === el.getRootNode().host?.getRootNode().host)
  const options = {signal: channel.listeners.signal, capture: true}
  const takeFocus = (event) => {
    const display = displayOf(event)
    if (!display) return
    // JupyterLab leaves keys alone inside an element marked so. It cannot see past the outermost shadow root.
    event.target.dataset.lmSuppressShortcuts = "true"
    if (model.hears_keys) Object.assign(display, {tabIndex: -1}).style.outline = "none"
  }
  const hear = (event) => {
    const [target] = event.composedPath()
    const isChord = event.ctrlKey || event.metaKey || event.altKey
    const isTaken = target.matches("input, select, [data-own-arrows] *") || (event.key === " " && target.matches("button"))
    if (displayOf(event) && !isChord && !isTaken) channel.emit("key", event)
  }
  document.addEventListener("pointerdown", takeFocus, options)
  document.addEventListener("focusin", takeFocus, options)
  if (model.hears_keys) window.addEventListener("keydown", hear, options)
}

// Panel releases an output when its JupyterLab extension sends this message, but pyviz_comms 3.0.6 never does.
function reportRemoval(model) {
  const id = model.root_id
  const comm = window.PyViz?.kernels[id]?.connectToComm("hv-extension-comm")
  if (!comm) return
  comm.open()
  // The output stays if only this part of it was removed, and comes back if its cell was being moved.
  const report = () => id in window.PyViz.kernels || comm.send({event_type: "delete", id})
  model.on("remove", () => setTimeout(report, MOVING_MS))
}
