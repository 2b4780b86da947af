package dev.landfall.jobs;

import dev.landfall.connector.error.LandfallException;
import dev.landfall.connector.name.Spelling;
import dev.landfall.jobs.variable.Variables;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Refuses a variable whose name looks misspelt, since the variable that was meant would keep its default and load other
 * rows. Other unused variables are accepted, because schedulers often pass a job variables that it does not need.
 */
final class MisspeltVariables {
    /** Names up to this length are not checked, since any two of them are spelt nearly alike. */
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
