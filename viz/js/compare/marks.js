import {element} from "../dom.js"

// Bokeh's markers as CSS outlines, each with the size at which it looks as heavy as a circle.
export const MARKS = {
  circle: ["circle()", 1],
  square: ["inset(8%)", 0.9],
  triangle: ["polygon(50% 4%, 100% 92%, 0 92%)", 1.15],
  diamond: ["polygon(50% 0, 88% 50%, 50% 100%, 12% 50%)", 1.35],
  star: ["polygon(50% 0, 63% 35%, 100% 37%, 71% 60%, 81% 96%, 50% 75%, 19% 96%, 29% 60%, 0 37%, 37% 35%)", 1.35],
  inverted_triangle: ["polygon(0 8%, 100% 8%, 50% 96%)", 1.15],
  hex: ["polygon(25% 7%, 75% 7%, 100% 50%, 75% 93%, 25% 93%, 0 50%)", 1.1],
  plus: ["polygon(33% 0, 67% 0, 67% 33%, 100% 33%, 100% 67%, 67% 67%, 67% 100%, 33% 100%, 33% 67%, 0 67%, 0 33%, 33% 33%)", 1.1],
  square_pin: ["polygon(0 0, 50% 20%, 100% 0, 80% 50%, 100% 100%, 50% 80%, 0 100%, 20% 50%)", 1],
  triangle_pin: ["polygon(50% 0, 64% 54%, 100% 92%, 50% 76%, 0 92%, 36% 54%)", 1.15],
  x: ["polygon(14% 0, 50% 36%, 86% 0, 100% 14%, 64% 50%, 100% 86%, 86% 100%, 50% 64%, 14% 100%, 0 86%, 36% 50%, 0 14%)", 1.1],
  asterisk: ["polygon(50% 0, 55% 38%, 85% 15%, 62% 45%, 100% 50%, 62% 55%, 85% 85%, 55% 62%, 50% 100%, 45% 62%, 15% 85%, 38% 55%, 0 50%, 38% 45%, 15% 15%, 45% 38%)", 1.3],
}

export function markOf({colour, shape}) {
  return element(`i.mark.${shape}`, {style: `background: ${colour}; clip-path: ${MARKS[shape][0]}`})
}

// A row for a figure's layer of marks. `hollow` is the colour inside a hollow one.
export function drawnMark({colour, shape}, x, y, size, hollow) {
  return {x, y, shape, size: size * MARKS[shape][1], stroke: colour, fill: hollow || colour}
}

export function tipLine(series, text, isPointed = false) {
  return element(isPointed ? "p.line.pointed" : "p.line", {}, markOf(series), series.title, element("b", {}, text))
}

// Buttons of which one is pressed. `choices` maps each value to its label.
export function segments(label, choices, choose) {
  const buttons = Object.entries(choices).map(([value, text], place) => {
    const onclick = () => {
      buttons.forEach((button) => (button.ariaPressed = button.value === value))
      choose(value)
    }
    return element("button", {value, onclick, ariaPressed: place === 0}, text)
  })
  return element("div.segments", {role: "group", ariaLabel: label}, ...buttons)
}
