package io.serac.tool.server;

import com.google.common.primitives.Ints;
import io.serac.tool.support.ToolException;
import java.util.Optional;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The options that {@code bin/serac start} and {@code demo} share. */
public final class ServerOptions {
    private static final int MAX_PORT = 65_535;

    @Option(names = "--port", converter = PortConverter.class)
    private Optional<Integer> port = Optional.empty();

    @Option(names = "--no-planner")
    private boolean noPlanner;

    public Optional<Integer> port() {
        return port;
    }

    public boolean withPlanner() {
        return !noPlanner;
    }

    static final class PortConverter implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            Integer port = Ints.tryParse(text);
            if (port == null || port < 1 || port > MAX_PORT) {
                throw new ToolException("--port takes a number from 1 to %s, not '%s'".formatted(MAX_PORT, text));
            }
            return port;
        }
    }
}
