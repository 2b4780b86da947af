package dev.landfall.dataflow.definitions;

import dev.landfall.dataflow.access.Refusal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Options that do harm when repeated, and so belong to one launch. */
public final class OneOffOptions {
    private static final Pattern ONE_OFF =
            Pattern.compile("(?i)(?:--|\\.)(start-?from|take-?over)(?:$|\\s|=(?!false\\b))");

    private OneOffOptions() {}

    /** The keeper is what would repeat the text at every launch, such as "a schedule". */
    public static void refuseIn(String keeper, String text) {
        Matcher found = ONE_OFF.matcher(text);
        if (found.find()) {
            throw new Refusal("--%s is for one launch, and %s would repeat it at every launch. Give it to a launch."
                    .formatted(found.group(1), keeper));
        }
    }
}
