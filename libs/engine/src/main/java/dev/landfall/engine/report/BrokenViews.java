package dev.landfall.engine.report;

import java.util.List;

/** How a capture and {@code status} name the views that a table's DDL has broken. */
public final class BrokenViews {
    private BrokenViews() {}

    /** What follows the table's name. */
    public static String words(List<String> views) {
        return "has followed a rename or a drop in its source, and these views fail since they use the old name: "
                + String.join(", ", views) + ". Rewrite or drop them.";
    }
}
