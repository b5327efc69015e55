package dev.tidemark.cli.inputs.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SampleTableTest {
  @Test
  void shuffledSamplesOfSeveralSegmentsComeBackWholeAndInOrder() {
    List<InputRecord> ordered =
        IntStream.range(0, 150_000)
            .<InputRecord>mapToObj(
                i ->
                    new InputRecord.Accepted(
                        Sample.of(
                            SeriesKey.entity("host-" + i % 7, "cpu"),
                            1000L * i,
                            i / 3.0,
                            new SeriesMetadata(i + 0.5, "web", Map.of(), MemberStatus.UNKNOWN)),
                        SourcePosition.line("file", i)))
            .toList();
    List<InputRecord> shuffled = new ArrayList<>(ordered);
    Collections.shuffle(shuffled, new Random(1));

    SampleTable table = SampleTable.of(shuffled::forEach);

    assertThat(IntStream.range(0, table.size()).mapToObj(table::get).toList()).isEqualTo(ordered);
    assertThat(table.series().size()).isEqualTo(7);
    assertThat(table.countBefore(70_000_000)).isEqualTo(70_000);
  }
}
