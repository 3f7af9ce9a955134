package io.serac.scan;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.serac.delete.DeleteContext;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.kernel.Evaluators;
import io.serac.expression.kernel.Filter;
import io.serac.format.DeletedRows;
import io.serac.format.ReadRequest;
import io.serac.manifest.DataFileEntry;
import io.serac.metrics.Counter;
import io.serac.metrics.Counters;
import io.serac.plan.ScanUnit;
import io.serac.plan.TableShape;
import io.serac.scan.condition.Condition;
import io.serac.scan.condition.UnitMatches;
import io.serac.storage.StoredFile;
import io.serac.storage.TableStorage;
import io.serac.type.HiddenColumn;
import io.serac.vector.Batch;
import io.serac.vector.BatchReader;
import io.trino.spi.connector.MemoryContext;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** Opens the units of one split. For one thread at a time. */
public final class TableScanner {
    /** In a smaller file, evaluating a conjunct costs no more than looking it up. */
    private static final long MIN_REMEMBERED_ROWS = 1024;

    private final ScanServices services;
    private final ScanContext context;
    private final ScanMemory memory;
    private final Counters counters;
    private final Evaluators evaluators;
    private final ReadAhead readAhead;
    private final FilePrefetcher prefetcher;
    private final List<Schema> schemas;
    private final Optional<NameMapping> nameMapping;
    /** Kept from file to file, with what each filter has learned of its conjuncts. */
    private final Map<BitSet, Residual> residuals = new HashMap<>();

    private @Nullable DataFileEntry lastCounted;

    private final IdentityHashMap<Expression, Optional<Condition>> conditions = new IdentityHashMap<>();

    private List<ScanUnit> expected = List.of();
    /** The number of requests to storage when the last unit was opened; negative before the first. */
    private long requestsAtLastOpen = -1;

    private record Residual(List<Expression> conjuncts, Set<Integer> fieldIds, Filter filter) {}

    public TableScanner(ScanServices services, ScanContext context, MemoryContext memory) {
        this(services, context, services.totals().newChild(), new ScanMemory(memory));
    }

    private TableScanner(ScanServices services, ScanContext context, Counters counters, ScanMemory memory) {
        this.services = services;
        this.context = context;
        this.counters = counters;
        this.memory = memory;
        this.evaluators = new Evaluators(services.compiler(), context.kernelMode(), counters);
        this.readAhead = new ReadAhead(context.storage(), counters);
        this.prefetcher = new FilePrefetcher(services.formats(), counters, memory);
        this.schemas = context.shape().schemas();
        this.nameMapping = context.shape().nameMapping();
    }

    /** A scanner for the same split's next scan, which goes on with this one's counters and memory. */
    public TableScanner followedBy(ScanContext next) {
        stopReadingAhead();
        return new TableScanner(services, next, counters, memory);
    }

    /** The same scan with other conjuncts. */
    public TableScanner withFilter(List<Expression> filter) {
        return followedBy(new ScanContext(
                shape(), filter, joins(), storage(), context.options(), context.kernelMode(), countsFromMetadata()));
    }

    public TableShape shape() {
        return context.shape();
    }

    public Schema schema() {
        return schemas.getFirst();
    }

    public List<Expression> filter() {
        return context.filter();
    }

    public JoinedDimensions joins() {
        return context.joins();
    }

    public boolean countsFromMetadata() {
        return context.countFromMetadata();
    }

    public TableStorage storage() {
        return context.storage();
    }

    public Counters counters() {
        return counters;
    }

    public Evaluators evaluators() {
        return evaluators;
    }

    public ScanMemory memory() {
        return memory;
    }

    /** Whether {@link #expect} has an effect: reading ahead is on, and the units so far were remote. */
    public boolean readsAhead() {
        return context.options().readAhead() && readAhead.isRemote();
    }

    /**
     * Tells which units will follow the one that is opened next, with the same columns, so that they can be fetched ahead.
     * A caller of this must call {@link #stopReadingAhead} in the end.
     */
    public void expect(List<ScanUnit> units) {
        expected = List.copyOf(units.subList(0, Math.min(units.size(), FilePrefetcher.MAX_UNITS)));
    }

