package io.serac.planner.rule;

import static io.trino.metadata.GlobalFunctionCatalog.isBuiltinFunctionName;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.sql.analyzer.TypeDescriptorProvider.fromTypes;
import static io.trino.sql.ir.IrExpressions.ifExpression;

import com.google.common.collect.Sets;
import io.serac.planner.rule.GroupRequest.PartialCall;
import io.serac.planner.rule.GroupedRows.PartialColumn;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.AggregationNode;
import io.trino.sql.planner.plan.AggregationNode.Aggregation;
import io.trino.sql.planner.plan.Assignments;
import io.trino.sql.planner.plan.PlanNode;
import io.trino.sql.planner.plan.ProjectNode;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Turns an aggregation of rows into one that merges the groups of its source. */
final class MergeGroups {
    /** These give the same result however often a value repeats, so their argument can be a key. */
    private static final Set<String> IGNORE_DUPLICATES =
            Set.of("min", "max", "bool_and", "bool_or", "any_value", "approx_distinct");

    private static final Set<String> IGNORE_NULLS = Set.of("count", "sum", "avg", "min", "max");

    private static final Set<String> ZERO_WHEN_EMPTY = Set.of("count", "count_if", "approx_distinct");

    /** Each FILTER that is a key can double the groups. Beyond this many, they move into the arguments. */
    private static final int MAX_FILTER_KEYS = 3;

    private final AggregationNode node;
    private final GroupingContext context;

    private MergeGroups(AggregationNode node, GroupingContext context) {
        this.node = node;
        this.context = context;
    }

    /** @param worthwhile whether a grouping saves enough */
    static Optional<PlanNode> rewrite(
            AggregationNode node, Predicate<GroupedRows> worthwhile, GroupingContext context) {
        for (Aggregation call : node.getAggregations().values()) {
            if (call.getOrderingScheme().isPresent()
                    || call.getFilter().isPresent()
                    || !isBuiltinFunctionName(call.getResolvedFunction().name())
                    || !call.getArguments().stream().allMatch(Reference.class::isInstance)) {
                return context.giveUp("Serac does not compute this call of " + nameOf(call));
            }
        }
        MergeGroups rule = new MergeGroups(node, context);
        return rule.attempt(Aggregation::isDistinct, worthwhile)
                .or(() -> node.getAggregations().values().stream().anyMatch(MergeGroups::ignoresDuplicates)
                        ? rule.attempt(call -> call.isDistinct() || ignoresDuplicates(call), worthwhile)
                        : Optional.empty());
    }

    /** @param overKeys picks the calls that stay as they are, with their arguments as keys */
    private Optional<PlanNode> attempt(Predicate<Aggregation> overKeys, Predicate<GroupedRows> worthwhile) {
        long filters = node.getAggregations().values().stream()
                .flatMap(call -> call.getMask().stream())
                .distinct()
                .count();
        Set<Expression> keys = new LinkedHashSet<>();
        node.getGroupingKeys().forEach(key -> keys.add(key.toSymbolReference()));
        Set<Expression> arguments = new LinkedHashSet<>();
        Map<Symbol, PartialCall> calls = new LinkedHashMap<>();
        node.getAggregations().forEach((output, call) -> {
            if (!overKeys.test(call) && filters > MAX_FILTER_KEYS) {
                Optional<PartialCall> conditional = withFilterInArgument(call);
                if (conditional.isPresent()) {
                    calls.put(output, conditional.get());
                    return;
                }
            }
            call.getMask().ifPresent(mask -> keys.add(mask.toSymbolReference()));
            if (overKeys.test(call)) {
                arguments.addAll(call.getArguments());
            } else {
                calls.put(output, new PartialCall(call.getResolvedFunction(), call.getArguments()));
            }
        });
        arguments.removeAll(keys);

        GroupRequest request = new GroupRequest(Sets.union(keys, arguments), List.copyOf(calls.values()));
        boolean apart = arguments.size() > 1
                && node.getAggregations().values().stream().filter(overKeys).allMatch(MergeGroups::ignoresNulls)
                && GroupForEachDistinct.appliesTo(node.getSource());
        return (apart
                        ? GroupForEachDistinct.group(node.getSource(), request, arguments, context)
                        : context.group(node.getSource(), request))
                .filter(worthwhile)
                .map(groups -> merge(groups, List.copyOf(calls.keySet()), keys));
    }

