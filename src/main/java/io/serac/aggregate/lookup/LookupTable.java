package io.serac.aggregate.lookup;

import static io.airlift.slice.SizeOf.sizeOf;

import com.google.common.hash.HashCode;
import io.serac.aggregate.group.GroupIndex;
import io.serac.cache.Retained;
import io.serac.vector.DictionaryVector;
import io.trino.spi.predicate.Domain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A dimension's rows, to be found by their keys. Immutable. */
public final class LookupTable implements Retained {
    private final GroupIndex index;
    private final int keyCount;
    private final List<Domain> keyDomains;
    private final boolean exactDomains;
    private final @Nullable RowLists rowLists;
    private final List<DictionaryVector> columns;
    private final HashCode fingerprint;

    /** The rows of key {@code k} are those from {@code starts[k]} up to {@code starts[k + 1]} of {@code rows}. */
    record RowLists(int[] starts, int[] rows) {}

    /**
     * @param exactDomains whether the domains hold nothing but values of the keys
     * @param rowLists null if each key has one row, which then has the key's number
     * @param columns for a left join, each has a last row of null
     */
    LookupTable(
            GroupIndex index,
            int keyCount,
            List<Domain> keyDomains,
            boolean exactDomains,
            @Nullable RowLists rowLists,
            List<DictionaryVector> columns,
            HashCode fingerprint) {
        this.index = index;
        this.keyCount = keyCount;
        this.keyDomains = List.copyOf(keyDomains);
        this.exactDomains = exactDomains;
        this.rowLists = rowLists;
        this.columns = List.copyOf(columns);
        this.fingerprint = fingerprint;
    }

    GroupIndex index() {
        return index;
    }

    /** For each column of the key, a domain that has all of its values. */
    List<Domain> keyDomains() {
        return keyDomains;
    }

    /** Whether an inner join with this table keeps the rows whose one key is in its domain, and does nothing else. */
    boolean isSetOfFewValues() {
        return keyDomains.size() == 1 && exactDomains && rowLists == null && columns.isEmpty();
    }

    @Nullable
    RowLists rowLists() {
        return rowLists;
    }

    /** The row whose columns are all null. Only a left join's table has it. */
    int nullRow() {
        return rowLists == null ? keyCount : rowLists.rows().length;
    }

    DictionaryVector column(int column, int[] rows, int count) {
        return columns.get(column).gather(rows, count);
    }

    /** A hash of the keys and columns, in their order. It is all that a summary keeps of the dimension. */
    HashCode fingerprint() {
        return fingerprint;
    }

    @Override
    public long retainedBytes() {
        return index.retainedBytes()
                + keyDomains.stream().mapToLong(Domain::getRetainedSizeInBytes).sum()
                + (rowLists == null ? 0 : sizeOf(rowLists.starts()) + sizeOf(rowLists.rows()))
                + columns.stream()
                        .mapToLong(column ->
                                column.retainedBytes() + column.dictionary().retainedBytes())
                        .sum();
    }
}
