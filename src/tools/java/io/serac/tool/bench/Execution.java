package io.serac.tool.bench;

import java.util.List;

/** One execution, timed from the client. The CPU time is the server's. */
record Execution(List<List<Object>> rows, double wallMillis, double cpuMillis) {}
