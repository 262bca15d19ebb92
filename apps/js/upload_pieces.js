const PIECE_BYTES = 2 ** 20

// Sends files to a `Receiver`, and promises its reply to "open".
export async function upload(files, ask, limit, report = () => {}) {
  const [whole, names] = [new Blob(files), files.map((file) => file.name)]
  const label = names.join(", ")
  if (whole.size > limit) return {refused: `${label}: over the limit of ${limit >> 20} MiB for an upload. A gzipped copy may fit.`}
  for (let offset = 0; offset < whole.size; offset += PIECE_BYTES) {
    report(`Sending ${label}… ${Math.round((100 * offset) / whole.size)}%`)
    const piece = await inBase64(whole.slice(offset, offset + PIECE_BYTES))
    if (piece === undefined) return {refused: `${label}: the browser cannot read this. Is it a folder, or has it moved?`}
    const reply = await ask("piece", {offset, piece})
    if (reply.refused) return reply
  }
  report(`Reading ${label}…`)
  return ask("open", {names, sizes: files.map((file) => file.size)})
}

function inBase64(blob) {
  return new Promise((resolve) => {
    const reader = new FileReader()
    reader.onloadend = () => resolve(reader.result?.split(",")[1])
    reader.readAsDataURL(blob)
  })
}
