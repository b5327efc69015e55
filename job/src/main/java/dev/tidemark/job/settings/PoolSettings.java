package dev.tidemark.job.settings;

import dev.tidemark.models.capacity.PodRates;
import dev.tidemark.models.capacity.PolicyResolver;
import dev.tidemark.models.capacity.ScalingPolicy;
import dev.tidemark.models.capacity.UnitSpec;
import dev.tidemark.models.series.DisplayFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the policies of pools from the settings. */
final class PoolSettings {
  private static final Pattern OVERRIDE =
      Pattern.compile("pools\\.([\\w-]+)\\.(?!match$)(?:capacity\\.)?(.+)");
  private static final String UNITS = CapacityOptions.UNIT.key() + ".";
  private static final int LONGEST_LEAD = 300;

  /** Time for a checkpoint to commit a decision, and for a reader to see it. */
  private static final Duration DELIVERY = Duration.ofMinutes(1);

  private PoolSettings() {}

  /** The general key that one of a pool's own stands for, or else the key itself. */
  static String general(String key) {
    Matcher override = OVERRIDE.matcher(key);
    return override.matches() ? "capacity." + override.group(2) : key;
  }

  static PolicyResolver policies(RawSettings general) {
    List<PolicyResolver.Match> matches = new ArrayList<>();
    for (String name : general.namesUnder("pools.")) {
      String prefix = "pools." + name + ".";
      String glob =
          general
              .find(CapacityOptions.MATCH.of(name))
              .orElseThrow(
                  () ->
                      new UserError(
                          "Setting "
                              + prefix
                              + "match is missing: say which pools these settings are for."));
      Map<String, String> overrides = new TreeMap<>();
      general.under(prefix).forEach((key, value) -> overrides.put(general(prefix + key), value));
      Map<String, String> merged = general.under("");
      if (overrides.containsKey(CapacityOptions.UNIT.key())) {
        merged.keySet().removeIf(key -> key.startsWith(UNITS));
      }
      merged.putAll(overrides);
      matches.add(
          new PolicyResolver.Match(
              glob, policy(new RawSettings(merged), " for the pools '" + glob + "'")));
    }
    return new PolicyResolver(matches, policy(general, ""));
  }

  private static ScalingPolicy policy(RawSettings values, String place) {
    Duration step = values.get(Options.STEP);
    long lead =
        Math.max(1, values.get(CapacityOptions.LEAD).plus(step).minusMillis(1).dividedBy(step));
    ScalingPolicy.Limits limits =
        new ScalingPolicy.Limits(
            values.get(CapacityOptions.MIN),
            values.find(CapacityOptions.MAX).orElse(Integer.MAX_VALUE),
            values.find(CapacityOptions.MAX_STEP).orElse(Integer.MAX_VALUE));
    Map<String, Double> sizes = new TreeMap<>();
    values
        .under(UNITS)
        .forEach(
            (resource, size) -> sizes.put(resource, CapacityOptions.RESOURCE_UNIT.parse(size)));
    UnitSpec unit =
        new UnitSpec(
            values.find(CapacityOptions.UNIT).orElse(Double.NaN),
            sizes,
            values.get(CapacityOptions.IDLE_WATTS),
            values.get(CapacityOptions.PEAK_WATTS),
            values.find(CapacityOptions.PRICE).orElse(Double.NaN));
    if (lead > LONGEST_LEAD && values.find(CapacityOptions.LEAD).isPresent()) {
      throw new UserError(
          "Setting capacity.lead"
              + place
              + " is "
              + lead
              + " steps; the limit is "
              + LONGEST_LEAD
              + ".");
    }
    if (limits.min() > limits.max()) {
      throw new UserError("Setting capacity.min" + place + " is above capacity.max.");
    }
    if (unit.idleWatts() > unit.peakWatts()) {
      throw new UserError(
          "Setting capacity.idle-watts"
              + place
              + " is above capacity.peak-watts, which is "
              + DisplayFormat.number(unit.peakWatts())
              + ".");
    }
    // A decision stands through the steps that it covers, and at least until the next can have
    // come.
    Duration validity =
        Collections.max(
            List.of(
                step.multipliedBy(lead + 1),
                step.multipliedBy(2)
                    .plus(values.get(Options.LATENESS))
                    .plus(values.get(Options.IDLENESS))
                    .plus(DELIVERY)));
    return new ScalingPolicy(
        values.get(CapacityOptions.SLA),
        (int) Math.min(lead, LONGEST_LEAD),
        unit,
        values.get(CapacityOptions.TARGET),
        values.get(CapacityOptions.BUFFER),
        limits,
        values.get(CapacityOptions.MEMBER_TIMEOUT),
        values.get(CapacityOptions.SCALE_DOWN_DELAY),
        validity,
        values.find(CapacityOptions.SCALE_ON).orElse(List.of()),
        values.find(CapacityOptions.TOLERANCE).orElse(Double.NaN),
        podRates(values, unit));
  }

  /** The default watts are a server's. */
  private static PodRates podRates(RawSettings values, UnitSpec unit) {
    boolean hasWatts =
        values.find(CapacityOptions.IDLE_WATTS).isPresent()
            || values.find(CapacityOptions.PEAK_WATTS).isPresent();
    return new PodRates(
        values.get(CapacityOptions.CORE_PRICE),
        values.get(CapacityOptions.GIB_PRICE),
        hasWatts ? unit.idleWatts() : Double.NaN,
        hasWatts ? unit.peakWatts() : Double.NaN);
  }
}
