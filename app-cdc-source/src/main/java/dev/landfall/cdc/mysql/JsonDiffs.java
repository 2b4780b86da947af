package dev.landfall.cdc.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Applies the changes that MySQL logs in place of a JSON value under {@code binlog_row_value_options = PARTIAL_JSON}. Each is
 * an operation, a path and, unless it removes, a value. Names are kept as one character for each byte of UTF-8.
 */
final class JsonDiffs {
    private static final int REPLACE = 0;
    private static final int INSERT = 1;
    private static final int REMOVE = 2;

    /** The order in which MySQL keeps an object's members. */
    private static final Comparator<String> MEMBER_ORDER =
            Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder());

    private static final Pattern LEG = Pattern.compile(
            "\\.(?:(?<quoted>\"(?:[^\"\\\\]++|\\\\.)*+\")|(?<bare>[^.\\[\"]+))|\\[(?:(?<index>\\d+)|last(?:-(?<back>\\d+))?)]");

    /**
     * A value. An object or an array is taken apart only when a path leads into it.
     */
    private static final class Node {
        private final BinaryJson.Value stored;
        private final List<String> names = new ArrayList<>();
        private @Nullable List<Node> children;

        Node(BinaryJson.Value stored) {
            this.stored = stored;
        }

        List<Node> children() {
            if (children == null) {
                List<Node> found = new ArrayList<>();
                for (int i = 0; i < stored.size(); i++) {
                    found.add(new Node(stored.child(i)));
                    if (stored.isObject()) {
                        names.add(stored.name(i));
                    }
                }
                children = found;
            }
            return children;
        }

        void spell(BinaryJson out) {
            if (children == null) {
                out.value(stored);
            } else {
                out.container(
                        stored.isObject(),
                        children.size(),
                        names::get,
                        i -> children().get(i).spell(out));
            }
        }
    }

    private JsonDiffs() {}

    /**
     * Gives the value after the changes, in a form that {@link BinaryJson#put} reads.
     *
     * @throws IllegalArgumentException or {@link IndexOutOfBoundsException} if they do not fit the value before
     */
    static byte[] apply(ByteBuffer before, ByteBuffer diffs) {
        Node root = new Node(BinaryJson.Value.of(bytes(before, before.remaining())));
        while (diffs.hasRemaining()) {
            int operation = diffs.get();
            String path = new String(bytes(diffs, Numbers.count(diffs)), UTF_8);
            Node value = operation == REMOVE ? null : new Node(BinaryJson.Value.of(bytes(diffs, Numbers.count(diffs))));
            change(root, path, operation, value);
        }
        BinaryJson out = new BinaryJson();
        root.spell(out);
        return out.asStored();
    }

    private static void change(Node root, String path, int operation, @Nullable Node value) {
        Matcher leg = LEG.matcher(path);
        Node parent = root;
        for (int at = "$".length(); ; at = leg.end()) {
            require(leg.region(at, path.length()).lookingAt());
            String name = name(leg);
            require(name == null ? parent.stored.isArray() : parent.stored.isObject());
            List<Node> children = parent.children();
            int place = name == null
                    ? index(leg, children.size())
                    : Collections.binarySearch(parent.names, name, MEMBER_ORDER);
            if (leg.end() < path.length()) {
                parent = children.get(place);
                continue;
            }
            if (value == null) {
                children.remove(place);
                if (name != null) {
                    parent.names.remove(place);
                }
            } else if (operation == REPLACE) {
                children.set(place, value);
            } else if (name == null) {
                require(operation == INSERT);
                children.add(Math.max(place, 0), value);
            } else {
                require(operation == INSERT && place < 0);
                children.add(-place - 1, value);
                parent.names.add(-place - 1, name);
            }
            return;
        }
    }

    /** Null for a leg that leads into an array. */
    private static @Nullable String name(Matcher leg) {
        String quoted = leg.group("quoted");
        String name = quoted == null ? leg.group("bare") : JsonMapper.shared().readValue(quoted, String.class);
        return name == null ? null : new String(name.getBytes(UTF_8), ISO_8859_1);
    }

    /** The size for a place beyond the array's end, and a negative number for one before its start. */
    private static int index(Matcher leg, int size) {
        String index = leg.group("index");
        String back = leg.group("back");
        return (int)
                (index != null
                        ? Math.min(Long.parseLong(index), size)
                        : Math.max(size - 1 - (back == null ? 0 : Long.parseLong(back)), -1));
    }

    private static void require(boolean fits) {
        if (!fits) {
            throw new IllegalArgumentException("The change does not fit the JSON value");
        }
    }

    private static byte[] bytes(ByteBuffer in, int length) {
        byte[] bytes = new byte[length];
        in.get(bytes);
        return bytes;
    }
}
