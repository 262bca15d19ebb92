import {element} from "../../../viz/js/dom.js"
import {algorithmCell, card, followStory, table} from "./shared.js"

function tallyCell({answered, error, others, hint}) {
  const flags = others.map((text) => element("span.flag", {}, text))
  return element("td", {title: hint}, answered || (!others.length && "–"), ...flags, error && element("small", {}, error))
}

export function render({model, el}) {
  followStory(model, ({rows, axis, values, caption, warning}) => {
    const line = (row) => element("tr", {}, algorithmCell(row), ...row.cells.map(tallyCell))
    const tally = rows ? table([axis, ...values], rows.map(line)) : element("p.aside", {}, "Each query is counted here as answered, too large, impossible or failed.")
    const extras = [warning && element("span.flag", {}, warning), element("span.note", {title: caption ?? ""}, caption)]
    el.replaceChildren(element("div.tally", {}, card("Queries", extras, tally)))
  })
}
