// The page's theme and type size. They are set on the page's root, where every app and stylesheet sees them.
const LOOK_KEY = "bucketscope.look"
const LOOK_VERSION = 1
const LOOK_EVENT = "bucketscope:look"
const PROJECTOR_ZOOM = 1.25

const darkSystem = matchMedia("(prefers-color-scheme: dark)")
const rootStyle = document.documentElement.style

export function currentLook() {
  const scheme = rootStyle.getPropertyValue("--bucketscope-scheme")
  const zoom = Number(rootStyle.getPropertyValue("--bucketscope-zoom") || 1)
  return {isDark: scheme ? scheme === "dark" : darkSystem.matches, zoom}
}

export function onLookChange(handle, options) {
  document.addEventListener(LOOK_EVENT, handle, options)
  darkSystem.addEventListener("change", handle, options)
}

// Switching back to the system's theme follows the system again.
export function toggleTheme() {
  const {isDark, zoom} = currentLook()
  keepLook({scheme: isDark !== darkSystem.matches ? "" : isDark ? "light" : "dark", isLarge: zoom > 1})
}

export function toggleProjector() {
  keepLook({scheme: rootStyle.getPropertyValue("--bucketscope-scheme"), isLarge: currentLook().zoom === 1})
}

export function restoreLook() {
  try {
    const kept = JSON.parse(localStorage.getItem(LOOK_KEY))
    if (kept?.version === LOOK_VERSION) wearLook(kept)
  } catch {
    // A browser may forbid storage, and then the look lasts as long as the page.
  }
}

function keepLook(look) {
  wearLook(look)
  try {
    localStorage.setItem(LOOK_KEY, JSON.stringify({version: LOOK_VERSION, ...look}))
  } catch {
    // As in restoreLook.
  }
}

function wearLook({scheme, isLarge}) {
  rootStyle.setProperty("--bucketscope-scheme", scheme)
  rootStyle.setProperty("--bucketscope-zoom", isLarge ? PROJECTOR_ZOOM : "")
  document.dispatchEvent(new Event(LOOK_EVENT))
}
