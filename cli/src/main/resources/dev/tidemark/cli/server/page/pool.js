// One pool: what comes next, why this many, and when it was short.
import { h } from "preact";
import { badge, card, heading, link, note, notice, tiles, usePage } from "./elements.js";
import { number, percent } from "./format.js";
import { useReply } from "./live.js";
import { Moment } from "./moment.js";
import { poolChart } from "./poolChart.js";
import { shortfalls } from "./shortfalls.js";
import { strategies } from "./strategies.js";
import { figure, prose, table, text } from "./table.js";

const TONES = { ok: "good", "warming-up": "plain", "at-limit": "warn", collapsed: "warn" };

export const isOld = (pool, now) => Date.parse(pool.latest.validUntil) < now;

export function statusOf(pool, { data, now }) {
  const { status } = pool.latest;
  if (isOld(pool, now)) {
    return data.live ? { text: "too old", tone: "bad" } : { text: "ended", tone: "plain" };
  }
  return pool.short && status === "ok"
    ? { text: "short", tone: "bad" }
    : { text: status.replace("-", " "), tone: TONES[status] ?? "bad" };
}

export const request = (resource, amount) =>
  resource === "cpu"
    ? `${Math.ceil(1000 * amount - 1e-3)}m`
    : `${Math.ceil(amount / 2 ** 20 - 1e-2)}Mi`;

function advice({ latest }) {
  const amount = (value, one) => (latest.workload ? request(one.resource, value) : number(value));
  return (
    latest.advice &&
    card(
      "Advice on requests",
      table(latest.advice, [
        text("Container", (one) => one.container ?? "all"),
        text("Resource", (one) => one.resource),
        figure("Now", (one) => one.request, amount),
        figure("Advised", (one) => one.advised, amount),
      ]),
    )
  );
}

const calendar = (pool, clock) =>
  pool.calendar?.length > 0 &&
  card(
    "Calendar",
    table(pool.calendar, [
      text("Entry", (entry) => entry.title),
      text("From", (entry) => clock.full(entry.from)),
      text("To", (entry) => (Date.parse(entry.to) < 4e12 ? clock.full(entry.to) : "no end")),
      prose("Effect", (entry) => entry.effect),
    ]),
  );

function figures(pool, page) {
  const { latest } = pool;
  const status = statusOf(pool, page);
  return tiles(
    [
      number(latest.units),
      [`${latest.units === 1 ? "unit" : "units"} ordered `, badge(status.text, status.tone)],
    ],
    latest.running !== undefined && [number(latest.running), "really running"],
    latest.unitSize !== undefined && [number(latest.unitSize), `${latest.limitedBy} in one unit`],
    latest.compliance !== undefined && [percent(latest.compliance), "of recent steps covered"],
  );
}

function details(pool, page) {
  const { data, clock } = page;
  const judged = data.summary?.capacity.pools.find((one) => one.pool === pool.name);
  const series = `pool ${pool.name} · ${pool.latest.limitedBy}`;
  return [
    figures(pool, page),
    card(
      null,
      pool.strip
        ? poolChart(pool, page)
        : note("There are too many pools to keep a chart of each, and this one has none."),
      h(Moment, { pool }),
    ),
    calendar(pool, clock),
    advice(pool),
    pool.strip && shortfalls(pool, page),
    judged?.strategies[0].steps > 0 &&
      card(
        `Beside other ways to scale, at an SLA of ${percent(judged.sla)}`,
        strategies(judged.strategies),
      ),
    data.series.some((one) => one.name === series) &&
      note(
        link(`How earlier forecasts of its ${pool.latest.limitedBy} turned out`, {
          view: "series",
          name: series,
        }),
      ),
  ];
}

export function Pool() {
  const page = usePage();
  const { data, address } = page;
  const listed = data.pools.find((pool) => pool.name === address.name);
  const undecided = data.withoutDecisions.find((pool) => pool.name === address.name);
  const reply = useReply(
    data.live && listed && `api/pool-chart?name=${encodeURIComponent(address.name)}`,
    data,
  );
  const pool = data.live ? reply.status === 200 && reply.json : listed;
  const absence = undecided
    ? `This pool gets no decisions: ${undecided.reason}.`
    : listed
      ? "Loading…"
      : "No pool has this name.";
  return [
    heading(address.name, "pools", "All pools"),
    pool ? details(pool, page) : notice(absence),
  ];
}
