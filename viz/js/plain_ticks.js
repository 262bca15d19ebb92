// The body of a Bokeh tick formatter, without the powers of ten that Bokeh's own turns to.
return Number(tick.toPrecision(10)).toLocaleString("en", {maximumSignificantDigits: 10}).replace("-", "−")
