const GATHERED_GAP = {across: 18, down: 48, wrapped: 30}
const CLEARANCE = 10
const SQUARE_GAP = 44

// Where things stand, in the layout's units. `boxes` maps each variable shown to its card's box, `arcs` holds
// the edges between them, and `squares` maps each rule shown to its place.
export class Board {
  constructor(picture, boxes) {
    this.picture = picture
    this.boxes = boxes
    this.squares = new Map()
    this.arcs = []
  }

  // The network as it was laid out.
  static whole(picture) {
    const board = new Board(picture, new Map(picture.boxes.map((box, index) => [index, [...box]])))
    board.arcs = picture.edges.map(([tail, head], edge) => arcAlong(tail, head, picture.routes[edge]))
    board.degrees = picture.names.map(() => 0)
    for (const end of picture.edges.flat()) board.degrees[end]++
    return board
  }

  // A few variables brought together: a band of cards for each group, wrapped at `room`.
  // Bands run along the x axis if `along` is 0, and along the y axis if it is 1.
  static gathered(picture, groups, rules, room, along) {
    const board = new Board(picture, new Map())
    const length = (index) => picture.boxes[index][2 + along]
    const lanes = []
    let start = 0
    for (const group of groups.filter((group) => group.length)) {
      const inOrder = group.toSorted((a, b) => picture.boxes[a][along] - picture.boxes[b][along])
      for (const line of wrapCards(inOrder, length, room)) {
        const depth = Math.max(...line.map((index) => picture.boxes[index][3 - along]))
        let edge = -spanOfCards(line, length) / 2
        const gaps = [edge - GATHERED_GAP.across / 2]
        for (const index of line) {
          const centre = [edge + length(index) / 2, start + depth / 2]
          board.boxes.set(index, [centre[along], centre[1 - along], ...picture.boxes[index].slice(2)])
          edge += length(index) + GATHERED_GAP.across
          gaps.push(edge - GATHERED_GAP.across / 2)
        }
        lanes.push({line, gaps, start, end: start + depth})
        start += depth + GATHERED_GAP.wrapped
      }
      start += GATHERED_GAP.down - GATHERED_GAP.wrapped
    }
    board.arcs = picture.edges.filter((edge) => board.holds(edge)).map((edge) => board.threaded(...edge, lanes, along))
    rules.forEach(({scope}, rule) => scope.length && board.holds(scope) && board.placeSquare(rule, scope))
    return board
  }

  holds(variables) {
    return variables.every((index) => this.boxes.has(index))
  }

  // Beside the cards at the height of its scope's middle.
  placeSquare(rule, scope) {
    const y = scope.reduce((sum, index) => sum + this.boxes.get(index)[1], 0) / scope.length
    const level = [...this.boxes.values()].filter((box) => Math.abs(box[1] - y) < box[3] / 2 + GATHERED_GAP.down)
    const taken = [...this.squares.values()].filter((square) => Math.abs(square.y - y) < SQUARE_GAP / 2)
    const right = Math.max(0, ...level.map((box) => box[0] + box[2] / 2), ...taken.map((square) => square.x))
    this.squares.set(rule, {x: right + SQUARE_GAP, y})
  }

  move(index, dx, dy) {
    const box = this.boxes.get(index)
    box[0] += dx
    box[1] += dy
    this.isRearranged = true
    this.arcs = this.arcs.map((arc) => (arc.tail === index || arc.head === index ? this.straight(arc.tail, arc.head) : arc))
  }

  // From side to facing side, through the gaps of the lines of cards between, so that it passes behind none.
  threaded(tail, head, lanes, along) {
    const [first, last] = [tail, head].map((index) => lanes.findIndex(({line}) => line.includes(index)))
    const side = (index, way) => {
      const box = this.boxes.get(index)
      return [box[along], box[1 - along] + (way * box[3 - along]) / 2]
    }
    const points = []
    if (first === last) {
      const {line, start} = lanes[first]
      if (Math.abs(line.indexOf(tail) - line.indexOf(head)) === 1) return this.straight(tail, head)
      const [from, to] = [side(tail, -1), side(head, -1)]
      const lean = Math.sign(to[0] - from[0]) * CLEARANCE
      points.push([from[0] + lean, from[1]], [from[0] + 2 * lean, start - CLEARANCE], [to[0] - 2 * lean, start - CLEARANCE], [to[0] - lean, to[1]])
    } else {
      const [upper, lower] = first < last ? [tail, head] : [head, tail]
      const [top, ...between] = lanes.slice(Math.min(first, last), Math.max(first, last) + 1)
      const bottom = between.pop()
      const [from, to] = [side(upper, 1), side(lower, -1)]
      points.push(from, [from[0], top.end + 1])
      for (const {gaps, start, end} of between) {
        const gap = gaps.reduce((best, next) => (Math.abs(next - to[0]) < Math.abs(best - to[0]) ? next : best))
        points.push([gap, start - CLEARANCE / 2], [gap, end + CLEARANCE / 2])
      }
      points.push([to[0], bottom.start - CLEARANCE], to)
      if (first > last) points.reverse().splice(-2, 1, [from[0], top.end + CLEARANCE])
    }
    return arcAlong(tail, head, points.map((point) => [point[along], point[1 - along]]))
  }

