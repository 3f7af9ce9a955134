package io.serac.expression;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.expression.RandomRows.pick;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TimestampType.createTimestampType;
import static io.trino.spi.type.TimestampWithTimeZoneType.createTimestampWithTimeZoneType;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.sql.analyzer.TypeDescriptorProvider.fromTypes;

import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.serac.expression.value.Grain;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.TimeField;
import io.trino.Session;
import io.trino.metadata.Metadata;
import io.trino.metadata.TestingFunctionResolution;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.FunctionName;
import io.trino.spi.expression.Variable;
import io.trino.spi.function.OperatorType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.TimeZoneKey;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeUtils;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.ComparisonOperator;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.In;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.IsNull;
import io.trino.sql.ir.Logical;
import io.trino.sql.ir.Reference;
import io.trino.sql.planner.ConnectorExpressionTranslator;
import io.trino.sql.planner.SymbolAllocator;
import io.trino.testing.TestingSession;
import io.trino.type.LikePatternType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Random expressions over {@link RandomRows}, as SQL and in the engine's own form. */
public final class RandomExpressions {
    public static final TestingFunctionResolution ENGINE = new TestingFunctionResolution();
    public static final Session SESSION =
            TestingSession.testSessionBuilder().setTimeZoneKey(UTC_KEY).build();

    private static final Metadata METADATA = ENGINE.getMetadata();
    private static final Map<OperatorType, String> ARITHMETIC = new EnumMap<>(Map.of(
            OperatorType.ADD,
            "+",
            OperatorType.SUBTRACT,
            "-",
            OperatorType.MULTIPLY,
            "*",
            OperatorType.DIVIDE,
            "/",
            OperatorType.MODULO,
            "%"));
    private static final Map<ComparisonOperator, String> COMPARISONS = new EnumMap<>(Map.of(
            ComparisonOperator.EQUAL,
            "=",
            ComparisonOperator.NOT_EQUAL,
            "<>",
            ComparisonOperator.LESS_THAN,
            "<",
            ComparisonOperator.LESS_THAN_OR_EQUAL,
            "<=",
            ComparisonOperator.GREATER_THAN,
            ">",
            ComparisonOperator.GREATER_THAN_OR_EQUAL,
            ">=",
            ComparisonOperator.IDENTICAL,
            "IS NOT DISTINCT FROM"));

    public record Sample(io.trino.sql.ir.Expression engine, String sql) {
        public Type type() {
            return engine.type();
        }

        /** By the way that a pushdown takes. Every sample is on the allow-list. */
        public Expression translate(Session session) {
            return ExpressionTranslator.translate(
                            offer(engine, session),
                            variables(name -> RandomRows.COLUMNS.get(Integer.parseInt(name.substring(1)))),
                            session.toConnectorSession())
                    .orElseThrow(() -> new AssertionError("Not translated: " + sql));
        }

        /** The engine offers no CASE. One at the top is offered here as the planner extension does it. */
        private static ConnectorExpression offer(io.trino.sql.ir.Expression expression, Session session) {
            return ConnectorExpressionTranslator.translate(session, expression).orElseGet(() -> {
                Case choice = (Case) expression;
                List<ConnectorExpression> arguments = Stream.concat(
                                choice.whenClauses().stream()
                                        .flatMap(when -> Stream.of(when.getOperand(), when.getResult())),
                                Stream.of(choice.defaultValue()))
                        .map(argument -> offer(argument, session))
                        .toList();
                return new io.trino.spi.expression.Call(choice.type(), new FunctionName("$case"), arguments);
            });
        }
    }

    /** A session in one of {@link RandomFunctionCalls#ZONES}, and in English or German. */
    public static Session session(Random random) {
        return Session.builder(SESSION)
                .setTimeZoneKey(TimeZoneKey.getTimeZoneKey(pick(random, RandomFunctionCalls.ZONES)))
                .setLocale(pick(random, List.of(Locale.US, Locale.GERMANY)))
                .build();
    }

    private final Random random;
    private final SymbolAllocator symbols = new SymbolAllocator(List.of());

    public RandomExpressions(Random random) {
        this.random = random;
    }

    public Sample any() {
        return switch (random.nextInt(5)) {
            case 0, 1 -> predicate(2);
            case 2, 3 -> number(3);
            default -> time(3);
        };
    }

