package dev.landfall.testkit.manual;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits text into commands and words as a shell does, but expands nothing and runs nothing. */
public final class ShellText {
    private static final String QUOTED = "'([^']*+)'|\"((?:[^\"\\\\]|\\\\.)*+)\"|\\\\(.)";
    private static final String WORD = "(?:" + QUOTED + "|\\$\\{[^}]*+}|[^\\s'\"\\\\|&;<>()])++";
    private static final Pattern TOKEN =
            Pattern.compile("#.*|\\d?[<>]++(?!\\()&?+ *+" + WORD + "|(?<word>" + WORD + ")|(?<end>[\\n|&;()])");

    private ShellText() {}

    /** Comments, redirections and the variables that are set before a command are left out. */
    public static List<List<String>> commands(String text) {
        List<List<String>> commands = new ArrayList<>();
        List<String> words = new ArrayList<>();
        Matcher token = TOKEN.matcher(text.replace("\\\n", " ") + "\n");
        while (token.find()) {
            String word = token.group("word");
            if (word != null && !(words.isEmpty() && word.matches("(?s)\\w+=.*"))) {
                words.add(unquoted(word));
            } else if (token.group("end") != null && !words.isEmpty()) {
                commands.add(List.copyOf(words));
                words.clear();
            }
        }
        return commands;
    }

    private static String unquoted(String word) {
        return Pattern.compile(QUOTED)
                .matcher(word)
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group(2) != null
                                ? part.group(2).replaceAll("\\\\([\"\\\\$`])", "$1")
                                : part.group(1) != null ? part.group(1) : part.group(3)));
    }
}
