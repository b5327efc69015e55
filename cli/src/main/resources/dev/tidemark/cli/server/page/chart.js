// A chart whose values can be read with a mouse, a finger or the keyboard.
import { h } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { timeParam } from "./address.js";
import { note, usePage } from "./elements.js";
import { number } from "./format.js";
import { columnsOf, createPlot } from "./plot.js";
import { zoomControls, zoomOf } from "./zoom.js";

/**
 * Each line is {label, values, tone}, and perhaps `low` for a band. The x axis is of time unless it
 * has a label. `restAt` is the x whose values show until another is pointed at, and `picks` says
 * whether a click or Enter puts a moment in the address.
 */
export const chart = (properties) =>
  h(Chart, { height: 320, fromZero: true, ...properties, lines: properties.lines.filter(Boolean) });

/** The times of a strip's buckets. */
export const timesOf = (strip) =>
  strip.columns[0].map((value, index) => strip.start + index * strip.width);

const indexAt = (x, value) =>
  Math.max(
    0,
    x.findLastIndex((one) => one <= value),
  );

function legend({ x, lines, xLabel }, index, clock, spoken) {
  const valueOf = (line) =>
    line.low && line.low[index] !== null
      ? `${number(line.low[index])} to ${number(line.values[index])}`
      : number(line.values[index]);
  const entry = (line) =>
    h(
      "span",
      null,
      h("i", {
        class: line.low ? "band" : (line.shape ?? (line.dashed ? "dashed" : null)),
        style: { color: `var(--${line.tone})`, background: line.low && `var(--${line.fill})` },
      }),
      `${line.label} `,
      h("b", null, valueOf(line)),
    );
  return h(
    "div",
    { class: "legend", "aria-live": spoken ? "polite" : "off" },
    h("b", null, xLabel ? `${xLabel} ${number(x[index])}` : clock.brief(x[index])),
    lines.map(entry),
  );
}

function usePlot(properties, zoom, setPointed) {
  const { clock, theme } = usePage();
  const holder = useRef();
  const latest = useRef();
  latest.current = { ...properties, zoom };
  const layout = [theme, ...properties.lines.map((line) => line.label)].join();
  useLayoutEffect(() => {
    const element = holder.current;
    element.plot = createPlot(element, () => latest.current, clock, {
      onCursor: (index) => setPointed(index === null ? null : latest.current.x[index]),
      onSelect: (from, to) => latest.current.zoom.show((from + to) / 2, to - from),
    });
    const observer = new ResizeObserver(() =>
      element.plot.setSize({ width: element.clientWidth, height: properties.height }),
    );
    observer.observe(element);
    return () => {
      observer.disconnect();
      element.plot.destroy();
    };
  }, [layout]);
  useLayoutEffect(() => {
    const { plot } = holder.current;
    plot.batch(() => {
      plot.setData(columnsOf(properties), !zoom);
      if (zoom) {
        plot.setScale("x", { min: zoom.from, max: zoom.to });
      }
    });
  }, [layout, properties.lines]);
  return holder;
}

function Chart(properties) {
  const { title, x, xLabel, restAt, picks, height } = properties;
  const { address, clock } = usePage();
  const [pointed, setPointed] = useState(null);
  const [byKeyboard, setByKeyboard] = useState(false);
  const zoom = xLabel ? null : zoomOf(address, x);
  const holder = usePlot(properties, zoom, setPointed);
  const at = address.time("at");
  useLayoutEffect(() => setPointed(null), [at]);
  const resting = Math.max(
    zoom?.from ?? -Infinity,
    Math.min(zoom?.to ?? Infinity, restAt ?? Infinity),
  );
  const index = indexAt(x, pointed ?? resting);
  const pick = (point) => picks && address.adjust({ ...zoom.params, at: timeParam(x[point]) });

  function moveTo(wanted) {
    const value = x[Math.max(0, Math.min(x.length - 1, wanted))];
    const { plot } = holder.current;
    if (zoom && (value < zoom.from || value > zoom.to)) {
      zoom.show(value, zoom.to - zoom.from);
    }
    // A pan has been drawn by then.
    setTimeout(() => plot.setCursor({ left: plot.valToPos(value, "x"), top: 1 }, false));
    setPointed(value);
  }

  function onKeyDown(event) {
    const stride = event.shiftKey ? 12 : 1;
    const action = {
      ArrowLeft: () => moveTo(index - stride),
      ArrowRight: () => moveTo(index + stride),
      Home: () => moveTo(0),
      End: () => moveTo(x.length - 1),
      Enter: () => pick(index),
      "+": () => zoom?.by(0.5, x[index]),
      "-": () => zoom?.by(2, x[index]),
    }[event.key];
    if (action && !event.ctrlKey && !event.metaKey && !event.altKey) {
      event.preventDefault();
      setByKeyboard(true);
      action();
    }
  }

  /** uPlot keeps the click that ends a drag to itself. */
  function onClick(event) {
    const { plot } = holder.current;
    const point = plot.posToIdx(event.clientX - plot.over.getBoundingClientRect().left);
    setPointed(x[point]);
    pick(point);
  }

  return h(
    "div",
    { class: "chart" },
    zoom &&
      at !== null &&
      at < x[0] &&
      note(`This chart begins on ${clock.full(x[0])}, after the time that was asked for.`),
    legend(properties, index, clock, byKeyboard),
    h("div", {
      ref: holder,
      class: "plot",
      role: "application",
      tabIndex: 0,
      "aria-label": `${title}. The arrow keys read its values.`,
      style: { height },
      onKeyDown,
      onClick,
      onBlur: () => setByKeyboard(false),
    }),
    zoom &&
      zoomControls(
        zoom,
        `Drag to zoom. The arrow keys read values${picks ? ", and a click or Enter gives the reason" : ""}.`,
      ),
  );
}
