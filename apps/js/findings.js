import {element, iconButton} from "../../viz/js/dom.js"
import {connect, follow} from "./connect.js"
import {GridEditor} from "./grid_editor.js"
import {RuleBox} from "./rule_box.js"

const GAC = "Generalised arc consistency (GAC) removes each state that no non-zero row of some table allows"

export function render({model, el}) {
  const channel = connect(model)
  const retract = (key) => () => model.send_msg({action: "retract", key})
  const scopes = new WeakMap()
  const row = ({text, sign, scope}, ...buttons) => {
    const item = element("li", {}, element("span.slot", {}, element(`i.sign.${sign}`)), element("span.text", {}, text), ...buttons)
    item.onpointerenter = () => channel.emit("mark", scope.length === 1 ? scope[0] : -1)
    item.onpointerleave = () => channel.emit("mark", -1)
    scopes.set(item, scope)
    return item
  }
  channel.on("marked", (variable) => {
    for (const item of el.querySelectorAll("li")) item.classList.toggle("marked", scopes.get(item)?.includes(variable) ?? false)
  })

  const grid = new GridEditor((variables, allowed) => model.send_msg({action: "grid", variables, allowed}))
  const moves = ["Undo", "Redo"].map((label) => {
    const action = label.toLowerCase()
    const button = iconButton(action, label, () => model.send_msg({action}))
    follow(model, "moves", () => (button.disabled = !model.moves[action]))
    return button
  })

  const list = element("ul.listed", {ariaLabel: "Findings"})
  const clear = element("button.quiet", {onclick: () => model.send_msg({action: "clear"})}, "Clear all")
  const example = element("p.aside")
  follow(model, "listed", () => {
    const rows = model.listed.map((entry) => {
      const edit = entry.allowed && iconButton("grid", `Edit ${entry.text}`, () => grid.open(...entry.scope))
      return row(entry, edit, iconButton("cross", `Retract ${entry.text}`, retract(entry.key)))
    })
    grid.setFindings(model.listed)
    list.replaceChildren(...rows)
    clear.hidden = list.hidden = !rows.length
    example.hidden = !list.hidden
  })

  const box = new RuleBox((text) => model.send_msg({action: "rule", text}))
  model.on("msg:custom", (answer) => box.answer(answer))
  follow(model, "stage", () => box.showStage(model.stage, () => model.send_msg({action: "cancel"})))
  follow(model, "vocabulary", () => {
    box.setNetwork(JSON.parse(model.vocabulary))
    grid.setNetwork(box.variables)
    if (!box.variables.length) return example.replaceChildren() // a large network's names come a little later
    const parts = [box.variables[0], box.variables.at(-1)].map(({spelling, states}) => `${spelling} = ${states[0].spelling}`)
    example.replaceChildren(model.invitation, element("code", {}, parts.join(" or ")))
  })
  channel.on("key", (event) => {
    if (event.key !== "/") return
    event.preventDefault()
    box.input.focus()
  })

  const alarm = (title, text, ...rest) => element("section.alarm", {role: "alert"}, element("h2", {}, title), element("p", {}, text), ...rest)
  const conflictSection = (parts) => {
    const words = [
      "The network gives every assignment a weight of zero, whatever the findings.",
      "This finding has probability zero.",
      "These findings cannot hold together.",
    ]
    const button = ({key, text}) => element("button", {onclick: retract(key), ariaLabel: `Retract ${text}`}, "Retract")
    const rows = parts.map((part) => row(part, button(part)))
    return alarm("Impossible", words[Math.min(parts.length, 2)], element("ul", {ariaLabel: "Conflict"}, ...rows))
  }
  const impliedSection = (entries, otherwise) => {
    const why = ({scope: [variable], text}) =>
      element("button.quiet", {onclick: () => channel.emit("why", variable), ariaLabel: `Why ${text}`}, "why")
    const rows = element("ul", {ariaLabel: "Implied"}, ...entries.map((entry) => row(entry, model.offers_why && why(entry))))
    const heading = element("header", {}, element("h2", {title: GAC}, "Implied"))
    return element("section.implied", {}, heading, entries.length ? rows : element("p.aside", {}, otherwise))
  }
  const consequences = element("div.consequences")
  const offer = (text, message) => element("button.offer", {onclick: () => model.send_msg(message)}, text)
  const estimateSection = ({words = "", figures = []}) => {
    const rows = figures.flatMap(([name, value, title]) => [element("dt", {title}, name), element("dd", {}, value)])
    const parts = [element("h2", {}, "Estimating by sampling"), words && element("p", {}, words), element("dl", {}, ...rows)]
    return element("section.alarm.sampling", {ariaLabel: "Sampling"}, ...parts, offer("Back to exact", {action: "estimate", wanted: false}))
  }
  follow(model, ["consequences", "estimating"], () => {
    const {conflict, tooLarge, estimate = {}, implied, otherwise} = model.consequences
    const offers = [
      !model.estimating && offer("Estimate by sampling", {action: "estimate", wanted: true}),
      model.offers_approximate && offer("Open in Approximate", {action: "approximate"}),
    ]
    const sections = [
      conflict && conflictSection(conflict),
      tooLarge && alarm("Too large", tooLarge, ...offers),
      model.estimating && estimateSection(estimate),
      implied && impliedSection(implied, otherwise),
    ]
    consequences.replaceChildren(...sections.filter(Boolean))
  })
  channel.on("busy", (isBusy) => consequences.classList.toggle("stale", isBusy))
  const heading = element("header", {}, element("h2", {}, "Findings"), clear, ...moves)
  const entry = element("div.entry", {}, box.root, grid.opener)
  el.replaceChildren(element("div.findings", {}, heading, example, list, entry, consequences), grid.root)
}
