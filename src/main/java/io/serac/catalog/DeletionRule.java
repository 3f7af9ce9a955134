package io.serac.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;

import com.google.common.base.Suppliers;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.airlift.log.Logger;
import io.serac.catalog.FileClaims.Claim;
import io.serac.storage.Locations;
import io.serac.storage.StorageErrors;
import io.serac.storage.TableStorage;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.view.ViewMetadata;

/**
 * Decides whether a file may be deleted, and deletes it. No other class deletes anything.
 *
 * <p>A file may go if the running statement wrote it and no commit refers to it. Any other file may go only if its
 * table is not protected ({@link #whyTableIsProtected}), the file is that table's own ({@link #whyNotOwn}), and no other
 * name or table needs it. In doubt it stays, and the log says which and why.
 */
public final class DeletionRule {
    private static final Logger log = Logger.get(DeletionRule.class);
    private static final int FILES_PER_REQUEST = 1_000;
    private static final int FILES_PER_LOG_LINE = 100;
    // S3 Tables gives each table a bucket of its own that cannot be listed, and drops a table only with its files
    private static final Pattern S3_TABLES = Pattern.compile("s3://[^/]+--table-s3/?");

    private final SchemaTableName name;
    private final TableMetadata table;
    private final TableStorage storage;
    private final TrinoFileSystem fileSystem;
    private final Registrations registrations;
    private final Supplier<Optional<String>> sharing;
    private final Supplier<Optional<String>> unknownNote;
    private final Supplier<Map<String, Claim>> claims;
    private final Supplier<Map<String, String>> claimedNames = Suppliers.memoize(this::findClaimedNames);
    private final Map<String, Boolean> holdsTable = new HashMap<>();

    /** @param sharing what the catalog knows: see {@link SeracCatalog#whyFilesAreShared} */
    public DeletionRule(
            SchemaTableName name, TableMetadata table, TableStorage storage, Supplier<Optional<String>> sharing) {
        this.name = name;
        this.table = table;
        this.storage = storage;
        this.fileSystem = storage.fileSystem();
        NoteFolder notes = new NoteFolder(fileSystem, table.location());
        this.registrations = new Registrations(table, notes);
        this.sharing = Suppliers.memoize(sharing::get);
        this.unknownNote = Suppliers.memoize(() -> notes.findUnknown()
                .map("the note %s has a format version that this release of Serac does not know"::formatted));
        this.claims = Suppliers.memoize(new FileClaims(table, fileSystem)::live);
    }

    public static DeletionRule of(SeracCatalog catalog, ConnectorSession session, LoadedTable table) {
        return new DeletionRule(
                table.name(), table.metadata(), table.storage(), () -> catalog.whyFilesAreShared(session, table));
    }

    /** For files that the caller wrote itself and that no commit refers to. A failure only leaves them behind. */
    public static void deleteUncommitted(TrinoFileSystem fileSystem, Collection<String> files) {
        try {
            delete(fileSystem, files);
        } catch (RuntimeException e) {
            log.warn(e, "Cannot delete files that were never committed: %s", sample(files));
        }
    }

    /** Deletes the metadata files of a view that has been dropped. */
    public static void deleteView(TrinoFileSystem fileSystem, ViewMetadata view) {
        delete(
                fileSystem,
                StorageFiles.files(fileSystem, Locations.child(view.location(), "metadata")).stream()
                        .filter(file -> TableMetadataFiles.isMetadataFile(file)
                                && TableMetadataFiles.hasUuid(fileSystem, file, "view-uuid", view.uuid()))
                        .toList());
        deleteIfEmpty(fileSystem, view.location());
    }

    /** Deletes files that take the place of a catalog's entries: a folder catalog's versions, hints and markers. */
    public static void deleteCatalogEntries(TrinoFileSystem fileSystem, List<String> entries) {
        // One by one, as their order matters
        entries.forEach(entry -> delete(fileSystem, List.of(entry)));
    }

    /** A folder may go only if it is known to hold no file. */
    public static boolean mayDeleteFolder(TrinoFileSystem fileSystem, String folder) {
        try {
            return !StorageFiles.hasFiles(fileSystem, folder);
        } catch (TrinoException e) {
            log.warn("Keeping the folder %s: %s", folder, e.getMessage());
            return false;
        }
    }

    public static void deleteIfEmpty(TrinoFileSystem fileSystem, String folder) {
        try {
            if (mayDeleteFolder(fileSystem, folder)) {
                fileSystem.deleteDirectory(Locations.folder(folder));
            }
        } catch (IOException e) {
            throw StorageErrors.failure("delete", folder, e);
        }
    }

