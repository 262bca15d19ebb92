import {element} from "../../../viz/js/dom.js"
import {Tab, hint, whole} from "./tab.js"

// The chain of removals behind a pruned or forced state. `state` is -1 for all that a variable has lost.
export class WhyTab extends Tab {
  constructor(panel) {
    super(panel, "Why", "Why")
    this.body = element("div.scroll")
    this.root.append(this.body)
  }

  reset() {
    this.asked = null
    this.body.ariaBusy = false
  }

  open(variable, state) {
    this.asked = {variable, state}
    this.panel.show(this)
  }

  refresh() {
    if (!this.asked) return this.body.replaceChildren(hint("Click a pruned or forced state on the network, or “why” under Implied."))
    this.ask("why", this.asked, this.body, (answer) => this.explain(answer))
  }

  step() {
    for (const link of this.body.querySelectorAll("li")) link.ariaCurrent = link.at === this.scene.at ? "step" : null
  }

  settle() {
    this.step()
  }

  explain({chain, findings}) {
    const {story, picture} = this.scene
    const {variable, state} = this.asked
    const links = chain.map((link) => ({...story.steps[link.at], ...link}))
    this.panel.channel.emit("overlay", {chain: links.length ? links : null})
    const name = picture.names[variable]
    const subject = state < 0 ? name : `${name} = ${picture.states[variable][state]}`
    if (!links.length) return [hint(`${subject} is neither pruned nor forced now.`)]
    const isGone = story.removedAt[picture.start[variable] + state] <= this.scene.last
    const question = state < 0 ? `How ${name} lost states` : `${subject} is ${isGone ? "gone" : "forced"}`
    const grounds = findings.length ? ["It rests on ", element("b", {}, findings.join("; ")), "."] : ["It rests on zeros in the tables alone."]
    const steps = `${whole(links.length)} step${links.length === 1 ? "" : "s"}.`
    return [element("h3.question", {}, question), hint(`${steps} `, ...grounds), element("ol.chain", {ariaLabel: "Chain"}, ...links.map((link, place) => this.link(link, place)))]
  }

  link({at, sentence, variable, phase, check}, place) {
    const {channel, tables} = this.panel
    const go = () => channel.emit("seek", at)
    const inspect = () => {
      go()
      tables.open({removal: at})
    }
    const item = element(
      "li",
      {at},
      element(phase === "Observe" ? "span.node.given" : "span.node", {}, String(place + 1)),
      element("button.link", {onclick: go, title: `Go to step ${at}`}, sentence),
      check >= 0 && element("button.quiet", {onclick: inspect, title: "Show the table at this step"}, "table"),
    )
    return this.marking(item, variable)
  }
}
