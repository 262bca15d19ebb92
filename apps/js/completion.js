const MOST_SUGGESTIONS = 8
const RULE_WORDS = ["and", "or", "not", "in", "alldiff"].map((word) => ({name: word, spelling: word, kind: "word"}))
const TOKEN = /`(?:[^`]|``)*`?|'(?:[^']|'')*'?|"(?:[^"]|"")*"?|<->|->|[<>=!]=|[^\s=!<>(){},+*&|~`"≠-]+|\S/gu
const COMPARISONS = new Set(["=", "==", "!=", "≠", "<", "<=", ">", ">="])
const PUNCTUATION = /^[=!<>(){},+*&|~≠-]/

// What could go where the text ends: `start` is where the word being typed begins.
export function complete(text, variables) {
  const tokens = [...text.matchAll(TOKEN)]
  const last = tokens.at(-1)
  const isInWord = last && last.index + last[0].length === text.length && !PUNCTUATION.test(last[0])
  const word = isInWord ? tokens.pop()[0] : ""
  const before = tokens.map(([token]) => token)
  const named = (token) => variables.find(({name, spelling}) => token === spelling || token === `\`${name}\``)

  const brace = before.lastIndexOf("{")
  const isInSet = brace > before.lastIndexOf("}")
  let subject
  if (isInSet) subject = named(before[brace - (before[brace - 2] === "not" ? 3 : 2)])
  else if (COMPARISONS.has(before.at(-1))) subject = named(before.at(-2))
  const states = subject?.states.map((state) => ({...state, kind: "state"})) ?? []
  const others = isInSet || !word ? [] : [...variables.map((entry) => ({...entry, kind: "variable"})), ...RULE_WORDS]

  const typed = word.replace(/^[`'"]/, "").toLowerCase()
  const candidates = [...states, ...others]
  const starts = ({name}) => name.toLowerCase().startsWith(typed)
  const holds = (entry) => typed.length > 1 && !starts(entry) && entry.name.toLowerCase().includes(typed)
  const isFinished = candidates.some(({spelling}) => spelling === word)
  const found = isFinished ? [] : [...candidates.filter(starts), ...candidates.filter(holds)]
  return {start: text.length - word.length, suggestions: found.slice(0, MOST_SUGGESTIONS)}
}
