import {element, iconButton, setIcon} from "../../../viz/js/dom.js"
import {messageLine, resize, textField} from "./fields.js"

// The selected variable's name, states and parents. `act(action, details, line)` sends a request.
export class VariableCard {
  constructor(act, addArc) {
    this.message = messageLine()
    this.edit = (edit, details) => act("edit", {edit, variable: this.shown.variable, ...details}, this.message)
    this.removeParent = (at) => act("edit", {edit: "remove_arc", parent: this.shown.parents[at], child: this.shown.variable}, this.message)
    this.name = textField({className: "title", ariaLabel: "Variable name"}, (name) => this.edit("rename_variable", {name}))
    const remove = element("button.quiet", {onclick: () => this.edit("delete_variable")}, "Delete variable")
    this.states = element("span.chips")
    this.parents = element("span.chips")
    const addState = element("button.add", {}, "Add state")
    addState.onclick = async () => (await this.edit("add_state")).refused || this.states.lastChild.firstChild.focus()
    this.picker = element("select.add", {ariaLabel: "Add parent"})
    this.picker.onchange = () => {
      addArc(Number(this.picker.value), this.shown.variable)
      this.picker.value = ""
    }
    const line = (label, ...content) => [element("h3", {}, label), element("div.wrap", {}, ...content)]
    const form = element("div.form", {}, ...line("States", this.states, addState), ...line("Parents", this.parents, this.picker))
    this.root = element("section.card.variable", {ariaLabel: "Variable"}, element("header", {}, this.name, remove), this.message, form)
  }

  show({names, selected}) {
    const {variable, states, parents} = (this.shown = selected)
    this.name.show(names[variable])
    resize(this.states, states.length, (state) => this.stateChip(state)).forEach(({children: [input, cross]}, state) => {
      input.show(states[state])
      setIcon(cross, "cross", `Delete the state ${states[state]}`)
    })
    const parentChip = (at) => element("span.chip.parent", {}, element("span"), iconButton("cross", "", () => this.removeParent(at)))
    resize(this.parents, parents.length, parentChip).forEach(({children: [label, cross]}, at) => {
      label.textContent = label.title = names[parents[at]]
      setIcon(cross, "cross", `Remove the parent ${names[parents[at]]}`)
    })
    const others = [...names.entries()].filter(([other]) => other !== variable && !parents.includes(other))
    const choices = JSON.stringify(others)
    if (choices === this.choices) return
    this.choices = choices
    this.picker.replaceChildren(element("option", {value: "", hidden: true}, "Add parent"))
    for (const [value, name] of others) this.picker.append(element("option", {value}, name))
    this.picker.disabled = !others.length
  }

  stateChip(state) {
    const input = textField({ariaLabel: `State ${state + 1}`}, (name) => this.edit("rename_state", {state, name}))
    return element("span.chip", {}, input, iconButton("cross", "", () => this.edit("delete_state", {state})))
  }
}
