package io.serac.tool.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

final class TestBenchCommand {
    @Test
    void testEveryGroupHasQueries() throws IOException {
        // The texts of TPC-DS are fetched on first use.
        for (QueryGroup group : EnumSet.complementOf(EnumSet.of(QueryGroup.TPCDS))) {
            assertThat(BenchmarkQueries.of(group)).as("%s", group).isNotEmpty();
        }
    }

    @Test
    void testModes() {
        assertThat(parse().groups()).isEqualTo(QueryGroup.DEFAULTS);
        assertThat(parse().modes(QueryGroup.BI)).containsExactly(Mode.WARM, Mode.UNCACHED, Mode.COLD);
        assertThat(parse().modes(QueryGroup.REFRESH)).containsExactly(Mode.WARM);

        BenchmarkOptions options = parse("scan", "--mode", "tight,warm", "kernels", "--mode=off");
        assertThat(options.groups()).containsExactly(QueryGroup.SCAN, QueryGroup.KERNELS);
        assertThat(options.modes(QueryGroup.SCAN)).containsExactly(Mode.WARM, Mode.TIGHT);
        assertThat(options.modes(QueryGroup.KERNELS)).containsExactly(Mode.OFF);
    }

    @Test
    void testTextStaysText() {
        String sql = "-- a comment\nSELECT 'a,b', \"c\" = ${d}";
        BenchmarkOptions options = parse("--execute", sql, "--config", "url=a=b,c", "--session=x=1", "--peers", "none");
        assertThat(options.groups()).isEmpty();
        assertThat(options.statements()).containsExactly(sql);
        assertThat(options.server().catalog()).isEqualTo(Map.of("url", "a=b,c"));
        assertThat(options.session()).isEqualTo(Map.of("x", "1"));
        assertThat(options.peers()).isEmpty();
    }

    @Test
    void testHeapOfEachNode() {
        assertThat(parse().server().heap()).isEqualTo("12g");
        assertThat(parse("--workers", "2").server().heap()).isEqualTo("4g");
        assertThat(parse("--workers", "2", "--heap", "1g").server().heap()).isEqualTo("1g");
    }

    @Test
    void testPlannerIsThatOfThePluginsBuild(@TempDir Path build) throws IOException {
        String plugin = Files.createDirectory(build.resolve("serac")).toString();
        assertThat(parse("--plugin", plugin).server().planner()).isEmpty();

        Path planner = Files.createFile(build.resolve("serac-planner.jar"));
        assertThat(parse("--plugin", plugin).server().planner()).contains(planner);
        assertThat(parse("--plugin", plugin, "--no-planner").server().planner()).isEmpty();
    }

    private static BenchmarkOptions parse(String... arguments) {
        return CommandLine.populateCommand(new BenchCommand(), arguments).options();
    }
}
