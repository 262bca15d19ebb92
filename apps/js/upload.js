import {element, iconButton} from "../../viz/js/dom.js"
import {connect} from "./connect.js"
import {asker, stageText} from "./asking.js"
import {upload} from "./upload_pieces.js"

const GOOD_NEWS_MS = 6000

export function render({model, el}) {
  const [channel, ask] = [connect(model), asker(model)]
  const notice = element("div.notice", {popover: "manual", role: "status", ariaLabel: "Notice"})
  let [timer, cancelShown] = [null, null]
  const tell = ({refused, told = [], warnings = [], offer, isBusy, stage, cancel}) => {
    clearTimeout(timer)
    cancelShown = cancel
    const lines = [
      refused && element("p.refused", {}, refused),
      ...told.map((text) => element("p", {}, text)),
      ...warnings.map((text) => element("p.warning", {}, text)),
      stage && element("p", {}, `${stageText(stage)} `, element("button", {onclick: cancel}, "Cancel")),
      offer && element("p", {}, `${offer} `, element("button", {onclick: () => ask("apply").then(tell)}, "Apply")),
    ].filter(Boolean)
    notice.replaceChildren(element("div", {}, ...lines), iconButton("cross", "Dismiss", () => tell({})))
    notice.classList.toggle("bad", Boolean(refused))
    notice.togglePopover(lines.length > 0)
    if (!refused && !warnings.length && !offer && !isBusy) timer = setTimeout(() => notice.togglePopover(false), GOOD_NEWS_MS)
  }
  channel.on("notice", tell)
  channel.on("working", ({stage, cancel}) => (stage ? tell({stage, cancel, isBusy: true}) : cancel === cancelShown && tell({})))

  let opening = Promise.resolve()
  const open = (files) => {
    if (!files.length) return
    opening = opening.then(async () => {
      const reply = await upload(files, ask, model.limit, (text) => tell({told: [text], isBusy: true}))
      tell(reply.refused ? {...reply, told: ["Nothing was opened. The network and its findings are as they were."]} : reply)
    })
  }
  const chooser = element("input", {type: "file", multiple: true, hidden: true, ariaLabel: "Files to open"})
  chooser.onchange = () => {
    open([...chooser.files])
    chooser.value = ""
  }
  const takes = `${model.formats}; gzipped too; up to ${model.limit >> 20} MiB`
  const title = `Open a scenario, or a network with its evidence and order files, or drop them on the page.\n${takes}.`
  const invitation = [element("h2", {}, "Drop a scenario, or a network with its evidence and order files"), element("p", {}, takes)]
  const veil = element("div.veil", {popover: "manual"}, element("div", {}, ...invitation))
  hearDrops(model, channel.listeners.signal, veil, open)
  el.replaceChildren(element("button.open", {title, onclick: () => chooser.click()}, "Open"), chooser, notice, veil)
}

// In a notebook, only drops on this app are its own.
function hearDrops(model, signal, veil, open) {
  const isInApp = (event) => event.composedPath().some((node) => node.classList?.contains(`bucketscope-${model.channel}`))
  const hear = (type, handle) => {
    const listener = (event) => {
      if (!event.dataTransfer?.types.includes("Files") || !(model.fills_page || isInApp(event))) return
      event.preventDefault()
      event.stopPropagation()
      handle(event)
    }
    window.addEventListener(type, listener, {signal, capture: true})
  }
  hear("dragover", () => veil.togglePopover(true))
  hear("dragleave", () => veil.togglePopover(false))
  hear("drop", (event) => {
    veil.togglePopover(false)
    open([...event.dataTransfer.files])
  })
}
