package dev.tidemark.job.settings;

import dev.tidemark.models.Internal;
import java.util.Collection;
import org.apache.flink.state.rocksdb.RocksDBOptionsFactory;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;

/**
 * Has RocksDB compact after twice as many files as by default, for which Flink has no option. Each
 * checkpoint adds a file that spans all keys, so a compaction rewrites the whole next level,
 * however little has changed.
 */
@Internal
public final class LazyCompaction implements RocksDBOptionsFactory {
  private static final long serialVersionUID = 1;
  private static final int LEVEL_0_FILES = 8;

  @Override
  public DBOptions createDBOptions(DBOptions options, Collection<AutoCloseable> handles) {
    return options;
  }

  @Override
  public ColumnFamilyOptions createColumnOptions(
      ColumnFamilyOptions options, Collection<AutoCloseable> handles) {
    return options.setLevel0FileNumCompactionTrigger(LEVEL_0_FILES);
  }
}
