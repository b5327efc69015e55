package dev.tidemark.models.series.synthetic;

import dev.tidemark.models.series.Hashes;
import dev.tidemark.models.series.MemberStatus;
import dev.tidemark.models.series.Sample;
import dev.tidemark.models.series.SeriesKey;
import dev.tidemark.models.series.SeriesMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A synthetic fleet: machines in pools, each reporting its CPU in cores and its memory in GiB. */
public final class Fleet {
  private static final List<Role> ROLES =
      List.of(
          new Role("web", Archetype.SERVICE, 4, 16),
          new Role("api", Archetype.SERVICE, 8, 32),
          new Role("batch", Archetype.BATCH, 16, 64),
          new Role("tools", Archetype.IDLE, 2, 8));

  /** How much of a machine a load of one takes. */
  private static final double USUAL_SHARE = 0.4;

  private record Role(String pool, Archetype archetype, double cores, double memory) {}

  private record Member(SeriesKey series, SeriesMetadata metadata, Workload workload, Noise own) {}

  private final List<Member> members = new ArrayList<>();

  public Fleet(int machines, long seed) {
    for (int machine = 0; machine < machines; machine++) {
      int roleIndex = machine % ROLES.size();
      Role role = ROLES.get(roleIndex);
      String name = role.pool + "-" + (machine / ROLES.size() + 1);
      long ofMachine = Hashes.mix(seed, machine);
      // Machines behind one load balancer share their demand.
      long demand = role.archetype == Archetype.SERVICE ? Hashes.mix(~seed, roleIndex) : ofMachine;
      add(name, "cpu", role.cores, role, new Workload(role.archetype, demand), ofMachine + 1);
      add(
          name,
          "memory",
          role.memory,
          role,
          new Workload(Archetype.STORAGE, ofMachine + 2),
          ofMachine + 3);
    }
  }

  private void add(
      String name, String resource, double capacity, Role role, Workload workload, long seed) {
    Noise ofMachine = new Noise(new SeededRandom(seed), resource.equals("cpu") ? 0.04 : 0.002, 0.1);
    members.add(
        new Member(
            SeriesKey.entity(name, resource),
            new SeriesMetadata(capacity, role.pool, Map.of(), MemberStatus.UNKNOWN),
            workload,
            ofMachine));
  }

  public int series() {
    return members.size();
  }

  /** A sample of every series that isn't in a gap, for the interval that follows the last one. */
  public List<Sample> next(long start, long length) {
    List<Sample> samples = new ArrayList<>(members.size());
    for (Member member : members) {
      double share =
          USUAL_SHARE
              * member.workload.next(start, length)
              * (1 + member.own.next(0, length / 3_600_000.0));
      if (!Double.isNaN(share)) {
        double value = member.metadata.capacity() * Math.max(0, Math.min(1, share));
        samples.add(Sample.of(member.series, start, Math.rint(value * 1e4) / 1e4, member.metadata));
      }
    }
    return samples;
  }
}
