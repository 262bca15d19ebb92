import {Channel} from "../../viz/js/channel.js"

// Returns `ask(action, details)`, which promises the server's reply. Requests go one at a time, in order.
// A slow one is shown in the page's notice, with a Cancel button.
export function asker(model) {
  const page = new Channel(model.channel.split(":")[0]) // a screen's channel is named after its page's
  let [last, deliver] = [Promise.resolve(), null]
  model.on("msg:custom", (reply) => deliver?.(reply))
  const cancel = () => model.send_msg({action: "cancel"})
  model.on("stage", () => page.emit("working", {stage: model.stage, cancel}))
  const send = (action, details) =>
    new Promise((resolve) => {
      deliver = resolve
      model.send_msg({action, details})
    })
  return (action, details = {}) => (last = last.then(() => send(action, details)))
}

export function stageText(stage, isCompiling = false) {
  return isCompiling ? "Compiling for this first use, which takes about 20 s." : `${stage[0].toUpperCase()}${stage.slice(1)}…`
}