    /** Refuses a procedure that is there to delete files, if the table may lose none. */
    public void checkUnprotected() {
        whyTableIsProtected().ifPresent(reason -> {
            throw new TrinoException(NOT_SUPPORTED, "Cannot delete files of table %s: %s".formatted(name, reason));
        });
    }

    /** The versions of the table that its names in other catalogs may be at, or may have started from. */
    public List<TableMetadata> versionsOfOtherNames() {
        MetadataHistory history = MetadataHistory.list(
                fileSystem, TableMetadataFiles.folder(table), file -> TableMetadataFiles.parse(fileSystem, file));
        List<String> shared = registrations.sharedVersions();
        if (shared.isEmpty()) {
            // Other engines register a table without leaving a note
            List<TableMetadata> forks = history.forks(table);
            Set<String> abandoned = forks.isEmpty() ? Set.of() : registrations.abandonedVersions();
            return forks.stream()
                    .filter(fork -> !abandoned.contains(Locations.name(fork.metadataFileLocation())))
                    .toList();
        }
        long first = shared.stream().mapToLong(MetadataHistory::number).min().orElseThrow();
        // Each catalog has its own spelling of the folder
        Stream<String> respelled = shared.stream()
                .map(file -> Locations.child(TableMetadataFiles.folder(table), Locations.name(file)))
                .distinct();
        return Stream.concat(
                        respelled.flatMap(file -> history.read(file).stream()),
                        history.othersAfter(table, first).stream())
                .toList();
    }

    /**
     * Deletes files that only expired snapshots referred to.
     *
     * @param neededByOthers the names of the files that {@link #versionsOfOtherNames} refer to
     */
    public void deleteExpired(Collection<String> files, Set<String> neededByOthers) {
        delete(
                fileSystem,
                allowed(files, file -> whyNeeded(file, neededByOthers).or(() -> whyNotWrittenByTable(file))));
    }

    /**
     * Deletes files of the table's folder to which the table does not refer, and gives those that went.
     *
     * @param neededByOthers the names of the files that other names and tables refer to
     * @param foldersOfOthers where other tables of the catalog write
     */
    public Set<String> deleteOrphans(
            Collection<String> files, Set<String> neededByOthers, Collection<String> foldersOfOthers) {
        List<String> foreign = new ArrayList<>(foldersOfOthers);
        claims.get().values().stream()
                .flatMap(claim -> claim.folders().stream())
                .forEach(folder -> foreign.add(Locations.child(table.location(), folder)));
        List<String> allowed = allowed(
                files,
                file -> when(TableLayout.isHidden(table.location(), file), "their paths are hidden")
                        .or(() -> when(
                                foreign.stream().anyMatch(folder -> Locations.mayContain(folder, file)),
                                "another table writes to their folder"))
                        .or(() -> whyNeeded(file, neededByOthers))
                        .or(() -> whyNotOwn(file)));
        delete(fileSystem, allowed);
        return Set.copyOf(allowed);
    }

    /** Whether the file is hidden or claimed, so that it stays whatever it holds. */
    public boolean isSetAside(String file) {
        return TableLayout.isHidden(table.location(), file)
                || claimedNames.get().containsKey(Locations.name(file));
    }

    /** Deletes metadata files that a commit has pushed out of the table's log. A failure only leaves them behind. */
    void deleteOldMetadata(Collection<String> files) {
        try {
            Set<String> shared =
                    registrations.sharedVersions().stream().map(Locations::name).collect(toImmutableSet());
            delete(fileSystem, allowed(files, file -> whyNeeded(file, shared).or(() -> whyNotOwn(file))));
        } catch (RuntimeException e) {
            log.warn(e, "Keeping old metadata files of %s: %s", name, sample(files));
        }
    }

    /** Why another name of the table needs its files. To be asked while the table still has this name. */
    public Optional<String> whyAnotherNameNeedsFiles() {
        return sharing.get()
                .or(unknownNote)
                .or(() -> registrations.open().stream()
                        .findFirst()
                        .map("it may have a name in another catalog, as %s records"::formatted))
                .or(() -> versionsOfOtherNames().stream()
                        .findFirst()
                        .map(fork ->
                                "it may have a name in another catalog, which wrote " + fork.metadataFileLocation()));
    }