    /** {@code sum(x) FILTER (WHERE c)} as {@code sum(IF(c, x))}, where the scan computes that. */
    private Optional<PartialCall> withFilterInArgument(Aggregation call) {
        if (call.getMask().isEmpty() || !IGNORE_NULLS.contains(nameOf(call))) {
            return Optional.empty();
        }
        Expression condition = call.getMask().get().toSymbolReference();
        PartialCall conditional = call.getArguments().isEmpty()
                ? new PartialCall(
                        context.planner().getMetadata().resolveBuiltinFunction("count_if", fromTypes(BOOLEAN)),
                        List.of(condition))
                : new PartialCall(call.getResolvedFunction(), call.getArguments())
                        .mapArguments(argument -> ifExpression(condition, argument));
        return Optional.of(conditional)
                .filter(_ -> call.getArguments().size() <= 1
                        && context.computes(
                                node.getSource(), conditional.arguments().getFirst()));
    }

    /** @param merged the outputs of the calls that became partial columns, in their order */
    private PlanNode merge(GroupedRows groups, List<Symbol> merged, Set<Expression> keys) {
        boolean hasDistinct = node.getAggregations().values().stream().anyMatch(Aggregation::isDistinct);
        Map<Symbol, Aggregation> calls = new LinkedHashMap<>();
        Assignments.Builder outputs = Assignments.builder().putIdentities(node.getGroupingKeys());
        node.getAggregations().forEach((output, call) -> {
            if (!merged.contains(output)) {
                calls.put(output, call);
                outputs.putIdentity(output);
                return;
            }
            PartialColumn partial = groups.partials().get(merged.indexOf(output));
            Aggregation merge = new Aggregation(
                    partial.merge(),
                    List.of(partial.symbol().toSymbolReference()),
                    false,
                    Optional.empty(),
                    Optional.empty(),
                    call.getMask().filter(mask -> keys.contains(mask.toSymbolReference())));
            if (hasDistinct && ZERO_WHEN_EMPTY.contains(nameOf(call))) {
                // Trino's rewrite of mixed DISTINCT calls gives null for no rows, but for the functions that it knows.
                Symbol nullable = context.newSymbol("merged", BIGINT);
                calls.put(nullable, merge);
                outputs.put(output, new Coalesce(nullable.toSymbolReference(), new Constant(BIGINT, 0L)));
            } else {
                calls.put(output, merge);
                outputs.putIdentity(output);
            }
        });
        AggregationNode merging = AggregationNode.builderFrom(node)
                .setSource(groups.node())
                .setAggregations(calls)
                .setPreGroupedSymbols(List.of())
                .build();
        Assignments assignments = outputs.build();
        return assignments.isIdentity() ? merging : new ProjectNode(context.newId(), merging, assignments);
    }

    /** {@code min(x, n)} and {@code max(x, n)} list a value as often as it occurs. */
    private static boolean ignoresDuplicates(Aggregation call) {
        return IGNORE_DUPLICATES.contains(nameOf(call))
                && (call.getArguments().size() == 1 || nameOf(call).equals("approx_distinct"));
    }

    private static boolean ignoresNulls(Aggregation call) {
        return IGNORE_NULLS.contains(nameOf(call)) && call.getArguments().size() == 1;
    }

    private static String nameOf(Aggregation call) {
        return call.getResolvedFunction().name().functionName();
    }
}
