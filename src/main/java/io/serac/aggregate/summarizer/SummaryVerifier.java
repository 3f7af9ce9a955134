package io.serac.aggregate.summarizer;

import io.serac.aggregate.state.Measure;
import io.serac.aggregate.summary.Summary;
import io.serac.aggregate.summary.SummaryLayout;
import io.serac.error.SeracErrorCode;
import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InLookup;
import io.serac.metrics.Counter;
import io.serac.plan.ScanUnit;
import io.serac.scan.TableScanner;
import io.serac.type.HiddenColumn;
import io.serac.type.TypeMapping;
import io.serac.vector.Vectors;
import io.trino.spi.TrinoException;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Reads a unit again to check its cached summary. */
final class SummaryVerifier {
    private SummaryVerifier() {}

    /**
     * Fails the query on a difference. Of a summary that was rolled up, measures that depend on the order of rows are
     * left out, since those were checked in the summary that it came from.
     *
     * @param filter the summary's, which takes the place of the unit's residual
     */
    static void verify(TableScanner scanner, ScanUnit unit, List<Expression> filter, CachedSummary cached) {
        SummaryLayout layout = cached.layout();
        // What a query takes from such a summary is checked after the roll-up.
        if (!Expressions.columns(
                        Stream.concat(layout.keys().stream(), filter.stream()).toList())
                .stream()
                .allMatch(column -> canRead(scanner.schema(), column))) {
            return;
        }
        Summary fresh;
        try (UnitScan scan = new UnitScan(scanner.withFilter(filter), allConjuncts(unit, filter), layout)) {
            boolean more = true;
            while (more) {
                more = scan.addBatch();
            }
            fresh = scan.groups();
        }
        Optional<String> difference = difference(cached, fresh);
        if (difference.isPresent()) {
            throw new TrinoException(
                    SeracErrorCode.SERAC_SUMMARY_MISMATCH,
                    "The cached summary of %s differs from the file in %s"
                            .formatted(unit.file().path(), difference.get()));
        }
        scanner.counters().increment(Counter.SUMMARIES_VERIFIED);
    }

    /** False for a column that was dropped or widened since the summary was made. */
    private static boolean canRead(Schema schema, Column column) {
        if (InLookup.isLookedUp(column.fieldId())
                || HiddenColumn.byFieldId(column.fieldId()).isPresent()) {
            return true;
        }
        Types.NestedField field = schema.findField(column.fieldId());
        return field != null
                && TypeMapping.flat(field.type()).map(column.type()::equals).orElse(true);
    }

    private static ScanUnit allConjuncts(ScanUnit unit, List<Expression> filter) {
        BitSet all = new BitSet();
        all.set(0, filter.size());
        return new ScanUnit(unit.file(), unit.start(), unit.length(), all);
    }

    private static Optional<String> difference(CachedSummary cached, Summary fresh) {
        SummaryLayout layout = cached.layout();
        Summary summary = cached.summary();
        if (summary.size() != fresh.size()) {
            return Optional.of("its number of groups");
        }
        for (int group = 0; group < fresh.size(); group++) {
            for (int key = 0; key < layout.keys().size(); key++) {
                if (!Vectors.sameValue(
                        summary.keys().get(key),
                        fresh.keys().get(key),
                        layout.keys().get(key).type(),
                        group)) {
                    return Optional.of("key " + (key + 1));
                }
            }
            for (int index = 0; index < layout.measures().size(); index++) {
                Measure measure = layout.measures().get(index);
                if ((cached.inRowOrder() || !measure.dependsOnOrder())
                        && !measure.sameState(
                                summary.states().get(index), fresh.states().get(index), group)) {
                    return Optional.of("measure " + (index + 1));
                }
            }
        }
        return Optional.empty();
    }
}
