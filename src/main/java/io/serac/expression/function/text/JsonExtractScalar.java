package io.serac.expression.function.text;

import static io.airlift.slice.Slices.utf8Slice;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.airlift.slice.Slice;
import io.serac.expression.function.CallSite;
import io.serac.expression.function.Implementation;
import io.serac.expression.function.ScalarFunction;
import io.trino.plugin.base.util.JsonUtils;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code json_extract_scalar} on varchar, with a constant path. It reads no further than the value. */
public final class JsonExtractScalar implements ScalarFunction {
    private static final JsonFactory JSON = JsonUtils.jsonFactoryBuilder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();
    /** A name after a dot, a bare subscript or a quoted one. */
    private static final Pattern STEP = Pattern.compile("\\G(?:\\.([:_\\p{javaLetterOrDigit}]++)"
            + "|\\[([_\\p{javaLetterOrDigit}]++)]|\\[\"((?:[^\"\\\\]|\\\\[\"\\\\])*+)\"])");

    /** @param index the name as a position in an array, or negative */
    private record PathStep(String name, int index) {}

    @Override
    public Set<String> names() {
        return Set.of("json_extract_scalar");
    }

    @Override
    public @Nullable Implementation bind(CallSite call) {
        String path = call.constantText(1);
        if (!call.isText(0) || path == null || !path.startsWith("$")) {
            return null;
        }
        List<PathStep> steps = new ArrayList<>();
        Matcher matcher = STEP.matcher(path).region(1, path.length());
        int end = 1;
        while (matcher.find()) {
            String name = matcher.group(3) == null
                    ? Objects.requireNonNullElse(matcher.group(1), matcher.group(2))
                    : matcher.group(3).replaceAll("\\\\(.)", "$1");
            steps.add(new PathStep(name, index(name)));
            end = matcher.end();
        }
        if (end < path.length()) {
            return null;
        }
        return Implementation.infallible(row -> extract((Slice) row[0], steps))
                .mayReturnNull()
                .build();
    }

    private static int index(String name) {
        try {
            return Integer.parseInt(name);
        } catch (NumberFormatException _) {
            return -1;
        }
    }

    private static @Nullable Slice extract(Slice json, List<PathStep> steps) {
        try (JsonParser parser = JSON.createParser(Reader.of(json.toStringUtf8()))) {
            parser.nextToken();
            for (PathStep step : steps) {
                boolean found = parser.hasToken(JsonToken.START_OBJECT)
                        ? enterMember(parser, step.name())
                        : parser.hasToken(JsonToken.START_ARRAY) && enterElement(parser, step.index());
                if (!found) {
                    return null;
                }
            }
            JsonToken token = parser.currentToken();
            return token != null && token.isScalarValue() && token != JsonToken.VALUE_NULL
                    ? utf8Slice(parser.getText())
                    : null;
        } catch (IOException _) {
            // Text that is no JSON has no such value.
            return null;
        }
    }

    private static boolean enterMember(JsonParser parser, String name) throws IOException {
        for (String member = parser.nextFieldName(); member != null; member = parser.nextFieldName()) {
            parser.nextToken();
            if (member.equals(name)) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }

    private static boolean enterElement(JsonParser parser, int index) throws IOException {
        for (int i = 0; i <= index && parser.nextToken() != null && !parser.hasToken(JsonToken.END_ARRAY); i++) {
            if (i == index) {
                return true;
            }
            parser.skipChildren();
        }
        return false;
    }
}
