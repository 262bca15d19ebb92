const BORDER_SIDES = ["top", "right", "bottom", "left"]
const LABEL_TYPE = 11

// A Bokeh figure's layers and styles. viz/figures.py states them for the light theme, at ordinary size.
export class Canvas {
  constructor(plot, theme) {
    this.plot = plot
    this.borders = Object.fromEntries(BORDER_SIDES.map((side) => [side, plot[`min_border_${side}`]]).filter(([, room]) => room))
    this.layers = plot.tags.map((text) => JSON.parse(text))
    this.roles = new Map(Object.entries(theme.light).map(([role, colour]) => [colour, role]))
    this.painted = [plot, ...plot.left, ...plot.below, ...plot.center].flatMap((model) => this.rolesIn(model))
  }

  rolesIn(model) {
    return Object.keys(model.properties)
      .filter((name) => name.endsWith("_color"))
      .map((name) => ({model, name, role: this.roles.get(model[name]?.value ?? model[name])}))
      .filter(({role}) => role)
  }

  // The layers are made when the figure is first on the page, so one that is never shown costs nothing.
  async attach(view) {
    await (this.building ??= this.build(view))
    if (view !== this.view) this.plot.renderers.forEach((layer) => streamline(view.views.get_one(layer)))
    this.view = view
  }

  async build(view) {
    const {plot} = this
    const make = (type, settings) => new (plot.document.resolver.get(type))({syncable: false, ...settings})
    const renderers = this.layers.map(({name, type, style}) => {
      const columns = Object.values(style).flatMap((setting) => setting?.field ?? [])
      const data_source = make("ColumnDataSource", {data: Object.fromEntries(columns.map((column) => [column, []]))})
      return make("GlyphRenderer", {name, data_source, glyph: make(type, style), selection_glyph: null, nonselection_glyph: null})
    })
    this.painted.push(...renderers.flatMap(({glyph}) => this.rolesIn(glyph)))
    this.dress(this.colours, this.zoom)
    plot.setv({renderers}, {silent: true}) // the server must not hear of them, and the page needs no new layout
    await view._update_renderers()
  }

  // Left to itself, Bokeh paints a frame after the data change. Between hold() and present() it waits instead.
  hold() {
    this.held = this.view
    this.held.pause()
  }

  present() {
    const {held} = this
    this.held = null
    held?.unpause(true)
    held?.repaint()
  }

  dress(colours, zoom) {
    const {plot} = this
    Object.assign(this, {colours, zoom})
    for (const {model, name, role} of this.painted) {
      if ((model[name].value ?? model[name]) !== colours[role]) model.setv({[name]: colours[role]}, {sync: false})
    }
    const size = `${LABEL_TYPE * zoom}px`
    for (const axis of [...plot.left, ...plot.below]) {
      axis.setv({axis_label_text_font_size: size, major_label_text_font_size: size}, {sync: false})
    }
    this.makeRoom({})
  }

  makeRoom(borders) {
    const sides = Object.entries(Object.assign(this.borders, borders))
    this.plot.setv(Object.fromEntries(sides.map(([side, room]) => [`min_border_${side}`, Math.round(room * this.zoom)])), {sync: false})
  }

  // A layer whose rows are as before is left alone.
  fill(layers) {
    for (const {name, data_source} of this.plot.renderers) {
      const rows = layers[name]
      const columns = Object.keys(data_source.data)
      if (this.zoom !== 1 && columns.includes("size")) rows.forEach((row) => (row.size = this.enlarged(row.size)))
      const isSame = (column) => {
        const shown = data_source.data[column]
        return shown.length === rows.length && rows.every((row, i) => Object.is(row[column], shown[i]))
      }
      if (columns.every(isSame)) continue
      data_source.data = Object.fromEntries(columns.map((column) => [column, rows.map((row) => row[column])]))
    }
  }

  // Places grow with the figure's ranges, but marks and type are sized in screen pixels.
  enlarged(size) {
    return typeof size === "number" ? size * this.zoom : `${parseFloat(size) * this.zoom}px`
  }
}

// Bokeh keeps five copies of each layer, a spatial index and a placed element, for tools that these figures
// lack. No option turns that work off, and it is much of a frame's.
function streamline(layer) {
  const idle = () => {}
  for (const spare of [layer.selection_glyph, layer.nonselection_glyph, layer.muted_glyph, layer.decimated_glyph]) {
    Object.assign(spare, {set_data: idle, set_visuals: idle, after_visuals: idle, after_lazy_visuals: idle, map_data: idle})
  }
  layer.glyph.index_data = layer.update_position = idle
  layer._update_masked_indices = () => layer.all_indices
  const paint = layer.paint.bind(layer)
  layer.paint = (context) => (layer.all_indices.size ? paint(context) : layer.mark_finished())
}