  // From border to border. Between cards of one row it bows over those that stand between them.
  straight(tail, head) {
    const [from, to] = [this.boxes.get(tail), this.boxes.get(head)]
    const [dx, dy] = [to[0] - from[0], to[1] - from[1]]
    if (dy === 0 && Math.abs(dx) > (from[2] + to[2]) / 2 + 2 * SQUARE_GAP) {
      const [rise, lean] = [from[1] - Math.max(from[3], to[3]) / 2 - CLEARANCE, Math.sign(dx) * 14]
      const ends = [[from[0], from[1] - from[3] / 2], [to[0], to[1] - to[3] / 2]]
      return arcAlong(tail, head, [ends[0], [from[0] + lean, rise], [to[0] - lean, rise], ends[1]])
    }
    const border = ([x, y, width, height], way) => {
      const share = way * Math.min(width / 2 / Math.abs(dx), height / 2 / Math.abs(dy), 1)
      return [x + share * dx, y + share * dy]
    }
    return arcAlong(tail, head, [border(from, 1), border(to, -1)])
  }

  between(one, other) {
    const joins = ({tail, head}) => (tail === one && head === other) || (tail === other && head === one)
    return this.arcs.find(joins) ?? this.straight(one, other)
  }

  // Round the given variables' cards.
  boundsOf(variables) {
    return boundsOfPoints(variables.flatMap((index) => this.corners(index)))
  }

  get bounds() {
    const squares = [...this.squares.values()].flatMap(({x, y}) => [[x - 8, y - 8], [x + 8, y + 8]])
    const arcs = this.arcs.flatMap(({left, top, right, bottom}) => [[left, top], [right, bottom]])
    return boundsOfPoints([...[...this.boxes.keys()].flatMap((index) => this.corners(index)), ...squares, ...arcs])
  }

  corners(index) {
    const [x, y, width, height] = this.boxes.get(index)
    return [[x - width / 2, y - height / 2], [x + width / 2, y + height / 2]]
  }
}

// Parents above a variable and children below. Other `companions` join whichever side is shorter.
export function bandsAround({edges, directed, boxes}, centre, companions) {
  const others = new Set(companions)
  others.delete(centre)
  const [above, below] = [[], []]
  for (const [tail, head] of directed ? edges : []) {
    if (head === centre && others.delete(tail)) above.push(tail)
    if (tail === centre && others.delete(head)) below.push(head)
  }
  const byHeight = [...others].sort((a, b) => boxes[a][1] - boxes[b][1])
  while (byHeight.length) {
    if (above.length <= below.length) above.push(byHeight.shift())
    else below.push(byHeight.pop())
  }
  return [above, [centre], below]
}

export function neighboursOf({edges}, rules, centre) {
  return [...edges, ...rules.map((rule) => rule.scope)].filter((scope) => scope.includes(centre)).flat()
}

// Each variable of a why-chain goes a band below the last of its causes.
export function bandsOfChain(chain) {
  const depths = new Map()
  for (const {variable, scope} of chain.filter((step) => step.variable >= 0)) {
    if (!depths.has(variable)) depths.set(variable, 1 + Math.max(-1, ...scope.map((cause) => depths.get(cause) ?? -1)))
  }
  return [...Map.groupBy(depths.keys(), (variable) => depths.get(variable)).values()]
}

function spanOfCards(line, length) {
  return line.reduce((sum, index) => sum + length(index) + GATHERED_GAP.across, -GATHERED_GAP.across)
}

function wrapCards(group, length, room) {
  const lines = [[]]
  for (const index of group) {
    if (lines.at(-1).length && spanOfCards([...lines.at(-1), index], length) > room) lines.push([])
    lines.at(-1).push(index)
  }
  return lines
}

function arcAlong(tail, head, points) {
  return {tail, head, points, ...boundsOfPoints(points)}
}

function boundsOfPoints(points) {
  const box = {left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity}
  for (const [x, y] of points) {
    ;[box.left, box.right] = [Math.min(box.left, x), Math.max(box.right, x)]
    ;[box.top, box.bottom] = [Math.min(box.top, y), Math.max(box.bottom, y)]
  }
  return box
}
