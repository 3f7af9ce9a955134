package io.serac.expression;

import static io.airlift.slice.Slices.utf8Slice;
import static io.serac.expression.RandomExpressions.cast;
import static io.serac.expression.RandomExpressions.engines;
import static io.serac.expression.RandomExpressions.join;
import static io.serac.expression.RandomRows.pick;
import static io.trino.metadata.GlobalFunctionCatalog.builtinFunctionName;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.BooleanType.BOOLEAN;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.DoubleType.DOUBLE;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static io.trino.spi.type.VarcharType.createVarcharType;
import static io.trino.type.IntervalDayTimeType.INTERVAL_DAY_TIME;
import static io.trino.type.IntervalYearMonthType.INTERVAL_YEAR_MONTH;

import io.serac.expression.RandomExpressions.Sample;
import io.serac.expression.value.Grain;
import io.serac.expression.value.NativeValues;
import io.serac.expression.value.Numbers;
import io.trino.metadata.ResolvedFunction;
import io.trino.operator.scalar.JoniRegexpCasts;
import io.trino.operator.scalar.JsonPath;
import io.trino.spi.function.OperatorType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.sql.ir.Case;
import io.trino.sql.ir.Coalesce;
import io.trino.sql.ir.ComparisonOperator;
import io.trino.sql.ir.Constant;
import io.trino.sql.ir.IrExpressions;
import io.trino.sql.ir.Logical;
import io.trino.sql.ir.WhenClause;
import io.trino.type.CodePointsType;
import io.trino.type.JoniRegexpType;
import io.trino.type.JsonPathType;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Random calls of the text, time and rounding functions over {@link RandomRows}, and CASE. */
public final class RandomFunctionCalls {
    /** Clocks that are set at night, at midnight, by half an hour and by a whole day, and ones that never are. */
    static final List<String> ZONES = List.of(
            "UTC",
            "America/Los_Angeles",
            "Europe/Berlin",
            "America/Sao_Paulo",
            "America/Havana",
            "Australia/Lord_Howe",
            "Pacific/Apia",
            "+05:45");

    private static final List<String> REGEXES = List.of("a+", "(a)|(é)", "^.(.)", "(?i)[A-Z]\\d*()", "()", "(b*)$");

    private final Random random;
    private final RandomExpressions basics;

    public RandomFunctionCalls(Random random) {
        this.random = random;
        basics = new RandomExpressions(random);
    }

    public Sample any() {
        return switch (random.nextInt(13)) {
            case 12 -> junction();
            case 0, 1, 2 -> text(2);
            case 3, 4 -> ofText(text(1));
            case 5, 6 -> number();
            case 7 -> searchedCase(2);
            default -> ofTime();
        };
    }

    private Sample text(int depth) {
        if (depth == 0) {
            return basics.column(VARCHAR::equals);
        }
        Sample value = cast(text(random.nextInt(depth)), VARCHAR);
        Sample part = constant(pick(random, List.of("a", "é", "aa", "-", "😀b")));
        return switch (random.nextInt(16)) {
            case 0, 1 -> call(pick(random, List.of("lower", "upper", "reverse", "trim", "ltrim", "rtrim")), value);
            case 2 -> call("concat", value, basics.peer(VARCHAR), text(0));
            case 3 -> call("substr", value, integer(-4, 5));
            case 4 -> call("substring", value, integer(-4, 5), integer(-1, 4));
            case 5 -> random.nextBoolean() ? call("replace", value, part) : call("replace", value, part, constant("ß"));
            case 6 -> call(random.nextBoolean() ? "lpad" : "rpad", value, integer(0, 7), part);
            case 7 -> call("split_part", value, part, integer(1, 4));
            case 8 ->
                call(
                        pick(random, List.of("trim", "ltrim", "rtrim")),
                        value,
                        new Sample(new Constant(CodePointsType.CODE_POINTS, new int[] {'a', 'é'}), "'aé'"));
            case 9 -> call("regexp_extract", value, regex(REGEXES.subList(1, 6)), integer(0, 2));
            case 10 ->
                call(
                        "regexp_replace",
                        value,
                        regex(REGEXES.subList(1, 6)),
                        constant(pick(random, List.of("", "<$0>", "$10é\\$", "$1$1"))));
            case 11 -> {
                String path = pick(random, List.of("$", "$.a", "$.a[0]", "$[\"a\"].1", "$.a[2]", "$.a[3].b", "$[1]"));
                yield call(
                        "json_extract_scalar",
                        value,
                        new Sample(new Constant(JsonPathType.JSON_PATH, new JsonPath(path)), "'" + path + "'"));
            }
            case 12 -> {
                List<Sample> choices = List.of(value, basics.peer(VARCHAR), basics.peer(VARCHAR));
                yield new Sample(new Coalesce(engines(choices)), "coalesce" + join(choices, ", "));
            }
            case 13 -> basics.nullIf(value, basics.peer(VARCHAR));
            case 14 -> call(random.nextBoolean() ? "greatest" : "least", value, basics.peer(VARCHAR));
            default -> {
                Sample source = basics.column(type -> NativeValues.isNumber(type)
                        || Set.of(BOOLEAN, DATE, VARCHAR).contains(type));
                yield cast(source, random.nextBoolean() ? VARCHAR : createVarcharType(random.nextInt(1, 12)));
            }
        };
    }

