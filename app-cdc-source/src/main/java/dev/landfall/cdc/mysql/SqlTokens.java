package dev.landfall.cdc.mysql;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tokens of a MySQL statement, read one at a time. Reading past the end gives empty symbols. */
final class SqlTokens {
    enum Kind {
        BARE,
        /** In backticks. */
        NAME,
        /** In either kind of quotes. */
        TEXT,
        SYMBOL
    }

    record Token(Kind kind, String text) {
        boolean is(String keyword) {
            return (kind == Kind.BARE || kind == Kind.SYMBOL) && text.equalsIgnoreCase(keyword);
        }
    }

    private static final Token END = new Token(Kind.SYMBOL, "");
    private static final Pattern RUN_COMMENT = Pattern.compile("/\\*M?!(\\d{5,6})?");

    private static final int LONGEST_OUTLINE = 300;

    private final List<Token> tokens;
    private int next;

    private SqlTokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    /** @param escapes whether a backslash in quotes escapes what follows it */
    SqlTokens(String sql, boolean escapes) {
        this(new ArrayList<>());
        Matcher run = RUN_COMMENT.matcher(sql);
        for (int at = 0; at < sql.length(); ) {
            char first = sql.charAt(at);
            int end = at + 1;
            if (first == '`' || first == '\'' || first == '"') {
                end = quoted(sql, at, escapes && first != '`');
            } else if (first == '/' && run.region(at, sql.length()).lookingAt()) {
                // The server has run what such a comment holds, or else made it a plain one.
                end = run.end();
            } else if (sql.startsWith("/*", at)) {
                end = after(sql, at + 2, "*/");
            } else if (sql.startsWith("*/", at)) {
                end = at + 2;
            } else if (first == '#'
                    || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '))) {
                end = after(sql, at, "\n");
            } else if (isBare(first)) {
                while (end < sql.length() && isBare(sql.charAt(end))) {
                    end++;
                }
                tokens.add(new Token(Kind.BARE, sql.substring(at, end)));
            } else if (first > ' ' && first != ';') {
                tokens.add(new Token(Kind.SYMBOL, String.valueOf(first)));
            }
            at = end;
        }
    }

    private static boolean isBare(char character) {
        return character > 127 || character == '_' || character == '$' || Character.isLetterOrDigit(character);
    }

    private static int after(String sql, int from, String end) {
        int found = sql.indexOf(end, from);
        return found < 0 ? sql.length() : found + end.length();
    }

    private int quoted(String sql, int start, boolean escapes) {
        char quote = sql.charAt(start);
        StringBuilder text = new StringBuilder();
        int at = start + 1;
        for (; at < sql.length(); at++) {
            char character = sql.charAt(at);
            if (character == quote && !sql.startsWith(String.valueOf(quote), at + 1)) {
                break;
            } else if (character == quote) {
                at++;
            } else if (escapes && character == '\\' && at + 1 < sql.length()) {
                character = sql.charAt(++at);
                int known = "0bnrtZ".indexOf(character);
                text.append(character == '%' || character == '_' ? "\\" : "");
                character = known < 0 ? character : "\0\b\n\r\t\u001A".charAt(known);
            }
            text.append(character);
        }
        tokens.add(new Token(quote == '`' ? Kind.NAME : Kind.TEXT, text.toString()));
        return at + 1;
    }

    /** The rest, to be read without moving on here. */
    SqlTokens ahead() {
        return new SqlTokens(tokens.subList(Math.min(next, tokens.size()), tokens.size()));
    }

    boolean atEnd() {
        return next >= tokens.size();
    }

    Token peek() {
        return atEnd() ? END : tokens.get(next);
    }

    Token next() {
        Token token = peek();
        next++;
        return token;
    }

    /** Moves past these keywords or symbols, if they all come next. */
    boolean take(String... keywords) {
        for (int i = 0; i < keywords.length; i++) {
            if (next + i >= tokens.size() || !tokens.get(next + i).is(keywords[i])) {
                return false;
            }
        }
        next += keywords.length;
        return true;
    }

