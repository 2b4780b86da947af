package dev.landfall.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Searches for marked secrets. Every password of the test servers has a mark, which is a run of letters and digits that
 * no escaping changes. So a part of a secret is found too, and so are its base64 and its hex.
 */
public final class Leaks {
    static final String MARK = "Zq7xKv3m";

    /** Has what needs escaping in a URL, JSON, YAML, SQL, a properties file and a shell. */
    public static final String PASSWORD = MARK + "p@ss:/ \"'\\%&;?#=$+," + MARK;

    /** The same, as it is written in a URL. */
    public static final String IN_URL = inUrl(PASSWORD);

    private static final int CONTEXT = 120;
    private static final Pattern FORMS = Pattern.compile(forms().collect(joining("|")));

    private Leaks() {}

    static String inUrl(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    private static Stream<String> forms() {
        // In base64, the letters depend on where the mark starts, and those at its ends on its neighbours.
        Stream<String> base64 = IntStream.range(0, 3)
                .mapToObj(skipped -> MARK.substring(skipped, skipped + 6))
                .map(part -> Base64.getEncoder().encodeToString(part.getBytes(UTF_8)))
                .map(Pattern::quote);
        String hex = HexFormat.ofDelimiter("[ :]{0,2}").formatHex(MARK.getBytes(UTF_8));
        return Stream.concat(base64, Stream.of("(?i:" + MARK + ")", "(?i:" + hex + ")", Pattern.quote(digest())));
    }

    /** An unsalted digest gives a password away to whoever can guess it. */
    private static String digest() {
        try {
            return Base64.getEncoder()
                    .withoutPadding()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(PASSWORD.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Fails, with the words around it, if the text holds a secret. */
    public static void assertNoneIn(String place, String text) {
        Matcher found = FORMS.matcher(text);
        if (found.find()) {
            throw new AssertionError("A secret is in %s: %s"
                    .formatted(
                            place,
                            text.substring(
                                    Math.max(0, found.start() - 3 * CONTEXT),
                                    Math.min(text.length(), found.end() + CONTEXT))));
        }
    }

    /** Searches every row of every table: the ledger, the ODS and any other. */
    public static void assertNoneIn(TestDatabase database) {
        for (String table : database.tables()) {
            assertNoneIn(
                    table + " of the " + database,
                    database.rows("select * from " + table).toString());
        }
    }

    /** Searches the names and contents of the files under a folder, but for those where secrets belong. */
    public static void assertNoneIn(Path folder, Predicate<Path> meantToBeKept) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(meantToBeKept.negate())
                    .toList()) {
                assertNoneIn(file.toString(), file + "\n" + new String(Files.readAllBytes(file), ISO_8859_1));
            }
        }
    }

    /** Searches the arguments of a running process and of its descendants, which any user of the machine can list. */
    public static void assertNoneIn(ProcessHandle process) {
        assertNoneIn("the list of processes", listing(Stream.concat(Stream.of(process), process.descendants())));
    }

    /** The processes' arguments, whole. Java's own view of a command line ends after one page. */
    public static String listing(Stream<ProcessHandle> processes) {
        String ids = processes.map(each -> Long.toString(each.pid())).collect(joining(","));
        return Programs.run("ps", new byte[0], List.of("-ww", "-o", "args", "-p", ids));
    }
}
