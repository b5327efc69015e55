package dev.tidemark.operators.batch;

import static java.util.Objects.requireNonNull;

import dev.tidemark.models.batch.Arrivals;
import dev.tidemark.models.batch.Flow;
import dev.tidemark.models.batch.Job;
import dev.tidemark.models.series.Lifetime;
import dev.tidemark.models.series.Reading;
import dev.tidemark.models.spot.Catalogue;
import dev.tidemark.models.spot.News;
import dev.tidemark.operators.intake.Intake;
import dev.tidemark.operators.metrics.Tally;
import dev.tidemark.operators.state.ClosingOperator;
import dev.tidemark.operators.state.Formats;
import dev.tidemark.operators.state.HeapBudget;
import dev.tidemark.operators.state.StepBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.util.OutputTag;

/** Holds a window's jobs until it closes, then emits a reading for each class. */
public final class ArrivalsOperator extends ClosingOperator<Reading, Arrivals> {
  /**
   * Each closed window, and the market's updates, stamped with the end of the window that they
   * count for.
   */
  public static final OutputTag<News> NEWS = new OutputTag<>("news", Formats.NEWS.type(News.class));

  private static final long serialVersionUID = 1;
  private static final int JOBS_ON_HEAP = 200_000;

  private final Catalogue catalogue;
  private transient StepBuffer<Job> open;
  private transient Tally oversize;

  public ArrivalsOperator(Catalogue catalogue) {
    super(Formats.ARRIVALS, Arrivals::new, HeapBudget.forKeys(1));
    this.catalogue = catalogue;
  }

  @Override
  public void open() throws Exception {
    super.open();
    open = buffer(Formats.JOB, JOBS_ON_HEAP);
    oversize = new Tally(getRuntimeContext(), "oversize");
  }

  @Override
  public void processElement(StreamRecord<Intake> record) throws Exception {
    if (record.getValue() instanceof Intake.Quoted quoted) {
      // The market holds no window open, so an update that comes late counts for the next.
      output.collect(
          NEWS,
          new StreamRecord<>(
              quoted.news(), Job.windowEnd(Math.max(quoted.news().time(), closedThrough() + 1))));
      return;
    }
    Job job = ((Intake.Submitted) record.getValue()).job();
    long end = Job.windowEnd(job.time());
    if (admit(record.getValue(), end)) {
      open.add(end, job);
      update(
          Long.MIN_VALUE,
          arrivals -> {
            arrivals.sawJob(end);
            return Lifetime.longest(arrivals.lastJob(), Job.WINDOW);
          });
    }
  }

  @Override
  protected void closeStep(long end) throws Exception {
    Map<Boolean, List<Job>> fitting =
        open.take(end).stream().collect(Collectors.partitioningBy(catalogue::fits));
    List<Job> tooLarge = requireNonNull(fitting.get(false));
    tooLarge.forEach(job -> oversize.increment());
    update(
        Long.MIN_VALUE,
        arrivals -> {
          if (end <= arrivals.lastJob() || isWithinInput(end)) {
            beginClosing(end);
            List<Flow> flows =
                arrivals.close(
                    end,
                    requireNonNull(fitting.get(true)),
                    tooLarge.isEmpty(),
                    catalogue.classes(),
                    reading -> output.collect(new StreamRecord<>(reading, end)));
            output.collect(
                NEWS,
                new StreamRecord<>(
                    new News.Closed(
                        end + 1 - Job.WINDOW, flows, tooLarge.stream().mapToLong(Job::count).sum()),
                    end));
            if (arrivals.continuesAfter(end)) {
              closeAt(end + Job.WINDOW);
            }
          }
          return Lifetime.longest(arrivals.lastJob(), Job.WINDOW);
        });
  }
}
