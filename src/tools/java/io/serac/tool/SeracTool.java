package io.serac.tool;

import io.serac.tool.bench.BenchCommand;
import io.serac.tool.demo.DemoCommand;
import io.serac.tool.server.StartCommand;
import io.serac.tool.support.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The commands of {@code bin/serac} that need Java. The script prints the help, so that it needs no build. */
@Command(
        name = "serac",
        subcommands = {StartCommand.class, DemoCommand.class, BenchCommand.class})
public final class SeracTool {
    private SeracTool() {}

    public static void main(String[] args) {
        // Iceberg logs every scan and commit.
        Logger.getLogger("").setLevel(Level.SEVERE);
        System.exit(commandLine().execute(args));
    }

    private static CommandLine commandLine() {
        return new CommandLine(new SeracTool())
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .registerConverter(Path.class, SeracTool::path)
                .setParameterExceptionHandler((mistake, _) -> fail(mistake.getCommandLine(), describe(mistake)))
                .setExecutionExceptionHandler((failure, command, _) -> switch (failure) {
                    case ToolException _, SQLException _ -> fail(command, String.valueOf(failure.getMessage()));
                    case IOException _ -> fail(command, failure.toString());
                    default -> throw failure;
                });
    }

    /** An unset shell variable must not stand for the working directory. */
    private static Path path(String text) {
        if (text.isEmpty()) {
            throw new ToolException("a path cannot be empty");
        }
        return Path.of(text);
    }

    private static String describe(ParameterException mistake) {
        return switch (mistake) {
            case UnmatchedArgumentException unmatched ->
                "%s '%s'; see bin/serac --help"
                        .formatted(
                                unmatched.isUnknownOption() ? "unknown option" : "unexpected argument",
                                unmatched.getUnmatched().getFirst());
            case MissingParameterException missing
            when missing.getMissing().getFirst() instanceof OptionSpec option ->
                option.longestName() + " needs a value";
            default ->
                String.valueOf((mistake.getCause() instanceof ToolException cause ? cause : mistake).getMessage());
        };
    }

    private static int fail(CommandLine command, String message) {
        command.getErr().println("serac: " + message);
        return 1;
    }
}