    private Sample ofText(Sample text) {
        Sample value = cast(text, VARCHAR);
        return switch (random.nextInt(8)) {
            case 0 -> call("length", value);
            case 1 -> call("strpos", value, basics.peer(VARCHAR));
            case 2 -> call("regexp_like", value, regex(REGEXES));
            case 3 -> {
                Sample other = basics.peer(VARCHAR);
                yield random.nextBoolean()
                        ? call("ends_with", value, constant(pick(random, List.of("a", "%", ""))))
                        : new Sample(
                                IrExpressions.comparison(
                                        RandomExpressions.ENGINE.getMetadata(),
                                        ComparisonOperator.LESS_THAN,
                                        value.engine(),
                                        other.engine()),
                                join(List.of(value, other), " < "));
            }
            default -> {
                Type target = pick(
                        random,
                        List.of(
                                BIGINT,
                                INTEGER,
                                DOUBLE,
                                REAL,
                                BOOLEAN,
                                DATE,
                                createDecimalType(4, 1),
                                createDecimalType(30, 1)));
                yield random.nextBoolean() ? cast(value, target) : tryCast(value, target);
            }
        };
    }

    private Sample number() {
        Sample value = basics.number(random.nextInt(2));
        if (Numbers.isUsuallyWide(value.type())) {
            return number();
        }
        return switch (random.nextInt(6)) {
            case 0, 1 -> call(pick(random, List.of("floor", "ceil", "round", "abs")), value);
            case 2, 3 -> {
                long digits = random.nextLong(-3, 5);
                yield call("round", value, new Sample(new Constant(INTEGER, digits), String.valueOf(digits)));
            }
            case 4 ->
                call(
                        random.nextBoolean() ? "greatest" : "least",
                        value,
                        basics.peer(value.type()),
                        basics.peer(value.type()));
            default -> tryCast(value, pick(random, List.of(INTEGER, BIGINT, DOUBLE)));
        };
    }

    private Sample junction() {
        Logical.Operator operator = pick(random, List.of(Logical.Operator.values()));
        List<Sample> terms = List.of(
                basics.predicate(0), call("regexp_like", cast(text(1), VARCHAR), regex(REGEXES)), basics.predicate(0));
        return new Sample(new Logical(operator, engines(terms)), join(terms, " " + operator + " "));
    }

    /** The branches may fail in the rows that do not take them. */
    private Sample searchedCase(int depth) {
        Sample first = switch (random.nextInt(4)) {
            case 0 -> cast(text(1), VARCHAR);
            case 1 -> random.nextBoolean() ? basics.literal(VARCHAR) : ofText(text(0));
            default -> basics.number(2);
        };
        List<WhenClause> clauses = new ArrayList<>();
        StringBuilder sql = new StringBuilder("CASE");
        for (int i = 0; i < depth; i++) {
            Sample condition = basics.predicate(random.nextInt(2));
            Sample result = i == 0 ? first : basics.peer(first.type());
            clauses.add(new WhenClause(condition.engine(), result.engine()));
            sql.append(" WHEN ").append(condition.sql()).append(" THEN ").append(result.sql());
        }
        Sample otherwise = basics.peer(first.type());
        return new Sample(new Case(clauses, otherwise.engine()), sql + " ELSE " + otherwise.sql() + " END");
    }

