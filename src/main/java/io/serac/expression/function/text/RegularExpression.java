package io.serac.expression.function.text;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.StandardErrorCode.GENERIC_USER_ERROR;

import io.airlift.jcodings.exception.JCodingsException;
import io.airlift.jcodings.specific.NonStrictUTF8Encoding;
import io.airlift.joni.Matcher;
import io.airlift.joni.Option;
import io.airlift.joni.Regex;
import io.airlift.joni.Region;
import io.airlift.joni.Syntax;
import io.airlift.joni.exception.JOniException;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.serac.expression.value.ResultVectorBuilder;
import io.trino.spi.TrinoException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code regexp_like}, {@code regexp_extract} and {@code regexp_replace} with constant patterns, by Joni. */
public final class RegularExpression implements ScalarFunction {
    /** Text, and then a group unless that is negative. */
    private record ReplacementPart(Slice text, int group) {}

    @Override
    public Set<String> names() {
        return Set.of("regexp_like", "regexp_extract", "regexp_replace");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        if (!call.isText(0) || !(call.constant(1) instanceof Slice pattern)) {
            return null;
        }
        Regex regex;
        try {
            regex = new Regex(
                    pattern.getBytes(),
                    0,
                    pattern.length(),
                    Option.DEFAULT,
                    NonStrictUTF8Encoding.INSTANCE,
                    Syntax.Java);
        } catch (JOniException | JCodingsException _) {
            return null;
        }
        return switch (call.name()) {
            case "regexp_like" ->
                Implementation.infallible(row -> find(matcher(regex, (Slice) row[0]), (Slice) row[0], 0))
                        .build();
            case "regexp_extract" -> extract(regex, call.arity() == 2 ? Long.valueOf(0) : call.constantInteger(2));
            default -> replace(regex, call.arity() == 2 ? "" : call.constantText(2));
        };
    }

    private static @Nullable Implementation extract(Regex regex, @Nullable Long group) {
        if (group == null || group < 0 || group > regex.numberOfCaptures()) {
            return null;
        }
        return Implementation.infallible(row -> {
                    Slice text = (Slice) row[0];
                    Matcher matcher = matcher(regex, text);
                    return find(matcher, text, 0) ? group(matcher, text, group.intValue()) : null;
                })
                .mayReturnNull()
                .build();
    }

    private static @Nullable Implementation replace(Regex regex, @Nullable String replacement) {
        List<ReplacementPart> parts = replacement == null || replacement.length() > Replace.MAX_INSERTED_LENGTH
                ? List.of()
                : parse(replacement, regex.numberOfCaptures());
        return parts.isEmpty()
                ? null
                : Implementation.infallible(row -> replaceAll(regex, (Slice) row[0], parts))
                        .build();
    }

    /** Empty if the replacement names a group, or if the engine would refuse it. */
    private static List<ReplacementPart> parse(String replacement, int groups) {
        List<ReplacementPart> parts = new ArrayList<>();
        StringBuilder text = new StringBuilder();
        int index = 0;
        while (index < replacement.length()) {
            char next = replacement.charAt(index++);
            if (next == '$') {
                int group = -1;
                // A reference takes as many digits as still name a group.
                while (index < replacement.length() && extend(group, replacement.charAt(index)) <= groups) {
                    group = extend(group, replacement.charAt(index++));
                }
                if (group < 0) {
                    return List.of();
                }
                parts.add(new ReplacementPart(utf8Slice(text.toString()), group));
                text.setLength(0);
            } else if (next != '\\') {
                text.append(next);
            } else if (index < replacement.length()) {
                text.append(replacement.charAt(index++));
            } else {
                return List.of();
            }
        }
        parts.add(new ReplacementPart(utf8Slice(text.toString()), -1));
        return parts;
    }

    private static int extend(int group, char digit) {
        return digit < '0' || digit > '9' ? Integer.MAX_VALUE : Math.max(group, 0) * 10 + (digit - '0');
    }

    private static Slice replaceAll(Regex regex, Slice text, List<ReplacementPart> parts) {
        Matcher matcher = matcher(regex, text);
        if (!find(matcher, text, 0)) {
            return text;
        }
        DynamicSliceOutput result = new DynamicSliceOutput(text.length());
        int copied = 0;
        int next;
        do {
            result.writeBytes(text, copied, matcher.getBegin() - copied);
            for (ReplacementPart part : parts) {
                result.writeBytes(part.text());
                Slice group = part.group() < 0 ? null : group(matcher, text, part.group());
                if (group != null) {
                    result.writeBytes(group);
                }
            }
            ResultVectorBuilder.checkedBytes(result.size());
            copied = matcher.getEnd();
            next = copied;
            if (matcher.getBegin() == copied) {
                next += copied < text.length() ? SliceUtf8.lengthOfCodePointSafe(text, copied) : 1;
            }
        } while (find(matcher, text, next));
        result.writeBytes(text, copied, text.length() - copied);
        return result.slice();
    }

    private static Matcher matcher(Regex regex, Slice text) {
        return regex.matcher(text.byteArray(), text.byteArrayOffset(), text.byteArrayOffset() + text.length());
    }

    private static boolean find(Matcher matcher, Slice text, int from) {
        int base = text.byteArrayOffset();
        try {
            return matcher.searchInterruptible(base + from, base + text.length(), Option.DEFAULT) >= 0;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TrinoException(
                    GENERIC_USER_ERROR,
                    "Interrupted while matching a regular expression, which may backtrack a lot",
                    e);
        }
    }

    private static @Nullable Slice group(Matcher matcher, Slice text, int group) {
        Region region = matcher.getEagerRegion();
        int start = region.beg[group];
        return start < 0 || region.end[group] < 0 ? null : text.slice(start, region.end[group] - start);
    }
}