    public void stopReadingAhead() {
        expected = List.of();
        readAhead.close();
        prefetcher.close();
    }

    public DeletedRows deletedRows(DataFileEntry file) {
        if (file.deletes().isEmpty()) {
            return DeletedRows.NONE;
        }
        return services.deletes()
                .load(
                        file,
                        new DeleteContext(
                                storage(),
                                schemas,
                                nameMapping,
                                shape()::identityValues,
                                context.options(),
                                counters,
                                memory::addDeleteKeyBytes));
    }

    /** The unit's live rows that pass the filter, after the joins. They are the same whichever columns are asked for. */
    public BatchReader openOwnRows(ScanUnit unit, Set<Integer> fieldIds) {
        boolean wholeFile = unit.length() == ScanUnit.END_OF_FILE;
        BatchReader rows = open(
                unit,
                joins().fieldsToRead(fieldIds),
                deletedRows(unit.file()),
                joins()::pruning,
                UnaryOperator.identity(),
                (batch, filter) -> filter.applyResidual(batch),
                countsFromMetadata() && wholeFile);
        return joins().join(rows, evaluators);
    }

    /**
     * The unit's live rows, less those that {@code narrow} removes. It is {@code narrow}'s job to enforce the filter.
     *
     * @param pruning more conjuncts, on {@code fieldIds}, by which the file's reader may skip
     */
    BatchReader open(
            ScanUnit unit,
            Set<Integer> fieldIds,
            Supplier<List<Expression>> pruning,
            BiConsumer<Batch, UnitFilter> narrow) {
        return open(
                unit,
                fieldIds,
                deletedRows(unit.file()),
                pruning,
                UnaryOperator.identity(),
                narrow,
                countsFromMetadata());
    }

    /** The rows at these ascending positions, which an earlier pass found to be live and to pass the filter. */
    BatchReader reopen(ScanUnit unit, Set<Integer> fieldIds, long[] positions) {
        ScanUnit unfiltered = new ScanUnit(unit.file(), unit.start(), unit.length(), new BitSet());
        return open(
                unfiltered,
                fieldIds,
                DeletedRows.NONE,
                List::of,
                rows -> new ChosenRows(rows, positions),
                (_, _) -> {},
                countsFromMetadata());
    }

