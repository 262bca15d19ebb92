import {element, iconButton} from "../../../viz/js/dom.js"
import {messageLine, resize, setText, textField} from "./fields.js"

const SHOWN_DIGITS = 6
const KEY_STEPS = {ArrowUp: -1, ArrowDown: 1, Enter: 1}

// A number short of 1 never looks like 1.
function brief(value) {
  const rounded = Number(value.toPrecision(SHOWN_DIGITS))
  return String(rounded === 1 ? Number(value.toPrecision(15)) : rounded)
}

// One page of the selected variable's table. `act(action, details, line)` sends a request.
export class TableCard {
  constructor(act, longestPaste) {
    Object.assign(this, {act, longestPaste})
    this.title = element("h2")
    this.message = messageLine()
    this.range = element("span")
    const turn = (pages) => () => this.goTo(this.shown.rows[0].row + pages * this.shown.perPage)
    this.turns = [
      iconButton("start", "First page", () => this.goTo(0)),
      iconButton("back", "Previous page", turn(-1)),
      iconButton("forward", "Next page", turn(1)),
      iconButton("end", "Last page", () => this.goTo(this.shown.rowCount - 1)),
    ]
    this.pager = element("div.pager", {}, ...this.turns.slice(0, 2), this.range, ...this.turns.slice(2))
    this.head = element("tr")
    this.table = element("table")
    this.scroll = element("div.scroll", {}, this.table)
    const hint = element("footer", {}, "Type 0.25, 25% or 1/4. Paste a block from a spreadsheet into a cell, or a whole table with its labels.")
    this.root = element("section.card.table", {ariaLabel: "Table"}, element("header", {}, this.title, this.pager), this.message, this.scroll, hint)
  }

  goTo(row) {
    this.act("select", {variable: this.shown.variable, row}, this.message)
  }

  show({names, selected}) {
    const {variable, states, parents, rows, rowCount} = selected
    const given = parents.map((parent) => names[parent])
    const page = JSON.stringify([variable, rows[0].row, rows.length, states.length, parents])
    this.shown = selected
    if (page !== this.page) {
      this.page = page
      this.bodies = rows.map((_, at) => this.rowElements(at))
      this.table.replaceChildren(element("thead", {}, this.head), ...this.bodies.map(({body}) => body))
      this.scroll.scrollTo(0, 0)
    }
    this.title.textContent = this.title.title = `P(${names[variable]}${given.length ? ` | ${given.join(", ")}` : ""})`
    const headings = [...given, ...states]
    resize(this.head, headings.length, () => element("th", {scope: "col"})).forEach((cell, at) => {
      Object.assign(cell, {style: "", textContent: headings[at], title: headings[at], className: at < given.length ? "given" : "state"})
    })
    const [first, last] = [rows[0].row + 1, rows.at(-1).row + 1]
    this.pager.hidden = rows.length === rowCount
    this.range.textContent = `rows ${first.toLocaleString("en")} to ${last.toLocaleString("en")} of ${rowCount.toLocaleString("en")}`
    this.turns.forEach((button, at) => (button.disabled = at < 2 ? first === 1 : last === rowCount))
    rows.forEach((row, at) => this.showRow(row, this.bodies[at]))
    this.pinLabels()
  }

  // The parents' columns stay in view while a wide table scrolls, unless they would fill it.
  pinLabels() {
    const headings = [...this.head.querySelectorAll(".given")]
    const lefts = headings.reduce((sums, heading) => [...sums, sums.at(-1) + heading.offsetWidth], [0])
    const fits = lefts.at(-1) < 0.55 * this.scroll.clientWidth
    for (const labels of [headings, ...this.bodies.map(({labels}) => labels)]) {
      labels.forEach((label, at) => (label.style.left = fits ? `${lefts[at]}px` : ""))
    }
    this.scroll.style.scrollPaddingLeft = `${fits ? lefts.at(-1) : 0}px`
  }

  revealFault() {
    this.bodies.find(({faultRow}) => !faultRow.hidden)?.body.scrollIntoView({block: "center"})
  }

  rowElements(at) {
    const {variable, parents, states, rows} = this.shown
    const place = {variable, row: rows[at].row} // fixed now, since a cell is also left when its page is replaced
    const edit = (edit, details) => this.act("edit", {edit, ...place, ...details}, this.message)
    const labels = parents.map(() => element("th.given", {scope: "row"}))
    const cells = states.map((_, column) => this.cell(at, {...place, column}))
    const cause = element("span", {role: "alert"})
    const fill = element("button")
    fill.onclick = () => {
      const [column, rest] = this.shown.rows[at].fault.remainder
      edit("type_cell", {column, text: String(rest)})
    }
    const scale = element("button", {onclick: () => edit("scale_row")}, "Scale to 1")
    const revert = element("button", {onclick: () => edit("revert_row")}, "Revert")
    const mending = element("div", {}, cause, fill, scale, revert)
    const faultRow = element("tr.fault", {hidden: true}, element("td", {colSpan: labels.length + cells.length}, mending))
    const body = element("tbody", {}, element("tr", {}, ...labels, ...cells.map((cell) => element("td", {}, cell))), faultRow)
    return {body, labels, cells, faultRow, cause, fill, scale}
  }

  cell(at, place) {
    const input = textField({inputMode: "decimal"}, (text) => this.act("edit", {edit: "type_cell", ...place, text}, this.message))
    input.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_STEPS)) return
      event.preventDefault()
      this.bodies[at + KEY_STEPS[event.key]]?.cells[place.column].focus()
    })
    input.onpaste = (event) => {
      const text = event.clipboardData.getData("text/plain")
      if (!/[\s;]|,.*,|\..*,|,.*\./.test(text.trim())) return // one number
      event.preventDefault()
      input.isDirty = false
      if (text.length > this.longestPaste) return this.message.show({refused: `Nothing was pasted. The text is over the limit of ${this.longestPaste.toLocaleString("en")} characters.`})
      this.act("paste", {...place, text}, this.message)
    }
    return input
  }

  showRow({row, values, typed, fault}, {body, labels, cells, faultRow, cause, fill, scale}) {
    const {parentStates, states} = this.shown
    let rest = row
    const setting = []
    for (const own of parentStates.toReversed()) {
      setting.unshift(own[rest % own.length])
      rest = Math.floor(rest / own.length)
    }
    labels.forEach((label, at) => (label.textContent = label.title = setting[at]))
    body.classList.toggle("group", parentStates.length > 1 && row % parentStates.at(-1).length === 0)
    cells.forEach((cell, column) => {
      const isTyped = column in typed
      cell.show(typed[column] ?? brief(values[column]))
      cell.title = typed[column] ?? String(values[column])
      cell.ariaLabel = states[column] + (setting.length ? ` given ${setting.join(", ")}` : "")
      cell.ariaInvalid = Boolean(fault) && isTyped && (fault.column ?? column) === column
      cell.classList.toggle("zero", !isTyped && values[column] === 0)
      cell.style.setProperty("--share", `${isTyped ? 0 : 100 * Math.min(values[column], 1)}%`)
    })
    faultRow.hidden = !fault
    if (!fault) return
    setText(cause, fault.cause)
    fill.hidden = !fault.remainder
    if (fault.remainder) setText(fill, `Set ${states[fault.remainder[0]]} to ${brief(fault.remainder[1])}`)
    scale.hidden = fault.column !== null
  }
}
