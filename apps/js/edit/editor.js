import {Channel} from "../../../viz/js/channel.js"
import {download, element} from "../../../viz/js/dom.js"
import {connect} from "../connect.js"
import {asker} from "../asking.js"
import {Drafts} from "./drafts.js"
import {messageLine, resize, textField} from "./fields.js"
import {GraphPicture} from "./graph.js"
import {counted} from "./shelf.js"
import {TableCard} from "./table.js"
import {VariableCard} from "./variable.js"

const FIRST_STEPS = [
  "Add variables, and name them and their states.",
  "Drag from a parent to its child to add an arc.",
  "Type each table, or paste it from a spreadsheet.",
  "Use the network in Explore, or download it.",
]

export function render({model, el}) {
  el.replaceChildren(new Editor(model).root)
}

class Editor {
  waiting = 0

  constructor(model) {
    this.channel = connect(model)
    this.ask = asker(model)
    this.page = new Channel(model.page_channel)
    const [act, {signal}] = [this.act.bind(this), this.channel.listeners]
    this.message = messageLine()
    const edit = (edit, details) => act("edit", {edit, ...details}, this.message)
    const addArc = (parent, child) => edit("add_arc", {parent, child})
    const removeArc = (parent, child) => edit("remove_arc", {parent, child})
    this.graph = new GraphPicture({select: (variable) => act("select", {variable}), addArc, removeArc}, signal)
    this.variable = new VariableCard(act, addArc)
    this.table = new TableCard(act, model.longest_paste)
    this.drafts = new Drafts(model, act, signal)
    this.side = element("div.side", {hidden: true}, this.variable.root, this.table.root)
    const steps = element("ol", {}, ...FIRST_STEPS.map((step) => element("li", {}, step)))
    this.guide = element("section.card.guide", {hidden: true}, steps)
    this.root = element("div.desk", {}, this.graphCard(edit), this.side, this.guide)
    this.root.addEventListener("keydown", (event) => event.target.matches("input, select") && !event.target.isDirty && this.press(event))
    this.channel.on("key", (event) => this.press(event))
    this.channel.on("command", ({action, details}) => this.command(action, details))
    this.channel.on("awake", () => this.view && this.channel.emit("view", this.view))
    this.drafts.start()
  }

  graphCard(edit) {
    const {drafts} = this
    this.name = textField({className: "title", ariaLabel: "Network name"}, (name) => edit("rename", {name}))
    const fresh = element("button", {title: "Start a network from nothing", onclick: () => drafts.takeUp("new")}, "New")
    const add = element("button.primary", {}, "Add variable")
    add.onclick = async () => {
      const {refused} = await edit("add_variable")
      if (!refused) this.variable.name.focus()
    }
    this.choices = element("datalist", {id: "variables"})
    const search = element("input", {ariaLabel: "Go to a variable", placeholder: "Go to a variable"})
    search.setAttribute("list", "variables")
    search.onchange = () => {
      const [{names}, wanted] = [this.view, search.value.trim().toLowerCase()]
      const exact = names.indexOf(search.value)
      const variable = exact >= 0 ? exact : names.findIndex((name) => name.toLowerCase().includes(wanted))
      if (variable < 0) return this.message.show({refused: `No variable's name holds “${search.value}”.`})
      search.value = ""
      if (wanted) this.act("select", {variable})
    }
    this.size = element("span.note")
    this.hint = element("span")
    this.invitation = element("p.invitation", {hidden: true}, "An empty network. Add a variable to begin.")
    return element(
      "section.card.structure",
      {ariaLabel: "Graph"},
      element("header", {}, this.name, drafts.status, fresh, drafts.button, drafts.menu),
      element("div.tools", {}, add, this.size, search, this.choices),
      drafts.message,
      element("div.canvas", {}, this.graph.root, this.invitation, this.message),
      element("footer", {}, this.hint),
    )
  }

  // Send a request and show its reply. `line` is where a refusal of this request belongs.
  async act(action, details, line) {
    this.root.ariaBusy = ++this.waiting > 0
    const reply = await this.ask(action, details)
    this.root.ariaBusy = --this.waiting > 0
    if (reply.text) this.drafts.keep(reply.text)
    for (const each of [this.message, this.variable.message, this.table.message]) each.show(each === line ? reply : {})
    if (reply.view) this.show(reply.view)
    if (this.view) this.graph.show(this.view, reply.cycle)
    return reply
  }

  show(view) {
    const {name, names, arcCount, graph, selected} = (this.view = view)
    this.name.show(name)
    this.size.textContent = `${counted(names.length, "variable")}, ${counted(arcCount, "arc")}`
    const part = graph.nodes.length < names.length && `The ${graph.nodes.length} variables nearest the selected one. Click one to move on.`
    this.hint.textContent = part || "Drag from one variable to another to add an arc. Point at an arc to remove it."
    resize(this.choices, names.length, () => element("option")).forEach((option, at) => (option.value = names[at]))
    this.invitation.hidden = this.guide.hidden = Boolean(selected)
    this.side.hidden = !selected
    if (selected) [this.variable, this.table].forEach((card) => card.show(view))
    this.channel.emit("view", view)
  }

  async command(action, details) {
    const reply = await this.act(action, details)
    if (reply.file) download(reply.file.name, Uint8Array.from(atob(reply.file.data), (letter) => letter.charCodeAt(0)))
    if (reply.refused && this.view.faulty.length) this.table.revealFault()
    this.page.emit("notice", reply)
  }

  // Before a draft's first edit, Ctrl-Z is the page's, and brings back the network that was open earlier.
  press(event) {
    const key = event.key?.toLowerCase()
    if (!(event.ctrlKey || event.metaKey) || (key !== "z" && key !== "y")) return
    event.preventDefault()
    if (key === "y" || event.shiftKey) this.act("redo")
    else this.act(this.waiting || this.view.canUndo || this.view.canRedo || this.drafts.shelf.key ? "undo" : "undo_opening")
  }
}
