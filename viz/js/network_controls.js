import {COMPACT_SCALE} from "./cards.js"
import {element, iconButton} from "./dom.js"
import {SMALLEST_TYPE} from "./text.js"

const NETWORK_HINTS = {
  near: ["Click a state to observe it.", "Shift-click rules it out."],
  compact: ["Click a bar to observe it,", "or a name to zoom in.", "Likeliest states are named."],
  explained: ["Click a bar to observe it,", "or a name to zoom in."],
  far: ["Click a variable to read it.", "Scroll to zoom, drag to move."],
  lesson: ["Scroll to zoom, drag to move."],
  neighbours: ["Click a name to see its neighbours."],
  passing: ["These cards are brought together.", "Fit shows the whole network."],
}
const NETWORK_LEGENDS = {
  always: ["observed", "forced", "pruned", "ruled out", "prior", "rule"],
  estimated: ["estimate"],
  explanation: ["most probable"],
  graph: ["moral edge", "fill edge"],
}

// The network pane's header and footer: hints, search, zoom, the legend and the view's switches.
export class NetworkControls {
  constructor(pane) {
    this.pane = pane
    const {viewpoint} = pane
    const act = (change) => () => {
      if (!pane.scene) return
      change()
      pane.stage.repaint(pane)
    }
    const zoom = (factor) => act(() => viewpoint.zoom(factor, pane.width / 2, pane.clearHeight / 2))
    const fit = () => {
      pane.sheet.open(-1)
      viewpoint.fit()
    }
    this.choices = element("datalist", {id: "variables"})
    const search = element("input", {type: "search", placeholder: "Find a variable", ariaLabel: "Find a variable"})
    search.setAttribute("list", "variables")
    search.oninput = () => search.setCustomValidity("")
    search.onchange = () => this.find(search)
    pane.heading.append(
      search,
      this.choices,
      iconButton("minus", "Zoom out", zoom(1 / 1.5)),
      iconButton("plus", "Zoom in", zoom(1.5)),
      iconButton("fit", "Fit the network", act(fit)),
    )
    const button = (label, title, change) => element("button", {title, onclick: act(change)}, label)
    this.restore = button("Put back", "Put the cards that you moved back in their places", () => pane.reset(true))
    this.neighbours = button("Neighbours", "Show one variable among its neighbours", () => pane.toggleNeighbours())
    this.follow = button("Follow", "Keep each step's variables in view", () => pane.toggleFollowing())
    this.legend = element("div.whole-items")
    pane.tip.before(element("footer.switches", {}, this.legend, pane.minimap.element, this.restore, this.neighbours, this.follow))
  }

  offer(names) {
    this.choices.replaceChildren(...names.map((value) => element("option", {value})))
  }

  find(search) {
    const {pane} = this
    if (!search.value || !pane.scene) return
    const {names} = pane.scene.picture
    const wanted = search.value.trim().toLowerCase()
    const tests = [
      (name) => name === search.value,
      (name) => name.toLowerCase() === wanted,
      (name) => name.toLowerCase().includes(wanted),
    ]
    const found = tests.map((test) => names.findIndex(test)).find((index) => index >= 0)
    if (found === undefined) {
      search.setCustomValidity("No variable has that in its name.")
      return search.reportValidity()
    }
    pane.reveal(found)
    pane.stage.mark(found)
    search.value = ""
  }

  get hint() {
    const {gathering, camera} = this.pane.viewpoint
    if (gathering) return gathering.isPassing ? "passing" : "neighbours"
    if (camera.scale < COMPACT_SCALE) return "far"
    if (this.pane.scene.story.focus) return "lesson"
    const {picture, explanation} = this.pane.scene
    return picture.metrics.row * camera.scale >= SMALLEST_TYPE ? "near" : explanation ? "explained" : "compact"
  }

  // The page is touched only when something has changed, since that costs a layout.
  paint() {
    const {hint, pane} = this
    const {viewpoint, scene, follows} = pane
    const legends = [...["graph", "explanation"].filter((overlay) => scene[overlay]), ...(scene.story.estimated ? ["estimated"] : []), "always"]
    const shown = String([hint, legends, follows, viewpoint.whole.isRearranged])
    if (shown === this.shown) return
    this.shown = shown
    pane.heading.firstChild.textContent = scene.story.estimated ? "Network, estimated" : "Network"
    pane.note.replaceChildren(...NETWORK_HINTS[hint].map((words) => element("span", {}, words)))
    const entry = (word) => element("span", {}, element(`i.sign.${word.replace(" ", "-")}`), word)
    this.legend.replaceChildren(...legends.flatMap((legend) => NETWORK_LEGENDS[legend]).map(entry))
    this.restore.hidden = !viewpoint.whole.isRearranged
    this.neighbours.ariaPressed = viewpoint.showsNeighbours
    this.follow.ariaPressed = follows
  }
}
