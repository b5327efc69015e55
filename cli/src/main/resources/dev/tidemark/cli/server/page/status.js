// What every view must say first: that the data is old, or is a replay.
import { h } from "preact";
import { usePage } from "./elements.js";
import { duration, percent } from "./format.js";

export const isReplaying = (data) => Boolean(data.replay) && data.newest < data.replay.last;

function troubles({ data, now, clock, unanswered }) {
  const since = (time) => `${clock.brief(time)} ${clock.zone}`;
  const stepEnd = data.newest + data.step;
  return [
    unanswered &&
      `Tidemark hasn't answered since ${since(data.now)}. This page shows what it knew then.`,
    data.kafkaAway &&
      `Kafka has been away since ${since(data.kafkaAway.since)}. ${data.kafkaAway.cause}`,
    data.newest > 0 &&
      now > data.oldAt &&
      `The data is old: nothing has come since ${since(stepEnd)}, ${duration(now - stepEnd)} ago. The job or its input may have stopped.`,
  ].filter(Boolean);
}

function replay({ data, clock }) {
  const { first, last, synthetic } = data.replay;
  if (!isReplaying(data)) {
    return (
      !synthetic &&
      h(
        "p",
        { class: "banner" },
        `The files have been replayed. Their last step, ${clock.full(data.newest)}, counts as now.`,
      )
    );
  }
  const done = Math.max(0, (data.newest - first) / (last - first));
  return h(
    "p",
    { class: "banner" },
    `Replaying history: ${percent(done, 0)} done${data.newest > 0 ? `, at ${clock.brief(data.newest)}` : ""}.`,
    h("progress", { value: done, "aria-label": "Share of the history that has been replayed" }),
  );
}

export function Status() {
  const page = usePage();
  const { data } = page;
  return h(
    "div",
    null,
    h(
      "div",
      { id: "trouble", role: "status" },
      data.live && troubles(page).map((text) => h("p", { class: "banner bad" }, text)),
    ),
    data.ready === false && h("p", { class: "banner" }, "Still reading the latest decisions."),
    data.replay && replay(page),
  );
}
