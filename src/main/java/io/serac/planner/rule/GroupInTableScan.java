package io.serac.planner.rule;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.SystemSessionProperties.isAllowPushdownIntoConnectors;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.sql.analyzer.TypeDescriptorProvider.fromTypes;
import static io.trino.sql.planner.SymbolsExtractor.extractUnique;
import static java.util.Objects.requireNonNull;

import io.airlift.slice.Slices;
import io.serac.planner.rule.GroupedRows.PartialColumn;
import io.serac.planner.rule.GroupedRows.Reduction;
import io.trino.metadata.ResolvedFunction;
import io.trino.metadata.TableHandle;
import io.trino.security.AllowAllAccessControl;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.expression.Call;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Constant;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import io.trino.sql.ir.Expression;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.Symbol;
import io.trino.sql.planner.plan.Assignments;
import io.trino.sql.planner.plan.ProjectNode;
import io.trino.sql.planner.plan.TableScanNode;
import io.trino.sql.tree.QualifiedName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Offers the plugin a partial aggregation. The offer is an ordinary one whose first call is {@code $partial}. For that
 * call the plugin answers with its estimates of rows and groups, and for each other with a call of the function that
 * merges its partial column.
 */
final class GroupInTableScan implements GroupingRule<TableScanNode> {
    private static final AggregateFunction PARTIAL_STEP = function("$partial", BOOLEAN, List.of());

    /** Tells the plugin that the extension has seen its scan, and any reasons why that stays without groups. */
    static void report(TableScanNode scan, List<String> reasons, GroupingContext context) {
        AggregateFunction note = function(
                "$missed",
                BOOLEAN,
                reasons.stream()
                        .<ConnectorExpression>map(reason -> new Constant(Slices.utf8Slice(reason), VARCHAR))
                        .toList());
        context.planner()
                .getMetadata()
                .applyAggregation(context.session(), scan.getTable(), List.of(note), Map.of(), List.of(List.of()));
    }

    @Override
    public boolean computes(TableScanNode scan, Expression expression, GroupingContext context) {
        return isOpen(scan, context) && column(scan, expression, context).isPresent();
    }

    @Override
    public Optional<GroupedRows> group(TableScanNode scan, GroupRequest request, GroupingContext context) {
        if (!isOpen(scan, context)) {
            return context.giveUp("the aggregation also reads a table that is not Serac's");
        }
        Map<String, ColumnHandle> variables = new HashMap<>();
        Map<Expression, ConnectorExpression> operands = new HashMap<>();
        for (Expression expression : Stream.concat(request.keys().stream(), request.arguments().stream())
                .distinct()
                .toList()) {
            Optional<Operand> operand = column(scan, expression, context);
            if (operand.isEmpty()) {
                return context.giveUp("Serac does not compute an argument of an aggregate");
            }
            operands.put(expression, operand.get().declareIn(variables));
        }
        Map<Expression, ColumnHandle> keys = new LinkedHashMap<>();
        for (Expression key : request.keys()) {
            keys.put(key, requireNonNull(variables.get(((Variable) requireNonNull(operands.get(key))).getName())));
        }

        List<AggregateFunction> offered = new ArrayList<>(List.of(PARTIAL_STEP));
        for (GroupRequest.PartialCall call : request.calls()) {
            offered.add(function(
                    call.function().name().functionName(),
                    call.function().signature().getReturnType(),
                    call.arguments().stream().map(operands::get).toList()));
        }
        if (keys.isEmpty() && request.calls().isEmpty()) {
            // All that matters is whether there is a row.
            offered.add(function("count", BIGINT, List.of()));
        }
        return context.planner()
                .getMetadata()
                .applyAggregation(
                        context.session(), scan.getTable(), offered, variables, List.of(List.copyOf(keys.values())))
                .map(result -> toGroups(result, keys, request.calls().size(), context));
    }

    static boolean isOpen(TableScanNode scan, GroupingContext context) {
        return isAllowPushdownIntoConnectors(context.session())
                && SeracScans.isEnabled(scan, context.session())
                && !scan.isUpdateTarget();
    }

    /** What an offer can name. */
    sealed interface Operand {
        ConnectorExpression declareIn(Map<String, ColumnHandle> variables);
    }

    private record ConstantOperand(Constant constant) implements Operand {
        @Override
        public ConnectorExpression declareIn(Map<String, ColumnHandle> variables) {
            return constant;
        }
    }

    private record ColumnOperand(ColumnHandle column, Type type) implements Operand {
        @Override
        public ConnectorExpression declareIn(Map<String, ColumnHandle> variables) {
            String name = "operand_" + variables.size();
            variables.put(name, column);
            return new Variable(name, type);
        }
    }

