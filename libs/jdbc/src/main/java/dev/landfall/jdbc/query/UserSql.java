package dev.landfall.jdbc.query;

import dev.landfall.connector.error.LandfallException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the quotes and comments in a user's SQL, to tell where it ends and that it stays within parentheses. */
public enum UserSql {
    STANDARD("'[^']*+'|\"[^\"]*+\"|`[^`]*+`|\\$\\$.*?\\$\\$|\\[[^\\]'\"]*+]", "--[^\\n]*+"),
    POSTGRES(
            "[eE]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|(?<tag>\\$(?:[\\p{L}_][\\p{L}\\w]*+)?\\$).*?\\k<tag>",
            "--[^\\n\\r]*+"),
    MYSQL(
            "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|`[^`]*+`|/\\*M?!.*?\\*/",
            "(?:--(?=\\s|\\z)|#)[^\\n]*+");

    private static final Pattern COMMENT_MARK = Pattern.compile("/\\*|\\*/");

    private final Pattern token;

    UserSql(String quoted, String lineComment) {
        this.token = Pattern.compile(
                quoted + "|(?<blank>\\s++|" + lineComment + ")|/\\*|[\\p{L}\\w][\\p{L}\\w$]*+|.", Pattern.DOTALL);
    }

    /** The one SELECT in the text, without the semicolons and comments that follow it. */
    public String select(String text) {
        List<Token> tokens = tokens(text);
        while (!tokens.isEmpty() && tokens.get(tokens.size() - 1).text().equals(";")) {
            tokens.remove(tokens.size() - 1);
        }
        if (tokens.isEmpty() || !tokens.get(0).text().matches("(?i)select|with|values|table|\\(")) {
            throw LandfallException.usage("--query takes a SELECT, such as: select id, total from orders.");
        }
        requireEnclosed("--query", tokens);
        return text.substring(0, tokens.get(tokens.size() - 1).end());
    }

    /** The condition in parentheses, which it cannot escape. */
    public String condition(String text) {
        requireEnclosed("--where", tokens(text));
        return "(" + text + "\n)";
    }

    private record Token(String text, int end) {}

    private static void requireEnclosed(String option, List<Token> tokens) {
        int depth = 0;
        for (Token token : tokens) {
            if (token.text().equals(";")) {
                throw LandfallException.usage(option + " holds more than one statement. Give only one.");
            }
            depth += token.text().equals("(") ? 1 : token.text().equals(")") ? -1 : 0;
            if (depth < 0 || token.text().matches("['\"]|/\\*")) {
                depth = -1;
                break;
            }
        }
        if (depth != 0) {
            throw LandfallException.usage(option + " has a parenthesis, quote or comment without its other half.");
        }
    }

    private List<Token> tokens(String text) {
        List<Token> tokens = new ArrayList<>();
        Matcher next = token.matcher(text);
        for (int at = 0; next.find(at); ) {
            int commentEnd = next.group().equals("/*") ? endOfComment(text, next.end()) : -1;
            if (commentEnd < 0 && next.group("blank") == null) {
                tokens.add(new Token(next.group(), next.end()));
            }
            at = Math.max(commentEnd, next.end());
        }
        return tokens;
    }

    /** Only PostgreSQL's comments nest. Negative for one that never ends. */
    private int endOfComment(String text, int from) {
        if (this != POSTGRES) {
            int close = text.indexOf("*/", from);
            return close < 0 ? close : close + 2;
        }
        Matcher mark = COMMENT_MARK.matcher(text).region(from, text.length());
        for (int depth = 1; mark.find(); ) {
            depth += mark.group().equals("/*") ? 1 : -1;
            if (depth == 0) {
                return mark.end();
            }
        }
        return -1;
    }
}
