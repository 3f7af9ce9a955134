package io.serac.tool.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import io.serac.tool.bench.BenchmarkOptions.Repeats;
import io.serac.tool.bench.BenchmarkOptions.Server;
import io.serac.tool.support.Checkout;
import io.serac.tool.support.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code bin/serac bench}, whose {@code --help} explains each option. */
@Command(name = "bench")
public final class BenchCommand implements Callable<Integer> {
    @Parameters
    private List<String> groups = new ArrayList<>();

    @Option(names = "--mode")
    private List<String> modes = new ArrayList<>();

    @Option(names = "--query")
    private Pattern query = Pattern.compile("");

    @Option(names = "--peers")
    private List<String> peers = new ArrayList<>();

    @Option(names = "--server-warmups")
    private int serverWarmups = 800;

    @Option(names = "--warmups")
    private int warmups = 3;

    @Option(names = "--runs")
    private int runs = 5;

    @Option(names = "--seconds")
    private Optional<Integer> seconds = Optional.empty();

    @Option(names = "--latency")
    private int latencyMillis;

    @Option(names = "--workers")
    private int workers;

    @Option(names = "--heap")
    private Optional<String> heap = Optional.empty();

    @Option(names = "--session", paramLabel = "NAME=VALUE")
    private Map<String, String> session = new HashMap<>();

    @Option(names = "--config", paramLabel = "NAME=VALUE")
    private Map<String, String> catalog = new HashMap<>();

    @Option(names = "--plugin")
    private Path plugin = Checkout.plugin();

    @Option(names = "--no-planner")
    private boolean noPlanner;

    @Option(names = "--jfr")
    private Optional<Path> recording = Optional.empty();

    @Option(names = "--explain")
    private boolean explain;

    @Option(names = "--execute")
    private List<String> statements = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException, SQLException {
        Benchmark.run(options());
        return 0;
    }

    BenchmarkOptions options() {
        return new BenchmarkOptions(
                groups.isEmpty() && statements.isEmpty()
                        ? QueryGroup.DEFAULTS
                        : choices("group", groups, QueryGroup.values()),
                choices("mode", modes, Mode.values()),
                query.asPredicate(),
                peers(),
                new Repeats(
                        within("--server-warmups", serverWarmups, 0, 100_000),
                        within("--warmups", warmups, 0, 1000),
                        within("--runs", runs, 1, 1000),
                        seconds.map(value -> Duration.ofSeconds(within("--seconds", value, 1, 86_400)))),
                session,
                explain,
                statements,
                new Server(
                        plugin,
                        planner(),
                        within("--workers", workers, 0, 16),
                        heap(),
                        Duration.ofMillis(within("--latency", latencyMillis, 0, 10_000)),
                        catalog,
                        recording.map(Path::toAbsolutePath)));
    }

    /** The extension must be of the plugin's own build, and builds before 0.2.0 have none. */
    private Optional<Path> planner() {
        return Optional.of(Checkout.plannerBeside(plugin)).filter(jar -> !noPlanner && Files.exists(jar));
    }

    private List<Peer> peers() {
        if (peers.equals(List.of("none"))) {
            return List.of();
        }
        return peers.isEmpty() ? List.of(Peer.values()) : choices("peer", peers, Peer.values());
    }

    private String heap() {
        String size = heap.orElse(workers == 0 ? "12g" : "4g");
        if (!size.matches("[1-9]\\d*[mMgG]")) {
            throw new ToolException("--heap takes a size such as 2g or 1500m, not '" + size + "'");
        }
        return size;
    }

    private static int within(String option, int value, int minimum, int maximum) {
        if (value < minimum || value > maximum) {
            throw new ToolException(
                    "%s takes a number from %s to %s, not '%s'".formatted(option, minimum, maximum, value));
        }
        return value;
    }

    private static <T> List<T> choices(String kind, List<String> lists, T[] values) {
        List<T> valid = List.of(values);
        String names = valid.stream().map(Object::toString).collect(joining(", "));
        return lists.stream()
                .flatMap(Splitter.on(',').trimResults()::splitToStream)
                .map(name -> valid.stream()
                        .filter(choice -> choice.toString().equalsIgnoreCase(name))
                        .findFirst()
                        .orElseThrow(() ->
                                new ToolException("unknown %s '%s'; choose from %s".formatted(kind, name, names))))
                .distinct()
                .toList();
    }
}
