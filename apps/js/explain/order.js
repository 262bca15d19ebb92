import {element} from "../../../viz/js/dom.js"
import {Tab, hint, tickBox} from "./tab.js"

// The heuristics side by side, and a draft order whose cost is shown before it runs.
// `first` is null for the query's own order, or the variables that the draft starts with.
export class OrderTab extends Tab {
  constructor(panel) {
    super(panel, "Order", "Order, eliminated first to last")
    const [showsGraph, label] = tickBox("Moral graph and fill edges", () => this.askGraph())
    this.showsGraph = showsGraph
    this.heuristics = element("div")
    this.draft = element("div.draft")
    this.root.append(element("div.scroll.order", {}, element("div", {}, this.heuristics, label), this.draft))
  }

  reset() {
    for (const place of [this.heuristics, this.draft]) place.replaceChildren()
  }

  refresh() {
    this.ask("heuristics", {}, this.heuristics, (answer) => [this.comparison(answer)])
    this.askGraph()
    this.propose(null, 0)
  }

  askGraph() {
    const show = (graph) => this.panel.channel.emit("overlay", {graph})
    if (this.showsGraph.checked) return this.panel.ask("graph", {}, (graph) => show(graph.error ? null : graph))
    this.panel.forget("graph")
    show(null)
  }

  comparison({rows, chosen}) {
    const head = ["Heuristic", "Width", "Largest", "Cells"].map((text, place) => element(place ? "th.number" : "th", {scope: "col"}, text))
    const lines = rows.map(({name, width, largest, total}) => {
      const choose = () => this.panel.model.send_msg({action: "heuristic", name})
      const button = element("button", {onclick: choose, ariaPressed: name === chosen, focusKey: name}, name)
      const figures = [String(width), largest.short, total.short].map((text) => element("td.number", {}, text))
      return element(name === chosen ? "tr.chosen" : "tr", {}, element("td", {}, button), ...figures)
    })
    return element("table.heuristics", {ariaLabel: "Heuristics"}, element("thead", {}, element("tr", {}, ...head)), element("tbody", {}, ...lines))
  }

  // `picked` counts the variables chosen one by one, after which the next pick goes.
  propose(first, picked) {
    Object.assign(this, {first, picked})
    this.ask("draft", {first}, this.draft, (answer) => {
      if (!first) this.current = answer
      this.variables = answer.rows.map((row) => row.variable)
      return [this.cost(answer), hint("Drag a row, or pick the next variable. Keys: Alt ↑ ↓ to move, Enter to pick."), this.list(answer)]
    })
  }

  cost({width, total}) {
    const figure = (name, now, before) => element("span", {}, `${name} `, now !== before && `${before} → `, element("b", {}, now))
    const {current, panel, variables} = this
    const figures = [figure("width", String(width), String(current.width)), figure("cells", total.short, current.total.short)]
    const run = () => panel.model.send_msg({action: "order", variables, edition: panel.model.edition})
    const buttons = [element("button.quiet", {onclick: () => this.propose(null, 0)}, "Reset"), element("button.primary", {onclick: run}, "Run")]
    return element("div.cost", {}, element("div", {role: "status", ariaLabel: "Cost"}, ...figures), ...(this.first ? buttons : []))
  }

  // The list is changed here too, so that a second move before the answer builds on the first.
  move(variable, to) {
    if (to < 0 || to >= this.variables.length) return
    this.variables = this.variables.filter((other) => other !== variable).toSpliced(to, 0, variable)
    this.propose(this.variables, 0)
  }

  pick(variable) {
    const picks = [...new Set([...(this.first ?? []).slice(0, this.picked), variable])]
    this.propose(picks, picks.length)
  }

  list({rows, largest}) {
    const items = rows.map(({variable, cells, scope}, place) => {
      const name = this.scene.picture.names[variable]
      const bar = element("span.size", {}, cells && element("i", {style: `width: ${(100 * cells.log10) / largest.log10}%`}))
      const pick = element("button.quiet", {onclick: () => this.pick(variable), ariaLabel: `Eliminate ${name} next`, tabIndex: -1}, "next")
      const item = element(
        place < this.picked ? "li.picked" : "li",
        {draggable: true, tabIndex: place ? -1 : 0, focusKey: `row ${variable}`, title: cells ? [name, ...scope].join(", ") : `${name} has one state left, so no bucket`},
        element("span.name", {}, name),
        bar,
        element("span.number", {}, cells?.short ?? "fixed"),
        pick,
      )
      this.listen(item, variable, place)
      return this.marking(item, variable)
    })
    return element("div", {}, element("ol.variables", {ariaLabel: "Variables, eliminated first to last"}, ...items), hint("Bars are cells, on a log10 scale."))
  }

  listen(item, variable, place) {
    item.ondragstart = (event) => {
      this.dragged = {variable, place}
      event.dataTransfer.setData("text/plain", this.scene.picture.names[variable])
    }
    item.ondragend = () => (this.dragged = null)
    item.ondragover = (event) => {
      if (!this.dragged) return
      event.preventDefault()
      item.dataset.drop = this.dragged.place < place ? "after" : "before"
    }
    item.ondragleave = () => delete item.dataset.drop
    item.ondrop = (event) => {
      event.preventDefault()
      this.move(this.dragged.variable, place)
    }
    item.onkeydown = (event) => {
      const by = {ArrowUp: -1, ArrowDown: 1}[event.key]
      if (event.key === "Enter") this.pick(variable)
      else if (by && event.altKey) this.move(variable, this.variables.indexOf(variable) + by)
      else if (by) item.parentNode.children[place + by]?.focus()
      else return
      event.preventDefault()
    }
  }
}
