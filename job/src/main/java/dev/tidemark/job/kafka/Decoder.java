package dev.tidemark.job.kafka;

import dev.tidemark.job.calendar.CalendarJson;
import dev.tidemark.job.collectors.CollectorFormat;
import dev.tidemark.job.collectors.MetricMapping;
import dev.tidemark.job.settings.CalendarOptions;
import dev.tidemark.job.settings.MappingOptions;
import dev.tidemark.job.settings.Options;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.settings.SpotOptions;
import dev.tidemark.job.wire.BatchJson;
import dev.tidemark.job.wire.SampleJson;
import dev.tidemark.operators.records.InputRecord;
import dev.tidemark.operators.records.SourcePosition;
import dev.tidemark.operators.state.Formats;
import java.time.ZoneId;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Decodes within the source, so that a timestamp is judged before it can move a watermark. */
record Decoder(
    String format, @Nullable MetricMapping mapping, ZoneId zone, RetentionWatch retention)
    implements KafkaRecordDeserializationSchema<InputRecord> {
  static Decoder of(Settings settings, String input) {
    String format = settings.get(Options.INPUT_FORMAT.of(input));
    return new Decoder(
        format,
        CollectorFormat.of(format)
            .map(collector -> MappingOptions.mapping(settings, input, collector))
            .orElse(null),
        settings.get(Options.ZONE),
        new RetentionWatch(settings.kafka()));
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<InputRecord> out) {
    SourcePosition origin = new SourcePosition(record.topic(), record.partition(), record.offset());
    retention.passed(origin).ifPresent(out::collect);
    byte[] bytes = record.value() == null ? new byte[0] : record.value();
    long now = System.currentTimeMillis();
    if (mapping != null) {
      mapping.read(bytes, origin, zone, now, out::collect);
    } else {
      out.collect(
          switch (format) {
            case SpotOptions.JOBS -> BatchJson.readJob(bytes, origin, zone, now);
            case SpotOptions.MARKET -> BatchJson.readQuote(bytes, origin, zone, now);
            case CalendarOptions.FORMAT -> CalendarJson.read(bytes, origin);
            default -> SampleJson.read(bytes, origin, zone, now);
          });
    }
  }

  @Override
  public TypeInformation<InputRecord> getProducedType() {
    return Formats.INTAKE.type(InputRecord.class);
  }
}
