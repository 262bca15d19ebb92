import {element} from "../../viz/js/dom.js"
import {stageText} from "./asking.js"
import {complete} from "./completion.js"

// Twice the limit of a rule, so that a longer paste is refused in words and does not close the connection.
const MOST_CHARACTERS = 200_000

const ECHO_REACH = 60

// The field for a rule, with its suggestions and its error. The text stays until the rule is accepted.
export class RuleBox {
  constructor(submit, ariaLabel = "Rule", placeholder = "Type a rule") {
    this.variables = []
    this.input = element("input", {role: "combobox", ariaLabel, placeholder, autocomplete: "off", maxLength: MOST_CHARACTERS})
    this.input.spellcheck = false
    this.list = element("ul.suggestions", {role: "listbox"})
    this.error = element("div.fault", {role: "alert", hidden: true})
    this.stage = element("div.working", {role: "status", hidden: true}, element("span"), element("button", {}, "Cancel"))
    this.root = element("div.rule-box", {}, this.input, this.list, this.stage, this.error)
    this.input.oninput = () => {
      this.error.hidden = true
      this.suggest()
    }
    this.input.onblur = () => this.close()
    this.input.onkeydown = (event) => this.press(event, submit)
    this.close()
  }

  setNetwork(variables) {
    this.variables = variables
    this.error.hidden = true
  }

  showStage(stage, cancel) {
    const [words, button] = this.stage.children
    this.stage.hidden = !stage
    words.textContent = stage && stageText(stage)
    button.onclick = cancel
  }

  press(event, submit) {
    if (event.isComposing) return
    const count = this.suggestions.length
    const {key} = event
    if (count && key === "ArrowDown") this.highlight((this.chosen + 1) % count)
    else if (count && key === "ArrowUp") this.highlight((Math.max(this.chosen, 0) + count - 1) % count)
    else if (count && key === "Tab" && !event.shiftKey) this.accept(Math.max(this.chosen, 0))
    else if (key === "Enter" && this.chosen >= 0) this.accept(this.chosen)
    else if (key === "Enter" && this.input.value.trim()) {
      this.close()
      submit(this.input.value.trim())
    } else if (key === "Escape") count ? this.close() : this.input.blur()
    else return
    event.preventDefault()
  }

  suggest() {
    Object.assign(this, complete(this.input.value.slice(0, this.input.selectionStart), this.variables))
    const options = this.suggestions.map(({name, kind}, place) => {
      const option = element("li", {role: "option"}, element("span", {}, name), element("small", {}, kind))
      option.onmousedown = (event) => {
        event.preventDefault() // keep the focus in the field
        this.accept(place)
      }
      return option
    })
    this.list.replaceChildren(...options)
    this.highlight(-1)
  }

  highlight(place) {
    this.chosen = place
    this.list.hidden = !this.suggestions.length
    this.input.ariaExpanded = !this.list.hidden
    ;[...this.list.children].forEach((option, index) => (option.ariaSelected = index === place))
  }

  close() {
    this.suggestions = []
    this.highlight(-1)
  }

  accept(place) {
    this.input.setRangeText(`${this.suggestions[place].spelling} `, this.start, this.input.selectionStart, "end")
    this.close()
  }

  // `position` counts characters as Python does, in code points.
  answer({text, error, position}) {
    if (this.input.value.trim() !== text) return
    this.error.hidden = !error
    if (!error) return void (this.input.value = "")
    this.error.replaceChildren(element("p", {}, error))
    if (position === null) return
    const letters = [...text]
    const [before, rest] = [letters.slice(0, position).join(""), letters.slice(position).join("")]
    const fault = rest.match(/^([\p{L}\p{N}_]+|.)/u)?.[0] ?? ""
    const after = rest.slice(fault.length, fault.length + ECHO_REACH)
    this.error.prepend(element("code", {}, before.slice(-ECHO_REACH), element("mark", {}, fault || " "), after))
    const caret = this.input.value.indexOf(text) + before.length
    this.input.setSelectionRange(caret, caret + fault.length)
  }
}
