// The list of series, and one series' values within its forecasts.
import { h } from "preact";
import { episodeTable } from "./anomalies.js";
import {
  card,
  controls,
  heading,
  isFound,
  link,
  note,
  notice,
  Search,
  usePage,
} from "./elements.js";
import { count, number } from "./format.js";
import { useReply } from "./live.js";
import { seriesChart } from "./seriesChart.js";
import { figure, table, text } from "./table.js";

const NO_FORECASTS =
  "There are no forecasts to show. If data is coming in, see the setting output.forecasts.";

const leftOut = (data) =>
  `This page has no room for ${count(data.leftOut.series, "series", "series")}. The output records have all.`;

function list({ data, address }) {
  if (data.series.length === 0) {
    return notice(NO_FORECASTS);
  }
  const episodes = Map.groupBy(data.anomalies, (one) => one.chart);
  const isPool = (one) => Number(one.name.startsWith("pool "));
  const rows = data.series
    .filter((one) => isFound(address, one.name))
    .toSorted((a, b) => isPool(b) - isPool(a));
  return [
    h(
      "h1",
      null,
      `${rows.length < data.series.length ? `${number(rows.length)} of ` : ""}${count(data.series.length, "series", "series")}`,
    ),
    card(
      null,
      controls(h(Search, { label: "Search by name" })),
      rows.length === 0
        ? h("p", null, "No series on this page has that in its name.")
        : table(
            rows,
            [
              text(
                "Series",
                (one) => one.name,
                (one) => link(one.name, { view: "series", name: one.name }),
              ),
              figure("Anomalies", (one) => episodes.get(one.name)?.length ?? 0),
            ],
            { id: "series", keyOf: (one) => one.name },
          ),
      data.leftOut.series > 0 && note(leftOut(data)),
    ),
  ];
}

function whyAbsent(data) {
  if (data.series.length === 0) {
    return NO_FORECASTS;
  }
  return data.leftOut.series > 0
    ? `No series of this name is kept. ${leftOut(data)}`
    : "No series of this name is kept.";
}

export function Series() {
  const page = usePage();
  const { data, address, clock } = page;
  const listed = data.series.find((one) => one.name === address.name);
  const reply = useReply(
    data.live && listed && `api/series?name=${encodeURIComponent(address.name)}`,
    data,
  );
  if (!address.name) {
    return list(page);
  }
  const series = data.live ? reply.status === 200 && reply.json : listed;
  const episodes = data.anomalies.filter((one) => one.chart === address.name);
  return [
    heading(address.name, "series", "All series"),
    series
      ? card(null, seriesChart(series, episodes, page))
      : notice(listed ? "Loading…" : whyAbsent(data)),
    episodes.length > 0 && card("Its anomalies", episodeTable(episodes, clock)),
  ];
}
