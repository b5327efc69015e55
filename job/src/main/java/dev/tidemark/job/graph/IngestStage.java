package dev.tidemark.job.graph;

import dev.tidemark.job.calendar.CalendarLookup;
import dev.tidemark.job.calendar.LiveCalendar;
import dev.tidemark.job.records.RejectedRecord;
import dev.tidemark.job.settings.CalendarKeys;
import dev.tidemark.job.settings.Settings;
import dev.tidemark.models.series.Reading;
import dev.tidemark.operators.forecast.ResampleOperator;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.intake.Triage;
import dev.tidemark.operators.state.ClosingOperator;
import dev.tidemark.operators.state.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;

/**
 * From the inputs to a reading for each series and step. Every input's time reaches both streams,
 * so a quiet topic of jobs is closed by the metrics' time, and the other way round.
 */
record IngestStage(DataStream<Reading> readings, DataStream<Intake> jobsAndQuotes) {
  static IngestStage of(
      Settings settings, Map<String, DataStream<Intake>> inputs, OutputUnion outputs) {
    List<DataStream<Intake>> samples = new ArrayList<>();
    List<DataStream<Intake>> batch = new ArrayList<>();
    List<DataStream<Intake>> changes = new ArrayList<>();
    inputs.forEach(
        (name, input) -> {
          SingleOutputStreamOperator<Intake> triaged =
              new OperatorSpec(
                      "Decode", "decode-" + name, "Counts samples, and sets rejected records aside")
                  .chainToSource(
                      input, input.process(new Triage(), Formats.INTAKE.type(Intake.class)));
          if (settings.inputOf(CalendarKeys.FORMAT).equals(Optional.of(name))) {
            changes.add(triaged.getSideOutput(Triage.CALENDAR));
          } else {
            samples.add(triaged);
            batch.add(triaged.getSideOutput(Triage.BATCH));
          }
          outputs.add(
              new OperatorSpec("Write rejected", "write-rejected-" + name, "Turns them into JSON")
                  .chainToSource(
                      input,
                      triaged
                          .getSideOutput(Triage.REJECTED)
                          .map(RejectedRecord::write, OutputUnion.TYPE))
                  .rebalance());
        });
    SingleOutputStreamOperator<Reading> readings =
        new OperatorSpec(
                "Resample", "resample", "Averages each series' samples into steps of event time")
            .keyed(
                OperatorSpec.union(samples),
                intake -> ((Intake.Accepted) intake).sample().series().id(),
                Formats.READING.type(Reading.class),
                new ResampleOperator(
                    settings.pipeline(), settings.pinned(), settings.heapBudget()));
    outputs.write("late", readings.getSideOutput(ClosingOperator.LATE), RejectedRecord::write);
    return new IngestStage(underCalendar(settings, readings, changes), OperatorSpec.union(batch));
  }

  private static DataStream<Reading> underCalendar(
      Settings settings, DataStream<Reading> readings, List<DataStream<Intake>> changes) {
    CalendarLookup lookup = new CalendarLookup(settings);
    String description = "Gives each reading the calendar's entries for it";
    TypeInformation<Reading> type = Formats.READING.type(Reading.class);
    if (!changes.isEmpty()) {
      return new OperatorSpec("Calendar", "calendar", description)
          .of(
              readings
                  .connect(changes.get(0).broadcast(LiveCalendar.ENTRIES))
                  .process(new LiveCalendar(lookup), type));
    }
    return settings.calendar().isEmpty()
        ? readings
        : new OperatorSpec("Calendar", "fixed-calendar", description)
            .of(readings.map(lookup::stamp, type));
  }
}
