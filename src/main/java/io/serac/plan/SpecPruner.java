package io.serac.plan;

import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.RangeEvaluator;
import io.serac.expression.Verdict;
import io.serac.manifest.ColumnMetrics;
import io.serac.manifest.ListedManifest;
import io.serac.manifest.Manifest;
import io.serac.manifest.PartitionTuple;
import io.serac.manifest.RangeUnion;
import io.serac.plan.ColumnRanges.PartitionSource;
import io.serac.type.HiddenColumn;
import io.serac.type.Ranges;
import io.serac.type.ValueRange;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Decides conjuncts from the metadata of one partition spec. Each level gives the conjuncts that it leaves open, for
 * the next to try, or null if no row can match. Thread-safe.
 */
final class SpecPruner {
    /** The inclusive ends of the values that the conjuncts allow in a column whose native values are longs. */
    private record Span(int fieldId, ColumnRanges column, long low, long high) {}

    private final SpecRanges specRanges;
    private final List<RangeEvaluator> conjuncts;
    private final BitSet all = new BitSet();
    private final BitSet onPartition = new BitSet();
    private final BitSet onMetadata = new BitSet();
    private final BitSet onStorage = new BitSet();
    private final List<BucketFilter> bucketFilters = new ArrayList<>();
    private final List<Span> spans = new ArrayList<>();

    SpecPruner(SpecRanges specRanges, List<Expression> expressions, boolean pruning) {
        this.specRanges = specRanges;
        this.conjuncts = expressions.stream().map(RangeEvaluator::of).toList();
        all.set(0, expressions.size());
        if (!pruning) {
            return;
        }
        for (int i = 0; i < expressions.size(); i++) {
            Set<Integer> fieldIds = Expressions.fieldIds(expressions.get(i));
            onPartition.set(i, fieldIds.stream().anyMatch(specRanges::followsPartition));
            (fieldIds.contains(HiddenColumn.FILE_MODIFIED_TIME.fieldId()) ? onStorage : onMetadata).set(i);
        }
        Expressions.domain(expressions).forEach(this::addDomain);
    }

    private void addDomain(int fieldId, Domain domain) {
        ColumnRanges column = specRanges.column(fieldId);
        if (column == null || domain.getValues().isNone() || domain.getValues().isAll()) {
            return;
        }
        for (PartitionSource field : column.partitionFields()) {
            if (field.transform().kind() == PartitionTransform.Kind.BUCKET) {
                BucketFilter.of(field.position(), field.transform().width(), column.type(), domain)
                        .ifPresent(bucketFilters::add);
            }
        }
        boolean identity = column.partitionFields().stream()
                .anyMatch(field -> field.transform().kind() == PartitionTransform.Kind.IDENTITY);
        if (!domain.isNullAllowed() && !identity && column.hasPlainBounds(false)) {
            Range span = domain.getValues().getRanges().getSpan();
            spans.add(new Span(fieldId, column, (long) span.getLowValue().orElse(Long.MIN_VALUE), (long)
                    span.getHighValue().orElse(Long.MAX_VALUE)));
        }
    }

    SpecRanges specRanges() {
        return specRanges;
    }

    boolean mayMatch(ListedManifest listed) {
        return inBuckets(position -> listed.partitionRange(position, Types.IntegerType.get()))
                && decide(all, onPartition, fieldId -> specRanges.ofListed(listed, fieldId)) != null;
    }

    @Nullable
    BitSet ofManifest(Manifest manifest) {
        return inBuckets(manifest::partitionRange)
                ? decide(all, onMetadata, fieldId -> specRanges.ofManifest(manifest, fieldId))
                : null;
    }

    @Nullable
    BitSet ofPartition(BitSet open, PartitionTuple partition) {
        return inBuckets(position -> RangeUnion.only(partition.get(position)))
                ? decide(open, onPartition, fieldId -> specRanges.ofPartition(partition, fieldId))
                : null;
    }

    @Nullable
    BitSet ofFile(BitSet open, Manifest manifest, int file) {
        if (open.isEmpty()) {
            return open;
        }
        Ranges ranges = fieldId -> specRanges.ofFile(manifest, file, fieldId);
        BitSet left = decide(open, onMetadata, ranges);
        return left == null || onStorage.isEmpty() ? left : decide(left, onStorage, ranges);
    }

    /** Whether a file may match, by every level below its manifest. */
    boolean mayMatch(Manifest manifest, int file) {
        BitSet open = ofPartition(all, manifest.partition(file));
        return open != null && ofFile(open, manifest, file) != null;
    }

    /** Drops, in a tight loop, those of the first {@code count} files whose bounds plainly miss; returns how many stay. */
    int retainOverlapping(Manifest manifest, int[] files, int count) {
        int kept = count;
        for (Span span : spans) {
            ColumnMetrics metrics = specRanges.metrics(manifest, span.fieldId(), span.column());
            if (metrics != null && span.column().hasPlainBounds(manifest.hasOrcFiles())) {
                kept = metrics.retainOverlapping(span.low(), span.high(), files, kept);
            }
        }
        return kept;
    }

    private boolean inBuckets(IntFunction<ValueRange> partitionRanges) {
        for (BucketFilter filter : bucketFilters) {
            if (!filter.mayMatch(partitionRanges.apply(filter.position()))) {
                return false;
            }
        }
        return true;
    }

    private @Nullable BitSet decide(BitSet open, BitSet decidable, Ranges ranges) {
        BitSet left = null;
        for (int i = open.nextSetBit(0); i >= 0; i = open.nextSetBit(i + 1)) {
            Verdict verdict = decidable.get(i) ? conjuncts.get(i).test(ranges) : Verdict.SOME;
            if (verdict == Verdict.NONE) {
                return null;
            }
            if (verdict == Verdict.ALL) {
                if (left == null) {
                    left = new BitSet();
                    left.or(open);
                }
                left.clear(i);
            }
        }
        return left == null ? open : left;
    }
}
