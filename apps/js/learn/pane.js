import {Channel} from "../../../viz/js/channel.js"
import {download, element} from "../../../viz/js/dom.js"
import {stageText} from "../asking.js"
import {connect, follow} from "../connect.js"
import {ANSWER_FORMS} from "./forms.js"
import {keepPlace, linkTo} from "./place.js"
import {followTogether, linkStages} from "./stages.js"
import {paragraphsOf, settingOf, tableOf, unbroken, verdictOf} from "./words.js"

const START_AGAIN_MS = 2000
const MARKS = {reading: ["", "reading"], open: ["?", "not answered"], right: ["✓", "right"], wrong: ["✗", "wrong"], shown: ["–", "given up"]}

class LessonPane {
  constructor(model) {
    this.model = model
    this.form = null
    this.stepShown = linkStages(model, connect(model), (variable, state) => this.form?.pick?.(variable, state))
    this.header = element("header")
    this.body = element("div.body")
    this.fault = element("p.fault", {role: "alert", hidden: true})
    this.doing = element("span")
    this.busy = element("div.busy", {role: "status", ariaLabel: "Progress"}, this.doing, element("progress"), this.button("Cancel", "cancel"))
    this.moves = element("div.moves")
    this.files = element("footer")
    this.chooser = element("input", {type: "file", accept: ".toml,.txt", ariaLabel: "Lesson file", hidden: true, onchange: () => this.upload()})
    const parts = [this.header, this.body, this.fault, this.busy, this.moves, this.files, this.chooser]
    this.element = element("section.lesson", {ariaLabel: "Lesson page"}, ...parts)
    followTogether(model, ["page", "picture"], () => this.show(model.page))
    follow(model, "fault", () => this.tell(model.fault.text))
    follow(model, "report", () => this.showProgress(model.report))
  }

  button(label, action, details = {}, kind = "button") {
    return element(kind, {type: "button", onclick: () => this.model.send_msg({action, ...details})}, label)
  }

  tell(fault) {
    this.fault.textContent = fault ?? ""
    this.fault.hidden = !fault
  }

  showProgress({stage, compiling}) {
    this.busy.hidden = !stage
    if (stage) this.doing.textContent = stageText(stage, compiling)
  }

  show(page) {
    this.showFiles(page)
    if (!page.marks) return
    const hadFocus = this.element.matches(":focus-within")
    const {question, verdict} = page
    this.header.replaceChildren(element("h2", {title: page.lesson}, page.lesson), this.dots(page))
    const submit = (given) => this.model.send_msg({action: "answer", page: page.number, given})
    this.form = question && !verdict ? ANSWER_FORMS[question.form](question, JSON.parse(this.model.picture || "{}"), submit) : null
    const parts = [page.title && element("h3", {}, page.title), settingOf(page.scene), ...paragraphsOf(page.text)]
    const givens = question?.givens.map(tableOf) ?? []
    if (question) parts.push(element("p.prompt", {}, unbroken(question.prompt)))
    if (this.form) {
      const onsubmit = (event) => {
        event.preventDefault()
        submit(this.form.value())
      }
      parts.push(...givens, element("form", {ariaLabel: "Answer", onsubmit}, ...this.form.fields))
    } else if (verdict) {
      const kept = givens.length && element("details", {}, element("summary", {}, "What was given"), ...givens)
      parts.push(kept, verdictOf(verdict), ...paragraphsOf(page.after))
    }
    const isFinished = page.number === page.marks.length - 1 && !this.form
    const [right, , questions] = page.score
    if (isFinished && questions) parts.push(element("p.finished", {}, `Finished, with ${right} of ${questions} right.`))
    this.body.replaceChildren(...parts.filter(Boolean))
    this.body.scrollTop = 0
    if (verdict) this.body.scrollTop = this.body.querySelector(".prompt").offsetTop - 6
    this.showMoves(page, isFinished, submit)
    if (hadFocus) (this.body.querySelector("input, select") ?? this.moves.lastChild).focus({preventScroll: true})
  }