    /** Moves past one of these, if it comes next. */
    boolean takeAny(String... keywords) {
        return Stream.of(keywords).anyMatch(this::take);
    }

    boolean skipPast(String... keywords) {
        for (; !atEnd(); next++) {
            if (take(keywords)) {
                return true;
            }
        }
        return false;
    }

    /** Whether any word, read or not, is this name. */
    boolean mentions(String name) {
        return tokens.stream().anyMatch(token -> token.text().equalsIgnoreCase(name));
    }

    /** Likewise for any of some names in lower case. */
    boolean mentionsAny(Set<String> names) {
        return tokens.stream().anyMatch(token -> names.contains(token.text().toLowerCase(Locale.ROOT)));
    }

    /** All words, read or not. */
    Stream<String> texts() {
        return tokens.stream().map(Token::text);
    }

    boolean hasUnreadName() {
        return tokens.stream()
                .anyMatch(token -> token.kind() != Kind.TEXT && token.text().contains(QueryEvents.UNREAD));
    }

    /** The names, read or not, that stand before a dot. */
    Stream<String> qualifiers() {
        return IntStream.range(1, tokens.size())
                .filter(at -> tokens.get(at).is("."))
                .mapToObj(at -> tokens.get(at - 1))
                .filter(token -> token.kind() != Kind.SYMBOL && !token.text().matches("\\d+"))
                .map(Token::text);
    }

    /** The whole statement for a person to know it by, without its texts, which may be secrets. */
    String outline() {
        String text = tokens.stream()
                .map(token -> token.kind() == Kind.TEXT
                        ? "'...'"
                        : token.kind() == Kind.NAME ? "`" + token.text() + "`" : token.text())
                .collect(joining(" "))
                .replaceAll(" (?=[.,)])|(?<=[.(]) ", "");
        return text.length() > LONGEST_OUTLINE ? text.substring(0, LONGEST_OUTLINE) + "..." : text;
    }

    /** The rest, behind some keywords. */
    SqlTokens after(String keywords) {
        return new SqlTokens(Stream.concat(new SqlTokens(keywords, true).tokens.stream(), ahead().tokens.stream())
                .toList());
    }

    /** Moves past the parentheses that come next, and gives what they hold. */
    SqlTokens enclosed() {
        int start = ++next;
        for (int depth = 0; !atEnd() && (depth > 0 || !peek().is(")")); next++) {
            depth += peek().is("(") ? 1 : peek().is(")") ? -1 : 0;
        }
        return new SqlTokens(tokens.subList(start, next++));
    }

    Name table(Server server, String database) {
        String first = next().text();
        return take(".") ? server.name(first, next().text()) : server.name(database, first);
    }

    /** The words of a list in parentheses; none if none comes next. */
    List<String> names() {
        List<String> names = new ArrayList<>();
        if (take("(")) {
            for (Token token = next(); !token.is(")") && !token.equals(END); token = next()) {
                if (!token.is(",")) {
                    names.add(token.text());
                }
            }
        }
        return names;
    }

    /** Whether the list that comes next has nothing but texts in quotes. */
    boolean listsTexts() {
        return tokens.stream()
                .skip(next + 1L)
                .takeWhile(token -> !token.is(")"))
                .allMatch(token -> token.kind() == Kind.TEXT || token.is(","));
    }

    /** The rest, divided at the commas that are outside parentheses. A list of partitions or an order takes all that is left. */
    List<SqlTokens> clauses() {
        List<SqlTokens> clauses = new ArrayList<>();
        int start = next;
        boolean last = false;
        for (int depth = 0; next <= tokens.size(); next++) {
            last |= depth == 0 && (peek().is("PARTITION") || peek().is("ORDER"));
            depth += peek().is("(") ? 1 : peek().is(")") ? -1 : 0;
            if (atEnd() || (depth == 0 && !last && peek().is(","))) {
                clauses.add(new SqlTokens(tokens.subList(start, next)));
                start = next + 1;
            }
        }
        return clauses;
    }
}