    /** Removes the table's name, and then deletes the files that are its alone. */
    public void drop(LoadedTable dropped, Runnable removeName) {
        Optional<String> reason = whyDropKeepsAll();
        removeName.run();
        if (reason.isPresent()) {
            keepAll(dropped, reason.get());
            return;
        }
        try {
            ReferencedFiles referenced = new ReferencedFiles(table, storage);
            List<String> present = StorageFiles.files(fileSystem, table.location());
            referenced.addUnlogged(present);
            List<String> files = new ArrayList<>(allowed(referenced.files(), this::whyNotWrittenByTable));
            files.addAll(notesThatEnd());
            files.addAll(checksumFiles(present, files));
            delete(fileSystem, files);
            deleteIfEmpty(fileSystem, table.location());
            delete(fileSystem, FileClaims.copies(claims.get()));
        } catch (RuntimeException e) {
            log.warn(e, "Cannot delete all files of the dropped table %s in %s", name, table.location());
        }
    }

    /**
     * For a catalog that deletes a table's files itself, perhaps with their whole folder. It is asked to only if every
     * file may go, and otherwise all stay.
     *
     * @param removeName is told whether the catalog may delete the files
     */
    public void dropOrPurge(LoadedTable dropped, Consumer<Boolean> removeName) {
        if (S3_TABLES.matcher(table.location()).matches()
                && whyCatalogProtectsTable().isEmpty()) {
            removeName.accept(true);
            return;
        }
        Optional<String> protection = whyDropKeepsAll();
        Optional<String> reason = protection.or(() -> unlessInDoubt(this::whySomeFileStays));
        removeName.accept(reason.isEmpty());
        reason.ifPresent(why -> keepAll(dropped, why));
        if (protection.isEmpty()) {
            try {
                delete(fileSystem, notesThatEnd());
                delete(fileSystem, FileClaims.copies(claims.get()));
            } catch (RuntimeException e) {
                // The catalog's credentials may have ended with the table
                log.debug(e, "Cannot delete the notes of the dropped table %s", name);
            }
        }
    }

    public Optional<String> whyTableIsProtected() {
        return whyCatalogProtectsTable().or(unknownNote);
    }

    /** Lists no folder. */
    private Optional<String> whyCatalogProtectsTable() {
        return when(
                        !table.propertyAsBoolean(TableProperties.GC_ENABLED, TableProperties.GC_ENABLED_DEFAULT),
                        "its property gc.enabled is false")
                .or(sharing);
    }

    private Optional<String> whyDropKeepsAll() {
        return unlessInDoubt(() -> whyTableIsProtected().or(this::whyAnotherNameNeedsFiles));
    }

    private Optional<String> whySomeFileStays() {
        if (claims.get().entrySet().stream().anyMatch(note -> !FileClaims.isOwn(note.getKey(), note.getValue()))) {
            return Optional.of("another table uses files in its folder");
        }
        ReferencedFiles referenced = new ReferencedFiles(table, storage);
        if (!referenced.isComplete()) {
            return Optional.of("its manifests cannot all be read");
        }
        List<String> present = StorageFiles.files(fileSystem, table.location());
        referenced.addUnlogged(present);
        Set<String> own = referenced.files().stream().map(Locations::name).collect(toImmutableSet());
        return Stream.concat(
                        referenced.files().stream()
                                .flatMap(file -> whyNotWrittenByTable(file).stream()
                                        .map(why -> "of files such as %s, %s".formatted(file, why))),
                        present.stream()
                                .filter(file -> !own.contains(Locations.name(file)))
                                .filter(file -> TableMetadataFiles.isMetadataFile(file)
                                        || isHiddenByAnotherProgram(file)
                                        || whyNotOwn(file).isPresent())
                                .map("its folder also holds %s"::formatted))
                .findFirst();
    }

    private boolean isHiddenByAnotherProgram(String file) {
        return TableLayout.isHidden(table.location(), file)
                && !file.endsWith(".crc")
                && !Locations.name(Locations.parent(file)).equals(NoteFolder.NAME);
    }

    private void keepAll(LoadedTable dropped, String reason) {
        log.info("Keeping all files of the dropped table %s in %s: %s", name, table.location(), reason);
        try {
            if (!Registrations.of(dropped).open().isEmpty()) {
                Registrations.removed(dropped);
            }
        } catch (TrinoException e) {
            log.warn("Other catalogs will not know that %s was dropped: %s", name, e.getMessage());
        }
    }

    /** For a file that the table refers to. Other engines import files without leaving a claim. */
    private Optional<String> whyNotWrittenByTable(String file) {
        return whyNotOwn(file)
                .or(() -> when(
                        TableLayout.mayHaveImports(table) && !TableLayout.followsLayout(table, file),
                        "they may have been imported"));
    }

