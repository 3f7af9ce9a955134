package io.serac.aggregate.summarizer;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.serac.expression.Expression;
import io.serac.expression.InDomain;
import java.util.Collection;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of a unit are summarized, and by which keys. That fixes the groups and their order, whatever the measures
 * and the order of the keys. Equal groupings are one object, so that finding a summary compares no expressions.
 */
final class Grouping {
    private static final Interner<Grouping> INTERNER = Interners.newWeakInterner();
    private static final long BYTES_PER_EXPRESSION = 256;

    private final Set<Expression> keys;
    private final Set<Expression> filter;
    private final ReadContext context;
    private final int keysHash;
    private final int hash;
    private final long retainedBytes;
    private final long constantBytes;

    private Grouping(Collection<Expression> keys, Collection<Expression> filter, ReadContext context) {
        this.keys = ImmutableSet.copyOf(keys);
        this.filter = ImmutableSet.copyOf(filter);
        this.context = context;
        keysHash = this.keys.hashCode();
        hash = Objects.hash(keysHash, this.filter, context);
        retainedBytes = BYTES_PER_EXPRESSION * (this.keys.size() + this.filter.size());
        constantBytes = this.filter.stream()
                .mapToLong(conjunct -> conjunct instanceof InDomain predicate
                        ? predicate.domain().getRetainedSizeInBytes()
                        : 0)
                .sum();
    }

    /** @param filter only the conjuncts that the file's metadata does not prove, so a sliding window keeps its grouping */
    static Grouping of(Collection<Expression> keys, Collection<Expression> filter, ReadContext context) {
        return INTERNER.intern(new Grouping(keys, filter, context));
    }

    Set<Expression> keys() {
        return keys;
    }

    Set<Expression> filter() {
        return filter;
    }

    ReadContext context() {
        return context;
    }

    boolean hasKeysOf(Grouping other) {
        return keysHash == other.keysHash && keys.equals(other.keys);
    }

    /** Without the filter's constants, which all units share. */
    long retainedBytes() {
        return retainedBytes;
    }

    long constantBytes() {
        return constantBytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Grouping that
                        && hash == that.hash
                        && keys.equals(that.keys)
                        && filter.equals(that.filter)
                        && context.equals(that.context));
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
