import {element, iconButton} from "../../viz/js/dom.js"

const MOST_GRID_CELLS = 10_000
const GRID_MOVES = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]}

// Constrains two variables by toggling the pairs of states that are allowed. Each toggle applies at once.
export class GridEditor {
  constructor(submit) {
    this.submit = submit
    this.opener = iconButton("grid", "Constrain two variables in a grid", () => (this.root.hidden ? this.open() : this.close()))
    this.pickers = ["Rows", "Columns"].map((ariaLabel) => element("select", {ariaLabel, onchange: () => this.draw()}))
    const labels = this.pickers.map((picker) => element("label", {}, picker.ariaLabel, picker))
    this.cells = element("div.cells")
    this.cells.dataset.ownArrows = ""
    this.note = element("p.aside")
    const heading = element("header", {}, element("h2", {}, "Allowed pairs"), iconButton("cross", "Close the grid", () => this.close()))
    const parts = [heading, element("div.pair", {}, ...labels), this.cells, this.note]
    this.root = element("div.grid-editor", {role: "dialog", ariaLabel: "Allowed pairs", hidden: true}, ...parts)
    this.root.addEventListener("keydown", (event) => event.key === "Escape" && this.close())
  }

  setNetwork(variables) {
    this.variables = variables
    this.root.hidden = true
    for (const picker of this.pickers) picker.replaceChildren()
  }

  // The cells are kept, so that an answer arriving cannot swallow the next click or the focus.
  setFindings(findings) {
    this.findings = findings
    if (!this.root.hidden) this.tick()
  }

  open(...pair) {
    this.pickers.forEach((picker, place) => {
      if (!picker.length) {
        picker.append(...this.variables.map(({name}) => element("option", {}, name)))
        picker.selectedIndex = Math.min(place, picker.length - 1)
      }
      picker.selectedIndex = pair[place] ?? picker.selectedIndex
    })
    this.root.hidden = false
    this.draw()
    this.pickers[0].focus()
  }

  close() {
    this.root.hidden = true
    this.opener.focus()
  }

  draw() {
    const [down, across] = (this.pair = this.pickers.map((picker) => this.variables[picker.selectedIndex]))
    const isLarge = down.states.length * across.states.length > MOST_GRID_CELLS
    const refusal = down === across ? "Choose two different variables." : isLarge && `A grid has at most ${MOST_GRID_CELLS.toLocaleString("en")} cells. Type a rule instead.`
    this.note.textContent = refusal || "Click a pair to forbid it, and again to allow it."
    this.buttons = refusal ? [] : down.states.map((one, i) => across.states.map((other, j) => this.cell(one, other, i, j)))
    const heading = (scope) => ({name}) => element("th", {scope, title: name}, name)
    const lines = this.buttons.map((line, i) => element("tr", {}, heading("row")(down.states[i]), ...line.map((button) => element("td", {}, button))))
    const top = element("tr", {}, element("td"), ...across.states.map(heading("col")))
    this.cells.replaceChildren(refusal ? "" : element("table", {}, top, ...lines))
    this.tick()
  }

  cell(one, other, i, j) {
    const [down, across] = this.pair
    const button = element("button", {role: "checkbox", ariaLabel: `${down.name} = ${one.name}, ${across.name} = ${other.name}`, tabIndex: i + j ? -1 : 0})
    button.onclick = () => {
      this.set(button, button.ariaChecked !== "true")
      this.submit([down.name, across.name], this.buttons.map((line) => line.map((cell) => cell.ariaChecked === "true")))
    }
    button.onkeydown = (event) => {
      if (!(event.key in GRID_MOVES)) return
      event.preventDefault()
      const [di, dj] = GRID_MOVES[event.key]
      this.buttons[i + di]?.[j + dj]?.focus()
    }
    return button
  }

  tick() {
    const pair = this.pickers.map((picker) => picker.selectedIndex)
    const found = this.findings.find(({allowed, scope}) => allowed && pair.every((variable) => scope.includes(variable)))
    const allows = (i, j) => !found || (found.scope[0] === pair[0] ? found.allowed[i][j] : found.allowed[j][i])
    this.buttons.forEach((line, i) => line.forEach((button, j) => this.set(button, allows(i, j))))
  }

  set(button, isAllowed) {
    if (button.ariaChecked === String(isAllowed)) return
    button.ariaChecked = isAllowed
    button.textContent = isAllowed ? "1" : "0"
  }
}
