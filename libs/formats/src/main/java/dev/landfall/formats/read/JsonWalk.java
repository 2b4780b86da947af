package dev.landfall.formats.read;

import dev.landfall.connector.error.LandfallException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamContext;

/** Moves a parser from record to record: to each item of the lists at a path, or to the value there if it is none. */
public final class JsonWalk {

    private static final Pattern STEP =
            Pattern.compile("\\.?(?:\\[\\s*(?:'([^']*)'|\"([^\"]*)\"|(\\d{1,9}|\\*))\\s*]|([^.\\[\\]]+))");

    private final JsonParser parser;
    private final List<String> steps;
    private final Runnable passed;
    private int depth;
    private boolean inList;
    private boolean found;

    /** @param passed is told whenever nothing that has been read is held */
    JsonWalk(JsonParser parser, List<String> steps, Runnable passed) {
        this.parser = parser;
        this.steps = steps;
        this.passed = passed;
    }

    /** The names, indexes and stars of a path such as {@code $.data.items[*]}. */
    public static List<String> steps(@Nullable String path) {
        List<String> steps = new ArrayList<>();
        String rest = path == null ? "" : path.strip().replaceFirst("^\\$(?=[.\\[]|$)", "");
        for (Matcher step = STEP.matcher(rest);
                step.regionStart() < rest.length();
                step.region(step.end(), rest.length())) {
            if (!step.lookingAt()) {
                throw LandfallException.usage(
                        "--records takes names, [n] and [*], as in $.data.items, not " + path + ".");
            }
            steps.add(IntStream.rangeClosed(1, 4)
                    .mapToObj(step::group)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElseThrow());
        }
        return path != null && path.endsWith("[*]") ? steps.subList(0, steps.size() - 1) : steps;
    }

    /** The caller reads the record to its end before it asks for the next. */
    boolean advance() {
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            passed.run();
            if (inList) {
                inList = token != JsonToken.END_ARRAY;
                if (inList) {
                    return true;
                }
            } else if (token.isStructEnd()) {
                depth--;
            } else if (token != JsonToken.PROPERTY_NAME) {
                if (!isOnPath(token)) {
                    skip(parser, passed);
                } else if (depth < steps.size()) {
                    depth += token.isStructStart() ? 1 : 0;
                } else {
                    found = true;
                    inList = token == JsonToken.START_ARRAY;
                    if (!inList && token != JsonToken.VALUE_NULL) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private boolean isOnPath(JsonToken token) {
        if (depth == 0) {
            return true;
        }
        TokenStreamContext parent =
                token.isStructStart() ? parser.streamReadContext().getParent() : parser.streamReadContext();
        String step = steps.get(depth - 1);
        return step.equals("*")
                || step.equals(parent.inArray() ? Integer.toString(parent.getCurrentIndex()) : parent.currentName());
    }

    static void skip(JsonParser parser, Runnable passed) {
        for (int open = parser.currentToken().isStructStart() ? 1 : 0; open > 0; passed.run()) {
            JsonToken token = parser.nextToken();
            open += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
        }
    }

    /** Whether the path has led to anything, be it an empty list. */
    boolean found() {
        return found;
    }
}
