package dev.tidemark.models.spot.allocation;

import dev.tidemark.models.spot.batch.BatchJob;
import dev.tidemark.models.spot.batch.JobClass;
import java.io.Serializable;
import java.util.List;

/**
 * The instance catalogue: the job classes, the instance types that can run them, and the cost
 * model.
 */
public record InstanceCatalogue(
    List<JobClass> classes, List<InstanceType> offers, CostModel costModel)
    implements Serializable {
  public boolean fits(BatchJob job) {
    return offers.stream().anyMatch(offer -> offer.holds(job.cpu(), job.memory()) > 0);
  }

  /** Whether a type draws its spot instances from this pool. */
  public boolean drawsOn(String pool) {
    return offers.stream().anyMatch(offer -> offer.pool().equals(pool));
  }

  public InstanceCatalogue withClasses(List<JobClass> others) {
    return new InstanceCatalogue(others, offers, costModel);
  }
}
