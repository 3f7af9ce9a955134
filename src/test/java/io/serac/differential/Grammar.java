package io.serac.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Writes random expressions over the main table, by the templates of {@code grammar.txt}. */
final class Grammar {
    private static final Pattern RULE = Pattern.compile("([A-Z]+) (\\d+): (.*)");
    private static final Pattern HOLE = Pattern.compile("\\{(?:([@#]?)([A-Z]+)|([^{}]*))}");
    private static final ListMultimap<Kind, String> TEMPLATES = readTemplates();

    private final Random random;

    Grammar(Random random) {
        this.random = random;
    }

    private static ListMultimap<Kind, String> readTemplates() {
        ListMultimap<Kind, String> templates = ArrayListMultimap.create();
        try {
            for (String line : Resources.readLines(Resources.getResource(Grammar.class, "grammar.txt"), UTF_8)) {
                Matcher rule = RULE.matcher(line);
                if (rule.matches()) {
                    templates.putAll(
                            Kind.valueOf(rule.group(1)),
                            Collections.nCopies(Integer.parseInt(rule.group(2)), rule.group(3)));
                } else if (!line.isEmpty() && !line.startsWith("#")) {
                    throw new IllegalArgumentException("No rule: " + line);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return templates;
    }

    /** Mostly small, since one part that Serac cannot evaluate leaves the whole to Trino. */
    Sql expression(Kind kind) {
        return expression(kind, pick(List.of(1, 1, 1, 2, 2, 3)));
    }

    List<Sql> expressions(Kind kind, int min, int max) {
        return Stream.generate(() -> expression(kind))
                .limit(random.nextInt(min, max + 1))
                .toList();
    }

    private Sql expression(Kind kind, int depth) {
        List<RandomColumn> columns = columns(kind);
        if (columns.isEmpty() || (depth > 0 && TEMPLATES.containsKey(kind))) {
            return fill(kind, pick(TEMPLATES.get(kind)), depth);
        }
        return random.nextInt(5) == 0 ? constant(kind) : column(kind);
    }

    /** Fills the holes of a template as {@code grammar.txt} describes them. */
    Sql fill(Kind kind, String template, int depth) {
        List<Sql> parts = new ArrayList<>();
        String text = HOLE.matcher(template).replaceAll(hole -> {
            if (hole.group(2) == null) {
                return Matcher.quoteReplacement(pick(Splitter.on('|').splitToList(hole.group(3))));
            }
            Kind wanted = Kind.valueOf(hole.group(2));
            parts.add(
                    switch (hole.group(1)) {
                        case "@" -> column(wanted);
                        case "#" -> constant(wanted);
                        default -> expression(wanted, partDepth(kind, depth));
                    });
            return "?";
        });
        return Sql.of(kind, text, parts);
    }

    /** A key or a measure only wraps its part, so it takes none of the depth. */
    private int partDepth(Kind kind, int depth) {
        if (kind == Kind.KEY || kind == Kind.MEASURE) {
            return depth;
        }
        return random.nextInt(4) == 0 ? depth / 2 : Math.max(depth - 1, 0);
    }

    private Sql column(Kind kind) {
        if (random.nextInt(12) == 0 && (kind == Kind.INT || kind == Kind.TEXT)) {
            return Sql.text(kind, kind == Kind.TEXT ? "o.y" : pick(List.of("o.x", "id")));
        }
        return Sql.text(kind, pick(columns(kind)).name());
    }

    Sql constant(Kind kind) {
        RandomColumn column = pick(columns(kind));
        if (random.nextInt(40) == 0) {
            return Sql.text(kind, "CAST(NULL AS %s)".formatted(column.type()));
        }
        String literal = pick(random.nextInt(4) == 0 ? column.allValues() : column.usual());
        return Sql.text(kind, literal.startsWith("-") ? "(" + literal + ")" : literal);
    }

    private static List<RandomColumn> columns(Kind kind) {
        return RandomColumn.ALL.stream().filter(column -> column.kind() == kind).toList();
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
