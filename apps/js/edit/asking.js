// Returns `ask(action, details)`, which promises the server's reply. Requests go one at a time, in order.
export function asker(model) {
  let [last, deliver] = [Promise.resolve(), null]
  model.on("msg:custom", (reply) => deliver?.(reply))
  const send = (action, details) =>
    new Promise((resolve) => {
      deliver = resolve
      model.send_msg({action, details})
    })
  return (action, details = {}) => (last = last.then(() => send(action, details)))
}
