import {element} from "../../../viz/js/dom.js"

// So that no line ends in the middle of "A = x" or "P(A | B, C)". A line may break after a bar, but for the word joiner.
export function unbroken(text) {
  return text.replace(/ ([=|<]) /g, "\u00a0$1\u00a0").replace(/P\([^()]{1,30}\)/g, (term) => term.replaceAll(" ", "\u00a0")).replaceAll("|\u00a0", "|\u2060\u00a0")
}

// In a paragraph, the author's words and the engine's figures take turns.
export function paragraphsOf(paragraphs = []) {
  return paragraphs.map((pieces) => element("p", {}, ...pieces.map((piece, at) => (at % 2 ? element("b", {}, piece) : unbroken(piece)))))
}

export function tableOf({caption, head, rows}) {
  const line = (tag) => (cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)))
  const table = element("table", {}, line("th")(head), ...rows.map(line("td")))
  return element("figure", {}, caption && element("figcaption", {}, caption), element("div.rows", {}, table))
}

export function settingOf({network, algorithm, findings, order}) {
  const chips = [network, algorithm].map((text) => element("span", {}, text))
  chips.push(...findings.map((text) => element("span.finding", {}, text)))
  const ordered = order.length > 1 && element("p", {}, "Eliminated first to last: ", element("b", {}, order.join(", ")))
  return element("div.setting", {}, ...chips, ordered)
}

export function verdictOf({right, yours, solution, reasons}) {
  const answer = (text) => element("b", {}, text)
  let [kind, ...words] = ["shown", "The answer: ", answer(solution)]
  if (right) [kind, ...words] = ["right", "✓ Right: ", answer(yours)]
  else if (yours !== null) [kind, ...words] = ["wrong", `✗ You said: ${yours}. The answer: `, answer(solution)]
  const lines = reasons.map((reason) => (typeof reason === "string" ? element("p", {}, reason) : tableOf(reason)))
  return element(`div.verdict.${kind}`, {role: "status", ariaLabel: "Verdict"}, element("h4", {}, ...words), ...lines)
}
