package dev.landfall.dataflow.launch;

import dev.landfall.dataflow.access.Refusal;
import dev.landfall.dataflow.access.TypedPasswords;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Splits the one text in which a client sends a launch's arguments. Data Flow's own parser drops words from quoted
 * values, and drops flags or joins them to the value before. This one changes no character of an argument, quotes
 * included, and refuses a text that can be read in two ways.
 */
public final class LaunchArguments {
    /** The width of the column in which a task records each argument. */
    private static final int MAX_LENGTH = 2500;

    /** The dashboard's form puts this before each of its rows. */
    private static final String ROW = "app\\.[^.=\\s]+\\.(\\d+)=";

    private static final Pattern ROW_NUMBER = Pattern.compile(ROW);
    private static final String NAME = "[A-Za-z][\\w.\\[\\]*-]*+";
    private static final String BARE_NAME = "[-–—]?" + NAME + "(?:\\((?:string|long|date|double)\\))?=";
    private static final Pattern HEAD =
            Pattern.compile("(" + ROW + ")?+\\s*+(--" + NAME + "(?:=|(?=\\s|$))|" + BARE_NAME + ")");

    /** Where a value may end: before the next argument, or with the row. */
    private static final Pattern END = Pattern.compile("\\s++(?=[\"']?--[A-Za-z]|(" + BARE_NAME + "))|\\z");

    private LaunchArguments() {}

    public static List<String> split(String text) {
        List<String> rows = Stream.of(text.split("\\s(?=" + ROW + ")", -1))
                .map(String::strip)
                .collect(Collectors.toCollection(ArrayList::new));
        if (rows.stream().allMatch(row -> ROW_NUMBER.matcher(row).lookingAt())) {
            rows.sort(Comparator.comparing(LaunchArguments::number));
        }
        List<String> arguments = new ArrayList<>();
        rows.forEach(row -> splitRow(row, arguments));
        for (String argument : arguments) {
            TypedPasswords.refuseIn(asOption(argument));
            if (argument.length() > MAX_LENGTH) {
                throw new Refusal("Data Flow records an argument of up to %d characters. Put a longer value into the"
                                .formatted(MAX_LENGTH)
                        + " definition or a job file.");
            }
        }
        return arguments;
    }

    /** An argument without the dashboard's row number, and with the dashes that the user may leave out. */
    public static String asOption(String argument) {
        return argument.replaceFirst("^(?:" + ROW + ")?(?:--)?", "--");
    }

    private static BigInteger number(String row) {
        return new BigInteger(
                ROW_NUMBER.matcher(row).results().findFirst().orElseThrow().group(1));
    }

    private static void splitRow(String row, List<String> arguments) {
        List<MatchResult> ends = END.matcher(row).results().toList();
        int at = 0;
        while (at < row.length()) {
            Matcher head = HEAD.matcher(row).region(at, row.length());
            if (!head.lookingAt()) {
                throw new Refusal("Write each argument as --name=value, with any quotes round the value alone.");
            }
            String name = (head.group(1) == null ? "" : head.group(1)) + head.group(3);
            if (name.endsWith("=")) {
                MatchResult end = endOfValue(row, head, ends);
                arguments.add(name + row.substring(head.end(), end.start()));
                at = end.end();
            } else {
                arguments.add(name);
                at = head.end();
            }
        }
    }

    private static MatchResult endOfValue(String row, Matcher head, List<MatchResult> allEnds) {
        int start = head.end();
        List<MatchResult> ends =
                allEnds.stream().filter(end -> end.start() >= start).toList();
        for (MatchResult end : ends) {
            String value = row.substring(start, end.start());
            boolean opensQuoted = value.startsWith("\"") || value.startsWith("'");
            boolean quoted = opensQuoted && value.endsWith(value.substring(0, 1));
            boolean balanced = isBalanced(value, true);
            if (!balanced && opensQuoted && !quoted) {
                continue;
            }
            // In "where=a > 1 and b=2", the last word may as well be a part of the value.
            boolean mayGoOn = end.group(1) != null && !quoted && !value.matches("\\S+");
            // A quote that nothing closes is a character, as in --quote=" or --null-text=it's.
            boolean closesLater = Stream.of(true, false)
                    .anyMatch(escapes -> !isBalanced(value, escapes)
                            && ends.stream()
                                    .filter(later -> later.start() > end.start())
                                    .anyMatch(later -> isBalanced(row.substring(start, later.start()), escapes)));
            if (mayGoOn || closesLater || (!balanced && !end.equals(ends.get(0)))) {
                break;
            }
            return end;
        }
        throw new Refusal(("It is unclear where the value of %s ends. Put quotes round the whole value, and double any"
                        + " quote of the same kind inside it.")
                .formatted(asOption(head.group(3)).replaceFirst("=$", "")));
    }

    /** Whether every quote is closed. A backslash inside quotes may be read as an escape, or as a character. */
    private static boolean isBalanced(String value, boolean escapes) {
        char open = 0;
        boolean escaped = false;
        for (int at = 0; at < value.length(); at++) {
            char next = value.charAt(at);
            if (open == 0) {
                open = next == '"' || next == '\'' ? next : 0;
            } else if (next == open && !escaped) {
                open = 0;
            }
            escaped = escapes && !escaped && open != 0 && next == '\\';
        }
        return open == 0;
    }
}
