package dev.landfall.formats.connect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/** Recognises what Debezium sends in place of a large value that an update did not change. */
final class Placeholder {
    private final Set<String> strings;
    private final Set<Json> collections;
    private final int longest;

    Placeholder(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        // Bytes are written as base64, or as a string by the connector's binary.handling.mode.
        strings = Set.copyOf(List.of(
                text,
                Base64.getEncoder().encodeToString(bytes),
                Base64.getUrlEncoder().encodeToString(bytes),
                HexFormat.of().formatHex(bytes),
                new Json.Members(Map.of(text, new Json.Text(text))).spelt()));
        List<Json> forms = new ArrayList<>();
        strings.forEach(string -> forms.add(new Json.Items(List.of(new Json.Text(string)))));
        forms.add(new Json.Items(
                List.of(new Json.Text(UUID.nameUUIDFromBytes(bytes).toString()))));
        forms.add(new Json.Items(IntStream.range(0, bytes.length)
                .<Json>mapToObj(i -> new Json.Digits(Byte.toString(bytes[i])))
                .toList()));
        forms.add(new Json.Members(Map.of(text, new Json.Text(text))));
        collections = Set.copyOf(forms);
        longest = strings.stream().mapToInt(String::length).max().orElseThrow();
    }

    boolean matches(Json value) {
        if (value instanceof Json.Text string) {
            return string.text().length() <= longest && strings.contains(string.text());
        }
        return (value instanceof Json.Items || value instanceof Json.Members) && collections.contains(value);
    }
}
