package dev.landfall.jobs;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import dev.landfall.jobs.variable.Variables;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A variable whose name is misspelt leaves the one that was meant at its default, which loads other rows. Only such a
 * one is refused, since schedulers give many a job variables that it has no use for.
 */
final class MisspeltVariables {
    /** A name that is no longer than this is spelt nearly as any other. */
    private static final int SHORT_NAME = 3;

    private MisspeltVariables() {}

    /** @param declared those that the job's file gives a default */
    static void refuse(Set<String> given, Set<String> declared, Predicate<String> used) {
        List<String> defaulted = Stream.concat(Stream.of(Variables.BIZDATE), declared.stream())
                .filter(name -> !given.contains(name))
                .toList();
        for (String name : given) {
            for (String meant : defaulted) {
                String suggestion = Spelling.suggestion(name, List.of(meant));
                if (name.length() > SHORT_NAME && !suggestion.isEmpty() && !used.test(name) && used.test(meant)) {
                    throw LandfallException.usage("Nothing in the job uses the variable " + name + "." + suggestion);
                }
            }
        }
    }
}
