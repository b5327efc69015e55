package dev.tidemark.job.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.rocksdb.DBOptions;
import org.rocksdb.Env;
import org.rocksdb.Priority;
import org.rocksdb.RocksDB;

class RocksDbTuningTest {
  @Test
  void theProcessGetsBackgroundThreadsForEveryCore() {
    RocksDB.loadLibrary();
    int cores = Runtime.getRuntime().availableProcessors();

    try (DBOptions options = new DBOptions()) {
      new RocksDbTuning().createDBOptions(options, new ArrayList<>());
    }

    assertThat(Env.getDefault().getBackgroundThreads(Priority.HIGH)).isEqualTo(2 * cores);
    assertThat(Env.getDefault().getBackgroundThreads(Priority.LOW)).isEqualTo(cores);
  }
}