    public Sample ofTime() {
        Sample value = time(3);
        boolean isDate = value.type().equals(DATE);
        return switch (random.nextInt(isDate ? 4 : 7)) {
            case 0, 1 -> value;
            case 2 -> basics.extract(value);
            case 3 -> {
                Sample other = cast(basics.column(TIMESTAMP_MICROS::equals), value.type());
                yield NativeValues.countsNanos(value.type())
                        ? call("date_diff", unit(value), value, basics.literal(value.type()))
                        : call("date_diff", unit(value), value, other);
            }
            case 4 -> cast(value, VARCHAR);
            case 5 -> {
                String pattern = RandomRows.text(
                        random,
                        "abcdefHhIijklMmprSsTvWxYy%q"
                                .chars()
                                .mapToObj(letter -> "%" + (char) letter)
                                .toList(),
                        3);
                yield call("date_format", value, constant(pattern + "é"));
            }
            default -> {
                boolean zoned = value.type() instanceof TimestampWithTimeZoneType;
                List<String> patterns = List.of("yyyy-MM", "xxxx''ww'z'e", "EEEE HH:mm", "ss.SSS", "d MMM a", "H ZZ z");
                yield call("format_datetime", value, constant(pick(random, patterns.subList(0, zoned ? 6 : 5))));
            }
        };
    }

    private Sample time(int depth) {
        if (depth == 0) {
            return basics.time(0);
        }
        Sample value = time(random.nextInt(depth));
        Type type = value.type();
        int choice = random.nextInt(8);
        if (choice < 3 && type instanceof TimestampWithTimeZoneType) {
            Sample zoned = call("at_timezone", value, constant(pick(random, ZONES)));
            return random.nextBoolean() ? zoned : basics.castOrTruncate(zoned);
        }
        if (NativeValues.countsNanos(type) || choice >= 6) {
            return basics.castOrTruncate(value);
        }
        if (choice < 3 && type instanceof TimestampType) {
            return call("with_timezone", value, constant(pick(random, ZONES)));
        }
        if (choice < 5) {
            Sample amount = random.nextInt(3) == 0 ? basics.extract(basics.time(0)) : integer(-13, 14);
            return call("date_add", unit(value), amount, value);
        }
        long amount = random.nextLong(-3, 4);
        Sample interval = random.nextBoolean()
                ? new Sample(new Constant(INTERVAL_YEAR_MONTH, amount), "INTERVAL '" + amount + "' MONTH")
                : new Sample(new Constant(INTERVAL_DAY_TIME, amount * 86_400_000), "INTERVAL '" + amount + "' DAY");
        if (!type.equals(DATE) && random.nextBoolean()) {
            interval = operator(OperatorType.MULTIPLY, " * ", interval, call("day", basics.time(0)));
        }
        return random.nextBoolean()
                ? operator(OperatorType.SUBTRACT, " - ", value, interval)
                : operator(OperatorType.ADD, " + ", interval, value);
    }

    private Sample unit(Sample time) {
        List<Grain> units = Stream.of(Grain.values())
                .filter(unit -> unit.appliesTo(time.type()))
                .toList();
        return constant(pick(random, units).name());
    }

    private Sample regex(List<String> patterns) {
        String pattern = pick(random, patterns);
        return new Sample(
                new Constant(JoniRegexpType.JONI_REGEXP, JoniRegexpCasts.joniRegexp(utf8Slice(pattern))),
                "'" + pattern + "'");
    }

    private Sample integer(long from, long to) {
        long value = random.nextLong(from, to);
        return new Sample(new Constant(BIGINT, value), String.valueOf(value));
    }

    private static Sample constant(String text) {
        return new Sample(new Constant(VARCHAR, utf8Slice(text)), "VARCHAR '" + text.replace("'", "''") + "'");
    }

    private static Sample call(String name, Sample... arguments) {
        return new Sample(
                RandomExpressions.function(name, engines(List.of(arguments))), name + join(List.of(arguments), ", "));
    }

    private static Sample operator(OperatorType operator, String symbol, Sample left, Sample right) {
        return new Sample(
                RandomExpressions.operator(operator, List.of(left, right)), join(List.of(left, right), symbol));
    }

    private static Sample tryCast(Sample value, Type type) {
        if (value.type().equals(type)) {
            return value;
        }
        ResolvedFunction function = RandomExpressions.ENGINE
                .getMetadata()
                .getCoercion(builtinFunctionName("$try_cast"), value.type(), type);
        return new Sample(
                new io.trino.sql.ir.Call(function, List.of(value.engine())),
                "try_cast(%s AS %s)".formatted(value.sql(), type));
    }
}
