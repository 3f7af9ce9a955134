package io.serac.catalog;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.serac.error.SeracErrorCode.ICEBERG_CATALOG_ERROR;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import io.airlift.log.Logger;
import io.serac.storage.Locations;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.TrinoException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;

/** The metadata files of one folder, and how they descend from each other. */
public final class MetadataHistory {
    static final String UNCONFIRMED = "unconfirmed-";

    private static final Logger log = Logger.get(MetadataHistory.class);
    private static final Pattern NUMBERED = Pattern.compile("v?(\\d{1,18})[-.].*");

    private final String folder;
    private final Set<String> notes;
    private final List<String> files;
    private final Function<String, TableMetadata> reader;

    private MetadataHistory(
            String folder, Set<String> notes, List<String> files, Function<String, TableMetadata> reader) {
        this.folder = folder;
        this.notes = notes;
        this.files = files;
        this.reader = reader;
    }

    public static MetadataHistory list(
            TrinoFileSystem fileSystem, String folder, Function<String, TableMetadata> reader) {
        int nameStart = Locations.child(folder, "").length();
        List<String> listed = StorageFiles.files(fileSystem, folder);
        return new MetadataHistory(
                folder,
                listed.stream()
                        .map(Locations::name)
                        .filter(name -> name.startsWith(UNCONFIRMED))
                        .collect(toImmutableSet()),
                listed.stream()
                        .filter(file -> TableMetadataFiles.isMetadataFile(file) && file.indexOf('/', nameStart) < 0)
                        .filter(file -> number(file) >= 0)
                        .sorted(Comparator.comparingLong(MetadataHistory::number))
                        .toList(),
                reader);
    }

    /** Tells those who see only the folder that the file may never have become current. */
    static void markUnconfirmed(TrinoFileSystem fileSystem, String file) {
        try {
            StorageFiles.write(
                    fileSystem,
                    Locations.child(
                            Locations.parent(file),
                            NoteFolder.NAME + "/" + unconfirmedNote(file) + NoteFolder.EXTENSION),
                    "{}".getBytes(UTF_8));
        } catch (TrinoException e) {
            log.warn("Cannot note that %s may not have been committed: %s", file, e.getMessage());
        }
    }

    /** Without its format version, since the name alone raises the doubt. */
    private static String unconfirmedNote(String file) {
        return UNCONFIRMED + Locations.name(file).replace('.', '-');
    }

    /** The number in {@code v3.metadata.json} or {@code 00003-uuid.metadata.json}, or -1. BigQuery puts a time there. */
    public static long number(String file) {
        Matcher matcher = NUMBERED.matcher(Locations.name(file));
        return matcher.matches() ? Long.parseLong(matcher.group(1)) : -1;
    }

    /** Whether the file is named as a folder catalog names them. Every other catalog puts a UUID in the name. */
    public static boolean isFromFolderCatalog(String file) {
        return Locations.name(file).startsWith("v");
    }

    /** Oldest first. */
    public List<String> files() {
        return files;
    }

