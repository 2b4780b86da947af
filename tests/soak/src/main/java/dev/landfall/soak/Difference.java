package dev.landfall.soak;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a target's rows differ from the source's. A row is a line of text that starts with its id and a tab. */
record Difference(List<String> lost, List<String> doubled, List<String> changed, List<String> extra) {
    static Difference between(List<String> source, List<String> target) {
        Map<String, List<String>> landed = target.stream().collect(Collectors.groupingBy(Difference::id));
        Difference found = new Difference(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (String row : source) {
            List<String> copies = landed.remove(id(row));
            if (copies == null) {
                found.lost.add(row);
            } else if (copies.size() > 1) {
                found.doubled.add(row);
            } else if (!copies.get(0).equals(row)) {
                found.changed.add(row + " became " + copies.get(0));
            }
        }
        landed.values().forEach(found.extra::addAll);
        return found;
    }

    private static String id(String row) {
        return row.substring(0, row.indexOf('\t'));
    }

    /** A phrase for each kind of difference, so none if the rows are equal. */
    List<String> phrases() {
        return Stream.of(
                        Map.entry("lost", lost),
                        Map.entry("doubled", doubled),
                        Map.entry("changed", changed),
                        Map.entry("extra", extra))
                .filter(kind -> !kind.getValue().isEmpty())
                .map(kind -> "%s %s, such as [%s]"
                        .formatted(
                                kind.getValue().size(),
                                kind.getKey(),
                                kind.getValue().get(0)))
                .toList();
    }
}
