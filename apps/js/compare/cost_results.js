import {element} from "../../../viz/js/dom.js"
import {algorithmCell, card, followStory, table} from "./shared.js"

export function render({model, el}) {
  followStory(model, ({heading, rows, facts}) => {
    const line = (row) => element("tr", {}, algorithmCell(row), element("td", {}, row.cost), element("td", {}, row.ratio))
    const costs = card(heading, [], table(["", "expected cost", "Elim-Bel's cost over it"], rows.map(line)))
    const reading = card("What the model says", [], ...facts.map((fact) => element("p.fact", {}, fact)))
    el.replaceChildren(element("div.pair.even", {}, costs, reading))
  })
}
