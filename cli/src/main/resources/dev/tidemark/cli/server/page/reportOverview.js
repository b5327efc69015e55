// A backtest's answer.
import { h } from "preact";
import { card, link, note, notice, tiles, usePage } from "./elements.js";
import { count, lessOrMore, number, percent } from "./format.js";
import { request } from "./pool.js";
import { whyNoPools } from "./pools.js";
import { batchBill, batchHeadline, oversizeWarning } from "./spot.js";
import { strategies } from "./strategies.js";
import { figure, prose, table, text } from "./table.js";

const share = (value) => percent(value);
const workload = text(
  "Workload",
  (one) => one.pool,
  (one) => link(one.pool, { view: "pools", name: one.pool }),
);
const strategy = (summary, name) =>
  summary.capacity.strategies.find((one) => one.strategy === name);

function workloads(savings) {
  const byRequests = savings.workloads.some((one) => Number.isFinite(one.requestSaving));
  return card(
    `By workload, in ${savings.unit}`,
    table(
      savings.workloads,
      [
        workload,
        figure("As it ran", (one) => one.actual),
        figure("Saved by replicas", (one) => one.actual - one.tidemark),
        byRequests && figure("Or by requests", (one) => one.requestSaving),
        figure("Covered", (one) => one.compliance, share),
        figure("Covered as it ran", (one) => one.actualCompliance, share),
        prose("Verdict on replicas", (one) => one.verdict),
      ],
      { id: "workloads", firstRows: 10 },
    ),
    byRequests &&
      note(
        "The two savings overlap, so they don't add up. Pods are priced by their requests, by default in US dollars. A saving is real only once nodes go.",
      ),
  );
}

function requests(advice) {
  const quantity = (amount, one) => request(one.resource, amount);
  return card(
    "Advice on requests",
    table(
      advice,
      [
        workload,
        text("Container", (one) => one.container ?? "all"),
        text("Resource", (one) => one.resource),
        figure("Request", (one) => one.request, quantity),
        figure("Advised", (one) => one.advised, quantity),
        figure("Saving", (one) => one.saving),
        figure("Steps over it", (one) => one.exceeded, share),
        figure("Over as it ran", (one) => one.exceededAsItRan, share),
      ],
      { id: "advice", firstRows: 10 },
    ),
    note(
      "The advice is followed once a day, at the replicas that really ran. A step is over it if any one pod is.",
    ),
  );
}

function headline(summary) {
  const { savings, batch, accuracy } = summary;
  const ours = strategy(summary, "tidemark");
  if (savings) {
    return savings.headline;
  }
  if (ours.steps > 0) {
    return `Tidemark would have covered ${percent(ours.compliance)} of steps, with ${lessOrMore(ours.unitHours, strategy(summary, "tuned-hpa").unitHours)} capacity than a tuned HPA`;
  }
  if (batch?.strategies.length > 0) {
    return batchHeadline(batch);
  }
  return Number.isFinite(accuracy.loss)
    ? `Forecasts had ${lessOrMore(accuracy.loss, 1)} loss than repeating the last value`
    : "There was too little data to judge";
}

function figures(summary) {
  const { savings, accuracy } = summary;
  const [ours, peak, tuned] = ["tidemark", "static-peak", "tuned-hpa"].map((name) =>
    strategy(summary, name),
  );
  const episodes = Object.values(summary.episodes).reduce((sum, amount) => sum + amount, 0);
  return tiles(
    savings && [
      number(savings.actual - savings.tidemark),
      `saved of ${number(savings.actual)}, in ${savings.unit}`,
    ],
    Number.isFinite(savings?.compliance) && [
      percent(savings.compliance),
      `of steps covered; what ran covered ${percent(savings.actualCompliance)}`,
    ],
    ours.steps > 0 &&
      (savings
        ? [
            lessOrMore(ours.unitHours, tuned.unitHours),
            `capacity than a tuned HPA, which covered ${percent(tuned.compliance)}`,
          ]
        : [lessOrMore(ours.unitHours, peak.unitHours), "capacity than providing for the peak"]),
    Number.isFinite(accuracy.loss) && [
      lessOrMore(accuracy.loss, 1),
      "forecast error than repeating the last value",
    ],
    Number.isFinite(accuracy.coverage.p95) && [
      percent(accuracy.coverage.p95),
      "of values stayed under the level forecast for 95%",
    ],
    [number(episodes), link(episodes === 1 ? "anomaly" : "anomalies", { view: "anomalies" })],
  );
}

export function ReportOverview() {
  const { data, clock } = usePage();
  const { summary } = data;
  const { samples, batch, savings, advice = [], warnings = [] } = summary;
  const input = [
    samples > 0 && `${count(samples, "sample")} of ${count(summary.series, "series", "series")}`,
    batch && count(batch.jobs, "batch job"),
  ];
  const unjudged =
    data.pools.length > 0
      ? "No saving can be shown yet: every pool was still warming up."
      : whyNoPools(data);
  return [
    h("h1", null, headline(summary)),
    note(
      `${input.filter(Boolean).join(" and ")}, from ${clock.full(summary.from)} to ${clock.full(summary.to)}. Warm-up is not judged.`,
    ),
    warnings.map((warning) => h("p", { class: "banner bad" }, warning)),
    batch && oversizeWarning(batch),
    samples > 0 && figures(summary),
    savings && workloads(savings),
    advice.length > 0 && requests(advice),
    strategy(summary, "tidemark").steps > 0
      ? card("Beside other ways to scale", strategies(summary.capacity.strategies))
      : samples > 0 && notice(unjudged),
    batch && batchBill(batch),
  ];
}
