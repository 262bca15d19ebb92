import {element} from "../../../viz/js/dom.js"

// Elements are kept from one reply to the next, since replacing one would swallow a click or a keystroke.
export function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastChild.remove()
  while (parent.children.length < count) parent.append(make(parent.children.length))
  return [...parent.children]
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text
}

// An input that calls `commit` on Enter or on leaving it. Escape brings back what `show` last gave it.
export function textField(properties, commit) {
  const input = element("input", {spellcheck: false, autocomplete: "off", ...properties})
  let [shown, waiting] = ["", 0]
  input.isDirty = false
  input.show = (text) => {
    shown = text
    if (input.isDirty || waiting || input.value === text) return
    input.value = text
    if (input.matches(":focus")) input.select()
  }
  const finish = async () => {
    if (!input.isDirty) return
    input.isDirty = false
    waiting++
    await commit(input.value)
    waiting--
    input.show(shown)
  }
  input.addEventListener("input", () => (input.isDirty = true))
  input.addEventListener("focus", () => input.select())
  input.addEventListener("blur", finish)
  input.addEventListener("keydown", ({key}) => {
    if (key === "Enter") finish()
    if (key !== "Escape") return
    input.isDirty = false
    input.show(shown)
  })
  return input
}

// A line that shows a reply's refusal or warnings, and is hidden when it has neither.
export function messageLine() {
  const line = element("p.message", {role: "alert", hidden: true})
  line.show = ({refused, warnings = []} = {}) => {
    line.textContent = [refused, ...warnings].filter(Boolean).join(" ")
    line.hidden = !line.textContent
    line.classList.toggle("refused", Boolean(refused))
  }
  return line
}

// Opens `menu` under `button`, without leaving the window.
export function dropDown(button, menu) {
  button.popoverTargetElement = menu
  menu.addEventListener("beforetoggle", () => {
    const {right, bottom} = button.getBoundingClientRect()
    const zoom = menu.parentElement.currentCSSZoom ?? 1
    menu.style.inset = `${bottom / zoom + 4}px ${(document.documentElement.clientWidth - right) / zoom}px auto auto`
  })
}
