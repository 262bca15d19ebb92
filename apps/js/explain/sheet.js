import {element} from "../../../viz/js/dom.js"
import {pager, whole} from "./tab.js"

const HEAVIEST = -1

// One page of a table; apps/explain/sheets.py describes the data. With `choose`, its cells are buttons.
export function sheetView(sheet, {turn, choose, chosen = -1, sign = ""}) {
  const {key, label, scope, across} = sheet
  const heading = (text, properties) => element("th", {scope: "col", title: text, ...properties}, text)
  const down = across.length ? scope.slice(0, -1) : scope
  const top = across.length
    ? [
        element("tr", {}, ...down.map((name) => heading(name, {rowSpan: 2})), heading(scope.at(-1), {colSpan: across.length, className: "over"})),
        element("tr", {}, ...across.map((state) => heading(state, {className: "number"}))),
      ]
    : [element("tr", {}, ...down.map((name) => heading(name)), heading("value", {className: "number"}))]

  const cellView = ({row, text, exact, goneAt}) => {
    const content = choose ? element("button", {onclick: () => choose(row), focusKey: `${key} ${row}`}, text) : text
    const cell = element("td.number", {title: exact, goneAt}, content)
    cell.classList.toggle("zero", text === "0")
    return cell
  }
  const lines = sheet.lines.map(({states, cells}) => {
    const names = states.map((state) => element("td", {title: state}, state))
    const line = element("tr", {goneAt: Math.max(...cells.map((cell) => cell.goneAt))}, ...names, ...cells.map(cellView))
    line.classList.toggle("source", sheet.marked.includes(cells[0].row))
    line.classList.toggle("chosen", chosen === cells[0].row)
    if (choose) for (const name of names) name.onclick = () => choose(cells[0].row)
    return line
  })

  const isHeaviest = sheet.start === HEAVIEST
  const flip = element("button.quiet", {onclick: () => turn(isHeaviest ? 0 : HEAVIEST), focusKey: `flip ${key}`}, isHeaviest ? "All rows" : "Heaviest")
  const place = isHeaviest ? element("span", {}, `The ${whole(lines.length)} heaviest rows`) : pager(label, sheet, turn)
  const table = element("table", {ariaLabel: label}, element("thead", {}, ...top), element("tbody", {}, ...lines))
  table.classList.toggle("list", !across.length)
  table.classList.toggle("choosable", Boolean(choose))
  return element(
    "section.sheet",
    {},
    element("h3", {}, sign && element("i", {}, sign), element("span", {}, label), element("small", {}, sheet.summary)),
    element("div.lines", {}, table),
    sheet.length > sheet.perPage && element("footer", {}, place, flip),
  )
}

// Strikes out what holds a state that has gone by this step.
export function strike(place, at) {
  for (const node of place.querySelectorAll("tbody tr, td.number")) node.classList.toggle("gone", node.goneAt <= at)
}