    public Sample predicate(int depth) {
        int choice = random.nextInt(depth == 0 ? 9 : 14);
        if (choice >= 9) {
            return logic(choice, depth - 1);
        }
        Sample value = switch (random.nextInt(4)) {
            case 0 -> number(2);
            case 1 -> time(2);
            default -> column(_ -> true);
        };
        return switch (choice) {
            case 0 -> new Sample(new IsNull(value.engine()), "(" + value.sql() + " IS NULL)");
            case 1 -> random.nextInt(4) == 0 ? column(BOOLEAN::equals) : like();
            case 2 -> {
                List<Sample> list = Stream.generate(() -> literal(value.type()))
                        .limit(1 + random.nextInt(8))
                        .toList();
                yield new Sample(
                        new In(value.engine(), engines(list)), "(" + value.sql() + " IN " + join(list, ", ") + ")");
            }
            case 3 -> {
                Sample low = peer(value.type());
                Sample high = peer(value.type());
                yield new Sample(
                        IrExpressions.between(METADATA, symbols, value.engine(), low.engine(), high.engine()),
                        "(%s BETWEEN %s AND %s)".formatted(value.sql(), low.sql(), high.sql()));
            }
            default -> {
                ComparisonOperator operator = pick(random, List.copyOf(COMPARISONS.keySet()));
                Sample other = peer(value.type());
                yield new Sample(
                        IrExpressions.comparison(METADATA, operator, value.engine(), other.engine()),
                        join(List.of(value, other), " " + COMPARISONS.get(operator) + " "));
            }
        };
    }

    private Sample logic(int choice, int depth) {
        if (choice == 9) {
            Sample term = predicate(depth);
            return new Sample(IrExpressions.not(METADATA, term.engine()), "(NOT " + term.sql() + ")");
        }
        Logical.Operator operator = choice % 2 == 0 ? Logical.Operator.AND : Logical.Operator.OR;
        List<Sample> terms = Stream.generate(() -> predicate(depth))
                .limit(depth == 0 && random.nextInt(12) == 0 ? 20 : 2 + random.nextInt(2))
                .toList();
        return new Sample(new Logical(operator, engines(terms)), join(terms, " " + operator + " "));
    }

    private Sample like() {
        Sample value = column(VARCHAR::equals);
        String pattern = RandomRows.text(random, List.of("a", "a", "b", "é", "%", "%", "_", "\\", "!%"), 5);
        Optional<Character> escape = Optional.of('!').filter(_ -> random.nextBoolean());
        Constant compiled =
                new Constant(LikePatternType.LIKE_PATTERN, io.trino.type.LikePattern.compile(pattern, escape));
        return new Sample(
                function("$like", List.of(value.engine(), compiled)),
                "(%s LIKE '%s'%s)".formatted(value.sql(), pattern, escape.isPresent() ? " ESCAPE '!'" : ""));
    }

    public Sample number(int depth) {
        if (depth == 0) {
            return column(NativeValues::isNumber);
        }
        Sample left = number(random.nextInt(depth));
        return switch (random.nextInt(12)) {
            case 0 -> extract(time(depth - 1));
            case 1 -> new Sample(operator(OperatorType.NEGATION, List.of(left)), "(-" + left.sql() + ")");
            case 2 -> {
                List<Sample> choices = List.of(left, peer(left.type()));
                yield new Sample(new Coalesce(engines(choices)), "coalesce" + join(choices, ", "));
            }
            case 3 -> nullIf(left, peer(left.type()));
            case 4, 5 -> {
                int precision = 1 + random.nextInt(38);
                List<Type> targets = List.of(
                        DOUBLE,
                        REAL,
                        BIGINT,
                        INTEGER,
                        SMALLINT,
                        createDecimalType(precision, random.nextInt(precision + 1)),
                        createDecimalType(18, 3));
                yield cast(
                        left,
                        pick(random, NativeValues.isFloatingPoint(left.type()) ? targets.subList(0, 4) : targets));
            }
            default -> arithmetic(left, number(random.nextInt(depth)));
        };
    }

    Sample nullIf(Sample value, Sample other) {
        return new Sample(
                IrExpressions.nullIf(
                        METADATA, ENGINE.getPlannerContext().getTypeManager(), symbols, value.engine(), other.engine()),
                "nullif" + join(List.of(value, other), ", "));
    }

