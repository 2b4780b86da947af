package dev.landfall.soak;

import java.util.List;

/** Looks at what has landed, all the time, as the target's users would. */
sealed interface TargetReader permits Reader, FileCollector {
    /** Reads each table once, unless the target is down. */
    void read();

    long reads();

    /** How often it has read all of the tables with no error. */
    long passes();

    /** Whether every table shows this write or a later one. */
    boolean shows(long seq);

    /** How the rows that have landed differ from the workload's, in phrases. */
    List<String> differences(Workload workload);
}
