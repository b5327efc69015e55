// Tidemark's bill beside those of other ways to scale.
import { bar, note } from "./elements.js";
import { percent } from "./format.js";
import { bars, figure, table, text } from "./table.js";
import { terms } from "./terms.js";

export function strategies(all) {
  const rows = all.filter((one) => Number.isFinite(one.unitHours));
  const most = Math.max(...rows.map((one) => one.unitHours));
  return [
    table(
      rows,
      [
        text("Strategy", (one) => one.title),
        figure(
          "Compliance",
          (one) => one.compliance,
          (share) => percent(share),
        ),
        figure("Unit-hours", (one) => one.unitHours),
        bars((one) => bar(one.unitHours / most)),
        figure(
          "Idle",
          (one) => one.idleUnitHours / one.unitHours,
          (share) => percent(share, 0),
        ),
        figure("Scaling events", (one) => one.scalingEvents),
        Number.isFinite(rows[0].kWh) && figure("kWh", (one) => one.kWh),
        Number.isFinite(rows[0].cost) && figure("Cost", (one) => one.cost),
      ],
      { isOurs: (one) => one.strategy === "tidemark" },
    ),
    note("A new unit is paid for at once, and serves only after the lead time."),
    terms("Compliance", "Idle", "Tuned HPA"),
  ];
}
