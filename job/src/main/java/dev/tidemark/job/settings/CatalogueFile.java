package dev.tidemark.job.settings;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.spot.allocation.ClassDemand;
import dev.tidemark.models.spot.allocation.InstanceType;
import dev.tidemark.models.spot.batch.ClassWindowStats;
import dev.tidemark.models.spot.batch.JobClass;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A catalogue file: YAML or JSON with a list of {@code classes}, of {@code types}, or both. */
public final class CatalogueFile {
  private static final Map<String, List<String>> FIELDS =
      Map.of(
          "classes", List.of("name", "cpu", "memory", "arrivals", "running", "queued"),
          "types",
              List.of(
                  "name",
                  "cpu",
                  "memory",
                  "on-demand-price",
                  "spot-price",
                  "available",
                  "interruption-rate",
                  "pool"));
  private static final Map<String, Integer> MOST = Map.of("classes", 100, "types", 2000);
  private static final Function<String, Double> SIZE = Parsers.number(1e-6, 1e6);
  private static final Function<String, Double> PRICE = Parsers.number(0, 1e9);
  private static final Function<String, Integer> COUNT = Parsers.whole(0, 999_999_999);

  /** With every task arriving at once, those that are expected to overlap, for the M/M/c wait. */
  private static final double LIKELY_SHARE = 0.9;

  private final Path file;
  private final RawSettings values;

  public CatalogueFile(Path file) {
    this.file = file;
    Map<String, String> texts = SettingSources.read(file);
    for (String key : texts.keySet()) {
      String[] parts = key.split("\\.", 3);
      if (parts.length < 3 || !FIELDS.containsKey(parts[0])) {
        throw new UserError(
            file + ": expected a list under 'classes' or 'types', but found '" + key + "'.");
      }
      if (!FIELDS.get(parts[0]).contains(parts[2])) {
        throw new UserError(
            file
                + ": "
                + key
                + " is unknown."
                + DidYouMean.suggest(parts[2], FIELDS.get(parts[0])));
      }
    }
    values = new RawSettings(texts);
  }

  public List<JobClass> classes() {
    return items("classes", this::jobClass);
  }

  private JobClass jobClass(String item) {
    return new JobClass(
        field(item, "name", "", Parsers::glob),
        field(item, "cpu", "", SIZE),
        field(item, "memory", "", SIZE));
  }

  /** The classes, with the tasks that each brings. */
  public List<ClassDemand> demands() {
    return items(
        "classes",
        item ->
            demand(
                jobClass(item),
                field(item, "arrivals", "", COUNT),
                field(item, "running", "0", COUNT),
                field(item, "queued", "0", COUNT)));
  }

  /** Tasks that all need room at once. */
  public static ClassDemand demand(JobClass jobClass, int arrivals, int running, int queued) {
    return new ClassDemand(
        new ClassWindowStats(jobClass, 0, running, 0, 1),
        arrivals,
        LIKELY_SHARE * arrivals,
        queued);
  }

  public boolean hasOffers() {
    return !values.namesUnder("types.").isEmpty();
  }

  public List<InstanceType> offers() {
    List<InstanceType> offers =
        items(
            "types",
            item ->
                new InstanceType(
                    field(item, "name", "", Parsers::glob),
                    field(item, "cpu", "", SIZE),
                    field(item, "memory", "", SIZE),
                    field(item, "on-demand-price", "", PRICE),
                    field(item, "spot-price", "", PRICE),
                    field(item, "available", "999999999", COUNT),
                    field(item, "interruption-rate", "0", Parsers.number(0, 1)),
                    values.under(item).getOrDefault("pool", "")));
    requireDistinct(
        "is the pool of", offers.stream().map(InstanceType::pool).filter(pool -> !pool.isEmpty()));
    return offers;
  }

  private <T> List<T> items(String list, Function<String, T> reader) {
    List<String> items =
        values.namesUnder(list + ".").stream().map(number -> list + "." + number + ".").toList();
    if (items.isEmpty() || items.size() > requireNonNull(MOST.get(list))) {
      throw new UserError(
          file
              + ": expected 1 to "
              + MOST.get(list)
              + " items under '"
              + list
              + "', but found "
              + items.size()
              + ".");
    }
    requireDistinct("names", items.stream().map(item -> field(item, "name", "", Parsers::glob)));
    return items.stream().map(reader).toList();
  }

  private void requireDistinct(String verb, Stream<String> names) {
    Set<String> seen = new HashSet<>();
    names
        .filter(name -> !seen.add(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new UserError(file + ": '" + name + "' " + verb + " two items.");
            });
  }

  private <T> T field(String item, String name, String fallback, Function<String, T> parser) {
    String text = values.text(item + name).orElse(fallback).strip();
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw new UserError(
          file + ": " + item + name + (text.isEmpty() ? " is missing." : ": " + e.getMessage()));
    }
  }

  /** The text of a file that holds these classes. */
  public static String of(List<JobClass> classes) {
    return classes.stream()
        .map(
            jobClass ->
                "  - {name: "
                    + jobClass.name()
                    + ", cpu: "
                    + jobClass.cpu()
                    + ", memory: "
                    + jobClass.memory()
                    + "}\n")
        .collect(
            Collectors.joining(
                "",
                "# Cores and GiB for each task. Name this file in the setting batch.classes.\nclasses:\n",
                ""));
  }
}