    private BatchReader open(
            ScanUnit unit,
            Set<Integer> fieldIds,
            DeletedRows deleted,
            Supplier<List<Expression>> pruning,
            UnaryOperator<BatchReader> chooseRows,
            BiConsumer<Batch, UnitFilter> narrow,
            boolean mayGoUnread) {
        Residual residual = residual(unit.residual());
        DataFileEntry entry = unit.file();
        StoredFile file = requireNonNullElseGet(prefetcher.take(unit), () -> readAhead.open(entry));
        try {
            prefetchExpected(fieldIds, pruning);
            FileColumns columns =
                    new FileColumns(shape(), schemas, entry, file, Sets.union(fieldIds, residual.fieldIds()));
            BatchReader rows;
            if (columns.storedFieldIds().isEmpty() && mayGoUnread) {
                // Without the footer a file cannot be divided, so its first unit stands for all of them.
                rows = new CountedRows(unit.start() == 0 ? entry.recordCount() : 0, deleted);
            } else {
                countFile(unit);
                Supplier<Iterable<Expression>> conjuncts = () -> Iterables.concat(residual.conjuncts(), pruning.get());
                rows = services.formats()
                        .open(entry.format(), request(unit, file, columns, conjuncts, deleted, counters));
            }
            return new UnitReader(file, chooseRows.apply(rows), columns, new UnitFilter(this, unit), narrow);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private ReadRequest request(
            ScanUnit unit,
            StoredFile file,
            FileColumns columns,
            Supplier<Iterable<Expression>> pruning,
            DeletedRows deleted,
            Counters work) {
        return new ReadRequest(
                file,
                unit.file().recordCount(),
                unit.start(),
                unit.length(),
                columns.readSchema(),
                nameMapping,
                columns.storedFieldIds(),
                () -> columns.onStoredValues(pruning.get()),
                deleted,
                context.options(),
                work);
    }

    /** Only while units need requests: after one that was cached, the next probably are too. */
    private void prefetchExpected(Set<Integer> fieldIds, Supplier<List<Expression>> pruning) {
        List<ScanUnit> upcoming = expected;
        expected = List.of();
        boolean first = requestsAtLastOpen < 0;
        long requests = counters.get(Counter.STORAGE_REQUESTS);
        boolean wasCached = requests == requestsAtLastOpen;
        requestsAtLastOpen = requests;
        if (upcoming.isEmpty() || wasCached || !readsAhead()) {
            return;
        }
        prefetcher.prefetch(
                upcoming.stream()
                        .filter(unit -> unit.file().format() == FileFormat.PARQUET)
                        .filter(unit -> !readAhead.holds(unit.file()) && !(first && ReadAhead.isSmall(unit.file())))
                        .filter(unit -> !columnsToPrefetch(unit, fieldIds).isEmpty())
                        .toList(),
                unit -> storage().open(unit.file().path(), unit.file().size(), counters),
                (unit, file) -> {
                    List<Expression> conjuncts = ImmutableList.copyOf(
                            Iterables.concat(residual(unit.residual()).conjuncts(), pruning.get()));
                    FileColumns columns =
                            new FileColumns(shape(), schemas, unit.file(), file, columnsToPrefetch(unit, fieldIds));
                    return request(unit, file, columns, () -> conjuncts, DeletedRows.NONE, new Counters());
                });
    }

    /** Leaves out partition columns, which are not read, and hidden ones, which may take a request to open. */
    private Set<Integer> columnsToPrefetch(ScanUnit unit, Set<Integer> fieldIds) {
        return Sets.difference(
                        Sets.union(fieldIds, residual(unit.residual()).fieldIds()),
                        shape().identityValues(unit.file(), schemas).keySet())
                .stream()
                .filter(fieldId -> HiddenColumn.byFieldId(fieldId).isEmpty())
                .collect(toImmutableSet());
    }

    /** A file is counted by its first unit, and once if that is opened several times in a row. */
    private void countFile(ScanUnit unit) {
        if (unit.start() == 0 && !unit.file().equals(lastCounted)) {
            counters.increment(Counter.FILES_READ);
            lastCounted = unit.file();
        }
    }

    /** The first of these units is opened next. */
    void fetchSmallFiles(List<ScanUnit> units) {
        if (readsAhead()) {
            readAhead.fetch(units.stream()
                    .limit(ReadAhead.MAX_FILES)
                    .filter(unit -> !prefetcher.holds(unit))
                    .toList());
        }
    }

    ReadAhead readAhead() {
        return readAhead;
    }

    /** @param conjuncts indexes into {@link #filter()} */
    Filter filterOf(BitSet conjuncts) {
        return residual(conjuncts).filter();
    }

    /** Empty if the condition cache is off, or has no use for the conjunct or the file. */
    Optional<UnitMatches> matchesOf(Expression conjunct, ScanUnit unit) {
        DataFileEntry file = unit.file();
        if (!context.options().conditionCache()
                || file.recordCount() < MIN_REMEMBERED_ROWS
                || file.recordCount() > Integer.MAX_VALUE) {
            return Optional.empty();
        }
        return conditions
                .computeIfAbsent(conjunct, _ -> Condition.of(conjunct, schema(), shape().nameMappingJson()))
                .map(condition -> services.conditions().open(storage().id(file.path(), file.size()), unit, condition));
    }

    void narrow(Batch batch, Filter filter, Counter skipped) {
        int before = batch.size();
        if (before > 0) {
            filter.apply(batch);
            counters.add(skipped, before - batch.size());
        }
    }

    private Residual residual(BitSet chosen) {
        return residuals.computeIfAbsent(chosen, indexes -> {
            List<Expression> conjuncts =
                    indexes.stream().mapToObj(filter()::get).toList();
            return new Residual(conjuncts, Expressions.fieldIds(conjuncts), evaluators.filter(conjuncts));
        });
    }
}
