package dev.tidemark.job.kafka;

import dev.tidemark.job.calendar.CalendarJson;
import dev.tidemark.job.collectors.Mapping;
import dev.tidemark.job.collectors.Producer;
import dev.tidemark.job.settings.BatchKeys;
import dev.tidemark.job.settings.CalendarKeys;
import dev.tidemark.job.settings.Keys;
import dev.tidemark.job.settings.MappingKeys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.job.wire.BatchJson;
import dev.tidemark.job.wire.SampleJson;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.intake.Origin;
import dev.tidemark.operators.state.Formats;
import java.time.ZoneId;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.connector.kafka.source.reader.deserializer.KafkaRecordDeserializationSchema;
import org.apache.flink.util.Collector;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Decodes within the source, so that a timestamp is judged before it can move a watermark. */
record Decoder(String format, @Nullable Mapping mapping, ZoneId zone, RetentionWatch retention)
    implements KafkaRecordDeserializationSchema<Intake> {
  static Decoder of(Settings settings, String input) {
    String format = settings.get(Keys.INPUT_FORMAT.of(input));
    return new Decoder(
        format,
        Producer.of(format)
            .map(producer -> MappingKeys.mapping(settings, input, producer))
            .orElse(null),
        settings.get(Keys.ZONE),
        new RetentionWatch(settings.kafka()));
  }

  @Override
  public void deserialize(ConsumerRecord<byte[], byte[]> record, Collector<Intake> out) {
    Origin origin = new Origin(record.topic(), record.partition(), record.offset());
    retention.passed(origin).ifPresent(out::collect);
    byte[] bytes = record.value() == null ? new byte[0] : record.value();
    long now = System.currentTimeMillis();
    if (mapping != null) {
      mapping.read(bytes, origin, zone, now, out::collect);
    } else {
      out.collect(
          switch (format) {
            case BatchKeys.JOBS -> BatchJson.readJob(bytes, origin, zone, now);
            case BatchKeys.MARKET -> BatchJson.readQuote(bytes, origin, zone, now);
            case CalendarKeys.FORMAT -> CalendarJson.read(bytes, origin);
            default -> SampleJson.read(bytes, origin, zone, now);
          });
    }
  }

  @Override
  public TypeInformation<Intake> getProducedType() {
    return Formats.INTAKE.type(Intake.class);
  }
}
