package dev.tidemark.operators.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.models.storage.Codecs;
import dev.tidemark.models.storage.StateVersion;
import dev.tidemark.operators.Harness;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.junit.jupiter.api.Test;

/**
 * A type that lies inside both a key's state and an open step gains a field, in its own code alone.
 */
class NestedMigrationTest {
  private record Host(String name, int cores) {
    void write(DataOutput out) throws IOException {
      out.writeUTF(name);
      out.writeInt(cores);
    }

    static Host read(DataInput in) throws IOException {
      return new Host(in.readUTF(), StateVersion.of(in) < 2 ? -1 : in.readInt());
    }
  }

  @Test
  void stateOfTheOlderVersionOpensOnRocksDb() throws Exception {
    Codecs.Encoding<Host> withoutCores = (host, out) -> out.writeUTF(host.name);
    Codecs.Decoding<Host> readWithoutCores = in -> new Host(in.readUTF(), -1);
    Formats.register(new Format<>("test-host", withoutCores, List.of(readWithoutCores)));
    Formats.register(
        new Format<CacheEntry<List<Host>>>(
            "test-hosts",
            (cached, out) ->
                cached.write(out, (hosts, to) -> Codecs.write(to, hosts, withoutCores)),
            List.of(in -> CacheEntry.read(in, from -> Codecs.read(from, readWithoutCores)))));
    OperatorSubtaskState saved;
    try (var old = harness(null)) {
      old.processElement(new Host("a", 0), 0);
      old.processWatermark(1);
      old.processElement(new Host("bb", 0), 0);
      saved = old.snapshot(1, 1);
    }

    Formats.define("test-host", Host::write, Host::read);
    Formats.<List<Host>>cached(
        "test-hosts",
        (hosts, out) -> Codecs.write(out, hosts, Host::write),
        in -> Codecs.read(in, Host::read));
    try (var upgraded = harness(saved)) {
      upgraded.processElement(new Host("ccc", 8), 0);
      saved = upgraded.snapshot(2, 2);
    }
    try (var restarted = harness(saved)) {
      restarted.processWatermark(3);
      assertThat(restarted.extractOutputValues())
          .endsWith(new Host("a", -1), new Host("bb", -1), new Host("ccc", 8));
    }
  }

  private static Harness<Host, Host> harness(OperatorSubtaskState saved) throws Exception {
    return new Harness<>(new Inventory(), host -> "key", Formats.named("test-host", 1), saved);
  }

  /** Emits all the hosts that it has seen. A host's step ends at the length of its name. */
  private static final class Inventory extends StepBatchingOperator<Host, Host, List<Host>> {
    private static final long serialVersionUID = 1;

    Inventory() {
      super(
          Formats.named("test-host", 1),
          Formats.named("test-hosts", 1),
          ArrayList::new,
          HeapBudget.forKeys(1));
    }

    @Override
    protected long stepEnd(Host host) {
      return host.name.length();
    }

    @Override
    protected void closeStep(long end, List<Host> hosts) throws Exception {
      update(
          end,
          seen -> {
            seen.addAll(hosts);
            seen.forEach(host -> output.collect(new StreamRecord<>(host)));
            return 100;
          });
    }
  }
}
