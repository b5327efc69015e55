// Series, calibration, anomalies and rules.
const picked = {search: '', horizon: null, kind: ''};
const NO_FORECASTS = 'There are no forecasts to show. If data is coming in, see the setting output.forecasts.';
const pick = name => value => {
  picked[name] = value;
  render();
};
const searchBox = () => el('label', {}, 'Search', el('input', {id: 'search', type: 'search', value: picked.search, oninput: event => pick('search')(event.target.value)}));
const found = text => text.toLowerCase().includes(picked.search.toLowerCase());
const seriesOf = record => `${record.entity ?? (record.pool != null ? 'pool ' + record.pool : record.arrivals)} · ${record.resource}`;

/** Most machines of a real fleet idle, and one of those would be a poor first chart. The live page has only names. */
function busiest(all) {
  const resource = one => one.name.split(' · ').at(-1);
  const listed = all.filter(one => resource(one) === resource(all[0]));
  const totals = listed.map(one => one.strip?.columns[0].reduce((sum, value) => sum + value, 0) ?? 0);
  return listed[totals.indexOf(Math.max(...totals))];
}

async function series(data, choice) {
  if (!data.series.length) return empty(NO_FORECASTS);
  const matches = data.series.filter(one => found(one.name));
  const listed = matches.find(one => one.name === choice) || busiest(matches);
  if (!listed) return card(null, el('div', {class: 'controls'}, searchBox()), el('p', {}, 'No series has that in its name.'));
  const one = listed.strip ? listed : await get('api/series?name=' + encodeURIComponent(listed.name));
  const index = Math.max(0, one.horizons.indexOf(picked.horizon ?? one.horizons[1]));
  const [actual, ...forecasts] = one.strip.columns;
  const [low, middle, high] = forecasts.slice(3 * index);
  const own = data.anomalies.filter(anomaly => seriesOf(anomaly) === one.name);
  const marks = actual.map(() => null);
  own.forEach(anomaly => {
    const at = Math.floor((Date.parse(anomaly.openedAt) - one.strip.start) / one.strip.width);
    if (at >= 0 && at < marks.length) marks[at] = actual[at] ?? anomaly.expected;
  });
  return [card(null, el('div', {class: 'controls'}, searchBox(),
    chooser('which', `Series (${num(matches.length)})`, matches.map(match => [match.name, match.name]), one.name, name => go('series', name)),
    chooser('horizon', 'Forecast made before', one.horizons.map(horizon => [horizon, span(horizon)]), one.horizons[index], pick('horizon'))),
  chart(`${one.name}: actual values within the forecast's band`, times(one.strip), [
    {label: data.levels[2], values: high, tone: 'band', width: 1}, {label: data.levels[0], values: low, tone: 'band', width: 1},
    {label: data.levels[1], values: middle, tone: 'c0', width: 1}, {label: 'actual', values: actual, tone: 'ink', width: 1},
    {label: 'anomaly', values: marks, tone: 'bad', dots: 9}], {band: [1, 2], height: 380, fromZero: false}),
  thinning(one.strip, data.step), leftOut(data.leftOut.series, 'series')), own.length > 0 && card('Its anomalies', episodes(own))];
}

function calibration(data) {
  if (data.live) {
    return data.coverage.length ? card(`Values within the band from ${data.levels[0]} to ${data.levels[2]}`,
      table(['Horizon', '>Values', '>Within the band'], data.coverage.map(one => [span(one.horizon), num(one.count), pct(one.within / one.count)])),
      note('For the series on this page, since it started. The loss is a metric of the job.')) : empty('No forecast has come due yet.');
  }
  const {accuracy} = data.summary;
  if (!accuracy.forecasts) return empty('No forecast of an entity could be scored: a series warms up for a day, or for its longest horizon.');
  const levels = Object.keys(accuracy.coverage).map(field => Number('0.' + field.slice(1)));
  const months = Map.groupBy(accuracy.byContext, one => `${one.resource}, ${monthName(one.month)}`);
  return [el('div', {class: 'pair'},
    card('Calibration', chart('Share of values under each quantile', levels, [{label: 'ideal', values: levels, tone: 'soft', dash: [5, 5], points: {show: false}},
      {label: 'observed', values: Object.values(accuracy.coverage), tone: 'c0', points: {show: true, size: 7}}], {time: false, xLabel: 'quantile', height: 280}),
    note('A value that equals its quantile counts as under it, so idle series lift the low end.')),
    card('By horizon', table(['Resource', 'Horizon', '>Loss', '', '>MAE', '>RMSE'],
      accuracy.byHorizon.map(one => [one.resource, span(one.horizon), num(one.loss), bar(Math.min(1, one.loss)), num(one.mae), num(one.rmse)])),
    note('Pinball loss, where the naive forecast has 1. Lower is better.'))),
  card('Loss by context', table(['', ...WEEKDAYS.map(day => '>' + titled(day))],
    [...months].map(([name, days]) => [name, ...WEEKDAYS.map(day => num(days.find(one => one.weekday === day)?.loss))])))];
}

const episodes = list => table(['>Opened, UTC', 'Series', 'Kind', '>Score', '>Lasted', 'Reason'], list.map(one => [
  when(one.openedAt), link(seriesOf(one), 'series', seriesOf(one)), el('span', {class: 'figure'}, one.kind), one.score.toFixed(2),
  one.state === 'open' ? el('span', {class: 'bad'}, 'open') : num((Date.parse(one.time) - Date.parse(one.openedAt)) / 3.6e6) + ' h', one.reason]));

function anomalies(data) {
  if (!data.anomalies.length) return empty('No anomaly was found. A series is judged once it has 18 hours of data.');
  const list = data.anomalies.filter(one => found(seriesOf(one)) && (!picked.kind || one.kind === picked.kind))
    .sort((a, b) => data.live ? b.openedAt.localeCompare(a.openedAt) : b.score - a.score);
  const kinds = Object.entries(data.episodesByKind).map(([kind, count]) => [kind, `${kind} (${count})`]);
  return card(null, el('div', {class: 'controls'}, searchBox(), chooser('kind', 'Kind', [['', 'all'], ...kinds], picked.kind, pick('kind'))),
    episodes(list.slice(0, 200)), list.length > 200 && note(`The first 200 of ${num(list.length)}. Search to see others.`), leftOut(data.leftOut.anomalies, 'anomalies'));
}

function rules(data, choice) {
  if (!data.banks.length) return empty('There are no rules yet. A bank is published when a day after the warm-up ends.');
  const name = bank => `${bank.resource}, ${monthName(bank.context.month)}, ${titled(bank.context.weekday)}`;
  const order = bank => bank.context.month * 7 + WEEKDAYS.indexOf(bank.context.weekday);
  const banks = data.banks.toSorted((a, b) => a.resource.localeCompare(b.resource) || order(a) - order(b));
  const bank = banks.find(one => name(one) === choice) || banks[0];
  return [card(null, el('div', {class: 'controls'}, chooser('context', 'Resource, month and weekday', banks.map(one => [name(one), name(one)]), name(bank), to => go('rules', to))),
    bank.rules.length ? table(['Rule', '>Truth', '>Coverage', '>Lift'], bank.rules.map(rule => [rule.text, num(rule.truth), num(rule.coverage), num(rule.lift)]))
      : el('p', {}, 'No rule is true and common enough in this context.'),
    note('Lift is how many times more the outcome holds under the condition than anyway.')),
  card('What moves the forecasts', el('div', {class: 'influence'}, table(['Input', '>Influence', ''], bank.influence.slice(0, 12).map(one => [one.feature, one.score.toFixed(2), bar(one.score)]))))];
}
