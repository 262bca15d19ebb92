import {download, element} from "../../../viz/js/dom.js"
import {connect} from "../connect.js"
import {asker} from "../asking.js"
import {dropDown} from "../edit/fields.js"
import {Keeper} from "./keeper.js"

export function render({model, el}) {
  const [channel, ask] = [connect(model), asker(model)]
  const keeper = new Keeper(model, channel, ask)
  const status = element("p.status", {role: "status", ariaLabel: "Sharing"})
  const field = element("input", {readOnly: true, ariaLabel: "Link", onfocus: () => field.select()})
  const copy = element("button.primary", {onclick: async () => (status.textContent = await copied(field))}, "Copy link")
  const row = element("div.link", {}, field, copy)
  const about = element("p")
  const save = element("button", {}, "Download scenario")
  save.onclick = async () => {
    status.textContent = "Writing the file…"
    const {name, text, refused} = await ask("file", keeper.view)
    if (text) download(name, text)
    status.textContent = refused ?? `Downloaded ${name}.`
  }
  const file = element("div.file", {}, element("p", {}, "A readable JSON file. Open it here, or drop it on the page."), save)
  const menu = element("div.menu", {popover: "auto", role: "dialog", ariaLabel: "Share this view"}, element("h2", {}, "Share this view"), row, about, element("hr"), file, status)

  const fill = () => {
    const {link = "", words} = linkOffer(model, keeper.fragment)
    if (field.value !== link) status.textContent = ""
    field.value = link
    row.hidden = !link
    save.classList.toggle("primary", !link)
    about.textContent = words
  }
  menu.addEventListener("beforetoggle", ({newState}) => {
    status.textContent = ""
    if (newState === "open") fill()
  })
  const refill = () => menu.matches(":popover-open") && fill()
  model.on(["model_part", "query_part", "is_unpackable", "is_settled"], refill)
  channel.on("stepped", refill)
  const button = element("button.share", {title: "A link or a file that reopens this view"}, "Share")
  dropDown(button, menu)
  el.replaceChildren(button, menu)
}

function linkOffer({owns_address, is_unpackable, longest, screen}, fragment) {
  const figure = (number) => number.toLocaleString("en")
  if (!owns_address) return {words: "A link needs a page of its own, as the bucketscope command serves. Share the file instead."}
  if (is_unpackable) return {words: `This is far too large for a link, which holds ${figure(longest)} characters. Share the file instead.`}
  if (!fragment) return {words: "Making the link…"}
  if (fragment.length > longest) {
    return {words: `Too large for a link: it needs ${figure(fragment.length)} characters, and the limit is ${figure(longest)}. Share the file instead.`}
  }
  const lesson = screen === "learn" && new URLSearchParams(location.search).get("lesson")
  const isLocal = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)
  if (lesson === "own") return {words: "A link cannot carry a lesson of your own. Hand out its file, from Download under the lesson."}
  const holds = lesson && lesson !== "practice" ? "The link opens this lesson, without your answers." : "The link holds the model, findings, step and layout."
  return {
    link: `${location.origin}${location.pathname}${lesson ? `?${new URLSearchParams({lesson})}` : ""}#${fragment}`,
    words: `${holds}${isLocal ? ` It opens on any computer that runs bucketscope at ${location.host}.` : ""}`,
  }
}

// A page served over plain http has no `navigator.clipboard`.
async function copied(field) {
  try {
    await navigator.clipboard.writeText(field.value)
  } catch {
    field.focus()
    field.select()
    if (!document.execCommand("copy")) return "The browser will not copy for this page. The link is selected: press Ctrl-C."
  }
  return "Link copied."
}
