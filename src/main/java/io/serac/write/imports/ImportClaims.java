package io.serac.write.imports;

import io.serac.catalog.CatalogTables;
import io.serac.catalog.LoadedTable;
import io.serac.catalog.SeracCatalog;
import io.serac.catalog.TableLayout;
import io.serac.storage.Locations;
import io.serac.write.commit.Commit;
import io.trino.spi.connector.ConnectorSession;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;

/** Records the files that a table imports, so that neither it nor the table that wrote them deletes them. */
public final class ImportClaims {
    private final SeracCatalog catalog;

    public ImportClaims(SeracCatalog catalog) {
        this.catalog = catalog;
    }

    void record(ConnectorSession session, LoadedTable table, Commit commit, List<DataFile> files) {
        List<String> paths = files.stream().map(DataFile::location).toList();
        commit.claim(paths, lenders(session, table, paths));
    }

    /** Only the catalog can tell whose data folder it is, if that lies outside its table. */
    private List<String> lenders(ConnectorSession session, LoadedTable table, List<String> paths) {
        List<String> maybeLent =
                paths.stream().filter(TableLayout::hasUniqueName).toList();
        if (maybeLent.isEmpty()) {
            return List.of();
        }
        return CatalogTables.except(catalog, session, table.name())
                .map(LoadedTable::metadata)
                .filter(other ->
                        maybeLent.stream().anyMatch(path -> Locations.mayContain(TableLayout.dataFolder(other), path)))
                .map(TableMetadata::location)
                .toList();
    }
}
