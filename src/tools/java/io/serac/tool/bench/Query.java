package io.serac.tool.bench;

/** A benchmark query, whose literals change with the number of the run. */
record Query(QueryGroup group, String name, String template) {
    private static final String WINDOW = "ts >= TIMESTAMP '1993-01-10 00:00:00' + INTERVAL '{i}' HOUR"
            + " AND ts < TIMESTAMP '1998-01-10 00:00:00' + INTERVAL '{i}' HOUR";

    static String expand(String template, int run) {
        return template.replace("{window}", WINDOW).replace("{i}", Integer.toString(run));
    }

    String sql(int run) {
        return expand(template, run);
    }

    @Override
    public String toString() {
        return group + "/" + name;
    }
}
