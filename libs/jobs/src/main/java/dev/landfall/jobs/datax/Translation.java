package dev.landfall.jobs.datax;

import dev.landfall.jobs.variable.OptionTemplate;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A DataX job in Landfall's options, with what its user should know. */
public final class Translation {
    private final List<OptionTemplate> syncs = new ArrayList<>();
    private final Set<String> differences = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    Translation() {}

    /** One for each table that the job writes. */
    public List<OptionTemplate> syncs() {
        return List.copyOf(syncs);
    }

    /** What its author may not have meant; and, if asked, all that differs from DataX. */
    public List<String> remarks(boolean all) {
        return Stream.concat(warnings.stream(), all ? differences.stream() : Stream.empty())
                .toList();
    }

    void add(OptionTemplate sync) {
        syncs.add(sync);
    }

    void differs(String sentence) {
        differences.add(sentence);
    }

    void warn(String sentence) {
        warnings.add(sentence);
    }
}