    /**
     * The file with the highest number. It is refused if the folder shows that another might be the current one.
     *
     * @param isHinted whether a hint in the folder points at a file
     * @param cure tells the user how to name the file
     */
    public Optional<String> latest(Predicate<String> isHinted, String cure) {
        if (files.isEmpty()) {
            return Optional.empty();
        }
        String latest = files.getLast();
        checkNoRival(
                latest,
                files.stream().filter(file -> isFromFolderCatalog(file) != isFromFolderCatalog(latest)),
                "were written through different catalogs",
                cure);
        checkNoRival(
                latest,
                files.stream().filter(file -> number(file) == number(latest) && !file.equals(latest)),
                "have the same number",
                cure);
        if (notes.stream().anyMatch(note -> note.startsWith(unconfirmedNote(latest) + "."))) {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "Cannot tell which metadata file in %s is current: %s is from a commit that may have failed. %s"
                            .formatted(folder, Locations.name(latest), cure));
        }
        // In a folder catalog the file is the commit, so none is left by a failed one
        if (!isFromFolderCatalog(latest) && files.size() > 1) {
            checkNoRival(
                    latest,
                    files.stream().filter(file -> isHinted.test(file) && !file.equals(latest)),
                    "are the hinted one and the highest",
                    cure);
            TableMetadata table = reader.apply(latest);
            List<TableMetadata> unlogged = unlogged(table);
            checkNoRival(
                    latest,
                    unlogged.stream()
                            .filter(other -> !isSameTable(table, other)
                                    || (isFork(table, other, unlogged) && !isEditedCopy(table, other)))
                            .map(TableMetadata::metadataFileLocation),
                    "belong to different histories",
                    cure);
        }
        return Optional.of(latest);
    }

    /** The highest version that is not damaged. */
    public Optional<TableMetadata> lastReadable() {
        return files.reversed().stream().flatMap(file -> read(file).stream()).findFirst();
    }

    /** Versions of the table that it does not descend from, and that are more than the loser of one race. */
    List<TableMetadata> forks(TableMetadata table) {
        List<TableMetadata> unlogged = unlogged(table);
        return unlogged.stream()
                .filter(other -> isSameTable(table, other) && isFork(table, other, unlogged))
                .toList();
    }

    /** All versions of the table after the given number that it does not descend from. */
    List<TableMetadata> othersAfter(TableMetadata table, long number) {
        Set<String> ancestors = new HashSet<>();
        // A log is cut short, and the oldest file in it has the log before that
        for (Optional<TableMetadata> version = Optional.of(table);
                version.isPresent() && ancestors.addAll(logged(version.get())); ) {
            version = version.get().previousFiles().stream()
                    .findFirst()
                    .filter(oldest -> number(oldest.file()) > number)
                    .flatMap(oldest -> read(oldest.file()));
        }
        return read(file -> number(file) > number && !ancestors.contains(Locations.name(file))).stream()
                .filter(other -> isSameTable(table, other))
                .toList();
    }

    /** Empty for a file that is gone, or that a failed commit left half written. */
    Optional<TableMetadata> read(String file) {
        try {
            return Optional.of(reader.apply(file));
        } catch (TrinoException e) {
            if (TableMetadataFiles.isDamage(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** The names of the version's own file and of those in its log. */
    static Set<String> logged(TableMetadata table) {
        return Stream.concat(
                        Stream.ofNullable(table.metadataFileLocation()),
                        table.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file))
                .map(Locations::name)
                .collect(toImmutableSet());
    }

    /** The files that the log would list if the table descended from them. */
    private List<TableMetadata> unlogged(TableMetadata table) {
        Set<String> logged = logged(table);
        long oldest = logged.stream().mapToLong(MetadataHistory::number).min().orElse(0);
        return read(file -> number(file) >= oldest && !logged.contains(Locations.name(file)));
    }

    private List<TableMetadata> read(Predicate<String> wanted) {
        return files.stream()
                .filter(wanted)
                .flatMap(file -> read(file).stream())
                .toList();
    }

    /** The loser of a race has the number of the winner, and nothing is built on it. */
    private static boolean isFork(TableMetadata table, TableMetadata other, List<TableMetadata> unlogged) {
        String name = Locations.name(other.metadataFileLocation());
        if (isFromFolderCatalog(name)) {
            // A folder has one line of versions, although a replacement does not log those that it overtook
            return logged(table).stream()
                    .noneMatch(later -> isFromFolderCatalog(later) && number(later) >= number(name));
        }
        return logged(table).stream()
                        .noneMatch(winner -> number(winner) == number(name) && !isFromFolderCatalog(winner))
                || (!other.previousFiles().isEmpty()
                        && unlogged.stream()
                                .map(parent -> Locations.name(parent.metadataFileLocation()))
                                .anyMatch(Locations.name(
                                        other.previousFiles().getLast().file())::equals));
    }

    /** A repair copies the last version under the next number, and logs nothing. Both have the same rows. */
    private static boolean isEditedCopy(TableMetadata table, TableMetadata original) {
        return Sets.symmetricDifference(logged(table), logged(original))
                        .equals(Set.of(
                                Locations.name(table.metadataFileLocation()),
                                Locations.name(original.metadataFileLocation())))
                && table.refs().equals(original.refs())
                && table.schema().sameSchema(original.schema());
    }

    private static boolean isSameTable(TableMetadata left, TableMetadata right) {
        return TableMetadataFiles.uuid(left).equals(TableMetadataFiles.uuid(right));
    }

    private void checkNoRival(String latest, Stream<String> rivals, String problem, String cure) {
        Streams.findLast(rivals).ifPresent(rival -> {
            throw new TrinoException(
                    ICEBERG_CATALOG_ERROR,
                    "Cannot tell which metadata file in %s is current: %s and %s %s. %s"
                            .formatted(folder, Locations.name(rival), Locations.name(latest), problem, cure));
        });
    }
}
