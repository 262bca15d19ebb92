const PREFIX = "bucketscope.draft."
const IN_HAND = "bucketscope.draft-in-hand" // per tab, so that a reload comes back to this tab's own draft

// The drafts in this browser's storage, one key each. A key is written only while it holds what this tab
// last saw there, so that nothing is overwritten unread.
export class Shelf {
  key = null
  seen = null
  unsaved = null // the text of edits that the browser refused to store

  // Newest first, since a key starts with its time. A browser may forbid storage altogether.
  list() {
    try {
      const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))
      return keys.sort().reverse().map((key) => ({key, label: draftLabel(key, this.read(key))}))
    } catch {
      return []
    }
  }

  get lastInHand() {
    return this.list().find(({key}) => key === sessionStorage.getItem(IN_HAND))?.key
  }

  read(key) {
    return localStorage.getItem(key)
  }

  hold(key = null, text = null) {
    Object.assign(this, {key, seen: text, unsaved: null})
    if (key) sessionStorage.setItem(IN_HAND, key)
  }

  // Returns "saved", "forked" if another tab had changed the draft, or "unsaved".
  save(text) {
    try {
      const isForked = this.key !== null && this.read(this.key) !== this.seen
      const key = this.key && !isForked ? this.key : `${PREFIX}${Date.now()}.${Math.random().toString(36).slice(2, 8)}`
      localStorage.setItem(key, text)
      this.hold(key, text)
      return isForked ? "forked" : "saved"
    } catch {
      this.unsaved = text
      return "unsaved"
    }
  }

  remove(key) {
    localStorage.removeItem(key)
    if (key === this.key) Object.assign(this, {key: null, seen: null})
  }
}

function draftLabel(key, text) {
  const begun = new Date(parseInt(key.slice(PREFIX.length))).toLocaleString([], {dateStyle: "medium", timeStyle: "short"})
  try {
    const {name, variables} = JSON.parse(text)
    return {name: String(name), detail: `${counted(variables.length, "variable")}, begun ${begun}`}
  } catch {
    return {name: "Unreadable draft", detail: `begun ${begun}`}
  }
}

export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`
}
