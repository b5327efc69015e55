package dev.tidemark.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * With -Dupdate, the golden bytes of the present state version are written. Never do that for a
 * released one.
 */
class StoredFormatsTest {
  private static final Set<String> ONLY_SENT =
      Set.of("intake", "draft", "outgoing", "decision", "anomaly", "bank", "allocation");
  private static final int LARGEST_GOLDEN = 60_000;

  private static final Map<String, byte[]> examples = new TreeMap<>();
  private static final Map<Field, Set<Integer>> valuesSeen = new HashMap<>();
  private static final Set<String> changedByStoring = new TreeSet<>();

  @BeforeAll
  static void storeAndRestoreEverySample() {
    StateSamples.visitAll(StoredFormatsTest::storeAndRestore);
  }

  private static <T> void storeAndRestore(Format<T> format, T value) {
    byte[] bytes = write(format, value);
    if (bytes.length <= LARGEST_GOLDEN) {
      examples.merge(
          format.name(), bytes, (first, second) -> second.length >= first.length ? second : first);
    }
    Object before =
        FieldWalker.contents(
            value,
            (field, inner) ->
                valuesSeen
                    .computeIfAbsent(field, unused -> new HashSet<>())
                    .add(Objects.hashCode(inner)));
    if (!before.equals(contents(read(format, format.version(), bytes)))) {
      changedByStoring.add(format.name());
    }
  }

  @Test
  void everyFieldComesBackFromItsBytes() {
    assertThat(changedByStoring)
        .as("formats with a field that is neither stored nor transient")
        .isEmpty();
  }

  @Test
  void theSamplesVaryEveryFieldSoThatNoneCanBeForgotten() {
    assertThat(valuesSeen.keySet())
        .filteredOn(field -> valuesSeen.get(field).size() < 2)
        .extracting(field -> field.getDeclaringClass().getSimpleName() + "." + field.getName())
        .as("fields that StateSamples must vary; only openings of episodes are stored")
        .containsExactly("Anomaly.open");
    assertThat(storedFormats())
        .extracting(Format::name)
        .containsExactlyInAnyOrderElementsOf(examples.keySet());
  }

  @Test
  void theGoldenBytesOfEveryVersionAreReadWhole() throws IOException {
    int present = Formats.SAMPLE.version();
    if (System.getProperty("update") != null) {
      writeGolden(golden(present));
    }
    for (int version = 1; version <= present; version++) {
      try (ZipFile zip = new ZipFile(golden(version).toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          checkGolden(
              Formats.named(entry.getName(), version),
              version,
              zip.getInputStream(entry).readAllBytes());
        }
        if (version == present) {
          assertThat(zip.size()).isEqualTo(storedFormats().size());
        }
      }
    }
  }

  private static <T> void checkGolden(Format<T> format, int version, byte[] golden) {
    T value = read(format, version, golden);
    byte[] migrated = write(format, value);
    assertThat(contents(read(format, format.version(), migrated)))
        .as(format.name())
        .isEqualTo(contents(value));
    if (version == format.version()) {
      assertThat(migrated)
          .as("%s has changed without a new state version", format.name())
          .isEqualTo(golden);
    }
  }

  private static List<Format<?>> storedFormats() {
    return Formats.all().stream()
        .filter(format -> !ONLY_SENT.contains(format.name()) && !format.name().startsWith("test"))
        .toList();
  }

  private static Path golden(int version) {
    return Path.of("src/test/resources/golden/state-" + version + ".zip");
  }

  private static void writeGolden(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      for (Map.Entry<String, byte[]> example : examples.entrySet()) {
        zip.putNextEntry(new ZipEntry(example.getKey()));
        zip.write(example.getValue());
      }
    }
  }

  private static Object contents(Object value) {
    return FieldWalker.contents(value, (field, inner) -> {});
  }

  private static <T> byte[] write(Format<T> format, T value) {
    DataOutputSerializer out = new DataOutputSerializer(256);
    try {
      format.serializer().serialize(value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.getCopyOfBuffer();
  }

  private static <T> T read(Format<T> format, int version, byte[] bytes) {
    DataInputDeserializer in = new DataInputDeserializer(bytes);
    try {
      T value = new FormatSerializer<T>(format.name(), version).deserialize(in);
      assertThat(in.available())
          .as("unread bytes of version %d of %s", version, format.name())
          .isZero();
      return value;
    } catch (IOException e) {
      throw new UncheckedIOException("version " + version + " of " + format.name(), e);
    }
  }
}
