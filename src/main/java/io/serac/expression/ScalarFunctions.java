package io.serac.expression;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.function.TryCast;
import io.serac.expression.function.collection.Cardinality;
import io.serac.expression.function.collection.ElementAt;
import io.serac.expression.function.math.AbsoluteValue;
import io.serac.expression.function.math.Arithmetic;
import io.serac.expression.function.math.FloorAndCeiling;
import io.serac.expression.function.math.GreatestAndLeast;
import io.serac.expression.function.math.Negation;
import io.serac.expression.function.math.NumberCast;
import io.serac.expression.function.math.Round;
import io.serac.expression.function.text.CastFromText;
import io.serac.expression.function.text.CastToText;
import io.serac.expression.function.text.Concat;
import io.serac.expression.function.text.JsonExtractScalar;
import io.serac.expression.function.text.Length;
import io.serac.expression.function.text.LetterCase;
import io.serac.expression.function.text.Pad;
import io.serac.expression.function.text.RegularExpression;
import io.serac.expression.function.text.Replace;
import io.serac.expression.function.text.Reverse;
import io.serac.expression.function.text.SplitPart;
import io.serac.expression.function.text.StringPosition;
import io.serac.expression.function.text.Substring;
import io.serac.expression.function.text.Trim;
import io.serac.expression.function.time.AtTimeZone;
import io.serac.expression.function.time.DateAdd;
import io.serac.expression.function.time.DateDiff;
import io.serac.expression.function.time.DateFormat;
import io.serac.expression.function.time.DateTrunc;
import io.serac.expression.function.time.ExtractField;
import io.serac.expression.function.time.IntervalProduct;
import io.serac.expression.function.time.TimeCast;
import io.serac.expression.function.time.WithTimeZone;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The scalar functions that Serac evaluates. */
final class ScalarFunctions {
    private static final List<ScalarFunction> DEFINITIONS = List.of(
            new AbsoluteValue(),
            Arithmetic.ADD,
            Arithmetic.DIVIDE,
            Arithmetic.MODULO,
            Arithmetic.MULTIPLY,
            Arithmetic.SUBTRACT,
            new AtTimeZone(),
            new Cardinality(),
            new CastFromText(),
            new CastToText(),
            new Concat(),
            new DateAdd(),
            new DateDiff(),
            new DateFormat(),
            new DateTrunc(),
            new ElementAt(),
            new ExtractField(),
            new FloorAndCeiling(),
            new GreatestAndLeast(),
            new IntervalProduct(),
            new JsonExtractScalar(),
            new Length(),
            new LetterCase(),
            new Negation(),
            new NumberCast(),
            new Pad(),
            new RegularExpression(),
            new Replace(),
            new Reverse(),
            new Round(),
            new SplitPart(),
            new StringPosition(),
            new Substring(),
            new TimeCast(),
            new Trim(),
            new TryCast(ScalarFunctions::bind),
            new WithTimeZone());

    private static final ListMultimap<String, ScalarFunction> BY_NAME = DEFINITIONS.stream()
            .collect(ImmutableListMultimap.flatteningToImmutableListMultimap(
                    function -> function, function -> function.names().stream()))
            .inverse();

    private ScalarFunctions() {}

    /** Null if no definition takes the call. */
    static @Nullable Implementation bind(CallSite call) {
        for (ScalarFunction function : BY_NAME.get(call.name())) {
            Implementation implementation = function.bind(call);
            if (implementation != null) {
                return implementation;
            }
        }
        return null;
    }
}
