package dev.tidemark.operators;

import dev.tidemark.operators.state.Format;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.java.functions.KeySelector;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.state.rocksdb.EmbeddedRocksDBStateBackend;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;

/** One keyed operator on RocksDB. */
public final class Harness<I, O> extends KeyedOneInputStreamOperatorTestHarness<String, I, O> {
  public Harness(
      OneInputStreamOperator<I, O> operator,
      KeySelector<I, String> key,
      Format<O> output,
      OperatorSubtaskState saved)
      throws Exception {
    super(operator, key, Types.STRING);
    EmbeddedRocksDBStateBackend backend = new EmbeddedRocksDBStateBackend();
    backend.setPriorityQueueStateType(EmbeddedRocksDBStateBackend.PriorityQueueStateType.HEAP);
    setStateBackend(backend);
    setup(output.serializer());
    if (saved != null) {
      initializeState(saved);
    }
    open();
  }

  /** How many entries RocksDB holds once the heap has been written out. */
  public int entries() throws Exception {
    snapshot(1, 1);
    return storedEntries();
  }

  public int storedEntries() {
    return ((AbstractKeyedStateBackend<?>) getOperator().getKeyedStateBackend())
        .numKeyValueStateEntries();
  }
}