    /** The handle of a computed column holds its whole expression, so it is valid without the projected table handle. */
    static Optional<Operand> column(TableScanNode scan, Expression expression, GroupingContext context) {
        if (expression instanceof io.trino.sql.ir.Constant constant) {
            return Optional.of(new ConstantOperand(new Constant(constant.value(), constant.type())));
        }
        if (expression instanceof Reference) {
            return Optional.of(new ColumnOperand(columnOf(scan, Symbol.from(expression)), expression.type()));
        }
        Map<String, ColumnHandle> inputs = extractUnique(expression).stream()
                .collect(toImmutableMap(Symbol::name, symbol -> columnOf(scan, symbol)));
        return new ConditionalTranslator(context.session())
                .process(expression)
                .flatMap(offer -> context.planner()
                        .getMetadata()
                        .applyProjection(context.session(), scan.getTable(), List.of(offer), inputs))
                .flatMap(result -> getOnlyElement(result.getProjections()) instanceof Variable variable
                        ? result.getAssignments().stream()
                                .filter(assignment -> assignment.getVariable().equals(variable.getName()))
                                .findFirst()
                        : Optional.empty())
                .map(assignment -> new ColumnOperand(assignment.getColumn(), expression.type()));
    }

    private static ColumnHandle columnOf(TableScanNode scan, Symbol symbol) {
        return requireNonNull(scan.getAssignments().get(symbol), () -> "The scan has no column " + symbol);
    }

    private static GroupedRows toGroups(
            AggregationApplicationResult<TableHandle> result,
            Map<Expression, ColumnHandle> keyColumns,
            int callCount,
            GroupingContext context) {
        Map<Symbol, ColumnHandle> outputs = new LinkedHashMap<>();
        Map<ColumnHandle, Symbol> byColumn = new HashMap<>();
        Map<String, Symbol> byVariable = new HashMap<>();
        for (Assignment assignment : result.getAssignments()) {
            Symbol symbol = context.newSymbol(assignment.getVariable().replace("$", ""), assignment.getType());
            outputs.put(symbol, assignment.getColumn());
            byColumn.put(assignment.getColumn(), symbol);
            byVariable.put(assignment.getVariable(), symbol);
        }
        TableScanNode scan = new TableScanNode(
                context.newId(),
                result.getHandle(),
                List.copyOf(outputs.keySet()),
                outputs,
                TupleDomain.all(),
                Optional.empty(),
                false,
                Optional.empty());

        Assignments.Builder assignments = Assignments.builder();
        Map<Expression, Expression> keys = new HashMap<>();
        keyColumns.forEach((key, column) -> {
            Symbol scanned = requireNonNull(
                    byColumn.get(result.getGroupingColumnMapping().get(column)));
            Symbol symbol = key instanceof Reference ? Symbol.from(key) : scanned;
            assignments.put(symbol, scanned.toSymbolReference());
            keys.put(key, symbol.toSymbolReference());
        });

        List<PartialColumn> partials = new ArrayList<>();
        for (ConnectorExpression projection : result.getProjections().subList(1, 1 + callCount)) {
            Call merge = (Call) projection;
            Symbol symbol = requireNonNull(
                    byVariable.get(((Variable) merge.getArguments().getFirst()).getName()));
            assignments.putIdentity(symbol);
            partials.add(new PartialColumn(symbol, resolve(merge, symbol.type(), context)));
        }

        List<Double> estimates = ((Call) result.getProjections().getFirst())
                .getArguments().stream()
                        .map(estimate -> (Double) ((Constant) estimate).getValue())
                        .toList();
        return new GroupedRows(
                new ProjectNode(context.newId(), scan, assignments.build()),
                keys,
                partials,
                new Reduction(estimates.getFirst(), estimates.getLast()));
    }

    /** The user was allowed the function that this one stands in for, so access is not checked again. */
    private static ResolvedFunction resolve(Call merge, Type partialType, GroupingContext context) {
        String name = merge.getFunctionName().getName();
        return merge.getFunctionName()
                .getCatalogSchema()
                .map(schema -> context.planner()
                        .getFunctionResolver()
                        .resolveFunction(
                                context.session(),
                                QualifiedName.of(schema.getCatalogName(), schema.getSchemaName(), name),
                                fromTypes(partialType),
                                new AllowAllAccessControl()))
                .orElseGet(() -> context.planner().getMetadata().resolveBuiltinFunction(name, fromTypes(partialType)));
    }

    private static AggregateFunction function(String name, Type type, List<ConnectorExpression> arguments) {
        return new AggregateFunction(name, type, arguments, List.of(), false, Optional.empty());
    }
}
