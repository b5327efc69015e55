package dev.tidemark.models.anomaly;

import dev.tidemark.models.forecast.calibration.Forecast;
import dev.tidemark.models.forecast.features.HourlyRange;
import dev.tidemark.models.numeric.EwmaArray;
import dev.tidemark.models.series.DisplayFormat;
import dev.tidemark.models.series.Reading;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Optional;

/** Finds deviations that count because they last. It judges each hour's mean as the hour ends. */
final class DurationTests {
  /**
   * A run of hours outside the usual range starts only with this surprise, against the forecast of
   * an hour before.
   */
  private static final float STARTING_SURPRISE = 2;

  /**
   * What its hours must add up to, each counting its distance from the median in half-ranges, less
   * one.
   */
  private static final float CUSUM_LIMIT = 2.5f;

  /** One hour counts for no more, since many series have brief peaks. */
  private static final float HOUR_CAP = 1.5f;

  /** With this much, one hour is enough if it is also rarer than one in a hundred. */
  private static final float RARE_EXCESS = 1;

  // An hour is far below its forecast of a day before if it passes both: so many half-widths of
  // that band, and this share of the usual range.
  private static final float DAY_WIDTHS = 5;
  private static final float DAY_SHARE = 0.5f;

  private static final int DAY_HOURS = 2;

  /** Until every weekday has been seen, a forecast may mistake one for another. */
  private static final double DAY_TEST_AGE = 8;

  private HourlyBands hourAhead = new HourlyBands();
  private HourlyBands dayAhead = new HourlyBands();
  private int hour;
  private EwmaArray mean = new EwmaArray(1);

  private float cusum;

  /** Positive above the range, and negative below it. */
  private int hoursOutside;

  private int hoursBelowForecast;

  private record Lasting(
      Anomaly.Type type, float expected, double margins, float mean, String finding)
      implements Breach {
    @Override
    public String reason(DetectorSignals signals, String clock, Past past) {
      return DisplayFormat.number(mean) + " over the hour to " + clock + finding;
    }
  }

  /**
   * @param least the smallest deviation that counts, in the series' unit
   */
  Optional<Breach> observe(Forecast forecast, AnomalyConfig config, float least) {
    Reading reading = forecast.reading();
    int present = HourlyBands.hourOf(reading.time());
    if (present != hour) {
      hour = present;
      mean.clear(0);
    }
    mean.add(0, (float) reading.value(), 0);
    Optional<Breach> breach = Optional.empty();
    if (HourlyBands.hourOf(reading.end() + 1) > hour) {
      // The mean of a part of an hour is as noisy as its few values.
      float value =
          4 * mean.count(0) * reading.length() > 3 * HourlyBands.HOUR ? mean.get(0) : Float.NaN;
      Optional<Breach> outside = outsideRange(value, forecast.flags().range(), config, least);
      Optional<Breach> below = belowForecast(value, forecast, config, least);
      breach = outside.or(() -> below);
    }
    hourAhead.add(forecast, HourlyBands.HOUR);
    dayAhead.add(forecast, NormalRange.DAY);
    return breach;
  }

  private Optional<Breach> outsideRange(
      float value, HourlyRange range, AnomalyConfig config, float least) {
    boolean rise = value > range.median();
    float edge = rise ? range.high() : range.low();
    float excess =
        Math.abs(value - range.median())
                / Math.max(Math.abs(edge - range.median()), Math.max(least, Float.MIN_NORMAL))
            - 1;
    int side = rise ? 1 : -1;
    boolean surprising =
        hourAhead
            .take(hour)
            .filter(
                band ->
                    side * band.surprise(value) > STARTING_SURPRISE / config.sensitivity()
                        && Math.abs(value - band.median()) > least)
            .isPresent();
    boolean goesOn = side * hoursOutside > 0;
    if (!(excess > 0 && (goesOn || surprising) && config.watches(rise))) {
      cusum = 0;
      hoursOutside = 0;
      return Optional.empty();
    }
    cusum = (goesOn ? cusum : 0) + Math.min(excess, HOUR_CAP);
    hoursOutside = (goesOn ? hoursOutside : 0) + side;
    double margins =
        config.sensitivity()
            * Math.max(
                cusum / CUSUM_LIMIT,
                range.isRare(value) ? Math.min(excess, 1e6f) / RARE_EXCESS : 0);
    int hours = Math.abs(hoursOutside);
    return margins <= 1
        ? Optional.empty()
        : Optional.of(
            new Lasting(
                hours > 2
                    ? Anomaly.Type.LEVEL_SHIFT
                    : rise ? Anomaly.Type.SPIKE : Anomaly.Type.DROP,
                range.median(),
                margins,
                value,
                "; 95% of earlier hours were "
                    + (rise ? "at most " : "at least ")
                    + DisplayFormat.number(edge)
                    + (hours > 1
                        ? ", and it has been "
                            + (rise ? "above" : "below")
                            + " that for "
                            + hours
                            + " hours"
                        : "")));
  }

  private Optional<Breach> belowForecast(
      float value, Forecast forecast, AnomalyConfig config, float least) {
    HourlyBands.Band band = dayAhead.take(hour).orElse(null);
    Reading reading = forecast.reading();
    if (band == null
        || !config.falls()
        || reading.count() * reading.length() < DAY_TEST_AGE * NormalRange.DAY) {
      hoursBelowForecast = 0;
      return Optional.empty();
    }
    HourlyRange range = forecast.flags().range();
    // The lower side of a band allows for holidays, which are what this test is to find.
    float halfWidth = Math.min(band.high() - band.median(), band.median() - band.low());
    double needed =
        Math.max(DAY_WIDTHS * halfWidth, DAY_SHARE * (range.high() - range.low()))
            / config.sensitivity();
    double margins = (band.median() - value) / Math.max(needed, Math.max(least, Float.MIN_NORMAL));
    hoursBelowForecast = margins > 1 ? hoursBelowForecast + 1 : 0;
    return hoursBelowForecast < DAY_HOURS
        ? Optional.empty()
        : Optional.of(
            new Lasting(
                Anomaly.Type.OUT_OF_SEASON,
                band.median(),
                margins,
                value,
                ", where "
                    + DisplayFormat.number(band.median())
                    + " was forecast; it has been far below its forecast for "
                    + hoursBelowForecast
                    + " hours"));
  }

  void write(DataOutput out) throws IOException {
    hourAhead.write(out);
    dayAhead.write(out);
    out.writeInt(hour);
    mean.write(out);
    out.writeFloat(cusum);
    out.writeInt(hoursOutside);
    out.writeInt(hoursBelowForecast);
  }

  static DurationTests read(DataInput in) throws IOException {
    DurationTests tests = new DurationTests();
    tests.hourAhead = HourlyBands.read(in);
    tests.dayAhead = HourlyBands.read(in);
    tests.hour = in.readInt();
    tests.mean = EwmaArray.read(in);
    tests.cusum = in.readFloat();
    tests.hoursOutside = in.readInt();
    tests.hoursBelowForecast = in.readInt();
    return tests;
  }
}
