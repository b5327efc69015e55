package dev.tidemark.job.settings;

import java.util.Collection;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.Priority;

/** The settings of RocksDB that Flink has no option for, or that follow a TaskManager's cores. */
public final class RocksDbTuning implements RocksDBOptionsFactory {

  /**
   * Twice the default. Each checkpoint adds a file that spans all keys, so a compaction rewrites
   * the whole next level, however little has changed.
   */
  private static final int LEVEL_0_FILES = 8;

  /** A flush spends part of its time waiting for the disk. */
  private static final int FLUSHES_PER_CORE = 2;

  /**
   * All the databases of a process share their background threads, by default one for flushes and
   * one for compactions. At a checkpoint, every task would wait its turn for the first.
   */
  @Override
  public DBOptions createDBOptions(DBOptions options, Collection<AutoCloseable> handles) {
    int cores = Runtime.getRuntime().availableProcessors();
    options
        .getEnv()
        .incBackgroundThreadsIfNeeded(FLUSHES_PER_CORE * cores, Priority.HIGH)
        .incBackgroundThreadsIfNeeded(cores, Priority.LOW);
    return options;
  }

  @Override
  public ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions options, Collection<AutoCloseable> handles) {
    return options.setLevel0FileNumCompactionTrigger(LEVEL_0_FILES);
  }
}
