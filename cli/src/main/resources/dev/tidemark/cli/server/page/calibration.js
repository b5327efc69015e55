// How well the forecasts' quantiles held.
import { chart } from "./chart.js";
import { bar, card, note, notice, pair, usePage } from "./elements.js";
import {
  bandName,
  capitalized,
  duration,
  levelOf,
  millisOf,
  monthName,
  percent,
  WEEKDAYS,
} from "./format.js";
import { bars, figure, table, text } from "./table.js";
import { terms } from "./terms.js";

const horizon = text(
  "Horizon",
  (one) => millisOf(one.horizon),
  (one) => duration(millisOf(one.horizon)),
);

function withinBand({ coverage, levels }) {
  if (coverage.length === 0) {
    return notice("No forecast has come due yet.");
  }
  return card(
    `Values within the band from ${bandName(levels)}`,
    table(coverage, [
      horizon,
      figure("Values", (one) => one.count),
      figure(
        "Within the band",
        (one) => one.within / one.count,
        (share) => percent(share),
      ),
    ]),
    note(
      `It should be ${percent(levelOf(levels[2]) - levelOf(levels[0]), 0)}. This counts the series on this page, since the server started.`,
    ),
    terms("Horizon"),
  );
}

function scores({ coverage, byHorizon, byContext }) {
  const levels = Object.keys(coverage).map(levelOf);
  const months = [...Map.groupBy(byContext, (one) => `${one.resource}, ${monthName(one.month)}`)];
  const weekday = (day) =>
    figure(
      capitalized(day).slice(0, 3),
      ([, days]) => days.find((one) => one.weekday === day)?.loss,
    );
  return [
    pair(
      card(
        "Share of values under each quantile",
        chart({
          title: "Share of values under each quantile",
          x: levels,
          xLabel: "quantile",
          height: 280,
          lines: [
            { label: "ideal", values: levels, tone: "soft", dashed: true },
            { label: "observed", values: Object.values(coverage), tone: "c0", marked: true },
          ],
        }),
        note(
          "A value that equals its quantile counts as under it, so idle series lift the low end.",
        ),
        terms("Quantile"),
      ),
      card(
        "By horizon",
        table(
          byHorizon,
          [
            text("Resource", (one) => one.resource),
            horizon,
            figure("Loss", (one) => one.loss),
            bars((one) => bar(Math.min(1, one.loss))),
            figure("MAE", (one) => one.mae),
            figure("RMSE", (one) => one.rmse),
          ],
          { id: "horizons", firstRows: 15 },
        ),
        terms("Horizon", "Loss", "MAE", "RMSE"),
      ),
    ),
    card(
      "Loss by month and weekday",
      table(months, [text("Resource and month", ([name]) => name), ...WEEKDAYS.map(weekday)], {
        id: "months",
      }),
    ),
  ];
}

export function Calibration() {
  const { data } = usePage();
  if (data.live) {
    return withinBand(data);
  }
  const { accuracy } = data.summary;
  return accuracy.forecasts > 0
    ? scores(accuracy)
    : notice(
        "No forecast of an entity could be scored: a series warms up for a day, or for its longest horizon.",
      );
}