    private Optional<String> whyNotOwn(String file) {
        return when(!liesIn(TableLayout.ownFolders(table), file), "they lie outside the table's folders")
                .or(() -> Optional.ofNullable(claimedNames.get().get(Locations.name(file))))
                .or(() -> when(liesInNestedTable(file), "they lie in another table's folder"));
    }

    private static Optional<String> whyNeeded(String file, Set<String> neededByOthers) {
        return when(neededByOthers.contains(Locations.name(file)), "another table, or another name of it, needs them");
    }

    /** Looks no further down than the first partition or hash folder, of which there may be one for each file. */
    private boolean liesInNestedTable(String file) {
        String folder = TableLayout.ownFolders(table).stream()
                .filter(own -> Locations.contains(own, file))
                .max(Comparator.comparingInt(own -> Locations.canonical(own).length()))
                .orElseThrow();
        for (String step : TableLayout.steps(folder, Locations.parent(file))) {
            if (TableLayout.isGeneratedFolder(step)) {
                return false;
            }
            folder = Locations.child(folder, step);
            if (holdsTable.computeIfAbsent(folder, nested -> StorageFiles.holdsTable(fileSystem, nested))) {
                return true;
            }
        }
        return false;
    }

    private Map<String, String> findClaimedNames() {
        Map<String, String> reasons = new HashMap<>();
        claims.get().forEach((note, claim) -> {
            String reason = FileClaims.isOwn(note, claim)
                    ? "the table imported or found them, as %s records".formatted(note)
                    : "another table imported them, as %s records".formatted(note);
            claim.fileNames().forEach(file -> reasons.put(file, reason));
        });
        return reasons;
    }

    /** Other tables' claims outlive this table, for the next one in its folder. */
    private List<String> notesThatEnd() {
        return Streams.concat(
                        registrations.allNotes().stream(),
                        new NoteFolder(fileSystem, table.location()).list(MetadataHistory.UNCONFIRMED).stream(),
                        new FileClaims(table, fileSystem).allNotes().stream().filter(note -> {
                            Claim claim = claims.get().get(note);
                            return claim == null || FileClaims.isOwn(note, claim);
                        }))
                .toList();
    }

    /** Every file of a table passes here before it is deleted. */
    private List<String> allowed(Collection<String> files, Function<String, Optional<String>> whyItStays) {
        Optional<String> protection = whyTableIsProtected();
        List<String> allowed = new ArrayList<>();
        Map<String, List<String>> kept = new TreeMap<>();
        for (String file : files) {
            protection
                    .or(() -> whyItStays.apply(file))
                    .map(reason -> kept.computeIfAbsent(reason, _ -> new ArrayList<>()))
                    .orElse(allowed)
                    .add(file);
        }
        kept.forEach((reason, group) -> log.info("Table %s keeps files because %s: %s", name, reason, sample(group)));
        return allowed;
    }

    /** Hadoop writes one beside each local file. */
    private static List<String> checksumFiles(List<String> present, List<String> files) {
        Set<String> wanted = files.stream()
                .map(file -> Locations.canonical(StorageFiles.checksumFile(file)))
                .collect(toImmutableSet());
        return present.stream()
                .filter(file -> wanted.contains(Locations.canonical(file)))
                .toList();
    }

    private static void delete(TrinoFileSystem fileSystem, Collection<String> files) {
        for (List<String> batch : Iterables.partition(files, FILES_PER_REQUEST)) {
            try {
                fileSystem.deleteFiles(batch.stream().map(Locations::parse).toList());
            } catch (IOException e) {
                throw StorageErrors.failure("delete", "files such as " + batch.getFirst(), e);
            }
        }
    }

    private static Optional<String> unlessInDoubt(Supplier<Optional<String>> reason) {
        try {
            return reason.get();
        } catch (TrinoException e) {
            return Optional.of("it is not known who else needs them: " + e.getMessage());
        }
    }

    private static Optional<String> when(boolean condition, String reason) {
        return condition ? Optional.of(reason) : Optional.empty();
    }

    private static boolean liesIn(List<String> folders, String file) {
        return folders.stream().anyMatch(folder -> Locations.contains(folder, file));
    }

    private static String sample(Collection<String> files) {
        String first = String.join(", ", Iterables.limit(files, FILES_PER_LOG_LINE));
        return files.size() > FILES_PER_LOG_LINE
                ? "%s and %s more".formatted(first, files.size() - FILES_PER_LOG_LINE)
                : first;
    }
}
