package io.serac.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.serac.manifest.MetadataFixture;
import io.serac.manifest.TableSnapshot;
import io.serac.storage.LocalFolders;
import io.serac.storage.StorageAccess;
import io.serac.storage.StorageFactory;
import io.serac.storage.StorageOptions;
import io.serac.storage.TableStorage;
import io.trino.filesystem.memory.MemoryFileSystemFactory;
import io.trino.spi.security.ConnectorIdentity;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TestScanThreads {
    @Test
    void remoteStorageGetsTwoThreadsForEachCore(@TempDir Path root) {
        StorageOptions nothingLocal = new StorageOptions(
                _ -> true,
                new LocalFolders(Optional.empty(), Optional.empty()),
                false,
                Duration.ofDays(1),
                1,
                Optional.empty());
        try (MetadataFixture fixture = new MetadataFixture(root);
                StorageFactory factory = new StorageFactory(new MemoryFileSystemFactory(), nothingLocal)) {
            Table table = fixture.create(2);
            assertThat(ScanThreads.of(fixture.snapshot(table))).isEqualTo(ScanThreads.CORES);

            MetadataFixture.append(table, 1, 0, 1);
            TableSnapshot local = fixture.snapshot(table);
            assertThat(ScanThreads.of(local)).isEqualTo(ScanThreads.CORES);

            TableStorage remote =
                    factory.create(ConnectorIdentity.ofUser("user"), StorageAccess.inPlace("uuid"), Optional.empty());
            assertThat(ScanThreads.of(TableSnapshot.current(local.metadata(), remote)))
                    .isEqualTo(2 * ScanThreads.CORES);
        }
    }
}