    private Sample arithmetic(Sample left, Sample other) {
        boolean fits = other.type().equals(left.type())
                || (other.type() instanceof DecimalType && left.type() instanceof DecimalType);
        List<Sample> operands = new ArrayList<>(List.of(left, fits ? other : peer(left.type())));
        Collections.shuffle(operands, random);
        OperatorType operator = pick(random, List.copyOf(ARITHMETIC.keySet()));
        return new Sample(operator(operator, operands), join(operands, " " + ARITHMETIC.get(operator) + " "));
    }

    Sample time(int depth) {
        if (depth == 0) {
            return column(NativeValues::isDateOrTimestamp);
        }
        return castOrTruncate(time(random.nextInt(depth)));
    }

    Sample castOrTruncate(Sample value) {
        if (random.nextBoolean()) {
            int precision = pick(random, List.of(0, 2, 3, 3, 3, 5, 6));
            return cast(
                    value,
                    pick(
                            random,
                            List.of(
                                    DATE,
                                    createTimestampType(precision),
                                    createTimestampType(3),
                                    createTimestampWithTimeZoneType(precision))));
        }
        String grain = pick(
                        random,
                        Stream.of(Grain.values())
                                .filter(each -> each.appliesTo(value.type()))
                                .toList())
                .name();
        return new Sample(
                function("date_trunc", List.of(new Constant(VARCHAR, utf8Slice(grain)), value.engine())),
                "date_trunc('%s', %s)".formatted(grain, value.sql()));
    }

    Sample extract(Sample time) {
        String field = pick(
                        random,
                        Stream.of(TimeField.values())
                                .filter(each -> each.tick().appliesTo(time.type()))
                                .toList())
                .name()
                .toLowerCase(Locale.ROOT);
        return new Sample(function(field, List.of(time.engine())), field + "(" + time.sql() + ")");
    }

    static Sample cast(Sample value, Type type) {
        return value.type().equals(type)
                ? value
                : new Sample(
                        new io.trino.sql.ir.Cast(value.engine(), type), "CAST(%s AS %s)".formatted(value.sql(), type));
    }

    /** A column or a constant of the type. */
    Sample peer(Type type) {
        boolean hasColumn =
                RandomRows.COLUMNS.stream().anyMatch(column -> column.type().equals(type));
        return hasColumn && random.nextInt(5) < 2 ? column(type::equals) : literal(type);
    }

    Sample column(Predicate<Type> types) {
        Column column = pick(
                random,
                RandomRows.COLUMNS.stream()
                        .filter(each -> types.test(each.type()))
                        .toList());
        return new Sample(new Reference(column.type(), "c" + column.fieldId()), "c" + column.fieldId());
    }

    Sample literal(Type type) {
        Object value = random.nextInt(40) == 0 ? null : RandomRows.value(random, type, random.nextInt(4) == 0);
        return new Sample(new Constant(type, value), sql(type, value));
    }

    public static String sql(Type type, @Nullable Object value) {
        if (value == null) {
            return "CAST(NULL AS " + type + ")";
        }
        Object text = type.getObjectValue(TypeUtils.writeNativeValue(type, value), 0);
        return "CAST('%s' AS %s)".formatted(type.equals(VARBINARY) ? ((Slice) value).toStringUtf8() : text, type);
    }

    static io.trino.sql.ir.Expression operator(OperatorType operator, List<Sample> operands) {
        return new io.trino.sql.ir.Call(
                METADATA.resolveOperator(operator, Lists.transform(operands, Sample::type)), engines(operands));
    }

    static io.trino.sql.ir.Expression function(String name, List<io.trino.sql.ir.Expression> arguments) {
        List<Type> types = Lists.transform(arguments, io.trino.sql.ir.Expression::type);
        return new io.trino.sql.ir.Call(METADATA.resolveBuiltinFunction(name, fromTypes(types)), arguments);
    }

    static List<io.trino.sql.ir.Expression> engines(List<Sample> samples) {
        return samples.stream().map(Sample::engine).toList();
    }

    static String join(List<Sample> samples, String separator) {
        return samples.stream().map(Sample::sql).collect(Collectors.joining(separator, "(", ")"));
    }

    /** Resolves each variable to the column that the function gives for its name, if any. */
    static Function<ConnectorExpression, Optional<Expression>> variables(
            Function<String, ? extends Expression> columns) {
        return reference -> reference instanceof Variable variable
                ? Optional.ofNullable(columns.apply(variable.getName()))
                : Optional.empty();
    }
}
