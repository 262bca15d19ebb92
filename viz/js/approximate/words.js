import {figures, tipOf} from "../chart.js"

export const KINDS = {
  local: {colour: "active", ramp: ["active-wash", "active", "pruned"], hint: "What this bucket adds: its message against the exact elimination of its own inputs"},
  global: {colour: "forced", ramp: ["forced-wash", "forced", "ink"], hint: "All that has built up: this bucket's message against that of exact elimination"},
}

export function treatment({wide, affected, madeExact, cost}) {
  if (wide) return cost
  if (madeExact) return "made exact"
  return affected ? "summed exactly, from approximate messages" : "exact"
}

export function errorTip(bucket, errors) {
  const isMeasured = errors && "missing" in errors
  return tipOf(bucket.name, `${bucket.scope.length} variable${bucket.scope.length > 1 ? "s" : ""}`, [
    treatment(bucket),
    isMeasured && `local error ${figures(errors.local_error)}`,
    isMeasured && (errors.missing ? `No global error. ${errors.missing}` : `global error ${figures(errors.global_error)}`),
  ])
}
