import {element, iconButton} from "../../../viz/js/dom.js"
import {follow} from "../connect.js"
import {dropDown, messageLine} from "./fields.js"
import {Shelf} from "./shelf.js"

const AFTER_SAVING = {
  saved: {},
  forked: {warnings: ["Another tab changed this draft, so your version is now a draft of its own. Both are under Drafts."]},
  unsaved: {refused: "The browser's storage is full or switched off, so these edits would not survive a reload. Download the network, or delete other drafts."},
}

// Which draft is in hand, and the menu of the others. Taking one up never changes another.
export class Drafts {
  constructor(model, act, signal) {
    Object.assign(this, {model, act, shelf: new Shelf(), message: messageLine(), status: element("span.status")})
    this.menu = element("div.menu", {popover: "auto"})
    this.button = element("button", {}, "Drafts")
    dropDown(this.button, this.menu)
    this.menu.addEventListener("beforetoggle", ({newState}) => newState === "open" && this.fillMenu())
    window.addEventListener("beforeunload", (event) => this.shelf.unsaved && event.preventDefault(), {signal})
  }

  // A reload comes back to its draft. Otherwise the network that the user chose comes before older drafts.
  async start() {
    const {shelf, model} = this
    let {serial} = model.open_network
    const key = shelf.lastInHand ?? (model.open_network.isDefault ? shelf.list()[0]?.key : undefined)
    const restored = key ? await this.takeUp("restore", key) : {}
    const copied = restored.view ? restored : await this.takeUp("copy")
    if (!copied.view) await this.takeUp("new")
    this.message.show({refused: restored.refused, warnings: copied.refused ? [copied.refused] : []})
    follow(model, "open_network", () => {
      if (serial === model.open_network.serial) return
      serial = model.open_network.serial
      if (!shelf.unsaved) this.takeUp("copy")
    })
  }

  keep(text) {
    const outcome = this.shelf.save(text)
    if (outcome !== "saved" || !this.isForkTold) this.message.show(AFTER_SAVING[outcome])
    this.isForkTold = outcome === "forked" || (outcome === "saved" && this.isForkTold)
    this.status.textContent = outcome === "unsaved" ? "Not saved" : "Saved in this browser"
  }

  async takeUp(action, key) {
    const {shelf} = this
    if (shelf.unsaved && !confirm("The browser could not store your last edits. Leave them?")) return {}
    const text = key && shelf.read(key)
    const reply = await this.act(action, key ? {text} : {})
    if (reply.refused) {
      reply.refused += key ? " It is left as it was, under Drafts." : ""
      this.message.show(key ? reply : {warnings: [reply.refused]})
      return reply
    }
    const isPutAway = action === "copy" && shelf.key
    this.message.show({warnings: isPutAway ? ["Your earlier draft is kept under Drafts."] : []})
    this.isForkTold = false
    shelf.hold(key, text)
    this.status.textContent = key ? "Saved in this browser" : ""
    return reply
  }

  fillMenu() {
    const {shelf, menu} = this
    const item = (action, key, ...content) => {
      const onclick = () => {
        menu.hidePopover()
        this.takeUp(action, key)
      }
      return element("button", {onclick, ariaCurrent: Boolean(key) && key === shelf.key}, ...content)
    }
    const stored = shelf.list().map(({key, label: {name, detail}}) => {
      const remove = iconButton("cross", `Delete the draft ${name}`, () => this.remove(key, name))
      return element("div.draft", {}, item("restore", key, element("b", {}, name), element("small", {}, detail)), remove)
    })
    const none = element("p", {}, "A draft is saved here from its first edit.")
    menu.replaceChildren(item("copy", undefined, `Start from ${this.model.open_network.name}`), element("hr"), ...(stored.length ? stored : [none]))
  }

  remove(key, name) {
    if (!confirm(`Delete the draft ${name}? This cannot be undone.`)) return
    const isInHand = key === this.shelf.key
    this.shelf.remove(key)
    if (isInHand) this.status.textContent = "Not saved"
    else if (this.shelf.unsaved) this.keep(this.shelf.unsaved)
    this.fillMenu()
  }
}
