package io.serac.tool.server;

import io.serac.planner.SeracServer;
import io.trino.server.Server;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;

/** The main class of a Trino server's process. Trino publishes its jars, but no distribution to unpack. */
public final class ServerMain {
    /** Set when the server belongs to the process that started it. */
    static final String SUPERVISED = "serac.supervised";

    /** Set when the planner extension's jar is on the class path. */
    static final String PLANNER = "serac.planner";

    static final String REPLY = "gauge ";

    private static final String TRINO_VERSION = "483";

    private ServerMain() {}

    public static void main(String[] args) {
        if (Boolean.getBoolean(SUPERVISED)) {
            Thread.ofPlatform().daemon().name("supervisor").start(ServerMain::answerSupervisor);
        }
        if (Boolean.getBoolean(PLANNER)) {
            SeracServer.main(args);
        } else {
            new Server().start(TRINO_VERSION);
        }
    }

    /** Answers each byte of input with the {@link Gauge} that it names, and exits when the supervisor is gone. */
    private static void answerSupervisor() {
        // Trino redirects System.out to its log.
        PrintStream replies = new PrintStream(new FileOutputStream(FileDescriptor.out), true);
        try {
            for (int gauge = System.in.read(); gauge >= 0; gauge = System.in.read()) {
                replies.println(REPLY + Gauge.values()[gauge].read());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }
}
