package io.serac.tool.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;

/** Reads SQL in named sections, each of which starts with a line {@code --: name}. */
public final class SqlScript {
    private static final String HEADING = "--: ";

    private SqlScript() {}

    public static SequencedMap<String, String> sections(String script) {
        SequencedMap<String, String> sections = new LinkedHashMap<>();
        String name = null;
        for (String line : script.lines().toList()) {
            if (line.startsWith(HEADING)) {
                name = line.substring(HEADING.length());
            } else if (name != null && !line.isBlank() && !line.startsWith("--")) {
                sections.merge(name, line, (before, next) -> before + "\n" + next);
            }
        }
        return sections;
    }

    /** Splits at every semicolon: none of the project's scripts has one in a literal. */
    public static List<String> statements(String sql) {
        return Splitter.on(';').trimResults().omitEmptyStrings().splitToList(sql);
    }

    public static String text(Class<?> owner, String resource) {
        try {
            return Resources.toString(Resources.getResource(owner, resource), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
