// Messages between the parts of one app. The name keeps two apps on a page apart.
export class Channel {
  constructor(name) {
    this.name = name
    this.listeners = new AbortController()
  }

  emit(topic, detail) {
    document.dispatchEvent(new CustomEvent(`bucketscope:${this.name}:${topic}`, {detail}))
  }

  on(topic, handle) {
    const {signal} = this.listeners
    document.addEventListener(`bucketscope:${this.name}:${topic}`, (event) => handle(event.detail), {signal})
  }

  close() {
    this.listeners.abort()
  }
}
