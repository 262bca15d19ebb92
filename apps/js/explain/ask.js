import {element, iconButton} from "../../../viz/js/dom.js"
import {RuleBox} from "../rule_box.js"
import {sheetView} from "./sheet.js"
import {Tab, hint, tickBox} from "./tab.js"

// Questions under the same findings. Each is asked again when the findings change.
export class AskTab extends Tab {
  constructor(panel) {
    super(panel, "Ask", "Ask, given the findings")
    const [wanted, label] = tickBox("Find it, and mark it on the network", () => this.askExplanation())
    this.wanted = wanted
    this.box = new RuleBox((text) => this.askRule(text), "Probability that", "Type a rule to ask about")
    this.adder = element("select", {ariaLabel: "Add to the joint", onchange: () => this.extendJoint(Number(this.adder.value))})
    this.chips = element("div.chips")
    this.explanation = element("div", {role: "status", ariaLabel: "Explanation"})
    this.chance = element("div", {role: "status", ariaLabel: "Probability"})
    this.joint = element("div")
    const section = (title, ...parts) => element("section.question", {}, element("h3", {}, title), ...parts)
    const sections = [
      section("Probability of a rule", this.box.root, this.chance),
      section("Most probable explanation", label, this.explanation),
      section("Joint posterior", this.chips, this.joint),
    ]
    this.root.append(element("div.scroll", {}, ...sections))
  }

  reset() {
    Object.assign(this, {variables: [], rule: ""})
    this.box.setNetwork([])
    for (const place of [this.adder, this.chance, this.explanation]) place.replaceChildren()
  }

  refresh() {
    if (!this.box.variables.length) this.panel.ask("vocabulary", {}, ({text}) => this.box.setNetwork(JSON.parse(text)))
    if (!this.adder.length) {
      const options = this.scene.picture.names.map((name, value) => element("option", {value}, name))
      this.adder.append(element("option", {value: "", hidden: true}, "Add a variable"), ...options)
    }
    this.chance.replaceChildren()
    if (this.rule) this.askRule(this.rule)
    this.askExplanation()
    this.setJoint(this.variables)
  }

  askRule(text) {
    this.panel.ask("rule", {text}, ({probability, error, position}) => {
      const isTyped = this.box.input.value.trim() === text
      this.box.answer({text, error, position})
      if (error && isTyped) return
      this.rule = text
      this.chance.replaceChildren(error ? element("p.fault", {}, error) : element("p.figure", {}, `P(${text} | e) = `, element("b", {}, probability)))
    })
  }

  askExplanation() {
    if (!this.wanted.checked) {
      this.panel.forget("explanation")
      this.panel.channel.emit("overlay", {explanation: null})
      return this.explanation.replaceChildren()
    }
    this.ask("explanation", {}, this.explanation, ({states, posterior}) => {
      this.panel.channel.emit("overlay", {explanation: states})
      const {picture, story} = this.scene
      const differs = (state, variable) => {
        const marginal = story.probabilities.slice(...picture.start.slice(variable, variable + 2))
        return marginal[state] < Math.max(...marginal) - 1e-9
      }
      const items = states.map((state, variable) => {
        const item = element("li", {}, `${picture.names[variable]} = ${picture.states[variable][state]}`)
        item.classList.toggle("differs", differs(state, variable))
        return this.marking(item, variable)
      })
      return [
        element("p.figure", {}, "P(explanation | e) = ", element("b", {}, posterior)),
        element("ul.states", {}, ...items),
        states.some(differs) && hint("Bold: not that variable’s likeliest state."),
      ]
    })
  }

  extendJoint(variable) {
    this.seeksJoint = true
    this.setJoint([...this.variables, variable])
  }

  settle(topic) {
    if (topic !== "joint" || !this.seeksJoint) return
    this.seeksJoint = false
    this.joint.parentNode.scrollIntoView({block: "nearest"})
  }

  setJoint(variables, start = null) {
    this.variables = [...new Set(variables)]
    const chips = this.variables.map((variable) => {
      const name = this.scene.picture.names[variable]
      const drop = () => this.setJoint(this.variables.filter((other) => other !== variable))
      return element("span.chip", {}, name, iconButton("cross", `Drop ${name}`, drop))
    })
    this.adder.value = ""
    for (const chip of this.chips.querySelectorAll(".chip")) chip.remove()
    if (!this.adder.parentNode) this.chips.append(this.adder)
    this.chips.prepend(...chips)
    if (!chips.length) {
      this.panel.forget("joint")
      return this.joint.replaceChildren()
    }
    const turn = (start) => this.setJoint(this.variables, start)
    this.ask("joint", {variables: this.variables, start}, this.joint, (sheet) => [sheetView(sheet, {turn})])
  }
}
