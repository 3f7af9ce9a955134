package io.serac.aggregate.summarizer;

import io.serac.expression.Column;
import io.serac.expression.Expression;
import io.serac.expression.Expressions;
import io.serac.expression.InDomain;
import io.serac.expression.value.NativeValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A conjunct whose constant has differed between charts with these keys. If what it tests has few values, that is better
 * kept as one more key: then the summary serves every other constant too.
 *
 * @param subject what the conjunct tests
 * @param isNew whether no chart has had this very constant, so that the next one is unlikely to
 */
record ChangingFilter(Expression conjunct, Expression subject, boolean isNew) {
    /** @param known the groupings that earlier queries used */
    static List<ChangingFilter> find(Grouping wanted, List<Grouping> known) {
        List<Grouping> similar = known.stream()
                .filter(other -> other.keys().containsAll(wanted.keys()))
                .toList();
        List<ChangingFilter> changing = new ArrayList<>();
        for (Expression conjunct : wanted.filter()) {
            boolean isNew = similar.stream().noneMatch(other -> other.filter().contains(conjunct));
            subjectOf(conjunct)
                    .filter(subject -> similar.stream()
                            .anyMatch(other -> !other.filter().contains(conjunct) && differsOn(subject, other, wanted)))
                    .ifPresent(subject -> changing.add(new ChangingFilter(conjunct, subject, isNew)));
        }
        return changing;
    }

    private static boolean differsOn(Expression subject, Grouping other, Grouping wanted) {
        return other.keys().contains(subject)
                || other.filter().stream()
                        .anyMatch(conjunct -> !wanted.filter().contains(conjunct)
                                && subjectOf(conjunct).equals(Optional.of(subject)));
    }

    private static Optional<Expression> subjectOf(Expression conjunct) {
        List<Column> columns = Expressions.columns(List.of(conjunct));
        Optional<Expression> subject = conjunct instanceof InDomain predicate
                ? Optional.of(predicate.value())
                : columns.stream().<Expression>map(column -> column).findFirst().filter(_ -> columns.size() == 1);
        return subject.filter(value -> NativeValues.isOrdered(value.type()));
    }
}
