package dev.tidemark.job.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tidemark.job.records.ForecastRecord;
import dev.tidemark.job.records.RejectedRecord;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import java.util.Random;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SampleJsonTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  private static final long NOW = Instant.parse("2026-06-01T00:00:00Z").toEpochMilli();
  private static final long TIME = Instant.parse("2026-03-02T09:00:00Z").toEpochMilli();
  private static final Sample FULL =
      Sample.of(
          SeriesKey.entity("web \"1\"\n</script>é", "cpu"),
          TIME + 1,
          0.1 + 0.2,
          new SeriesMetadata(4, "web", Map.of("team", "shop"), MemberStatus.UNKNOWN));

  @Test
  void whatIsWrittenIsReadBack() {
    assertThat(((InputRecord.Accepted) read(SampleJson.write(FULL))).sample()).isEqualTo(FULL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"2026-03-02T09:00:00Z\"",
        "\"2026-03-02T09:00:00.000000000z\"",
        "\"2026-03-02T10:00+01:00\"",
        "\"2026-03-02T04:00:00-0500\"",
        "\"2026-03-02 10:00:00+01\"",
        "\"2026-03-02 10:00\"",
        "\"2026-03-02 09:00:00 UTC\"",
        "1772442000",
        "1772442000.0",
        "1.772442E9",
        "\"1772442000000\"",
        "1772442000000000",
        "1772442000000000000"
      })
  void everySpellingOfATimeGivesTheSameInstant(String timestamp) {
    assertThat(((InputRecord.Accepted) read(record(timestamp, "1"))).sample().measurement().time())
        .isEqualTo(TIME);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      1772442000 | "NaN" | bad-value
      1772442000 | "+Inf" | bad-value
      1772442000 | 1e300 | bad-value
      1772442000 | 1e999 | bad-value
      1772442000 | "1f" | bad-value
      1772442000 | true | bad-value
      1772442000 | null | missing-field
      1772442000 | [1] | malformed
      1772442000 | 1,"value":2 | malformed
      1772442000 | 1,"capacity":1e-300 | bad-value
          1772442000 | 1,"poolOnly":true | missing-field
          1772442000 | 1}{"a":1 | malformed
      0 | 1 | time-out-of-range
      -1772442000 | 1 | time-out-of-range
      1e99 | 1 | time-out-of-range
      "2038-01-19T03:14:07Z" | 1 | time-out-of-range
      "+999999999-01-01T00:00:00Z" | 1 | time-out-of-range
      "2026-02-30T00:00:00Z" | 1 | bad-timestamp
      "2025-10-26 02:30" | 1 | bad-timestamp
      "1.77244E+12" | 1 | bad-timestamp
      """)
  void aBadFieldIsRejectedWithItsCode(String timestamp, String value, String code) {
    assertThat(((InputRecord.Rejected) read(record(timestamp, value))).code()).isEqualTo(code);
  }

  @Test
  void anyBytesGiveASampleOrARejectionThatCanBeWritten() throws IOException {
    Random random = new Random(1);
    ObjectMapper json = new ObjectMapper();
    int accepted = 0;
    for (int trial = 0; trial < 20_000; trial++) {
      byte[] bytes = SampleJson.write(FULL);
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        bytes[random.nextInt(trial % 10 == 0 ? 4 : bytes.length)] =
            (byte)
                (random.nextBoolean()
                    ? random.nextInt()
                    : "\0\"{[9e-\\,".charAt(random.nextInt(9)));
      }
      InputRecord input = read(bytes);
      accepted += input instanceof InputRecord.Accepted ? 1 : 0;
      assertThat(json.readTree(RejectedRecord.write(input).json()).at("/source/offset").asInt())
          .isEqualTo(7);
    }
    assertThat(accepted).isBetween(100, 10_000);
  }

  @Test
  void numbersHaveSixSignificantDigits() {
    Random random = new Random(1);
    for (int trial = 0; trial < 10_000; trial++) {
      double value = random.nextGaussian() * Math.pow(10, random.nextInt(50) - 30);
      assertThat(Json.round(value))
          .isEqualTo(new BigDecimal(value).round(new MathContext(6)).doubleValue());
    }
  }

  @Test
  void aNumberIsWrittenAsItsRoundedValue() {
    Random random = new Random(1);
    DoubleStream.concat(
            DoubleStream.of(
                0, 1, 0.001, 0.00099999996, 9.9999996, 99_999.96, 100_000, 999_998.7, 999_999.6),
            DoubleStream.generate(
                    () -> random.nextGaussian() * Math.pow(10, random.nextInt(14) - 6))
                .limit(20_000))
        .forEach(
            value ->
                assertThat(
                        new String(
                            Json.object(json -> Json.numberIfKnown(json, "n", value)), UTF_8))
                    .isEqualTo("{\"n\":" + Json.round(value) + "}"));
  }

  @ParameterizedTest
  @CsvSource({"0.5,p50", "0.02,p02", "0.999,p999", "0.001,p001", "0.0001,p0001"})
  void aLevelNamesItsField(double level, String field) {
    assertThat(ForecastRecord.field(level)).isEqualTo(field);
  }

  private static byte[] record(String timestamp, String value) {
    return "{\"timestamp\":%s,\"entity\":\"a\",\"resource\":\"cpu\",\"other\":{\"a\":[]},\"value\":%s}"
        .formatted(timestamp, value)
        .getBytes(UTF_8);
  }

  private static InputRecord read(byte[] bytes) {
    return SampleJson.read(bytes, new SourcePosition("metrics", 0, 7), BERLIN, NOW);
  }
}
