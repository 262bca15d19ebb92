import {segments} from "../../../viz/js/compare/marks.js"
import {follow} from "../connect.js"

export function render({model, el}) {
  const picker = segments("View", model.views, (name) => model.send_msg({action: "view", name}))
  follow(model, "view", () => [...picker.children].forEach((button) => (button.ariaPressed = button.value === model.view)))
  el.replaceChildren(picker)
}
