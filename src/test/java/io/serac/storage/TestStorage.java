package io.serac.storage;

import static io.trino.filesystem.azure.AzureFileSystemConstants.EXTRA_CREDENTIALS_AZURE_SAS_TOKEN_PREFIX;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoOutputFile;
import io.trino.spi.TrinoException;
import io.trino.spi.security.ConnectorIdentity;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class TestStorage {
    private static final byte[] BYTES = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    private static final ConnectorIdentity USER = ConnectorIdentity.ofUser("user");

    @TempDir
    Path folder;

    @Test
    void readsRangesAndCountsThem() throws IOException {
        byte[] bytes = new byte[700_000];
        new Random(1).nextBytes(bytes);
        Files.write(folder.resolve("file"), bytes);
        Counters counters = new Counters();
        try (StoredFile file = storage().open("local:///file", bytes.length, counters)) {
            assertThat(file.read(5, 600_000)).isEqualTo(Arrays.copyOfRange(bytes, 5, 600_005));
            assertThat(file.readAsync(7, 3).join()).isEqualTo(Arrays.copyOfRange(bytes, 7, 10));
            assertThat(file.readTail(2)).isEqualTo(Arrays.copyOfRange(bytes, 699_998, 700_000));
        }
        assertThat(counters.get(Counter.STORAGE_REQUESTS)).isEqualTo(3);
        assertThat(counters.get(Counter.STORAGE_BYTES)).isEqualTo(600_005);
    }

    @Test
    void recoversFromAWrongStatedSize() throws IOException {
        Files.write(folder.resolve("file"), BYTES);
        try (StoredFile stated = storage().open("local:///file", 20, new Counters());
                StoredFile real = stated.withRealLength()) {
            assertThat(stated.readTail(4)).isEmpty();
            assertThat(stated.readAll()).isEqualTo(BYTES);
            assertThat(real.readTail(100)).isEqualTo(BYTES);
            assertThat(real.id()).isNotEqualTo(stated.id());
            assertThatThrownBy(() -> stated.read(8, 4)).hasMessage("Cannot read local:///file: the file is cut short");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "local:///absent, the file does not exist",
        "local:///../outside, fs.local.enabled=true",
        "/outside/the/folder, fs.local.enabled=true",
        "s3://bucket/file, fs.s3.enabled=true",
        "gs://bucket/file, fs.gcs.enabled=true",
        "abfs://container@account/file, fs.azure.enabled=true",
        "hdfs://cluster/file, fs.hadoop.enabled=true",
        "relative/file, Not a valid location"
    })
    void namesTheFileAndTheCure(String location, String cure) {
        assertThatThrownBy(() -> storage().open(location, 10, new Counters()).read(0, 1))
                .isInstanceOf(TrinoException.class)
                .hasMessageContainingAll(location, cure);
    }

    @Test
    void createsAFileOnlyOnce() throws IOException {
        TrinoOutputFile file = storage().fileSystem().newOutputFile(Location.of(folder + "/new/file"));
        file.createExclusive(BYTES);
        assertThatThrownBy(() -> file.createExclusive(new byte[1])).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(folder.resolve("new/file")).hasBinaryContent(BYTES);
        assertThat(folder.resolve("new").toFile().list()).containsExactly("file");
    }

    @ParameterizedTest
    @CsvSource({
        "/old/t, file:/old/t/data/a, /new/t/data/a",
        "file:///old/t/, /old/t/data/a, /new/t/data/a",
        "s3a://bucket/t, s3://bucket/t/data/a, /new/t/data/a",
        "warehouse/t, warehouse/t/data/a, /new/t/data/a",
        "/old/t, /old/t2/data/a, /old/t2/data/a",
        "/new, /new/data/a, /new/t/data/a",
        "/new, /new/t/data/a, /new/t/data/a"
    })
    void findsTheFilesOfAMovedTable(String statedFolder, String statedPath, String expected) {
        assertThat(new Relocation(statedFolder, "/new/t/").apply(statedPath)).isEqualTo(expected);
    }

    @Test
    void sharesNoCachedDataBetweenCatalogsOrUsersWhoseRightsDiffer() {
        LocalFolders none = new LocalFolders(Optional.empty(), Optional.empty());
        ConnectorIdentity other = ConnectorIdentity.ofUser("other");
        try (StorageFactory shared = StorageFactory.local(folder);
                StorageFactory byUser = new StorageFactory(
                        _ -> new LocalStorage(none),
                        new StorageOptions(_ -> false, none, true, Duration.ofDays(100_000), 1, Optional.empty()))) {
            assertThat(shared.scope(USER)).isEqualTo(shared.scope(other));
            assertThat(byUser.scope(USER))
                    .isEqualTo(byUser.scope(ConnectorIdentity.ofUser("user")))
                    .isNotIn(byUser.scope(other), shared.scope(USER));
        }
    }

    @Test
    void choosesVendedCredentialsByPrefixAndNeverPrintsThem() {
        VendedCredentials credentials = new VendedCredentials(
                Map.of(
                        "",
                        Map.of("s3.session-token", "secret"),
                        "s3://bucket/a",
                        Map.of(),
                        "s3://bucket/a/b/",
                        Map.of()),
                Map.of("token", "secret"));
        assertThat(credentials.prefixOf("s3a://bucket/a/b/file")).isEqualTo("s3://bucket/a/b/");
        assertThat(credentials.prefixOf("s3://bucket/a/file")).isEqualTo("s3://bucket/a");
        assertThat(credentials.prefixOf("s3://other/file")).isEmpty();
        assertThat(credentials.toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(strings = {"adls.sas-token.sales", "adls.sas-token.sales.dfs.core.windows.net"})
    void findsAnAzureTokenByItsAccount(String key) {
        VendedCredentials credentials =
                new VendedCredentials(Map.of("", Map.of(key, "token", "adls.sas-token.sales2", "other")), Map.of());
        assertThat(credentials.toExtraCredentials("abfss://data@sales.dfs.core.windows.net/t/file"))
                .isEqualTo(Map.of(EXTRA_CREDENTIALS_AZURE_SAS_TOKEN_PREFIX + "sales", "token"));
        assertThatThrownBy(() -> credentials.checkOpens("abfss://data@sale.dfs.core.windows.net/t/file"))
                .hasMessageContaining("sent no storage credentials");
    }

    @Test
    void tellsFileSystemsOnlyWhatTheScopeIsDerivedFrom() {
        ConnectorIdentity user = ConnectorIdentity.forUser("analyst")
                .withGroups(Set.of("sales"))
                .withExtraCredentials(Map.of("gcs.oauth", "token"))
                .build();
        ConnectorIdentity shared = StorageIdentity.of(user, false).forFileSystem(Map.of());
        assertThat(shared.getUser()).isNotEqualTo("analyst");
        assertThat(shared.getExtraCredentials()).isEmpty();
        assertThat(shared.getGroups()).isEmpty();

        StorageIdentity own = StorageIdentity.of(user, true);
        assertThat(own.forFileSystem(Map.of()).getExtraCredentials()).isEqualTo(user.getExtraCredentials());
        Duration ttl = Duration.ofMinutes(1);
        assertThat(own.cacheScope(ttl, 0))
                .isNotIn(
                        own.cacheScope(ttl, ttl.toMillis()),
                        StorageIdentity.of(ConnectorIdentity.ofUser("analyst"), true)
                                .cacheScope(ttl, 0));
    }

    private TableStorage storage() {
        return StorageFactory.local(folder).create(USER, StorageAccess.inPlace("uuid"), Optional.empty());
    }
}
