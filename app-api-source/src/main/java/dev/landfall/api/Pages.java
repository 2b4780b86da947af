package dev.landfall.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.api.reply.Page;
import dev.landfall.formats.record.Format;
import dev.landfall.formats.record.Input;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * The pages of a pull as inputs. Schema inference keeps a profile for each column of each input, so pages of JSON,
 * which can simply follow one another, are joined.
 */
final class Pages {
    private static final int JOINED = 200;

    private final String source;
    private final List<List<Input>> runs = new ArrayList<>();
    private boolean joinable;
    private int count;
    private long records;
    private long digest;

    Pages(String source) {
        this.source = source;
    }

    void add(Page page) {
        Input input = page.input();
        boolean plain = input.format() == Format.JSON
                && Objects.equals(requireNonNullElse(input.charset(), UTF_8), UTF_8)
                && page.reply().start(2, UTF_8).matches("[\\[{\\s][^\\x00]");
        if (!plain || !joinable || runs.get(runs.size() - 1).size() == JOINED) {
            runs.add(new ArrayList<>());
        }
        runs.get(runs.size() - 1).add(input);
        joinable = plain;
        count++;
        records += page.records();
        digest += page.digest();
    }

    List<Input> inputs() {
        return runs.stream()
                .map(run -> run.size() == 1 ? run.get(0) : new Input(source, Format.JSON, () -> open(run)))
                .toList();
    }

    private static InputStream open(List<Input> run) throws IOException {
        List<InputStream> streams = new ArrayList<>();
        for (Input input : run) {
            streams.add(input.opener().open());
        }
        return new SequenceInputStream(Collections.enumeration(streams));
    }

    int count() {
        return count;
    }

    long records() {
        return records;
    }

    long digest() {
        return digest;
    }
}
