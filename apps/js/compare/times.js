import {segments} from "../../../viz/js/compare/marks.js"
import {element} from "../../../viz/js/dom.js"
import {algorithmCell, card, table} from "./shared.js"

export const span = (low, high) => `left: ${100 * low}%; width: ${100 * (high - low)}%;`

// The stages end to end, and under them the quartiles of their total. `longest` is the full width in seconds.
function timeBar({stages, quartiles}, longest) {
  const part = ({seconds, hint}, at) => element(`i.stage.stage-${at}`, {title: hint, style: `width: ${(100 * seconds) / longest}%`})
  const whisker = quartiles && element("i.whisker", {style: span(quartiles[0] / longest, quartiles[1] / longest)})
  return element("div.time", {}, ...stages.map(part), whisker)
}

export function resultsCard({rows, badge, answerName, stages}, scale, isShared) {
  const reach = (row) => Math.max(row.stages?.reduce((sum, {seconds}) => sum + seconds, 0) ?? 0, row.quartiles?.[1] ?? 0)
  const longest = Math.max(...rows.map(reach))
  const cell = (text, below) => element("td", {}, text, below && element("small", {}, below))
  const line = (row) => {
    const sizes = [cell(row.stored ?? "–"), cell(row.cells), cell(row.bytes)]
    if (row.status) {
      const status = element("td", {}, element("span.flag", {}, row.status))
      return element("tr", {}, algorithmCell(row), status, ...sizes, element("td.why", {colSpan: 2}, row.why))
    }
    const bar = element("td.bar", {}, timeBar(row, isShared ? longest : reach(row)))
    return element("tr", {}, algorithmCell(row), cell(row.answer, row.remark), ...sizes, cell(element("b", {title: row.spread}, row.time), row.spread), bar)
  }
  const explained = (text, title) => element("th", {title}, text)
  const headings = [
    "",
    answerName,
    explained("entries", "What the algorithm works through: cells, or non-zero tuples"),
    explained("cells", "The buckets' products as full tables"),
    explained("peak bytes", "The most held at once. A cell takes 8 bytes, and a tuple 16 or more"),
    explained("time", "The mean of the middle half of the runs, over their quartiles"),
    "",
  ]
  const verdict = badge && element(badge.agree ? "span.badge" : "span.flag", {title: badge.hint}, badge.text)
  const key = stages.map((name, at) => element("span", {}, element(`i.stage.stage-${at}`), name))
  const footer = element("footer", {}, ...key, element("span", {}, element("i.whisker"), "quartiles over the runs"))
  return card("Answers, sizes and times", [verdict, element("span.note"), scale], table(headings, rows.map(line)), footer)
}

// The switch between the time bars' scales. `choose` hears whether they share one.
export function scaleSwitch(choose) {
  return segments("Time bars", {shared: "One scale", own: "Each in full"}, (choice) => choose(choice === "shared"))
}
