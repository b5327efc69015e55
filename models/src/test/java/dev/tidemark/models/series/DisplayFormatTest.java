package dev.tidemark.models.series;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class DisplayFormatTest {
  @Test
  void noNumberHasAnExponentAndOneIsSingular() {
    assertThat(DoubleStream.of(9.35e-9, 1e-30, 1.234e8, 0.5).mapToObj(DisplayFormat::number))
        .containsExactly("0.00000000935", "0", "123000000", "0.5");
    assertThat(List.of(DisplayFormat.count(1, "unit"), DisplayFormat.count(2, "unit")))
        .containsExactly("1 unit", "2 units");
  }
}
