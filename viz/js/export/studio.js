import {comparisonPictures} from "./comparison.js"
import {framePicture} from "./frame.js"
import {fontFaces, svgDocument} from "./markup.js"
import {fittedPicture} from "./pane_picture.js"

const NATURAL = {chart: [640, 380], leastNetwork: 480, aroundNetwork: [30, 87], treeWidth: 480, treeRow: 20, aroundTree: 42}

// A stage with no browser round it. viz/export/studio.py calls its methods.
export class Studio {
  // `wake` is the stage's own script, and `args` its Bokeh arguments as plain data.
  async open(wake, args) {
    const asModel = (plain) => Object.assign(plain, {properties: {...plain}, setv: (values) => Object.assign(plain, values)})
    for (const plot of Object.values(args.plots)) [plot, ...plot.left, ...plot.below].forEach(asModel)
    await wake(args, null, null, {index: {find_one: () => null}})
    this.stage = await args.timeline.stage
    this.panes = Object.fromEntries(this.stage.panes.map((pane) => [pane.plot.name, pane]))
  }

  show(shown, moved) {
    const {channel, network} = this.stage
    channel.emit("show", shown)
    if (moved) network?.viewpoint.restore({moved})
  }

  stops(size) {
    this.stage.timeline.size.value = size
    return this.stage.timeline.stops
  }

  fonts() {
    return fontFaces(this.stage.theme)
  }

  // At `size`, or else as large as the pane needs, within `most`.
  still(name, at, size, most) {
    const {stage} = this
    const pane = this.panes[name]
    if (!pane) return svgDocument(comparisonPictures(stage.told, this.panes.buckets)[name], stage.theme)
    if (at !== null) stage.seek(at)
    return svgDocument(fittedPicture(pane, ...(size ?? naturalSize(name, pane, most ?? [Infinity, Infinity]))), stage.theme)
  }

  // The whole network where the step has no scope. Else the view follows the step, if its cards are too small to read.
  frame(names, at, caption, size) {
    const {stage} = this
    const draw = () => svgDocument(framePicture(stage, names.map((name) => this.panes[name]), caption, ...size), stage.theme, false)
    stage.seek(at)
    if (!stage.network) return draw()
    const {viewpoint} = Object.assign(stage.network, {follows: true, followed: null})
    viewpoint.fit()
    const drawn = draw()
    if (!viewpoint.gathering || viewpoint.contains(viewpoint.board.bounds)) return drawn
    viewpoint.look(viewpoint.framing(viewpoint.board.bounds)) // a slide cannot be dragged to show the rest
    return draw()
  }
}

function naturalSize(name, pane, most) {
  if (name === "tree") return [NATURAL.treeWidth, Math.min(Math.max(pane.byRow.length, 2) * NATURAL.treeRow + NATURAL.aroundTree, most[1])]
  if (name !== "network") return name === "buckets" ? [900, 420] : NATURAL.chart
  const {left, top, right, bottom} = pane.viewpoint.board.bounds
  const spans = [right - left, bottom - top]
  const scale = Math.min(1, ...spans.map((span, axis) => (most[axis] - NATURAL.aroundNetwork[axis]) / span))
  const [width, height] = spans.map((span, axis) => Math.ceil(span * scale) + NATURAL.aroundNetwork[axis])
  return [Math.max(width, NATURAL.leastNetwork), height]
}