  dots({marks, number, furthest}) {
    const dot = (mark, page) => {
      const [sign, meaning] = MARKS[mark]
      const label = `Page ${page + 1}, ${meaning}`
      const made = this.button(sign, "turn", {page}, `button.${mark}`)
      return Object.assign(made, {title: label, ariaLabel: label, disabled: page > furthest, ariaCurrent: page === number ? "step" : null})
    }
    return element("nav", {ariaLabel: "Pages"}, ...marks.map(dot))
  }

  showMoves({number, chosen, following}, isFinished, submit) {
    const back = Object.assign(this.button("Back", "turn", {page: number - 1}), {disabled: number === 0})
    const moves = []
    if (this.form) {
      const giveUp = element("button", {onclick: () => submit(null)}, "Show me")
      moves.push(giveUp, element("button.main", {onclick: () => submit(this.form.value())}, "Check"))
    } else {
      const onclick = () => this.model.send_msg({action: "explore", step: this.stepShown()})
      const title = "Change this query yourself. Ctrl-Z there brings your own findings back."
      moves.push(element("button", {title, onclick}, this.model.view.stage === "approximate" ? "Open in Approximate" : "Open in Explore"))
      if (!isFinished) moves.push(this.button("Next", "turn", {page: number + 1}, "button.main"))
      else if (chosen === "practice") moves.push(this.button("Next round", "again", {}, "button.main"))
      else moves.push(this.button(following === "practice" ? "Practise" : "Next lesson", "choose", {name: following}, "button.main"))
    }
    this.moves.replaceChildren(back, ...moves)
  }

  showFiles({chosen}) {
    const {model} = this
    const isFile = chosen && chosen !== "practice"
    const link = element("button", {title: "Copy a link that opens this lesson", onclick: () => this.copy(link, linkTo(chosen))}, "Copy link")
    const buttons = [
      chosen && this.button(isFile ? "Start again" : "New questions", "again"),
      isFile && chosen !== "own" && model.keeps_place && link,
      isFile && element("button", {title: "Save this lesson's file, to change it", onclick: () => download(model.file.name, model.file.text)}, "Download"),
      element("button", {onclick: () => this.chooser.click()}, "Open a lesson"),
    ]
    this.files.replaceChildren(...buttons.filter(Boolean))
  }

  // A page that is not served securely has no clipboard.
  async copy(button, address) {
    try {
      await navigator.clipboard.writeText(address)
      button.textContent = "Link copied"
    } catch {
      this.tell(`Copy the link from here: ${address}`)
    }
  }

  upload() {
    const [file] = this.chooser.files
    this.chooser.value = ""
    if (!file) return
    if (file.size > this.model.most_bytes) return this.tell(`${file.name}: a lesson has at most ${this.model.most_bytes.toLocaleString("en")} bytes.`)
    const reader = new FileReader()
    reader.onload = () => this.model.send_msg({action: "open", name: file.name, data: reader.result.split("base64,")[1] ?? ""})
    reader.onerror = () => this.tell(`${file.name} could not be read.`)
    reader.readAsDataURL(file)
  }
}

export function render({model, el}) {
  const before = keepPlace(model)
  el.replaceChildren(new LessonPane(model).element)
  const hasOwnNetwork = () => model.is_shown && model.page.chosen !== "practice"
  follow(model, ["page", "is_shown"], () => new Channel(model.page_channel).emit("own network", hasOwnNetwork()))
  // Repeated until something answers, since a lost first request would leave the page blank for good.
  const start = () => {
    if (model.page.marks || model.report.stage || model.report.stopped) clearInterval(starting)
    else model.send_msg({action: "start", ...before})
  }
  const starting = setInterval(start, START_AGAIN_MS)
  model.on("remove", () => clearInterval(starting))
  start()
}
