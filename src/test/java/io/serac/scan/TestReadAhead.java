package io.serac.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.manifest.DataFileEntry;
import io.serac.manifest.PartitionTuple;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.plan.ScanUnit;
import io.serac.storage.LocalFolders;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.storage.StorageOptions;
import io.serac.storage.StoredFile;
import io.serac.storage.TableStorage;
import io.trino.filesystem.Location;
import io.trino.filesystem.memory.MemoryFileSystemFactory;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.iceberg.FileFormat;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

final class TestReadAhead {
    private static final int FILE_BYTES = 3;

    @AutoClose
    private final StorageFactory factory = new StorageFactory(
            new MemoryFileSystemFactory(),
            new StorageOptions(
                    _ -> true,
                    new LocalFolders(Optional.empty(), Optional.empty()),
                    false,
                    Duration.ofDays(1),
                    4,
                    Optional.empty()));

    private final TableStorage storage =
            factory.create(ConnectorIdentity.ofUser("user"), StorageAccess.inPlace("table"), Optional.empty());

    @Test
    void fetchesOnlyAfterAFileThatWasNotCached() throws IOException {
        Counters counters = new Counters();
        ReadAhead readAhead = new ReadAhead(storage, counters);
        List<ScanUnit> units = units("whole", FILE_BYTES);
        readAhead.open(units.getFirst().file()).close();
        readAhead.fetch(units);
        assertThat(readAhead.retainedBytes()).isZero();

        counters.increment(Counter.PAGES_READ);
        readAhead.fetch(units);
        assertThat(readAhead.retainedBytes()).isEqualTo(16 * FILE_BYTES);
        for (int index = 0; index < 16; index++) {
            try (StoredFile file = readAhead.open(units.get(index).file())) {
                assertThat(file.read(0, 2)).containsExactly(index, 7);
                assertThat(file.readTail(1)).containsExactly(9);
            }
        }
        assertThat(counters.get(Counter.STORAGE_REQUESTS)).isEqualTo(16);
        assertThat(readAhead.retainedBytes()).isZero();
    }

    @Test
    void misstatedSizeIsLeftToTheReader() throws IOException {
        for (int stated : new int[] {FILE_BYTES - 1, FILE_BYTES + 1}) {
            Counters counters = new Counters();
            ReadAhead readAhead = new ReadAhead(storage, counters);
            List<ScanUnit> units = units("stated" + stated, stated);
            readAhead.open(units.getFirst().file()).close();
            counters.increment(Counter.PAGES_READ);
            readAhead.fetch(units);
            try (StoredFile file = readAhead.open(units.get(1).file());
                    StoredFile real = file.withRealLength()) {
                assertThat(file.read(0, 2)).containsExactly(1, 7);
                assertThat(real.readTail(10)).containsExactly(1, 7, 9);
            }
            readAhead.close();
        }
    }

    private List<ScanUnit> units(String folder, long statedSize) throws IOException {
        List<ScanUnit> units = new ArrayList<>();
        for (byte index = 0; index < 20; index++) {
            String path = "memory:///%s/%s.parquet".formatted(folder, index);
            storage.fileSystem().newOutputFile(Location.of(path)).createOrOverwrite(new byte[] {index, 7, 9});
            DataFileEntry entry = new DataFileEntry(
                    path,
                    FileFormat.PARQUET,
                    statedSize,
                    1,
                    0,
                    PartitionTuple.EMPTY,
                    1,
                    OptionalLong.empty(),
                    List.of());
            units.add(ScanUnit.wholeFile(entry, new BitSet()));
        }
        return units;
    }
}
